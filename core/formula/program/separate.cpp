#include "separate.hpp"

#include <algorithm>
#include <map>

#include "assembler.hpp"
#include "simplify.hpp"

namespace pairfold::formula {
namespace {

/// Whether a node is i == j, which proxies can answer if the targets are the sources.
bool is_self_test(const Graph& graph, Id id) {
  if (graph[id].op != Op::equal || graph[id].level != of_pair) return false;
  const Node a = graph[graph[id].operands[0]];
  const Node b = graph[graph[id].operands[1]];
  const auto counts_from_one = [&](const Node& node) {
    return node.op == Op::add && node.operands[0] == Graph::one &&
           graph[node.operands[1]].op == Op::index;
  };
  return (a.op == Op::index && b.op == Op::index) || (counts_from_one(a) && counts_from_one(b));
}

/// Which nodes read something of one side that a proxy does not have.
std::vector<bool> beyond_position(const Graph& graph, const std::vector<Id>& position, Level side) {
  std::vector<bool> beyond(graph.size());
  for (Id id = 0; id < graph.size(); ++id) {
    const Node node = graph[id];
    beyond[id] = (node.op == Op::input || node.op == Op::index) && node.level == side &&
                 std::find(position.begin(), position.end(), id) == position.end();
    if (is_self_test(graph, id)) continue;
    graph.for_each_operand(id, [&](Id operand) {
      if (beyond[operand]) beyond[id] = true;
    });
  }
  return beyond;
}

/// Whether each value is a sum of terms that have one weight as a factor.
bool is_linear(const Graph& graph, const std::vector<Id>& values,
               const std::vector<bool>& weighted) {
  std::vector<bool> linear(graph.size());
  linear[Graph::zero] = true;
  for (Id id = 0; id < graph.size(); ++id) {
    if (!weighted[id]) continue;
    const Node node = graph[id];
    const auto [a, b, c] = node.operands;
    if (node.level != of_pair) {
      linear[id] = true;
    } else if (node.op == Op::add || node.op == Op::subtract) {
      linear[id] = linear[a] && linear[b];
    } else if (node.op == Op::multiply || node.op == Op::mask) {
      linear[id] = (linear[a] && !weighted[b]) || (linear[b] && !weighted[a]);
    } else if (node.op == Op::divide) {
      linear[id] = linear[a] && !weighted[b];
    } else if (node.op == Op::select) {
      linear[id] = !weighted[a] && linear[b] && linear[c];
    } else if (node.op == Op::dot) {
      const Terms& terms = graph.terms(id);
      linear[id] =
          std::all_of(terms.begin(), terms.end(), [&](Term t) { return weighted[t.second]; });
    }
  }
  return std::all_of(values.begin(), values.end(), [&](Id value) { return linear[value]; });
}

/// The largest parts of some values that belong to the source, and not to its position alone.
std::vector<Id> weights_in(const Graph& graph, const std::vector<Id>& values,
                           const std::vector<bool>& weighted) {
  std::vector<Id> weights;
  const auto note = [&](Id id) {
    if (weighted[id] && graph[id].level == of_source) weights.push_back(id);
  };
  const std::vector<bool> used = graph.below(values);
  for (Id id = 0; id < graph.size(); ++id) {
    if (used[id] && weighted[id] && graph[id].level == of_pair) graph.for_each_operand(id, note);
  }
  std::for_each(values.begin(), values.end(), note);
  std::sort(weights.begin(), weights.end());
  weights.erase(std::unique(weights.begin(), weights.end()), weights.end());
  return weights;
}

}  // namespace

std::optional<Separated> separated(const Graph& graph, const Fold& fold, int variables) {
  Graph g;
  std::vector<Id> copies(graph.size());
  for (Id id = 0; id < graph.size(); ++id) copies[id] = g.copy(graph, id, copies);
  Terms positions;
  for (const auto& [x, y] : fold.positions) positions.emplace_back(copies[x], copies[y]);

  const auto of_targets = beyond_position(g, side_of(positions, &Term::first), of_target);
  std::vector<Id> values;
  std::vector<Id> results;
  for (const Id value : fold.values) {
    Factors factors = factors_of(g, copies[value]);
    std::vector<Id> inside = factors.of_pair;
    std::vector<Id> outside{
        g.input({variables + Separated::sums, static_cast<int>(values.size()), 0}, of_target)};
    if (std::any_of(inside.begin(), inside.end(), [&](Id id) { return of_targets[id]; })) return {};
    for (const Id id : factors.of_target) (of_targets[id] ? outside : inside).push_back(id);
    inside.push_back(product(g, factors.of_source));
    values.push_back(product(g, inside));
    results.push_back(product(g, outside));
  }

  std::vector<bool> weighted = beyond_position(g, side_of(positions, &Term::second), of_source);
  std::vector<Id> weights = weights_in(g, values, weighted);
  const bool has_unit_weights = weights.empty();
  if (!is_linear(g, values, weighted)) weights.clear();

  Separated result;
  for (Id id = 0; id < g.size(); ++id) {
    if (!is_self_test(g, id)) continue;
    result.needs_one_set = true;
    const auto is_weight = [&](int k) {
      return std::binary_search(weights.begin(), weights.end(), g[id].operands[k]);
    };
    if (is_weight(0) || is_weight(1)) return {};
  }
  std::map<Id, Id> replaced;
  const auto replace = [&](const std::vector<Id>& ids, int added, Level level) {
    for (std::size_t c = 0; c < ids.size(); ++c) {
      replaced[ids[c]] = result.graph.input({variables + added, static_cast<int>(c), 0}, level);
    }
  };
  replace(side_of(positions, &Term::first), Separated::target_positions, of_target);
  replace(weights, Separated::weights, of_source);
  if (has_unit_weights || !weights.empty()) {
    replace(side_of(positions, &Term::second), Separated::source_positions, of_source);
  }
  copies.resize(g.size());
  for (Id id = 0; id < g.size(); ++id) {
    const auto found = replaced.find(id);
    copies[id] = found != replaced.end() ? found->second : result.graph.copy(g, id, copies);
  }
  const Id unit = has_unit_weights
                      ? result.graph.input({variables + Separated::weights, 0, 0}, of_source)
                      : Graph::one;
  result.fold.reduction = Reduction::sum;
  for (const Id value : values)
    result.fold.values.push_back(result.graph.multiply(copies[value], unit));
  result.weigh = table_code(g, has_unit_weights ? std::vector<Id>{Graph::one} : weights);
  result.finish = table_code(g, results);
  return result;
}

}  // namespace pairfold::formula
