// Users' equations. Each kind compiles a kernel of its own, so a few serve many tests.
#pragma once

#include <pairfold/picard.hpp>

#include "run.hpp"

namespace pairfold::test {

/// x'' = -omega^2 (x - rest) - 2 damping v, plus a push from `push_time` to `push_end`. Its events
/// are x = level, which may stop the run, and sin(tick t) = 0.
template <class Real>
struct Spring {
  using X = Vec<Real, 1>;

  Span<const Real, 1> omega{};  // for each member; 1 without
  Real damping = 0;
  Real rest = 0;
  Real push = 0;
  double push_time = 0;
  Real level = 100;
  double tick = 0;
  bool stop_when_rising = false;
  double push_end = 1e300;

  KOKKOS_FUNCTION X operator()(double t, X x, X v, Member member) const {
    const Real w = omega.size() > 0 ? omega(member.index) : 1;
    return {-w * w * (x[0] - rest) - 2 * damping * v[0] +
            (t >= push_time && t <= push_end ? push : 0)};
  }
  KOKKOS_FUNCTION Vec<Real, 2> events(double t, X x) const {
    return {x[0] - level, static_cast<Real>(sincos(tick * t).sin)};
  }
  KOKKOS_FUNCTION bool stops(Crossing crossing) const {
    return stop_when_rising && crossing.event == 0 && crossing.rising;
  }
};

template <class Real>
void swing(const Flight<Real>& flight, const Spring<Real>& spring, Interval interval,
           const PicardOptions& options = {}) {
  integrate_second_order<1>(Device{}, spring, interval, flight.start, flight.out(), options);
}

/// Four unrelated first-order equations, the last of which is NaN after `last_time`.
struct Quartet {
  double last_time = 1000;

  KOKKOS_FUNCTION Vec<double, 4> operator()(double t, Vec<double, 4> x) const {
    return {-x[0], x[1] * sincos(t).cos, x[2] * x[2], t > last_time ? std::sqrt(last_time - t) : 1};
  }
};

inline void solve_quartet(const Flight<>& flight, const Quartet& equation, Interval interval,
                          const PicardOptions& options = {}) {
  integrate_first_order<4>(Device{}, equation, interval, flight.start, flight.out(), options);
}

}  // namespace pairfold::test
