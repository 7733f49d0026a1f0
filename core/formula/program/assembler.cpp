// Until slots are given out, a result goes by the number of its instruction.
#include "assembler.hpp"

#include <algorithm>
#include <functional>
#include <optional>

namespace pairfold::formula {
namespace {

/// Calls compute(id) after doing so for the operands that are pending. The deepest goes first,
/// which keeps few results waiting. Chains are too long for recursion.
template <class IsPending, class Compute>
void walk_up_to(const Graph& graph, Id root, const IsPending& is_pending, const Compute& compute) {
  for (std::vector<Id> path{root}; !path.empty();) {
    const Node node = graph[path.back()];
    Id deepest = -1;
    for (int k = 0; k < operand_count(node.op); ++k) {
      const Id operand = node.operands[k];
      if (is_pending(operand) && (deepest < 0 || graph[operand].height > graph[deepest].height)) {
        deepest = operand;
      }
    }
    if (deepest >= 0) {
      path.push_back(deepest);
    } else {
      if (is_pending(path.back())) compute(path.back());
      path.pop_back();
    }
  }
}

/// A result never shares a slot with its own operands, which lets its loop vectorise.
Code with_slots(std::vector<Instruction> instructions) {
  std::vector<std::size_t> last_use(instructions.size());
  for (std::size_t at = 0; at < instructions.size(); ++at) {
    for (const int operand : instructions[at].in) {
      if (operand >= 0) last_use[operand] = at;
    }
  }
  int slots = 0;
  std::vector<int> vacant;
  for (std::size_t at = 0; at < instructions.size(); ++at) {
    Instruction& instruction = instructions[at];
    if (instruction.out >= 0) {
      if (vacant.empty()) vacant.push_back(slots++);
      instruction.out = vacant.back();
      vacant.pop_back();
    }
    for (int& operand : instruction.in) {
      if (operand < 0) continue;
      const int slot = instructions[operand].out;
      if (last_use[operand] == at) {
        vacant.push_back(slot);
        last_use[operand] = 0;  // it may be another operand too
      }
      operand = slot;
    }
  }
  return {std::move(instructions), slots};
}

/// One instruction that does the work of two, and so saves a pass over the block.
std::optional<Instruction> joined(const Instruction& first, Instruction second) {
  if (first.step == Step::distance && second.op == Op::sqrt) {
    return Instruction{Step::length, Op::sqrt,     second.out, {-1, -1, -1},
                       first.column, first.source, 0,          first.count};
  }
  if (first.step == Step::apply && first.op == Op::multiply && second.step == Step::add_weighted &&
      second.count == 1) {
    second.step = Step::add_products;
    std::copy_n(first.in, 2, second.in);
    return second;
  }
  return std::nullopt;
}

/// Joins neighbours, where nothing else reads the result of the first.
std::vector<Instruction> fused(const std::vector<Instruction>& instructions) {
  std::vector<int> readers(instructions.size());
  for (const Instruction& instruction : instructions) {
    for (const int operand : instruction.in) {
      if (operand >= 0) ++readers[operand];
    }
  }
  std::vector<Instruction> kept;
  std::vector<int> places;
  for (Instruction instruction : instructions) {
    const int read = instruction.in[0];
    const bool follows =
        read >= 0 && read + 1 == static_cast<int>(places.size()) && readers[read] == 1;
    for (int& operand : instruction.in) {
      if (operand >= 0) operand = places[operand];
    }
    if (const auto both = follows ? joined(kept.back(), instruction) : std::nullopt) {
      kept.back() = *both;
    } else {
      kept.push_back(instruction);
    }
    places.push_back(static_cast<int>(kept.size()) - 1);
  }
  return kept;
}

int append_result(std::vector<Instruction>& instructions, Instruction instruction) {
  instruction.out = static_cast<int>(instructions.size());
  instructions.push_back(instruction);
  return instruction.out;
}

}  // namespace

int ColumnList::column_of(Id id) {
  const auto found = columns_.find(id);
  return found != columns_.end() ? found->second : run_of({id});
}

int ColumnList::run_of(const std::vector<Id>& ids) {
  const auto [run, is_new] = runs_.try_emplace(ids, static_cast<int>(nodes_.size()));
  for (std::size_t k = 0; is_new && k < ids.size(); ++k) {
    columns_.try_emplace(ids[k], static_cast<int>(nodes_.size()));
    nodes_.push_back(ids[k]);
  }
  return run->second;
}

std::vector<Id> side_of(const Terms& terms, Id Term::*side) {
  std::vector<Id> ids;
  ids.reserve(terms.size());
  for (const Term& term : terms) ids.push_back(term.*side);
  return ids;
}

Code table_code(const Graph& graph, const std::vector<Id>& columns) {
  std::multimap<Id, int, std::greater<>> wanted;  // the last nodes first, as they hold the others
  for (std::size_t c = 0; c < columns.size(); ++c) wanted.emplace(columns[c], static_cast<int>(c));
  std::vector<Instruction> instructions;
  std::vector<int> results(graph.size(), -1);
  const auto compute = [&](Id id) {
    const Node node = graph[id];
    Instruction instruction{Step::apply, node.op};
    for (int k = 0; k < operand_count(node.op); ++k) instruction.in[k] = results[node.operands[k]];
    if (node.op == Op::constant) {
      instruction.step = Step::fill;
      instruction.value = node.value;
    } else if (node.op == Op::index) {
      instruction.step = Step::number;
    } else if (node.op == Op::input) {
      instruction.step = Step::load;
      instruction.source = node.place().variable;
      instruction.column = node.place().component;
      instruction.count = node.place().part;
    }
    results[id] = append_result(instructions, instruction);
    for (auto [at, end] = wanted.equal_range(id); at != end; ++at) {
      instructions.push_back({Step::store, {}, -1, {results[id], -1, -1}, at->second});
    }
  };
  for (const auto& [id, column] : wanted) {
    walk_up_to(
        graph, id, [&](Id other) { return results[other] < 0; }, compute);
  }
  Code code = with_slots(std::move(instructions));
  code.columns = static_cast<int>(columns.size());
  return code;
}

int PairAssembler::operand(Id id) {
  const auto is_pending = [this](Id other) {
    return graph_[other].level == of_pair && results_.count(other) == 0;
  };
  if (is_pending(id)) walk_up_to(graph_, id, is_pending, [this](Id next) { compute(next); });
  return ready_operand(id);
}

int PairAssembler::ready_operand(Id id) {
  if (graph_[id].level == of_pair) return results_.at(id);
  if (graph_[id].level != of_source) return ~targets.column_of(id);
  Instruction broadcast{Step::broadcast};
  broadcast.source = sources.column_of(id);
  return append_result(broadcast);
}

int PairAssembler::append_result(const Instruction& instruction) {
  return formula::append_result(instructions_, instruction);
}

void PairAssembler::define(Id id, Instruction instruction) {
  results_[id] = append_result(instruction);
}

void PairAssembler::set_columns(Instruction& instruction, const Terms& terms) {
  instruction.column = targets.run_of(side_of(terms, &Term::first));
  instruction.source = sources.run_of(side_of(terms, &Term::second));
  instruction.count = static_cast<int>(terms.size());
}

void PairAssembler::compute(Id id) {
  Node node = graph_[id];
  Instruction instruction{Step::apply, node.op};
  int count = operand_count(node.op);
  if (node.has_terms()) {
    instruction.step = node.op == Op::distance ? Step::distance
                       : node.op == Op::dot    ? Step::dot
                                               : Step::expanded_distance;
    set_columns(instruction, graph_.terms(id));
  } else if (node.op == Op::add || node.op == Op::subtract || node.op == Op::multiply ||
             node.op == Op::multiply_add) {
    if (count == 2 && graph_[node.operands[0]].level == of_source) {
      std::swap(node.operands[0], node.operands[1]);
      if (node.op == Op::subtract) instruction.op = Op::subtract_from;
    }
    if (graph_[node.operands[count - 1]].level == of_source) {
      instruction.step = Step::apply_with_source;
      instruction.source = sources.column_of(node.operands[--count]);
    }
  }
  for (int k = 0; k < count; ++k) instruction.in[k] = ready_operand(node.operands[k]);
  define(id, instruction);
}

Code PairAssembler::finish() { return with_slots(fused(instructions_)); }

}  // namespace pairfold::formula
