// The kernels between a leaf's points and its Chebyshev grid.
#pragma once

#include "far_field/interpolation.hpp"
#include "near_field.hpp"
#include "translate.hpp"

namespace pairfold::detail::far_field {

/// Component w of a formula's weight is in column w, if there are several columns.
template <class Shape>
struct GatherLeaves {
  Anterpolation<Shape> anterpolate;
  Cells cells;
  Span<Box, 1> boxes;
  Vec<int, 3> orders;
  int threads_per_box;
  const double* scales;  // of the kernel's weights
  Coefficients grids;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const Index number = grids.first + static_cast<Index>(thread / threads_per_box);
    const Box& box = boxes(number);
    if (box.divided || box.source_count() == 0) return;
    const Grid grid = cells.grid_of(box.cell, box.level, orders);
    const Run members[1] = {box.sources};
    double* const rows = grids.row(number, 0);
    const bool by_column = grids.columns > 1;
    const std::int64_t step = by_column ? grids.stride : grid.points();
    anterpolate(grid, members, static_cast<int>(thread % threads_per_box),
                [&](int w, int node, double weight) {
                  rows[w * step + node] = scales[by_column ? 0 : w] * weight;
                });
  }
};

/// Adds a polynomial for each channel to the targets of a few slots. `field` gives a leaf's grid,
/// and then(body) calls body(channel, known values, scale).
template <class Shape, class Field>
struct ScatterToTargets {
  static constexpr int width = Interpolation<Shape>::width;

  Chebyshev chebyshev;
  TileTargets tiles;
  Span<Point, 1> slot_points;
  std::int64_t first_slot;
  Field field;
  Span<double, 2> sums;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t slot = first_slot + thread * width;
    const Run targets = tiles.of(slot, width);
    if (targets.begin == targets.end) return;
    const Index leaf = tiles.box_of(slot);
    const Interpolation<Shape> polynomial(chebyshev, field.grid(tiles.boxes(leaf)),
                                          &slot_points(slot));
    field.for_each_channel(leaf, tiles.boxes(leaf),
                           [&](int channel, const double* known, double scale) {
                             double values[width] = {};
                             polynomial.add(known, values);
                             for (Index k = targets.begin; k < targets.end; ++k)
                               sums(channel, k) += scale * values[k - targets.begin];
                           });
  }
};

/// Runs it on a range of slots.
template <class Field>
void scatter_to_targets(const Problem& problem, const Chebyshev& chebyshev, const Octree& tree,
                        const NearField& near, RunRange slots, const Field& field,
                        Span<double, 2> sums) {
  problem.in_shape([&](const auto& instance, auto shape) {
    using Kernel = ScatterToTargets<decltype(shape), Field>;
    for_each("pairfold::far_field::scatter", instance, (slots.end - slots.begin) / Kernel::width,
             Kernel{chebyshev,
                    {tree.boxes, near.tallies, near.tile_boxes, problem.form.tile},
                    near.listed.slot_points,
                    slots.begin,
                    field,
                    sums});
  });
}

}  // namespace pairfold::detail::far_field
