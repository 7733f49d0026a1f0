#include <algorithm>
#include <cmath>
#include <map>

#include "assembler.hpp"
#include "simplify.hpp"

namespace pairfold::formula {
namespace {

/// In more dimensions, three of them say little about a distance.
constexpr std::size_t most_neighbour_dimensions = 8;

/// Sums of one number of the pair with different weights, or with different differences.
struct Group {
  Step step;
  Id common;
  std::map<Term, int> places = {};
  Terms terms = {};
  int accumulator = 0;
};

class Compiler {
 public:
  /// The pairs where `is_far` holds get the value that changes no fold.
  Compiler(Graph& graph, Program& program, Id is_far)
      : g_(graph), program_(program), assembler_(graph), is_far_(is_far) {}

  /// With exponentials, accumulator 0 is their sum, and the last one holds the shift.
  void add_sums(std::vector<Id> values, std::optional<Id> score) {
    if (score) {
      // A node for the exponential, which only `weigh` computes.
      const Id weight = exponential_ = g_.index(of_pair);
      Instruction weigh{Step::weigh};
      weigh.in[0] = assembler_.append_result(scoring(if_near(*score, -HUGE_VAL)));
      assembler_.define(weight, weigh);
      for (Id& value : values) {
        value = g_.make(g_[value].level == of_pair ? Op::mask : Op::multiply, weight, value);
      }
      groups_.push_back({Step::weigh, weight});
      program_.accumulators = 1;
    }
    std::vector<std::pair<int, int>> places;
    for (const Id value : values) {
      const auto [place, factor] = place_of(value);
      places.push_back(place);
      program_.channels.push_back({0, assembler_.targets.column_of(factor)});
    }
    for (Group& group : groups_) {
      if (group.step != Step::weigh) append(group);
    }
    for (std::size_t c = 0; c < values.size(); ++c) {
      program_.channels[c].accumulator = groups_[places[c].first].accumulator + places[c].second;
    }
    if (score) ++program_.accumulators;
  }

  void add_selections(const std::vector<Id>& values, double sign) {
    for (const Id value : values) {
      Instruction keep{program_.keeps_lists ? Step::keep_listed : Step::keep_least};
      keep.in[0] = assembler_.operand(if_near(value, HUGE_VAL));
      keep.accumulator = program_.accumulators;
      assembler_.append(keep);
      program_.channels.push_back(
          {keep.accumulator, assembler_.targets.column_of(g_.constant(sign))});
      program_.accumulators += program_.keeps_lists ? 1 : 2;
    }
  }

  void set_positions(Terms positions) {
    program_.axes = static_cast<int>(std::min<std::size_t>(positions.size(), 3));
    positions.resize(3, {Graph::zero, Graph::zero});
    program_.positions = tables_of(positions);
    program_.target_position = assembler_.targets.run_of(side_of(positions, &Term::first));
    program_.source_position = assembler_.sources.run_of(side_of(positions, &Term::second));
  }

  void finish(const Terms& uncentred) {
    program_.uncentred = tables_of(uncentred);
    program_.pairs = assembler_.finish();
    program_.tables = {table_code(g_, assembler_.targets.nodes()),
                       table_code(g_, assembler_.sources.nodes())};
    for (const Instruction& instruction : program_.pairs.instructions) {
      const bool is_function = instruction.op > Op::abs && instruction.op < Op::floor;
      program_.cost += ((is_function ? 10 : 2) + instruction.count) / 20.0;
    }
  }

 private:
  Id if_near(Id value, double otherwise) {
    return g_.select(is_far_, g_.constant(otherwise), value);
  }

  Tables tables_of(const Terms& terms) const {
    return {table_code(g_, side_of(terms, &Term::first)),
            table_code(g_, side_of(terms, &Term::second))};
  }

  /// Takes in the score's last product and sum, where it has them.
  Instruction scoring(Id score) {
    const Node node = g_[score];
    std::array<Id, 3> parts{score, Graph::one, Graph::zero};
    const bool adds_source =
        node.op == Op::multiply_add && (g_[node.operands[2]].level & of_target) == 0;
    if (node.op == Op::multiply || adds_source) parts = node.operands;
    Instruction step{Step::score};
    for (const int k : {0, 1}) step.in[k] = assembler_.operand(parts[k]);
    step.source = assembler_.sources.column_of(parts[2]);
    return step;
  }

