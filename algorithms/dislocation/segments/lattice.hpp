// Periodic images: endless ones, which Ewald's method sums, or rings of copies.
//
// A sum over rings 0 to n in a plane misses the endless one by c1 / N + c3 / N^3 + ..., with
// N = n + 1/2, because a segment's far field is odd and falls as 1 / r^2. Along a line the powers
// are even. Richardson extrapolation over the last few n removes those terms, and amounts to a
// weight on each outer ring's Burgers vectors.
#pragma once

#include <cmath>

#include <pairfold/detail/call.hpp>
#include <pairfold/dislocation.hpp>

#include "images.hpp"

namespace pairfold::dislocation {

struct Lattice {
  /// More would gain little and magnify rounding. The first ring is too near to take a weight.
  static constexpr int weighted_rings = 4;

  Vector size = {};  // 0 along an axis that does not repeat
  /// Rings are made of nearly square blocks, with this odd number of cells along each axis, or 0.
  Vec<int, 3> block = {};
  int rings = 0;
  Vec<double, weighted_rings> outer_weights = {};  // from the outermost ring inwards
  bool endless = false;

  KOKKOS_FUNCTION std::int64_t cells_along(int axis) const {
    return block[axis] > 0 ? (2 * std::int64_t{rings} + 1) * block[axis] : 1;
  }
  KOKKOS_FUNCTION std::int64_t cells() const {
    return cells_along(0) * cells_along(1) * cells_along(2);
  }

  /// In the middle cell, where the sums are most accurate.
  KOKKOS_FUNCTION Line at_home(const Line& line) const {
    return line.moved(homeward(line.at(0.5), size));
  }

  KOKKOS_FUNCTION Line image(const Line& line, std::int64_t cell) const {
    Vector shift = homeward(line.at(0.5), size);
    int ring = 0;
    for (int d = 0; d < 3; ++d) {
      if (block[d] == 0) continue;
      const auto along = static_cast<int>(cell % cells_along(d) - cells_along(d) / 2);
      cell /= cells_along(d);
      shift[d] += along * size[d];
      ring = detail::larger(ring, ((along < 0 ? -along : along) + block[d] / 2) / block[d]);
    }
    Line copy = line.moved(shift);
    if (rings > 0 && rings - ring < weighted_rings)
      copy.burgers = outer_weights[rings - ring] * copy.burgers;
    return copy;
  }
};

void require_few_copies(const detail::Call& call, double copies);

/// Whether the rings must be counted from the extent of the segments and the points.
bool needs_extent(const Periodicity& periodic);

/// Throws if the numbers are wrong, or if `segments` would have too many images.
Lattice checked_lattice(const detail::Call& call, const Periodicity& periodic,
                        std::int64_t segments, double extent = 0);

/// The same for segments in an infinite medium, whose stress is wanted at these points too.
template <class ExecutionSpace, class Real>
Lattice checked_lattice(const detail::Call& call, const ExecutionSpace& space,
                        const Periodicity& periodic, Lines lines, Span<const Real, 2> points) {
  if (!needs_extent(periodic) || lines.size() == 0)
    return checked_lattice(call, periodic, lines.size());
  const std::int64_t ends = 2 * lines.size();
  const Vector across{periodic.size_x > 0 ? 0.0 : 1.0, periodic.size_y > 0 ? 0.0 : 1.0,
                      periodic.size_z > 0 ? 0.0 : 1.0};
  // Twice the farthest from one end bounds the width.
  const auto extent = KOKKOS_LAMBDA(std::int64_t i) {
    const Vector r =
        (i >= ends ? vector_at(points, i - ends) : lines(i / 2).at(i % 2 == 0 ? 0 : 1)) -
        lines(0).start;
    const double width =
        2 * std::sqrt(norm2(Vector{across[0] * r[0], across[1] * r[1], across[2] * r[2]}));
    return detail::larger(width, i >= ends ? 0 : lines(i / 2).length());
  };
  return checked_lattice(call, periodic, lines.size(),
                         detail::largest_of(space, ends + points.extent(0), extent));
}

inline Periodicity periodicity_of(const Film& film) {
  return {film.size_x, film.size_y, film.images};
}

}  // namespace pairfold::dislocation
