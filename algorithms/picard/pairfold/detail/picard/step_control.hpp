// The length of adaptive segments.
#pragma once

#include <cmath>

#include <pairfold/detail/constants.hpp>
#include <pairfold/detail/picard/adaptive_iteration.hpp>

namespace pairfold::detail::picard {

/// The time in which the state changes by about its own size, from the force at its start. NaN if
/// that is not finite.
template <class System>
PAIRFOLD_INLINE double first_step(const Path<System>& path, double span) {
  const auto at = path.at();
  if (!path.ends_finite(at.d, at.force())) return not_a_number<double>;
  double x = 0;
  double v = 0;
  double force = 0;
  for (int d = 0; d < at.d; ++d) {
    x = larger(x, double{std::abs(path.column(d))});
    v = larger(v, double{std::abs(path.column(at.s - at.d + d))});
    force = larger(force, double{std::abs(path.end(at.force() + d))});
  }
  double step = span;
  const auto limit = [&](double time) { step = time > 0 ? smaller(step, time) : step; };
  if constexpr (System::order == 1) {
    limit(x / force);
  } else {
    // Newton's method takes longer arcs, unless a correction's fine detail forbids them.
    const double radians = System::orbital && !path.system->uses_correction ? 4 : 2;
    limit(radians * x / v);
    limit(radians * std::sqrt(x / force));
  }
  // A state that happens to start next to 0 says little about the time scale.
  step = larger(step, smaller(1e-6 * span, 1e12 * step));
  return larger(step, 1024 * epsilon<double> * std::abs(path.slot().t0));
}

/// The end of the next segment on the way to `goal`. Up to two steps are shared evenly.
PAIRFOLD_INLINE double next_boundary(const Leg& leg, double t, double goal, double step) {
  const double left = std::abs(goal - t);
  if (leg.max_step > 0) step = smaller(step, leg.max_step);
  if (left <= step) return goal;
  step = smaller(step, left / 2);
  return goal > t ? t + step : t - step;
}

/// The size that a group's error is measured against.
template <class System, class Real = typename System::Real>
PAIRFOLD_INLINE Real scale_of(const Path<System>& path, int first, bool resolved) {
  const Real reached = path.size(first);
  const Real at_start = path.largest(first);
  Real& reach = path.column(path.at().reach() + first);
  // A solution that leaves 0 at a jump, or as a root does, has the same relative error in a segment
  // of any length. So in the shortest, its error counts against what it was heading for in others.
  if (at_start <= static_cast<Real>(1e-30) * larger(reach, reached)) {
    reach = larger(reach, reached);
    return path.is_shortest() ? reach : reached;
  }
  reach = 0;
  // A node next to a singularity flings the state away, which must not raise the error allowed.
  return resolved ? reached : at_start;
}

/// Judges a converged segment by how far the series of its force has died out. For
/// `probe_between_nodes`, it leaves what that series may be off by in the columns of sizes.
template <class System>
PAIRFOLD_INLINE void judge_resolution(const Path<System>& path, const Leg& leg) {
  using Real = typename System::Real;
  // It aims at exp(-margin) of the error allowed, and closer while an orbit has never missed.
  const double margin = System::orbital && path.slot().carry.outcome.rejected_segments == 0 ? 2 : 3;
  const auto at = path.at();
  const int degree = leg.degree;
  Slot<Real>& slot = path.slot();
  const double length = std::abs(slot.h);
  const double per_degree = 1.0 / degree;
  const double integral = length / 2 * per_degree;  // what integrating does to a tail
  // A jump cannot be located any closer than time is rounded. A singularity still fails.
  const double tolerance =
      length < 64 * spacing_at(slot.t0) ? larger(leg.tolerance, 1e-5) : leg.tolerance;
  const Real rounding = largest_rounding(path);
  if (!path.ends_finite(at.s)) return path.reject(Status::not_finite);

  slot.excess = 0;
  double log_growth = 2;
  for (int d = 0; d < at.d; d += path.G) {
    const int series = at.product() + d;
    const double tail = path.tail(series);
    const Real head =
        larger(path.largest_coefficient(series, 0), path.largest_coefficient(series, 1));
    const bool resolved = tail <= 1e-4 * head;
    const Sizes<Real> scale{scale_of(path, d, resolved),
                            System::order == 2 ? scale_of(path, at.d + d, resolved) : 0};
    Sizes<Real> allowed = Allowance<Real>::of(path, d, scale, tolerance, leg).error;
    if (rounding > 0 && 32 * tail > path.largest_coefficient(series, degree / 2) +
                                        path.largest_coefficient(series, degree / 2 - 1)) {
      allowed = {larger(allowed.x, coarse_noise(scale.x, rounding)),
                 larger(allowed.v, coarse_noise(scale.v, rounding))};
    }
    const double allowed_impulse =
        System::order == 1 ? allowed.x : smaller(allowed.x / integral, double{allowed.v});
    const double excess = tail * integral / allowed_impulse;
    double own_growth =
        -per_degree * pairfold::log(static_cast<float>(smaller(larger(excess, 1e-30), 1e30)));

    // A tail of noise hides how much room there is; where the series sank into it does not.
    Real noise = 16 * epsilon<Real> * head;
    if constexpr (!System::built_in) noise += path.column(at.force_noise() + d);
    if (tail <= noise && excess <= 1) {
      int last = degree - 2;
      while (last > 0 && path.largest_coefficient(series, last) <= noise) --last;
      const double level = noise < static_cast<Real>(1e-4) * head ? double{noise / head} : 1e-4;
      own_growth = larger(own_growth, pairfold::log(level) * (per_degree - 1.0 / (last + 2)));
    }
    slot.excess = larger(slot.excess, excess);
    log_growth = smaller(log_growth, own_growth);
    if (!System::built_in && leg.probe_gap > 0) {
      path.column(at.size() + d) =
          static_cast<Real>(8 * tail + 32 * noise + 4 * allowed_impulse / leg.probe_gap);
    }
  }
  slot.growth = pairfold::exp(static_cast<float>(log_growth - margin * per_degree));
  if (slot.excess > 1) return path.reject(Status::step_too_small);
  if (!System::built_in && leg.probe_gap > 0 && pi * integral > leg.probe_gap)
    slot.points = static_cast<std::int64_t>(length / leg.probe_gap) + 1;
}

/// Chooses the next length, after an attempt that has been judged.
template <class System>
PAIRFOLD_INLINE void plan_step(const Path<System>& path, const Leg& leg) {
  auto& slot = path.slot();
  StepHistory& steps = slot.carry.steps;
  const double length = std::abs(slot.h);
  const double ideal = length * smaller(slot.growth, (System::orbital ? 0.2 : 0.5) *
                                                         leg.max_iterations / slot.sweeps.most);
  if (slot.phase == Phase::rejected) {
    // Failing again suggests a kink or a jump, where the error falls far more slowly.
    const double longest = steps.rejections > 0 ? length / 3 : length;
    steps.next = slot.excess > 1 ? smaller(larger(ideal, length / 8), longest) : length / 3;
    ++steps.rejections;
    return;
  }
  for (int c = 0; c < path.components() && !System::built_in; c += path.G) {
    auto& peak = path.column(path.at().peak() + c);
    peak = larger(peak, path.size(c));
  }
  steps.longest = larger(steps.longest, length);
  const bool was_retried = steps.rejections > 0;
  steps.rejections = 0;
  if (slot.cut_short) return;  // Such a segment says little about the next.
  if (slot.foreseen && slot.excess < 0.5 && 6 * slot.sweeps.most < leg.max_iterations) {
    // While nothing else shortens the segments, the ellipse knows best.
    steps.next = 4 * length;
    steps.ideal = 0;
  } else {
    // If the ideal length is falling, as before a close approach, it will go on falling.
    const double trend = ideal < steps.ideal ? larger(ideal / steps.ideal, 0.5) : 1;
    steps.next = smaller(ideal * trend, (was_retried ? 1 : 4) * length);
    steps.ideal = ideal;
  }
}

/// Leaves each member that was sweeping settled if its segment is accepted. Otherwise it is
/// rejected, with the status to give if no shorter one is.
template <class Threads, class System>
PAIRFOLD_INLINE void attempt_adaptive(const Segment<Threads, System>& segment, const Leg& leg) {
  iterate_adaptive(segment, leg);
  segment.fit_folded(segment.at().product());
  segment.each_member(Phase::settled, [&](const auto& path) { judge_resolution(path, leg); });
  if constexpr (!System::built_in) probe_between_nodes(segment);
  segment.threads.each(segment.threads.members(), [&](int place) {
    if (segment.slots[place].phase >= Phase::settled) plan_step(segment.path(place), leg);
  });
}

}  // namespace pairfold::detail::picard
