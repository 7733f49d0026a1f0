// One tree of equal boxes on each level, over the targets and the sources. It is built on the
// device, with a few launches for each level.
#pragma once

#include <vector>

#include <pairfold/detail/curve.hpp>

#include "cells.hpp"
#include "far_field/problem.hpp"

namespace pairfold::detail::far_field {

/// A set of points in the order of their keys, wrapped into the cell.
struct Sorted {
  Span<CurvePoint, 1> keys;
  Span<Index, 1> order;  // the caller's indices
  Span<Point, 1> points;
};

/// Boxes that touch interact through their children if both are divided, and else pair by pair.
/// Where there is no box, an index is -1.
struct Box {
  Cell cell;
  int level;
  Run targets;
  Run sources;
  Index parent;
  bool divided;
  Index children[8];
  Index neighbours[neighbourhood];  // on its own level, with itself in the middle

  KOKKOS_FUNCTION Index target_count() const { return targets.end - targets.begin; }
  KOKKOS_FUNCTION Index source_count() const { return sources.end - sources.begin; }
  KOKKOS_FUNCTION int octant() const {
    return (cell[0] & 1) | (cell[1] & 1) << 1 | (cell[2] & 1) << 2;
  }
};

/// The box at an offset from one in `octant` of `parent`, if its parent touches that.
template <class Boxes>
PAIRFOLD_INLINE Index cousin_of(const Boxes& boxes, const Box& parent, int octant,
                                const Cell& offset) {
  int number = 0;
  int child = 0;
  bool touches = true;
  unroll<3>([&](int k) {
    const int d = 2 - k;
    const int place = (octant >> d & 1) + offset[d] + 2;
    touches = touches && place >= 0 && place < 6;
    number = 3 * number + (place >> 1);
    child = 2 * child + (place & 1);
  });
  const Index uncle = touches ? parent.neighbours[number] : -1;
  return uncle < 0 ? -1 : boxes(uncle).children[child];
}

struct Octree {
  Cells cells;
  Sorted targets;
  Sorted sources;
  Span<Box, 1> boxes;         // by level, and then by key; the top ones as Cells numbers them
  std::vector<Index> starts;  // of each level, and past the last

  int depth() const { return static_cast<int>(starts.size()) - 2; }
  Run level(int number) const { return {starts[number], starts[number + 1]}; }
};

/// A box is divided while it and those that touch it hold more than `fullest` points each: the root
/// of the one's targets times the other's sources.
Octree build_octree(const Problem& problem, Arena& arena, const Located& located, bool one_set,
                    const Cells& cells, double fullest);

}  // namespace pairfold::detail::far_field
