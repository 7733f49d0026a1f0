// What one call integrates, and how its ends are split off.
//
// A spectrum is written as  baseline + low ramp + high ramp + interior,  where each ramp is 1 at
// its end of the grid and carries the tail there. The interior is 0 at both ends, so no rule meets
// the logarithmic singularity of a cut, and the ramps have closed forms.
#pragma once

#include <cmath>

#include <pairfold/kramers_kronig/terms.hpp>
#include <pairfold/math.hpp>

#include "kramers_kronig/frequencies.hpp"
#include "tails.hpp"

namespace pairfold::kk {

enum class Given { imaginary_part, real_part, reflectance };

template <class T>
struct BothEnds {
  T low;
  T high;
};

struct Problem {
  Given given;
  BothEnds<Tail> tails;         // never automatic
  BothEnds<double> log_slopes;  // beyond each end, a reflectance's ln r also has this times ln x
  double at_infinity;
  Index ramp_steps;  // 0 leaves the ends in the interior

  KOKKOS_FUNCTION double mirror() const { return given == Given::imaginary_part ? 1 : -1; }

  /// A constant has no transform, so taking one off is free, and saves digits.
  KOKKOS_FUNCTION bool constant_tails() const {
    const auto constant = [](Tail t) { return t.shape == Tail::Shape::power && t.exponent == 0; };
    return given != Given::imaginary_part && constant(tails.low) && constant(tails.high);
  }

  /// Whether both have the same `end_integral`.
  bool same_ends(const Problem& other) const {
    const auto same = [](Tail a, Tail b) { return a.shape == b.shape && a.exponent == b.exponent; };
    return mirror() == other.mirror() && ramp_steps == other.ramp_steps &&
           same(tails.low, other.tails.low) && same(tails.high, other.tails.high);
  }

  KOKKOS_FUNCTION End end(const Frequencies& nodes, bool high) const {
    const Index last = nodes.count - 1;
    return high ? End{true, nodes(last), nodes(last) - nodes(last - 1), nodes(last - ramp_steps)}
                : End{false, nodes(0), nodes(1) - nodes(0), nodes(ramp_steps)};
  }

  KOKKOS_FUNCTION Tail tail(const End& end) const { return end.high ? tails.high : tails.low; }

  /// The integral of one end's ramp with its tail.
  KOKKOS_FUNCTION double end_integral(const End& end, double pole) const {
    return ramp_steps == 0 ? 0 : end.ramp(pole, mirror()) + end.tail(tail(end), pole, mirror());
  }
};

/// What the later steps need to know of one spectrum, whose array they may already have
/// overwritten.
template <class Real>
struct Summary {
  Real baseline;
  BothEnds<Real> heights;  // over the baseline
  BothEnds<Real> trends;   // x df/dx
  Real offset;             // what is added to the result
};

template <class Real>
PAIRFOLD_INLINE Real baseline_of(const Problem& problem, Real last_value) {
  if (problem.given == Given::imaginary_part) return Real{0};
  return problem.constant_tails() ? last_value : static_cast<Real>(problem.at_infinity);
}

template <class Real>
KOKKOS_FUNCTION Summary<Real> summarise(const Problem& problem, const Frequencies& nodes,
                                        const Span<const Real, 2>& f, Index b) {
  const Index last = nodes.count - 1;
  const bool imaginary = problem.given == Given::imaginary_part;
  const auto at_infinity = static_cast<Real>(problem.at_infinity);
  const Real baseline = baseline_of(problem, f(b, last));
  // Over a twentieth of the points, so that noise does not decide it.
  const Index reach = (last + 19) / 20;
  const auto trend = [&](Index end, Index inner) {
    return static_cast<Real>(nodes(end) * (f(b, end) - f(b, inner)) / (nodes(end) - nodes(inner)));
  };
  return {baseline,
          {f(b, 0) - baseline, f(b, last) - baseline},
          {trend(0, reach), trend(last, last - reach)},
          imaginary ? at_infinity : 0};
}

}  // namespace pairfold::kk
