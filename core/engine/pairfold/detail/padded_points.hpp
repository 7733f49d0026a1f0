// Points of one to three coordinates, as the vectors that a functor takes.
#pragma once

#include <pairfold/arena.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail {

/// A point, with zeros past its own coordinates.
template <class Real>
struct PaddedPoint {
  Span<const Real, 2> points;

  PAIRFOLD_INLINE Vec<Real, 3> operator()(Index row) const {
    return Vec<Real, 3>::from(
        [&](int d) { return d < points.extent(1) ? points(row, d) : Real{0}; });
  }
};

template <class Real>
struct PadPoints {
  PaddedPoint<Real> point;
  Span<Vec<Real, 3>, 1> padded;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    padded(i) = point(static_cast<Index>(i));
  }
};

template <class ExecutionSpace, class Real>
Span<Vec<Real, 3>, 1> padded(const ExecutionSpace& space, Arena& arena,
                             Span<const Real, 2> points) {
  const auto vectors = arena.take<Vec<Real, 3>>(points.extent(0));
  for_each("pairfold::pad_points", space, vectors.size(), PadPoints<Real>{{points}, vectors});
  return vectors;
}

}  // namespace pairfold::detail
