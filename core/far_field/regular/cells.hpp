// The top boxes of a regular tree: one around all the points, or a few that tile a periodic cell.
#pragma once

#include <cmath>
#include <cstdint>

#include "far_field/chebyshev.hpp"

namespace pairfold::detail::far_field {

/// A box's place among those of its level, or the difference of two such.
using Cell = Vec<int, 3>;

/// The steps from a box to those that touch it are numbered with x fastest.
inline constexpr int neighbourhood = 27;
inline constexpr int no_step = 13;

PAIRFOLD_INLINE Cell step_of(int number) {
  return {number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1};
}
PAIRFOLD_INLINE int number_of(const Cell& step) {
  return no_step + step[0] + 3 * step[1] + 9 * step[2];
}

/// Morton's order: the bits of the three coordinates in turn.
PAIRFOLD_INLINE std::uint64_t interleaved(const Cell& cell) {
  std::uint64_t key = 0;
  unroll<3>([&](int d) {
    auto bits = static_cast<std::uint64_t>(cell[d]);
    bits = (bits | bits << 32) & 0x001f00000000ffffU;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    bits = (bits | bits << 2) & 0x1249249249249249U;
    key |= bits << d;
  });
  return key;
}

struct Cells {
  Point low;
  Point side;   // of a top box; 0 along an axis where all points agree
  Point taken;  // the part of that side that may hold points
  Cell counts;
  Point period;
  int depth;  // the levels below the top that a key tells apart
  /// If some points lie outside the cell, how far apart rounding may leave a point and its image.
  Point slack = {};

  KOKKOS_FUNCTION int count() const { return counts[0] * counts[1] * counts[2]; }
  KOKKOS_FUNCTION Cell cell_of(int top) const {
    return {top % counts[0], top / counts[0] % counts[1], top / (counts[0] * counts[1])};
  }
  KOKKOS_FUNCTION int top_of(const Cell& cell) const {
    return cell[0] + counts[0] * (cell[1] + counts[1] * cell[2]);
  }
  int axes() const { return int{side[0] > 0} + int{side[1] > 0} + int{side[2] > 0}; }
  KOKKOS_FUNCTION bool periodic() const { return period[0] + period[1] + period[2] > 0; }
  /// The first level with boxes that are apart, though their parents touch.
  KOKKOS_FUNCTION int first_far_level() const { return periodic() ? 1 : 2; }

  KOKKOS_FUNCTION Point sides_on(int level) const { return side / static_cast<double>(1 << level); }

  /// The copy of the cell that holds a point. One on the upper face belongs to the next.
  PAIRFOLD_INLINE Point copy_of(const Point& x) const {
    return Point::from([&](int d) {
      return period[d] > 0 ? std::floor((x[d] - low[d] + slack[d]) / period[d]) : 0;
    });
  }

  /// A point in the cell keeps its bits.
  PAIRFOLD_INLINE Point wrapped(const Point& x) const {
    const Point copy = copy_of(x);
    return Point::from([&](int d) { return backends::multiply_add(-copy[d], period[d], x[d]); });
  }

  /// On the deepest level, of a point that is in the cell or nearly.
  PAIRFOLD_INLINE Cell place_of(const Point& x) const {
    return Cell::from([&](int d) {
      const double place = side[d] > 0 ? (x[d] - low[d]) / side[d] * (1 << depth) : 0;
      return static_cast<int>(smaller(larger(place, 0.0), (counts[d] << depth) - 1.0));
    });
  }

  PAIRFOLD_INLINE std::uint64_t key_of(const Point& x) const {
    return interleaved(place_of(wrapped(x)));
  }

  KOKKOS_FUNCTION std::uint64_t first_key(const Cell& cell, int level) const {
    return interleaved(cell) << 3 * (depth - level);
  }

  /// The copy of the periodic cell in which a box lies that is at most one step outside it.
  KOKKOS_FUNCTION Cell image_of(const Cell& cell, int level) const {
    return Cell::from([&](int d) { return int{cell[d] >= counts[d] << level} - int{cell[d] < 0}; });
  }

  KOKKOS_FUNCTION Point shift_of(const Cell& image) const {
    return Point::from([&](int d) { return image[d] * period[d]; });
  }

  KOKKOS_FUNCTION Grid grid_of(const Cell& cell, int level, const Vec<int, 3>& orders) const {
    const Point sides = sides_on(level);
    return {low + Point::from([&](int d) { return (cell[d] + 0.5) * sides[d]; }), 0.5 * sides,
            orders, 0};
  }

  /// The same over the part of a top box that is taken.
  KOKKOS_FUNCTION Grid top_grid(const Cell& cell, const Vec<int, 3>& orders) const {
    return {low + Point::from([&](int d) { return cell[d] * side[d] + taken[d] / 2; }), 0.5 * taken,
            orders, 0};
  }

  /// The error to allow the worst pair of two boxes, for the sum over all to have `error`. Except
  /// on a line, few pairs come near the worst.
  double typical(double error) const {
    return std::pow(error, axes() == 1 ? 1.05 : axes() == 2 ? 0.95 : 0.85);
  }

  /// The orders at which interpolation over `half` sides errs by about `error`, when the nearest
  /// singularity is one box away. It may lie opposite the middle of a side, unless on a line.
  Vec<int, 3> orders_for(const Point& half, double error) const;
};

}  // namespace pairfold::detail::far_field
