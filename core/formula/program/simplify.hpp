#pragma once

#include <vector>

#include "formula/language/graph.hpp"

namespace pairfold::formula {

struct Simplified {
  Graph graph;
  std::vector<Id> copies;  ///< of the nodes that were needed
  Terms uncentred;         ///< term c has component c of the variable `centres` subtracted
};

/// The same formula in fewer operations for each pair. How a node is rounded hardly depends on what
/// else is computed or on which index is folded, so a gradient meets the bits of its formula.
Simplified simplified(const Graph& graph, const std::vector<Id>& roots, int centres);

/// A product by the level of its factors. Those that are the same for all pairs are the target's.
struct Factors {
  std::vector<Id> of_target;
  std::vector<Id> of_source;
  std::vector<Id> of_pair;
};
Factors factors_of(const Graph& graph, Id id);

Id product(Graph& graph, const std::vector<Id>& factors);

}  // namespace pairfold::formula