  /// A value's group and its place there, and the factor that is left for after the sum.
  std::pair<std::pair<int, int>, Id> place_of(Id value) {
    auto [of_target, of_source, of_pair] = factors_of(g_, value);
    const bool cuts_off = is_far_ != Graph::zero;
    if (cuts_off) {  // A factor that is not finite must not reach a target without pairs.
      of_pair.insert(of_pair.begin(), of_target.begin(), of_target.end());
      of_target.clear();
    }
    const Id weight = product(g_, of_source);
    Step step = Step::add_weighted;
    Term term{Graph::zero, weight};
    const auto difference = std::find_if(of_pair.rbegin(), of_pair.rend(), [this](Id id) {
      return g_.term_in(id, Op::subtract).has_value();
    });
    if (difference != of_pair.rend()) {
      step = Step::add_differences;
      term = *g_.term_in(*difference, Op::subtract);
      if (g_[*difference].operands[0] != term.first) of_target.push_back(g_.constant(-1));
      of_pair.erase(std::next(difference).base());
      of_pair.push_back(weight);
    } else if (!cuts_off && of_source.empty() && of_pair.size() > 1) {
      step = Step::add_products;
      term = {Graph::zero, of_pair.back()};
      of_pair.pop_back();
    }
    const Id common = product(g_, of_pair);
    if (step == Step::add_weighted && weight == Graph::one && common == exponential_) {
      return {{0, 0}, product(g_, of_target)};
    }
    const Id own = step == Step::add_products ? term.second : -1;
    const auto [number, is_new] =
        numbers_.try_emplace({step, common, own}, static_cast<int>(groups_.size()));
    if (is_new) groups_.push_back({step, common});
    Group& group = groups_[number->second];
    const auto [place, is_added] =
        group.places.try_emplace(term, static_cast<int>(group.terms.size()));
    if (is_added) group.terms.push_back(term);
    return {{number->second, place->second}, product(g_, of_target)};
  }

  void append(Group& group) {
    Instruction add{group.step, is_far_ == Graph::zero ? Op::multiply : Op::mask};
    add.in[0] = assembler_.operand(if_near(group.common, 0));
    add.count = static_cast<int>(group.terms.size());
    add.accumulator = group.accumulator = program_.accumulators;
    program_.accumulators += add.count;
    if (group.step == Step::add_products) {
      add.in[1] = assembler_.operand(group.terms[0].second);
      add.source = assembler_.sources.column_of(Graph::one);
    } else if (group.step == Step::add_differences) {
      assembler_.set_columns(add, group.terms);
    } else {
      add.source = assembler_.sources.run_of(side_of(group.terms, &Term::second));
    }
    assembler_.append(add);
  }

  Graph& g_;
  Program& program_;
  PairAssembler assembler_;
  Id is_far_;
  Id exponential_ = -1;
  std::vector<Group> groups_;
  std::map<std::tuple<Step, Id, Id>, int> numbers_;
};

}  // namespace

Program compile(const Graph& graph, const Fold& fold, int variables, bool may_skip) {
  std::vector<Id> roots = fold.values;
  roots.push_back(fold.score);
  for (const auto& [x, y] : fold.positions) roots.insert(roots.end(), {x, y});
  auto [g, copies, uncentred] = simplified(graph, roots, variables);

  const double sign = fold.reduction == Reduction::max ? -1 : 1;
  std::vector<Id> values;
  for (const Id value : fold.values) values.push_back(g.scale(sign, copies[value]));
  Id score = copies[fold.score];
  Terms positions;
  for (const auto& [x, y] : fold.positions) positions.emplace_back(copies[x], copies[y]);

  Program program;
  Id is_far = Graph::zero;
  if (fold.cutoff > 0) {
    is_far =
        g.make(Op::less, g.constant(fold.cutoff * fold.cutoff), g.make(Op::distance, positions));
    program.cutoff = fold.cutoff;
    if (may_skip) program.horizon = Horizon::cutoff;
  } else if (may_skip && selects(fold.reduction) && values.size() == 1) {
    const bool is_root = g[values[0]].op == Op::sqrt;
    const Id square = is_root ? g[values[0]].operands[0] : values[0];
    if (g[square].op == Op::distance && g.terms(square).size() <= most_neighbour_dimensions) {
      program.horizon = is_root ? Horizon::worst_root : Horizon::worst_square;
      positions = g.terms(square);
    }
  }
  program.keeps_lists =
      fold.reduction == Reduction::k_smallest || program.horizon > Horizon::cutoff;

  Compiler compiler(g, program, is_far);
  if (selects(fold.reduction)) {
    compiler.add_selections(values, sign);
  } else {
    compiler.add_sums(values,
                      takes_exponentials(fold.reduction) ? std::optional(score) : std::nullopt);
  }
  if (program.horizon != Horizon::none) compiler.set_positions(positions);
  compiler.finish(uncentred);
  return program;
}

}  // namespace pairfold::formula
