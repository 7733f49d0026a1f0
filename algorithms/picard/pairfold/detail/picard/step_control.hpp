// The length of adaptive segments.
#pragma once

#include <cmath>

#include <pairfold/detail/picard/adaptive_iteration.hpp>

namespace pairfold::detail::picard {

/// The time in which the state changes by about its own size; NaN if it or its force is not finite.
template <class Threads, class System>
PAIRFOLD_INLINE double first_step(const Segment<Threads, System>& segment, double span) {
  segment.hold_still();
  segment.evaluate_force(false);
  const double x = segment.size(0);
  const double v = segment.size(System::components - System::dimension);
  const double force = segment.size(SegmentRows<System>::force) / 2;
  double step = span;
  const auto limit = [&](double time) { step = time > 0 ? smaller(step, time) : step; };
  if constexpr (System::order == 1) {
    limit(x / force);
  } else {
    limit(2 * x / v);
    limit(2 * std::sqrt(x / force));
  }
  segment.threads.barrier();
  // A state that happens to start next to 0 says little about the time scale.
  step = larger(step, smaller(1e-6 * span, 1e12 * step));
  return larger(step, 1024 * epsilon<double> * std::abs(segment.t0)) + 0 * (x + v + force);
}

/// The end of the next segment. A remainder of up to two steps is shared evenly.
PAIRFOLD_INLINE double next_boundary(const Leg& leg, double t, double step) {
  const double left = std::abs(leg.to - t);
  if (leg.max_step > 0) step = smaller(step, leg.max_step);
  if (left <= step) return leg.to;
  step = smaller(step, left / 2);
  return leg.to > t ? t + step : t - step;
}

struct Resolution {
  double excess;  // the estimated error over the one allowed
  double growth;  // of the length, for an excess that is safely below 1
};

/// Judges a converged segment by how far the series of its force has died out.
template <class Threads, class System>
PAIRFOLD_INLINE Resolution judge_resolution(const Segment<Threads, System>& segment, const Leg& leg,
                                            double longest_step) {
  using Real = typename System::Real;
  constexpr int series = SegmentRows<System>::product;
  constexpr double margin = 3;  // aims at exp(-3) of the error allowed
  const int degree = leg.degree;
  constexpr int velocity = System::components - System::dimension;
  // Before the barriers of the fit: after them, another thread may move the start on.
  const Sizes<Real> opening{segment.start_size(0), segment.start_size(velocity)};
  segment.fit(SegmentRows<System>::force, series);
  const double tail = segment.tail(series);
  const Real head =
      larger(segment.largest_coefficient(series, 0), segment.largest_coefficient(series, 1));
  const Sizes<Real> size{segment.size(0), segment.size(velocity)};
  // A node next to a singularity flings the state away, which must not raise the error allowed. So
  // growth counts only if the force is well resolved, or if there is nothing else to go by.
  const auto trusted = [&](Real reached, Real at_start) {
    return tail > 1e-4 * head && at_start > 0 ? at_start : reached;
  };
  const Sizes<Real> scale{trusted(size.x, opening.x), trusted(size.v, opening.v)};
  const Sizes<Real> allowed = Allowance<Real>::of(scale, leg, longest_step).error;
  const double integral = std::abs(segment.h) / (2 * degree);  // what integrating does to a tail
  const double excess = System::order == 1
                            ? tail * integral / allowed.x
                            : tail * integral * larger(integral / allowed.x, 1.0 / allowed.v);
  double log_growth = -pairfold::log(larger(excess, 1e-300)) / degree;

  // A tail of rounding noise hides how much room there is; where the series sank into it does not.
  constexpr Real level = 16 * epsilon<Real>;
  const Real noise = level * head;
  if (tail <= noise && excess <= 1) {
    int last = degree - 2;
    while (last > 0 && segment.largest_coefficient(series, last) <= noise) --last;
    log_growth =
        larger(log_growth, pairfold::log(double{level}) * (1.0 / degree - 1.0 / (last + 2)));
  }
  return {excess + 0 * (size.x + size.v),
          pairfold::exp(smaller(log_growth - margin / degree, 2.0))};
}

/// Iterates and judges a segment, and plans the next. Returns `finished` if it is accepted, and
/// else the reason to give if no shorter one is.
template <class Threads, class System>
PAIRFOLD_INLINE Status attempt_adaptive(const Segment<Threads, System>& segment, const Leg& leg,
                                        StepHistory& steps, Outcome& counts) {
  const double length = std::abs(segment.h);
  const double longest = larger(steps.longest, length);
  const Iteration iteration = iterate_adaptive(segment, leg, longest, counts);
  Status status =
      iteration.status == Status::not_finite ? iteration.status : Status::step_too_small;
  steps.next = length / 3;
  if (iteration.status == Status::finished) {
    const Resolution resolution = judge_resolution(segment, leg, longest);
    const double ideal =
        length * smaller(resolution.growth,
                         (System::orbital ? 0.25 : 0.5) * leg.max_iterations / iteration.count);
    if (resolution.excess <= 1) {
      // If the ideal length is falling, as before a close approach, it will go on falling.
      const double trend = ideal < steps.ideal ? larger(ideal / steps.ideal, 0.5) : 1;
      steps = {smaller(ideal * trend, (steps.rejections > 0 ? 1 : 4) * length), ideal, longest, 0};
      return Status::finished;
    }
    if (is_finite(resolution.excess)) {
      // Failing again suggests a kink or a jump, where the error falls far more slowly.
      steps.next = smaller(larger(ideal, length / 8), steps.rejections > 0 ? steps.next : length);
    } else {
      status = Status::not_finite;
    }
  }
  ++steps.rejections;
  segment.threads.barrier();  // the next guess overwrites the rows that were just read
  return status;
}

}  // namespace pairfold::detail::picard
