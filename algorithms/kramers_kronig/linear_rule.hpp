// The linear rule: by the direct sum on any grid, and as weights for an FFT on a uniform one.
#pragma once

#include <type_traits>

#include <pairfold/reduce.hpp>

#include "arrays.hpp"
#include "segment.hpp"

namespace pairfold::kk {

/// A frequency in two parts, because differences of rounded floats have no digits left on a fine
/// grid. In double the second part is 0.
template <class Real>
struct Frequency {
  Real rounded;
  Real rest;

  PAIRFOLD_INLINE static Frequency from(double x) {
    return {static_cast<Real>(x), static_cast<Real>(x - static_cast<Real>(x))};
  }
  PAIRFOLD_INLINE Real operator-(const Frequency& other) const {
    const Real difference = rounded - other.rounded;
    return std::is_same_v<Real, float> ? difference + (rest - other.rest) : difference;
  }
  PAIRFOLD_INLINE Real operator+(const Frequency& other) const { return rounded + other.rounded; }
};

template <class Real>
struct Segment {
  Frequency<Real> a;
  Frequency<Real> b;
  Line<Real> f;
};

template <class Real>
struct SegmentTerms {
  Real mirror;

  PAIRFOLD_INLINE Real operator()(const Frequency<Real>& pole, const Segment<Real>& s) const {
    const Real touching = touching_distance(pole.rounded);
    return segment_integral(s.f, s.a - pole, s.b - pole, touching) +
           mirror * segment_integral(s.f, s.a + pole, s.b + pole, touching);
  }
};

/// sums(b, i) = PV of the integral of f_b(x) [1/(x - pole_i) + mirror/(x + pole_i)] over the grid.
template <class ExecutionSpace, class Real>
void sum_segments(const detail::Call& call, const ExecutionSpace& space, Frequencies nodes,
                  Span<Real, 2> f, Frequencies poles, double mirror, Span<Real, 2> sums,
                  const Options& options) {
  const auto pole = KOKKOS_LAMBDA(Index i) { return Frequency<Real>::from(poles(i)); };
  const auto segment = KOKKOS_LAMBDA(Index b, Index j) {
    return Segment<Real>{
        Frequency<Real>::from(nodes(j)), Frequency<Real>::from(nodes(j + 1)),
        line_through(f(b, j), f(b, j + 1), static_cast<Real>(nodes(j + 1) - nodes(j)))};
  };
  detail::reduce_within(
      call, space, SegmentTerms<Real>{static_cast<Real>(mirror)}, computed(poles.count, pole),
      computed(f.extent(0), nodes.count - 1, segment), batched(sums), Sum{}, options);
}

/// The weight of a node at `distance` steps above a pole: the integral of its triangle.
PAIRFOLD_INLINE double triangle_weight(double distance) {
  return segment_integral(line_through(0.0, 1.0, 1.0), distance - 1, distance, 1.0) +
         segment_integral(line_through(1.0, 0.0, 1.0), distance, distance + 1, 1.0);
}

}  // namespace pairfold::kk
