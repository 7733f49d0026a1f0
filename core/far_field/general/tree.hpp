#pragma once

#include <functional>
#include <vector>

#include "geometry.hpp"

namespace pairfold::detail::far_field {

/// The items from `begin` up to `end` along the curve, which fill one of its cells.
struct Node {
  Box3 box;  // tight around them
  Index begin;
  Index end;
  Index child;  // the first of two neighbours; 0 for a leaf
  int depth;

  Index count() const { return end - begin; }
  bool leaf() const { return child == 0; }
};

struct Tree {
  Places places;             // in the caller's order
  std::vector<Index> order;  // the caller's indices along the curve
  std::vector<Node> nodes;   // by depth, and then along the curve
};

/// The places with these indices, or all with none, along a curve that just fills their own box.
using Sorter = std::function<std::vector<CurvePoint>(const std::vector<Index>&)>;

/// Halves the curve's cells until none holds more than `leaf_items` distinct items.
Tree build_tree(Places places, int axes, Index leaf_items, const Sorter& sort);

}  // namespace pairfold::detail::far_field
