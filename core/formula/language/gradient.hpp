#pragma once

#include <vector>

#include "graph.hpp"

namespace pairfold::formula {

/// A result, and the derivative of some total with respect to it.
struct Seed {
  Id result;
  Id adjoint;
};

/// The derivatives of that total with respect to some inputs, by reverse accumulation. A square
/// root's is 0 at 0, so that a function of a distance has one where two points coincide.
std::vector<Id> gradient(Graph& graph, const std::vector<Seed>& seeds,
                         const std::vector<Id>& inputs);

}  // namespace pairfold::formula
