// The linear rule: by the direct sum on any grid, and as weights for an FFT on a uniform one.
#pragma once

#include <type_traits>

#include <pairfold/reduce.hpp>

#include "kramers_kronig/layout.hpp"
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
  Frequency<Real> start;
  Line<Real> f;
};

template <class Real>
struct FarTerms {
  Real mirror;

  PAIRFOLD_INLINE Real operator()(const Frequency<Real>& pole, const Segment<Real>& s) const {
    return far_integral(s.f, s.start - pole) + mirror * far_integral(s.f, s.start + pole);
  }
};

template <class Real>
struct StraightLines {
  Frequencies nodes;
  Reaches reaches;
  Span<Real, 2> f;

  PAIRFOLD_INLINE Segment<Real> operator()(Index b, Index j) const {
    return {Frequency<Real>::from(nodes(j)),
            line_through(f(b, j), f(b, j + 1), static_cast<Real>(nodes(j + 1) - nodes(j)))};
  }

  /// The few terms that FarTerms leaves out. A segment near the mirrored pole is near the pole too.
  KOKKOS_FUNCTION double near_terms(Index b, double pole, double mirror) const {
    const auto rounded_pole = Frequency<Real>::from(pole);
    const Index end = reaches.lowest.count_below(pole);
    double sum = 0;
    for (Index j = reaches.highest.count_below(pole); j < end; ++j) {
      const Segment<Real> s = (*this)(b, j);
      const auto term = [&](double at) {
        const auto line = line_through<double>(f(b, j), f(b, j + 1), nodes(j + 1) - nodes(j));
        return near_integral(line, nodes(j), nodes(j + 1), at);
      };
      if (!is_far(s.f, s.start - rounded_pole)) sum += term(pole);
      if (!is_far(s.f, s.start + rounded_pole)) sum += mirror * term(-pole);
    }
    return sum;
  }
};

template <class Real>
struct PoleAt {
  Frequencies poles;

  PAIRFOLD_INLINE Frequency<Real> operator()(Index i) const {
    return Frequency<Real>::from(poles(i));
  }
};

template <class ExecutionSpace, class Real>
static void add_near_terms(const ExecutionSpace& space, const StraightLines<Real>& lines,
                           Frequencies poles, double mirror, Span<Real, 2> sums) {
  detail::for_each_cell(
      "pairfold::kramers_kronig::near", space, sums.extent(0), poles.count,
      KOKKOS_LAMBDA(Index b, Index i) {
        sums(b, i) += static_cast<Real>(lines.near_terms(b, poles(i), mirror));
      });
}

/// sums(b, i) = PV of the integral of f_b(x) [1/(x - pole_i) + mirror/(x + pole_i)] over the grid.
template <class ExecutionSpace, class Real>
void sum_segments(const detail::Call& call, const ExecutionSpace& space,
                  const StraightLines<Real>& lines, Frequencies poles, double mirror,
                  Span<Real, 2> sums, const Options& options) {
  detail::reduce_within(call, space, FarTerms<Real>{static_cast<Real>(mirror)},
                        computed(poles.count, PoleAt<Real>{poles}),
                        computed(sums.extent(0), lines.nodes.count - 1, lines), batched(sums),
                        Sum{}, options);
  add_near_terms(space, lines, poles, mirror, sums);
}

/// The integral of node j's triangle over a pole. The rule's interior is 0 at the end nodes.
KOKKOS_INLINE_FUNCTION double node_weight(const Frequencies& nodes, Index j, double pole) {
  if (j == 0 || j == nodes.count - 1) return 0;
  return segment_integral(nodes(j - 1), nodes(j), 0, 1, pole) +
         segment_integral(nodes(j), nodes(j + 1), 1, 0, pole);
}

/// The weight of a node at `distance` steps above a pole: the integral of its triangle.
KOKKOS_INLINE_FUNCTION double triangle_weight(double distance) {
  if (std::abs(distance) > 1000) {
    const double r = 1 / distance;
    return r * backends::polynomial::horner(r * r, 1.0, 1.0 / 6, 1.0 / 15);
  }
  return segment_integral(-1, 0, 0, 1, -distance) + segment_integral(0, 1, 1, 0, -distance);
}

}  // namespace pairfold::kk
