// An adaptive segment: sweeps until the error that is left meets the tolerance.
#pragma once

#include <limits>

#include <pairfold/detail/picard/itinerary.hpp>
#include <pairfold/detail/picard/segment.hpp>

namespace pairfold::detail::picard {

/// The errors that a segment may have, and those that rounding leaves anyway.
template <class Real>
struct Allowance {
  Sizes<Real> error;
  Sizes<Real> noise;

  PAIRFOLD_INLINE static Allowance of(Sizes<Real> size, const Leg& leg, double longest_step) {
    constexpr Real floor = smallest_normal<Real> / epsilon<Real>;
    // Near rest, v is the rounding of x over the time scale, and no smaller error means anything.
    const Sizes<Real> noise{
        epsilon<Real> * size.x + floor,
        epsilon<Real> * (size.v + size.x / static_cast<Real>(16 * longest_step)) + floor};
    const auto relative = static_cast<Real>(leg.tolerance);
    const auto absolute = static_cast<Real>(leg.absolute_tolerance);
    return {{larger(relative * size.x + absolute, noise.x),
             larger(relative * size.v + absolute, noise.v)},
            noise};
  }
};

/// Decides when a frozen correction is evaluated again. Distances count in allowed errors.
template <class Real>
struct FrozenCorrection {
  int refreshes = 0;
  Real moved = 0;        // since the last refresh
  Real sensitivity = 0;  // the error from staleness per distance moved

  PAIRFOLD_INLINE bool stale() const { return refreshes < 2 || sensitivity * moved > 1; }

  /// Cheap sweeps go on until their error is small beside what the refresh will change.
  PAIRFOLD_INLINE bool due(Real error_left, Real whole) const {
    return stale() && error_left <= larger(Real{1}, Real{1e-5} * (refreshes > 0 ? moved : whole));
  }

  PAIRFOLD_INLINE void refreshed(Real effect) {
    sensitivity = effect / larger(moved, Real{1});
    moved = 0;
    ++refreshes;
  }
};

struct Iteration {
  Status status;  // `finished`, `not_converged` or `not_finite`
  int count;      // the most on one value of the correction
};

template <class Threads, class System>
PAIRFOLD_INLINE Iteration iterate_adaptive(const Segment<Threads, System>& segment, const Leg& leg,
                                           double longest_step, Outcome& counts) {
  using Real = typename System::Real;
  constexpr int D = System::dimension;
  constexpr bool with_velocity = System::needs_velocity;
  const auto h = static_cast<Real>(std::abs(segment.h));

  if constexpr (System::orbital) {
    segment.guess_orbit();
  } else {
    segment.guess_straight_line();
  }

  Sizes<Real> size;
  Sizes<Real> per_error;  // reciprocals of the errors allowed
  Sizes<Real> noise;
  const auto measure = [&] {
    size.x = segment.size(0);
    if constexpr (with_velocity) {
      size.v = segment.size(D);
    } else if constexpr (System::order == 2) {
      size.v = 0;
      for (int d = 0; d < D; ++d) {
        size.v = larger(size.v, larger(std::abs(segment.start[D + d]),
                                       std::abs(segment.end(d) - segment.start[d]) / h));
      }
    }
    const auto allowed = Allowance<Real>::of(size, leg, longest_step);
    noise = allowed.noise;
    per_error = {1 / allowed.error.x, 1 / allowed.error.v};
    if constexpr (System::order == 2 && !with_velocity) {
      // The error of v, which is not being formed, is the slope of that of x.
      per_error.x = larger(per_error.x, smaller(8 * per_error.v / h, 1 / noise.x));
    }
  };

  // A sweep's rate of convergence is never trusted below 1/32: a slow component may be hiding under
  // a fast one. An iteration with feedback is two sweeps.
  constexpr Real best_rate = System::orbital ? Real{1} / 1024 : Real{1} / 32;
  // What iterating leaves has the same sign in every segment and adds up, unlike truncation.
  constexpr Real aim = Real{1} / 1024;

  FrozenCorrection<Real> frozen;
  int iterations = 0;
  int most = 0;
  Real previous = 0;
  Real opening = 0;
  while (true) {
    segment.evaluate_force(frozen.refreshes > 0);
    const Sizes<Real> change = segment.template integrate<with_velocity, true>();
    if constexpr (System::orbital) {
      segment.feed_back();
      segment.template integrate<with_velocity, false>();
    }
    ++counts.iterations;
    most = larger(most, ++iterations);
    if (iterations == 1 || !(16 * change.x < size.x) ||
        (with_velocity && !(16 * change.v < size.v))) {
      measure();
    }
    if (!is_finite(size.x)) return {Status::not_finite, most};
    if (iterations == 1) opening = larger(opening, change.x);
    if (iterations > leg.max_iterations || change.x > 1000 * larger(opening, noise.x)) {
      return {Status::not_converged, most};
    }

    const Real excess = larger(change.x * per_error.x, change.v * per_error.v);
    const Real rate = iterations > 1 && excess < previous ? excess / previous : 1;
    const bool at_noise = change.x <= 16 * noise.x && change.v <= 16 * noise.v;
    const Real error_left = at_noise ? 0 : excess * larger(rate, best_rate);
    previous = excess;
    frozen.moved += excess;

    if (segment.system.uses_correction && frozen.due(error_left, size.x * per_error.x)) {
      if (frozen.refreshes == leg.max_iterations / 4) return {Status::not_converged, most};
      const Real kick = h * segment.refresh_correction(frozen.refreshes == 0);
      frozen.refreshed(System::order == 1 ? kick * per_error.x
                                          : kick * larger(h / 2 * per_error.x, per_error.v));
      ++counts.corrections;
      iterations = 0;
    } else if (error_left <= aim) {
      break;
    }
  }
  if constexpr (System::order == 2 && !with_velocity) {
    segment.template integrate_once<SegmentRows<System>::force, D, false>();
  }
  return {Status::finished, most};
}

}  // namespace pairfold::detail::picard
