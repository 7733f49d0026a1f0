#include "gradient.hpp"

#include <cmath>

namespace pairfold::formula {
namespace {

class Adjoints {
 public:
  Adjoints(Graph& graph, const std::vector<Id>& inputs)
      : graph_(graph), varies_(graph.size()), guarded_(graph.size()), parts_(graph.size()) {
    for (const Id input : inputs) varies_[input] = true;
    for (Id id = 0; id < graph.size(); ++id) {
      graph.spend(1);
      graph.for_each_operand(id, [&](Id operand) {
        graph.spend(1);
        if (varies_[operand]) varies_[id] = true;
      });
    }
  }

  void give(Id id, Id part, bool guarded) {
    if (!varies_[id] || part == Graph::zero) return;
    parts_[id].push_back(part);
    if (guarded) guarded_[id] = true;
  }

  Id of(Id id) { return graph_.sum(parts_[id]); }

  void hand_down(Id id) {
    if (parts_[id].empty()) return;
    Graph& g = graph_;
    const Id adjoint = of(id);
    const bool guarded = guarded_[id];
    // What a selection leaves out may have an infinite derivative, which must not make a NaN.
    const auto chain = [&](Id operand, double constant, Id derivative) {
      if (!varies_[operand]) return;
      give(operand,
           g.make(guarded ? Op::mask : Op::multiply, g.scale(constant, adjoint), derivative),
           guarded);
    };
    const auto choose = [&](Id condition, Id first, Id second) {
      give(first, g.select(condition, adjoint, Graph::zero), true);
      give(second, g.select(condition, Graph::zero, adjoint), true);
    };
    constexpr Id one = Graph::one;
    constexpr double two_over_root_pi = 1.1283791670955126;
    const Node node = g[id];
    const auto [a, b, c] = node.operands;
    switch (node.op) {
      case Op::abs:
        return chain(a, 1, g.sign(a));
      case Op::sqrt:
        return chain(a, 0.5, g.make(Op::inverse, id));
      case Op::inverse:
        return chain(a, -1, g.square(id));
      case Op::exp:
        return chain(a, 1, id);
      case Op::expm1:
        return chain(a, 1, g.make(Op::exp, a));
      case Op::log:
        return chain(a, 1, g.divide(one, a));
      case Op::log2:
      case Op::log10:
        return chain(a, 1 / std::log(node.op == Op::log2 ? 2.0 : 10.0), g.divide(one, a));
      case Op::log1p:
        return chain(a, 1, g.divide(one, g.add(one, a)));
      case Op::sin:
        return chain(a, 1, g.make(Op::cos, a));
      case Op::cos:
        return chain(a, -1, g.make(Op::sin, a));
      case Op::tanh:
        return chain(a, 1, g.subtract(one, g.square(id)));
      case Op::erf:
      case Op::erfc:
        return chain(a, node.op == Op::erf ? two_over_root_pi : -two_over_root_pi,
                     g.make(Op::exp, g.scale(-1, g.square(a))));
      case Op::add:
      case Op::subtract:
        chain(a, 1, one);
        return chain(b, node.op == Op::add ? 1 : -1, one);
      case Op::multiply:
        if (a == b) return chain(a, 2, a);
        chain(a, 1, b);
        return chain(b, 1, a);
      case Op::divide:
        chain(a, 1, g.divide(one, b));
        return chain(b, -1, g.divide(id, b));
      case Op::mask:
        chain(a, 1, b);
        return give(b, g.make(Op::mask, a, adjoint), true);
      case Op::power:  // As for a root, an infinite slope at 0 counts as 0.
        chain(a, 1,
              g.select(g.select(a, one, g.make(Op::less_equal, one, b)),
                       g.multiply(b, g.make(Op::power, a, g.subtract(b, one))), Graph::zero));
        return chain(b, 1, g.make(Op::mask, id, g.make(Op::log, a)));
      case Op::atan2: {
        const Id inverse = g.make(Op::inverse, g.add(g.square(a), g.square(b)));
        chain(a, 1, g.multiply(b, inverse));
        return chain(b, -1, g.multiply(a, inverse));
      }
      case Op::min:
        return choose(g.make(Op::less_equal, a, b), a, b);
      case Op::max:
        return choose(g.make(Op::less_equal, b, a), a, b);
      case Op::select:
        return choose(a, b, c);
      case Op::distance:
        for (const auto& [x, y] : g.terms(id)) {
          chain(x, 2, g.subtract(x, y));
          chain(y, -2, g.subtract(x, y));
        }
        return;
      case Op::dot:
        for (const auto& [x, y] : g.terms(id)) {
          chain(x, 1, y);
          chain(y, 1, x);
        }
        return;
      default:  // inputs, and steps
        return;
    }
  }

 private:
  Graph& graph_;
  std::vector<bool> varies_;
  std::vector<bool> guarded_;
  std::vector<std::vector<Id>> parts_;
};

}  // namespace

std::vector<Id> gradient(Graph& graph, const std::vector<Seed>& seeds,
                         const std::vector<Id>& inputs) {
  const Id last = graph.size() - 1;
  Adjoints adjoints(graph, inputs);
  for (const Seed& seed : seeds) adjoints.give(seed.result, seed.adjoint, false);
  for (Id id = last; id >= 0; --id) {
    if (graph[id].op != Op::input) adjoints.hand_down(id);
  }
  std::vector<Id> derivatives;
  derivatives.reserve(inputs.size());
  for (const Id input : inputs) derivatives.push_back(adjoints.of(input));
  return derivatives;
}

}  // namespace pairfold::formula
