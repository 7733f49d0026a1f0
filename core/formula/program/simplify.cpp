#include "simplify.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "program.hpp"

namespace pairfold::formula {
namespace {

/// The nodes of a kind among some, and all that they are made of.
template <class Kind>
std::vector<bool> below_kind(const Graph& graph, const std::vector<bool>& among,
                             const Kind& is_kind) {
  std::vector<Id> found;
  for (Id id = 0; id < graph.size(); ++id) {
    if (among[id] && is_kind(graph[id].op)) found.push_back(id);
  }
  return graph.below(found);
}

class Simplifier {
 public:
  Simplifier(Simplified& result, int centres)
      : g_(result.graph), uncentred_(result.uncentred), centres_(centres) {}

  /// Of a node of the pair whose operands are simplified already.
  Id quicker(Id id) {
    const Node node = g_[id];
    const auto [a, b, c] = node.operands;
    switch (node.op) {
      case Op::multiply:
        if (const auto term = a == b ? g_.term_in(a, Op::subtract) : std::nullopt) {
          return g_.make(Op::distance, Terms{*term});
        }
        return g_[a].level == of_pair ? scaled(a, b) : scaled(b, a);
      case Op::divide:
        return g_[b].level == of_pair ? id : scaled(a, g_.divide(Graph::one, b));
      case Op::exp:
        return is_product(a) ? g_.make(Op::exp_of_product, g_[a].operands[0], g_[a].operands[1])
                             : id;
      case Op::log2:
      case Op::log10:
        return g_.scale(1 / std::log(node.op == Op::log2 ? 2.0 : 10.0), g_.make(Op::log, a));
      case Op::power:
        return g_.make(Op::quick_power, a, b);
      case Op::add:
        return is_product(b) ? fused(b, a) : is_product(a) ? fused(a, b) : id;
      case Op::subtract:
        if (const auto split = split_of(b); split && g_[split->second].level == uniform) {
          return g_.make(Op::multiply_add, split->first, g_.scale(-1, split->second), a);
        }
        return id;
      default:
        return id;
    }
  }

  /// |x - y|^2 as |x|^2 + |y|^2 - 2 x.y, about a centre so that the terms are no larger than
  /// needed.
  Id expanded(Id distance) {
    const Terms terms = g_.terms(distance);
    Terms centred;
    for (const auto& [x, y] : terms) {
      const Id centre = g_.input({centres_, static_cast<int>(uncentred_.size()), 0}, uniform);
      uncentred_.emplace_back(x, y);
      centred.emplace_back(g_.subtract(x, centre), g_.subtract(y, centre));
    }
    const Id norms = g_.add(squared_norm(centred, &Term::first, 0, centred.size()),
                            squared_norm(centred, &Term::second, 0, centred.size()));
    return g_.make(Op::expanded_distance, terms, g_.make(Op::dot, centred), norms);
  }

 private:
  bool is_product(Id id) const { return g_[id].op == Op::multiply && g_[id].level == of_pair; }

  Id fused(Id product, Id addend) {
    return g_.make(Op::multiply_add, g_[product].operands[0], g_[product].operands[1], addend);
  }

  /// A number of the pair, and a factor that is not.
  std::optional<std::pair<Id, Id>> split_of(Id id) const {
    if (!is_product(id)) return std::nullopt;
    const auto [a, b, c] = g_[id].operands;
    if ((g_[a].level == of_pair) == (g_[b].level == of_pair)) return std::nullopt;
    return g_[a].level == of_pair ? std::pair(a, b) : std::pair(b, a);
  }

  /// Joins two factors only if that cannot leave the range of float where the formula would not.
  Id scaled(Id id, Id factor) {
    const auto is_modest = [this](Id number) {
      const auto known = g_.constant_in(number);
      return known && std::abs(std::log2(std::abs(*known))) <= 8;
    };
    const auto split = split_of(id);
    if (split && g_[factor].level != of_pair && (is_modest(factor) || is_modest(split->second))) {
      return g_.multiply(split->first, g_.multiply(split->second, factor));
    }
    return g_.multiply(id, factor);
  }

  /// In pairs, so that its error does not grow with the dimensions.
  Id squared_norm(const Terms& terms, Id Term::*side, std::size_t begin, std::size_t end) {
    if (end - begin == 1) return g_.square(terms[begin].*side);
    const std::size_t middle = (begin + end) / 2;
    const Id first = squared_norm(terms, side, begin, middle);
    return g_.add(first, squared_norm(terms, side, middle, end));
  }

  Graph& g_;
  Terms& uncentred_;
  int centres_;
};

}  // namespace

Simplified simplified(const Graph& graph, const std::vector<Id>& roots, int centres) {
  const std::vector<bool> used = graph.below(roots);
  // A last bit may decide a step, or take 1 - r / s out of a root's domain. So these stay as
  // written.
  const auto in_step = below_kind(graph, used, [](Op op) {
    return op == Op::floor || op == Op::round || (op >= Op::less && op <= Op::equal);
  });
  const auto in_root = below_kind(graph, used, [](Op op) {
    return op == Op::sqrt || op == Op::power || (op >= Op::log && op <= Op::log10);
  });
  const auto at_edge = below_kind(graph, in_root, [](Op op) { return op == Op::subtract; });
  Simplified result{{}, std::vector<Id>(graph.size()), {}};
  Simplifier simplifier(result, centres);
  for (Id id = 0; id < graph.size(); ++id) {
    if (!used[id]) continue;
    Id& copy = result.copies[id] = result.graph.copy(graph, id, result.copies);
    const bool as_written = in_step[id] || at_edge[id] || (in_root[id] && graph[id].op == Op::add);
    if (graph[id].op == Op::distance && graph.terms(id).size() >= fewest_expanded_dimensions) {
      if (!in_step[id]) copy = simplifier.expanded(copy);
    } else if (result.graph[copy].level == of_pair && !as_written) {
      copy = simplifier.quicker(copy);
    }
  }
  return result;
}

Factors factors_of(const Graph& graph, Id id) {
  // Products that share their factors would otherwise unfold without bound.
  constexpr std::size_t most_factors = 16;
  std::vector<Id> all{id};
  for (std::size_t k = 0; k < all.size() && all.size() < most_factors;) {
    const Node node = graph[all[k]];
    if (node.op == Op::multiply && node.level == of_pair && node.operands[0] != node.operands[1]) {
      all[k] = node.operands[0];
      all.push_back(node.operands[1]);
    } else {
      ++k;
    }
  }
  std::sort(all.begin(), all.end());  // so that channels share the starts of their products
  Factors factors;
  for (const Id factor : all) {
    const Level level = graph[factor].level;
    (level == of_pair     ? factors.of_pair
     : level == of_source ? factors.of_source
                          : factors.of_target)
        .push_back(factor);
  }
  return factors;
}

Id product(Graph& graph, const std::vector<Id>& factors) {
  Id result = Graph::one;
  for (const Id factor : factors) result = graph.multiply(result, factor);
  return result;
}

}  // namespace pairfold::formula
