#include "graph.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace pairfold::formula {
namespace {

std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// What exponents, indices and the real factors of complex numbers are made of. Any other
/// operation on constants runs once for each target.
std::optional<double> folded(Op op, double a, double b) {
  switch (op) {
    case Op::add:
      return a + b;
    case Op::subtract:
      return a - b;
    case Op::multiply:
      return a * b;
    case Op::divide:
      return a / b;
    case Op::power:
      return std::pow(a, b);
    case Op::sqrt:
      return std::sqrt(a);
    case Op::exp:
      return std::exp(a);
    case Op::log:
      return std::log(a);
    case Op::sin:
      return std::sin(a);
    case Op::cos:
      return std::cos(a);
    default:
      return std::nullopt;
  }
}

}  // namespace

std::size_t Graph::Hash::operator()(const Node& node) const {
  std::uint64_t hash = bits_of(node.value) + static_cast<std::uint64_t>(node.op);
  for (const Id operand : node.operands) {
    hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15U + static_cast<std::uint64_t>(operand);
  }
  return hash;
}

bool Graph::Same::operator()(const Node& a, const Node& b) const {
  return a.op == b.op && a.level == b.level && a.operands == b.operands &&
         bits_of(a.value) == bits_of(b.value);
}

Graph::Graph() {
  constant(0);
  constant(1);
}

void Graph::spend(std::int64_t operations) {
  work_left_ -= operations;
  if (work_left_ < 0) throw Mistake("with each component written out, the formula is too long");
}

Id Graph::intern(const Node& node) {
  spend(1);
  const auto [found, is_new] = ids_.try_emplace(node, size());
  if (is_new) nodes_.push_back(node);
  return found->second;
}

std::optional<double> Graph::constant_in(Id id) const {
  return nodes_[id].op == Op::constant ? std::optional(nodes_[id].value) : std::nullopt;
}

Id Graph::constant(double value) {
  return intern({Op::constant, uniform, {}, value == 0 ? 0 : value});  // one node for 0 and -0
}

Id Graph::input(Place place, Level level) {
  return intern({Op::input, level, {place.variable, place.component, place.part}});
}

std::optional<Id> Graph::shortcut(Op op, Id a, Id b, Id c) {
  const auto first = constant_in(a);
  const auto second = constant_in(b);
  if (first && second) {
    if (const auto value = folded(op, *first, *second)) return constant(*value);
  }
  const bool is_product = op == Op::multiply || op == Op::mask;
  if (is_product && (a == zero || b == zero)) return zero;
  if ((is_product && a == one) || (op == Op::add && a == zero)) return b;
  if ((is_product || op == Op::divide) && b == one) return a;
  if ((op == Op::add || op == Op::subtract) && b == zero) return a;
  if (op == Op::multiply && a == b && nodes_[a].op == Op::sqrt) {
    const Id square =
        nodes_[a].operands[0];  // It has the second derivatives that its root lacks at 0.
    if (nodes_[square].op == Op::distance) return square;
  }
  if (op == Op::subtract && a == zero) return scale(-1, b);
  if (op == Op::select && (first || b == c)) return a == zero ? c : b;
  return std::nullopt;
}

Id Graph::make(Op op, Id a, Id b, Id c) {
  spend(1);
  if (const auto simpler = shortcut(op, a, b, c)) return *simpler;
  if ((op == Op::add || op == Op::multiply) && b < a) std::swap(a, b);
  const auto level = static_cast<Level>(nodes_[a].level | nodes_[b].level | nodes_[c].level);
  const int height = 1 + std::max({nodes_[a].height, nodes_[b].height, nodes_[c].height});
  return intern({op, level, {a, b, c}, 0, height});
}

Id Graph::make(Op op, const Terms& terms, Id a, Id b) {
  if (terms.empty()) return zero;
  spend(static_cast<std::int64_t>(terms.size()));
  const auto [list, is_new] = list_numbers_.try_emplace(terms, static_cast<int>(lists_.size()));
  if (is_new) lists_.push_back(&list->first);
  return intern({op, of_pair, {a, b, list->second}, 0, 1});
}

std::optional<Term> Graph::term_in(Id id, Op op) const {
  if (nodes_[id].op != op) return std::nullopt;
  const auto [a, b, c] = nodes_[id].operands;
  if (nodes_[a].level == of_target && nodes_[b].level == of_source) return Term{a, b};
  if (nodes_[a].level == of_source && nodes_[b].level == of_target) return Term{b, a};
  return std::nullopt;
}

Id Graph::sum(const std::vector<Id>& addends) {
  Terms differences;
  Terms products;
  Id rest = zero;
  for (const Id addend : addends) {
    const Node node = nodes_[addend];
    const bool is_square = node.op == Op::multiply && node.operands[0] == node.operands[1];
    if (const auto term = is_square ? term_in(node.operands[0], Op::subtract) : std::nullopt) {
      differences.push_back(*term);
    } else if (const auto factors = term_in(addend, Op::multiply)) {
      products.push_back(*factors);
    } else {
      rest = add(rest, addend);
    }
  }
  const Id dot = products.size() == 1 ? multiply(products[0].first, products[0].second)
                                      : make(Op::dot, products);
  return add(add(make(Op::distance, differences), dot), rest);
}

std::vector<bool> Graph::below(const std::vector<Id>& roots) const {
  std::vector<bool> used(nodes_.size());
  for (const Id root : roots) used[root] = true;
  for (Id id = size() - 1; id >= 0; --id) {
    if (used[id]) for_each_operand(id, [&](Id operand) { used[operand] = true; });
  }
  return used;
}

Id Graph::copy(const Graph& from, Id id, const std::vector<Id>& copies) {
  Node node = from[id];
  if (node.op < Op::abs) return intern(node);
  for (int k = 0; k < operand_count(node.op); ++k) node.operands[k] = copies[node.operands[k]];
  const auto [a, b, c] = node.operands;
  if (!node.has_terms()) return make(node.op, a, b, c);
  Terms terms;
  for (auto [target, source] : from.terms(id)) {
    target = copies[target];
    source = copies[source];
    // A copy may have exchanged the targets with the sources.
    terms.push_back(nodes_[target].level == of_source ? Term{source, target}
                                                      : Term{target, source});
  }
  return make(node.op, terms, a, b);
}

}  // namespace pairfold::formula
