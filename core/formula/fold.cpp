#include "fold.hpp"

#include <algorithm>

#include "language/expression.hpp"

namespace pairfold {

Formula::Formula(std::string_view text, std::vector<Variable> variables, int first_index)
    : expression_(std::make_shared<const formula::Expression>(
          formula::parse(text, std::move(variables), first_index))) {}

const std::vector<Variable>& Formula::variables() const { return expression_->variables; }
int Formula::width() const { return expression_->result.width(); }
bool Formula::is_complex() const { return expression_->result.is_complex; }

int result_width(const Formula& formula, const FormulaOptions& options) {
  const auto fail = [](const std::string& problem) {
    throw Error("pairfold::reduce_formula: " + problem);
  };
  const Reduction reduction = options.reduction;
  const int width = formula.width();
  if (formula.is_complex() && (formula::selects(reduction) || reduction == Reduction::logsumexp)) {
    fail("the formula is complex, but this reduction takes only real numbers");
  }
  if (formula::takes_exponentials(reduction) && !formula.expression().result[0].is_real()) {
    fail("the formula's first component is its score, and must be real");
  }
  if (reduction == Reduction::softmax_sum && width == 1) {
    fail("softmax_sum takes a score and then values, such as [score, b]");
  }
  if (reduction == Reduction::logsumexp || reduction == Reduction::softmax_sum) {
    return std::max(width - 1, 1);
  }
  if (reduction != Reduction::k_smallest) return width;
  constexpr int most_columns = 10'000'000;
  if (options.k < 1 || options.k > most_columns / width) {
    fail("k is " + std::to_string(options.k) + " but must be from 1 to " +
         std::to_string(most_columns / width));
  }
  return options.k * width;
}

namespace formula {
namespace {

std::pair<int, int> position_variables(const detail::Call& call, const Expression& expression,
                                       const std::vector<std::string>& names) {
  if (names.empty()) {
    if (expression.differences.size() == 1) return *expression.differences.begin();
    call.fail("the formula does not show which two variables are the positions; name them");
  }
  const auto find = [&](Variable::Role role) {
    const auto& all = expression.variables;
    const auto found = std::find_if(all.begin(), all.end(), [&](const Variable& variable) {
      return variable.role == role && std::count(names.begin(), names.end(), variable.name) == 1;
    });
    if (found == all.end() || names.size() != 2) {
      call.fail("the positions must be one variable of the targets and one of the sources");
    }
    return static_cast<int>(found - all.begin());
  };
  return {find(Variable::Role::target), find(Variable::Role::source)};
}

Level exchanged(Level level) {
  return level == of_target ? of_source : level == of_source ? of_target : level;
}

}  // namespace

Oriented oriented(const detail::Call& call, const Formula& formula, const FormulaOptions& options) {
  const Expression& expression = formula.expression();
  const Graph& written = expression.graph;
  const auto turned = [&](Level level) {
    return options.over == FormulaOptions::Over::i ? exchanged(level) : level;
  };
  std::vector<Id> parts;
  for (const Number& number : expression.result.components) {
    parts.push_back(number.real);
    if (formula.is_complex()) parts.push_back(number.imaginary);
  }
  Oriented result{{}, {options.reduction, {}}};
  auto& [graph, fold] = result;
  const std::vector<bool> used = written.below(parts);
  std::vector<Id> copies(written.size());
  for (Id id = 0; id < written.size(); ++id) {
    if (!used[id]) continue;
    const Node node = written[id];
    copies[id] = node.op == Op::input   ? graph.input(node.place(), turned(node.level))
                 : node.op == Op::index ? graph.index(turned(node.level))
                                        : graph.copy(written, id, copies);
  }
  for (const Id part : parts) fold.values.push_back(copies[part]);

  if (takes_exponentials(fold.reduction)) {
    fold.score = std::exchange(fold.values[0], Graph::one);
    if (fold.reduction != Reduction::shifted_sum && formula.width() > 1) {
      fold.values.erase(fold.values.begin(), fold.values.begin() + (formula.is_complex() ? 2 : 1));
    }
  }

  fold.cutoff = options.cutoff;
  const bool periodic = options.period != Period{};
  if (periodic && (options.cutoff != 0 || fold.reduction != Reduction::sum)) {
    call.fail("a period is only for a sum with no cutoff");
  }
  const bool approximate = periodic || (options.tolerance > 0 && fold.reduction == Reduction::sum);
  if (options.cutoff == 0 && !approximate) return result;
  const auto [x, y] = position_variables(call, expression, options.positions);
  const Variable& target = expression.variables[x];
  const Variable& source = expression.variables[y];
  if (target.width != source.width || target.is_complex != source.is_complex) {
    call.fail("the positions " + target.name + " and " + source.name +
              " differ in their components");
  }
  for (int c = 0; c < target.width; ++c) {
    for (int part = 0; part < (target.is_complex ? 2 : 1); ++part) {
      Term& term = fold.positions.emplace_back(graph.input({x, c, part}, turned(of_target)),
                                               graph.input({y, c, part}, turned(of_source)));
      if (turned(of_target) != of_target) std::swap(term.first, term.second);
    }
  }
  return result;
}

}  // namespace formula
}  // namespace pairfold
