// The pairs in boxes that touch. A leaf has tiles of slots for its targets, and more for each copy
// of the cell in which it touches sources: there the targets are shifted, so that no source is.
#pragma once

#include "octree.hpp"

namespace pairfold::detail::far_field {

/// What the boxes need, as running totals from box to box and then from row to row.
struct Tallies {
  enum Row { slots, runs, pairs, touching, rows };

  Span<std::int64_t, 2> running;  // row, box; the last column is past all boxes

  KOKKOS_FUNCTION std::int64_t before(Row row, Index box) const {
    return running(row, box) - running(row, 0);
  }
};

struct NearLists {
  Tallies tallies;
  std::vector<std::int64_t> level_slots;  // the first of each level, and past the last
  std::int64_t runs;
  double pairs;     // with those of the slots that fill up tiles
  double touching;  // pairs of boxes, on the levels that have a far field
};

NearLists count_near_field(const Problem& problem, Arena& arena, const Octree& tree);

struct NearField {
  Listed listed;
  Tallies tallies;
  Span<Index, 1> tile_boxes;
  /// The weights along the curve: component, source.
  Span<double, 2> weights;
  /// The sums along the curve: channel, target.
  Span<double, 2> sums;
};

/// The arrays are the arena's, and `stage` shares its workspace.
NearField sum_near_field(const Problem& problem, Arena& arena, const Octree& tree,
                         const NearLists& lists, const Options& stage);

/// The targets of some slots of a tile, which are none in a copy of the cell.
struct TileTargets {
  Span<Box, 1> boxes;
  Tallies tallies;
  Span<Index, 1> tile_boxes;
  Index tile;

  KOKKOS_FUNCTION Index box_of(std::int64_t slot) const { return tile_boxes(slot / tile); }

  KOKKOS_FUNCTION Run of(std::int64_t slot, int width) const {
    const Run all = boxes(box_of(slot)).targets;
    const std::int64_t first = all.begin + slot - tallies.before(Tallies::slots, box_of(slot));
    return {static_cast<Index>(smaller<std::int64_t>(first, all.end)),
            static_cast<Index>(smaller<std::int64_t>(first + width, all.end))};
  }
};

}  // namespace pairfold::detail::far_field
