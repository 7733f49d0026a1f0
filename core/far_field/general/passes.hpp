// The kernels that carry weights up the sources' tree, and values down the targets'.
#pragma once

#include <cstdint>

#include "far_field/interpolation.hpp"
#include "lists.hpp"

namespace pairfold::detail::far_field {

template <class Shape>
struct Gather {
  Anterpolation<Shape> anterpolate;
  const Bundle* bundles;
  int threads_per_bundle;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const Bundle bundle = bundles[thread / threads_per_bundle];
    const Grid& grid = bundle.grid;
    anterpolate(grid, bundle.members, static_cast<int>(thread % threads_per_bundle),
                [&](int c, int number, double weight) {
                  anterpolate.weights(c, grid.first + number) = weight;
                  if (c > 0) return;
                  anterpolate.points(grid.first + number) =
                      anterpolate.chebyshev.point(grid, number);
                });
  }
};

/// The groups, and the one that each tile of slots belongs to.
struct Slots {
  Span<Group, 1> groups;
  Span<Index, 1> tile_groups;
  Index tile;

  KOKKOS_FUNCTION const Group& group(std::int64_t slot) const {
    return groups(tile_groups(static_cast<Index>(slot) / tile));
  }
};

/// Gives each slot its point and each tile its runs. Slots past a group's last point repeat it.
struct FillSlots {
  Chebyshev chebyshev;
  Slots slots;
  Span<double, 2> targets;
  Span<Index, 1> order;
  Listed listed;
  Span<Index, 1> target_slots;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    const Group& group = slots.group(slot);
    const auto number = static_cast<Index>(slot - group.grid.first);
    if (number % slots.tile == 0) listed.tile_runs(slot / slots.tile) = group.runs;
    if (group.of_proxies()) {
      listed.slot_points(slot) =
          chebyshev.point(group.grid, smaller(number, group.grid.points() - 1));
      listed.slot_targets(slot) = -1;
      return;
    }
    const Index place = group.targets.begin + number;
    const Index i = order(smaller(place, group.targets.end - 1));
    listed.slot_points(slot) = {targets(i, 0), targets(i, 1), targets(i, 2)};
    listed.slot_targets(slot) = i;
    if (place < group.targets.end) target_slots(i) = static_cast<Index>(slot);
  }
};

/// Adds the polynomial through the parent's values to a few slots of one tile.
template <class Shape>
struct Inherit {
  static constexpr int width = Interpolation<Shape>::width;

  Chebyshev chebyshev;
  Slots slots;
  Span<Point, 1> points;
  Span<double, 2> values;
  std::int64_t first;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t slot = first + thread * width;
    const Index parent = slots.group(slot).parent;
    if (parent < 0) return;
    const Grid grid = slots.groups(parent).grid;
    const Interpolation<Shape> polynomial(chebyshev, grid, &points(slot));
    for (int c = 0; c < values.extent(0); ++c)
      polynomial.add(&values(c, grid.first), &values(c, slot));
  }
};

}  // namespace pairfold::detail::far_field
