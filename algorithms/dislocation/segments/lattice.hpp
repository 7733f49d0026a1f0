// Periodic images in x and y.
//
// A sum over rings 0 to n misses the endless one by c1 / N + c3 / N^3 + ..., with N = n + 1/2,
// because a segment's far field is odd and falls as 1 / r^2. Richardson extrapolation over the last
// few n removes those terms, and amounts to a weight on each outer ring's Burgers vectors.
#pragma once

#include <cmath>

#include <pairfold/detail/call.hpp>
#include <pairfold/dislocation.hpp>

#include <pairfold/detail/launch.hpp>
#include "lines.hpp"

namespace pairfold::dislocation {

struct Lattice {
  /// More would gain little and magnify rounding. The first ring is too near to take a weight.
  static constexpr int weighted_rings = 4;

  Vec<double, 2> size;
  /// Rings are made of nearly square blocks, with this odd number of cells along each axis.
  Vec<int, 2> block;
  int rings;
  Vec<double, weighted_rings> outer_weights;  // from the outermost ring inwards

  KOKKOS_FUNCTION std::int64_t cells_along(int axis) const { return (2 * rings + 1) * block[axis]; }
  KOKKOS_FUNCTION std::int64_t cells() const { return cells_along(0) * cells_along(1); }

  /// The shift that brings a point into the middle cell, where the sums are most accurate.
  KOKKOS_FUNCTION Vector homeward(const Vector& x) const {
    if (rings == 0) return {};
    return {-size[0] * std::floor(x[0] / size[0]), -size[1] * std::floor(x[1] / size[1]), 0};
  }
  KOKKOS_FUNCTION Line at_home(const Line& line) const {
    return line.moved(homeward(line.at(0.5)));
  }

  KOKKOS_FUNCTION Line image(const Line& line, std::int64_t cell) const {
    const auto i = static_cast<int>(cell % cells_along(0) - cells_along(0) / 2);
    const auto j = static_cast<int>(cell / cells_along(0) - cells_along(1) / 2);
    const int from_outside = rings - detail::larger(ring_of(i, block[0]), ring_of(j, block[1]));
    Line copy = line.moved(homeward(line.at(0.5)) + Vector{i * size[0], j * size[1], 0});
    if (from_outside < weighted_rings) copy.burgers = outer_weights[from_outside] * copy.burgers;
    return copy;
  }

  KOKKOS_FUNCTION static int ring_of(int cell, int cells_per_block) {
    return ((cell < 0 ? -cell : cell) + cells_per_block / 2) / cells_per_block;
  }
};

/// What the outer rings must be far from.
struct Extents {
  double height = 0;  ///< from the lowest to the highest of the points and segments
  double length = 0;  ///< of the longest segment
};

inline bool needs_extents(const Periodicity& periodic) {
  return periodic.images == automatic_images && (periodic.size_x != 0 || periodic.size_y != 0);
}

/// Throws if the numbers are wrong, or if `segments` would have too many images.
Lattice checked_lattice(const detail::Call& call, const Periodicity& periodic,
                        std::int64_t segments, const Extents& extents = {});

/// The same for segments in an infinite medium, whose stress is wanted at these points too.
template <class ExecutionSpace, class Real>
Lattice checked_lattice(const detail::Call& call, const ExecutionSpace& space,
                        const Periodicity& periodic, Lines lines, Span<const Real, 2> points) {
  if (!needs_extents(periodic) || lines.size() == 0) {
    return checked_lattice(call, periodic, lines.size());
  }
  const std::int64_t ends = 2 * lines.size();
  const auto z = KOKKOS_LAMBDA(std::int64_t i) {
    return i >= ends ? double{points(i - ends, 2)} : lines(i / 2).at(i % 2 == 0 ? 0 : 1)[2];
  };
  const auto depth = KOKKOS_LAMBDA(std::int64_t i) { return -z(i); };
  const auto length = KOKKOS_LAMBDA(std::int64_t j) { return lines(j).length(); };
  const std::int64_t places = ends + points.extent(0);
  return checked_lattice(
      call, periodic, lines.size(),
      {detail::largest_of(space, places, z) + detail::largest_of(space, places, depth),
       detail::largest_of(space, lines.size(), length)});
}

inline Periodicity periodicity_of(const Film& film) {
  return {film.size_x, film.size_y, film.images};
}

}  // namespace pairfold::dislocation
