// An adaptive segment: sweeps until the error that is left meets the tolerance.
#pragma once

#include <pairfold/detail/picard/force_probes.hpp>
#include <pairfold/detail/picard/newton.hpp>

namespace pairfold::detail::picard {

/// A size, change or error of a component of x, or of a group of them, and the same of v.
template <class Real>
struct Sizes {
  Real x = 0;
  Real v = 0;
};

/// The errors that a segment may have, and those that rounding leaves anyway.
template <class Real>
struct Allowance {
  Sizes<Real> error;
  Sizes<Real> noise;

  /// For the group of components from d.
  template <class System>
  PAIRFOLD_INLINE static Allowance of(const Path<System>& path, int d, Sizes<Real> size,
                                      double tolerance, const Leg& leg) {
    constexpr Real floor = smallest_normal<Real> / epsilon<Real>;
    const double length = std::abs(path.slot().h);
    const double longest = larger(path.slot().carry.steps.longest, length);
    // Near rest, v is the rounding of x over the time scale, and no smaller error means anything.
    Sizes<Real> noise{epsilon<Real> * size.x + floor,
                      epsilon<Real> * (size.v + size.x / static_cast<Real>(16 * longest)) + floor};
    if constexpr (!System::built_in) {
      const auto h = static_cast<Real>(length);
      const Real integrated = h / 32 * path.column(path.at().force_noise() + d);
      noise.x += System::order == 1 ? integrated : h / 2 * integrated;
      noise.v += integrated;
      if (path.is_shortest()) {  // as at a jump where the component itself is 0
        noise.x += 16 * epsilon<Real> * path.column(path.at().peak() + d);
        noise.v +=
            16 * epsilon<Real> * path.column(path.at().peak() + path.at().s - path.at().d + d);
      }
    }
    const auto relative = static_cast<Real>(tolerance);
    const auto absolute = static_cast<Real>(leg.absolute_tolerance);
    return {{larger(relative * size.x + absolute, noise.x),
             larger(relative * size.v + absolute, noise.v)},
            noise};
  }
};

/// A force such as sqrt(1 + x / 1e8) - 1 rounds in steps that are too coarse for `probe_noise`, and
/// the segments would stay tiny. So after many attempts, a small component of a rough force
/// may have an error of 1e-8, if that is lost in the rounding of the largest component.
template <class System, class Real = typename System::Real>
PAIRFOLD_INLINE Real largest_rounding(const Path<System>& path) {
  Real peak = 0;
  const Outcome& counts = path.slot().carry.outcome;
  const bool applies = !System::built_in && counts.segments + counts.rejected_segments >= 300;
  for (int c = 0; c < path.components() && applies; c += path.G)
    peak = larger(peak, path.column(path.at().peak() + c));
  return 16 * epsilon<Real> * peak;
}

template <class Real>
PAIRFOLD_INLINE Real coarse_noise(Real size, Real rounding) {
  return smaller(static_cast<Real>(1e-8) * size, rounding);
}

/// Renews the columns of sizes, of noise, and of the reciprocals of the errors allowed.
template <class System>
PAIRFOLD_INLINE void measure(const Path<System>& path, const Leg& leg) {
  using Real = typename System::Real;
  const auto at = path.at();
  const auto h = static_cast<Real>(std::abs(path.slot().h));
  for (int d = 0; d < at.d; d += path.G) {
    Sizes<Real> size{path.size(d), 0};
    if constexpr (System::needs_velocity) {
      size.v = path.size(at.d + d);
    } else if constexpr (System::order == 2) {
      for (int c = d; c < d + path.G; ++c)
        size.v = larger(size.v, std::abs(path.end(c) - path.column(c)));
      size.v = larger(size.v / h, path.largest(at.d + d));
    }
    const auto [error, noise] = Allowance<Real>::of(path, d, size, leg.tolerance, leg);
    const auto keep = [&](int c, Real own_size, Real own_noise, Real own_error) {
      path.column(at.size() + c) = own_size;
      path.column(at.noise() + c) = own_noise;
      path.column(at.per_error() + c) = 1 / own_error;
    };
    // Where v is not being formed, its error is the slope of that of x.
    constexpr bool by_slope = System::order == 2 && !System::needs_velocity;
    keep(d, size.x, noise.x,
         by_slope ? smaller(error.x, larger(h / 8 * error.v, noise.x)) : error.x);
    if constexpr (System::order == 2) keep(at.d + d, size.v, noise.v, error.v);
  }
}

/// Decides after a sweep whether a member needs another, or its correction, or nothing more.
template <class System>
PAIRFOLD_INLINE void review_sweep(const Path<System>& path, const Leg& leg) {
  using Real = typename System::Real;
  // A sweep's rate of convergence is never trusted below this: a slow component may be hiding under
  // a fast one.
  constexpr Real best_rate = System::orbital ? Real{1} / 1024 : Real{1} / 32;
  // What iterating leaves has the same sign in every segment and adds up, unlike truncation.
  constexpr Real aim = Real{1} / 1024;
  const auto at = path.at();
  const int formed = System::needs_velocity ? at.s : at.d;
  Sweeps<Real>& sweeps = path.slot().sweeps;
  ++path.slot().carry.outcome.iterations;
  ++sweeps.total;
  sweeps.most = larger(sweeps.most, ++sweeps.count);
  if (!path.ends_finite(formed)) {
    // Newton's step can overflow on a segment that is too long, although the force is finite.
    const bool diverged = System::orbital && path.ends_finite(at.d, at.folded());
    return path.reject(diverged ? Status::step_too_small : Status::not_finite);
  }

  bool resized = sweeps.total <= (System::built_in ? 1 : 2);  // the second knows the noise
  for (int c = 0; c < formed && !resized; c += path.G)
    resized = 16 * path.largest(at.change() + c) > path.column(at.size() + c);
  if (resized) measure(path, leg);

  Real excess = 0;  // of the components that are not yet down to their noise
  Real whole = 0;
  Real change_of_x = 0;
  Real noise_of_x = 0;
  const Real rounding = sweeps.count > leg.max_iterations / 3 ? largest_rounding(path) : 0;
  for (int c = 0; c < formed; c += path.G) {
    const Real change = path.largest(at.change() + c);
    const Real noise = path.column(at.noise() + c);
    whole = larger(whole, path.column(at.size() + c) * path.column(at.per_error() + c));
    if (c < at.d) {
      change_of_x = larger(change_of_x, change);
      noise_of_x = larger(noise_of_x, noise);
    }
    if (change <= 16 * noise) continue;
    if (rounding > 0 && change <= coarse_noise(path.column(at.size() + c), rounding)) continue;
    excess = larger(excess, change * path.column(at.per_error() + c));
  }
  if (sweeps.count == 1) sweeps.opening = larger(sweeps.opening, change_of_x);
  sweeps.opening = larger(sweeps.opening, noise_of_x);
  // An orbit's first guess is never far off, so even its first change can show divergence.
  if (System::orbital) sweeps.opening = smaller(sweeps.opening, path.largest(0));
  if (sweeps.count > leg.max_iterations || change_of_x > 1000 * sweeps.opening)
    return path.reject(Status::step_too_small);

  const Real rate = sweeps.count > 1 && excess < sweeps.previous ? excess / sweeps.previous : 1;
  const Real error_left = excess * larger(rate, best_rate);
  sweeps.previous = excess;
  sweeps.frozen.moved += excess;
  if (System::corrected && path.system->uses_correction && sweeps.frozen.due(error_left, whole)) {
    if (sweeps.frozen.refreshes == leg.max_iterations / 4)
      return path.reject(Status::step_too_small);
    path.enter(Phase::waiting);
  } else if (error_left <= aim) {
    path.enter(Phase::settled);
  }
}

/// For the members that wait for it.
template <class Threads, class System>
PAIRFOLD_INLINE void refresh_correction(const Segment<Threads, System>& segment) {
  using Real = typename System::Real;
  const auto at = segment.at();
  if constexpr (System::order == 2 && !System::needs_velocity) {
    if (segment.system->correction_takes_velocity) {
      segment.fold_rows(at.force());
      segment.form_velocity();
    }
  }
  segment.each_member(Phase::waiting, [](const auto& path) { path.enter(Phase::sweeping); });
  segment.evaluate_correction(segment.nodes());
  segment.find_largest([&](int d, int j) { return segment.load(at.folded() + d, j); });
  segment.each_member(Phase::sweeping, [&](const Path<System>& path) {
    Slot<Real>& slot = path.slot();
    const auto h = static_cast<Real>(std::abs(slot.h));
    Real effect = 0;
    for (int d = 0; d < at.d; d += path.G) {
      Real per_error = path.column(at.per_error() + d);
      if constexpr (System::order == 2)
        per_error = larger(h / 2 * per_error, path.column(at.per_error() + at.d + d));
      effect = larger(effect, h * path.largest(at.change() + d) * per_error);
    }
    slot.sweeps.frozen.refreshed(effect);
    slot.sweeps.count = 0;
    ++slot.carry.outcome.corrections;
  });
}

/// Leaves each member that was sweeping settled or rejected, and the force folded.
template <class Threads, class System>
PAIRFOLD_INLINE void iterate_adaptive(const Segment<Threads, System>& segment, const Leg& leg) {
  if constexpr (System::orbital) {
    guess_orbit(segment);
  } else {
    segment.guess_straight_line();
  }
  segment.forget_correction();
  while (true) {
    segment.evaluate_force();
    if constexpr (!System::built_in) {
      const auto is_second = [](const Path<System>& path) { return path.slot().sweeps.total == 1; };
      if (segment.any_member(Phase::sweeping, is_second)) {
        probe_noise(segment);
        segment.each_member(Phase::sweeping, [&](const Path<System>& path) {
          if (is_second(path)) keep_noise(path);
        });
      }
    }
    if constexpr (System::orbital) {
      newton_sweep<System::needs_velocity>(segment);
    } else {
      segment.template integrate<System::needs_velocity>();
    }
    segment.each_member(Phase::sweeping, [&](const auto& path) { review_sweep(path, leg); });
    if (segment.any_member(Phase::sweeping)) continue;
    if (!System::corrected || !segment.any_member(Phase::waiting)) break;
    refresh_correction(segment);
  }
  segment.fold_rows(segment.at().force());
  if constexpr (System::order == 2 && !System::needs_velocity) segment.form_velocity();
}

}  // namespace pairfold::detail::picard
