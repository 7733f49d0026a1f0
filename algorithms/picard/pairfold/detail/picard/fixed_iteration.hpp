// A fixed segment: plain sweeps until two successive changes are under the limit.
#pragma once

#include <pairfold/detail/picard/itinerary.hpp>
#include <pairfold/detail/picard/segment.hpp>

namespace pairfold::detail::picard {

/// Returns `finished`, `unresolved`, `not_converged` or `not_finite`.
template <class Threads, class System>
PAIRFOLD_INLINE Status iterate_fixed(const Segment<Threads, System>& segment, const Leg& leg,
                                     Outcome& counts) {
  using Real = typename System::Real;
  constexpr int judged = System::components - System::dimension;  // v, or x in first order
  const bool corrected = segment.system.uses_correction;

  segment.guess_straight_line();
  int small_changes = 0;
  for (int sweep = 0; small_changes < 2; ++sweep) {
    if (sweep == leg.max_iterations) return Status::not_converged;
    if (corrected) segment.refresh_correction(true);
    segment.evaluate_force(corrected);
    counts.corrections += corrected ? 1 : 0;
    ++counts.iterations;
    const Sizes<Real> change = segment.template integrate<true, true>();
    if (!is_finite(segment.size(0))) return Status::not_finite;
    const Real judged_change = System::order == 2 ? change.v : change.x;
    small_changes = judged_change < leg.tolerance ? small_changes + 1 : 0;
  }

  // The sweeps converge to the polynomial's answer, which is the equation's only if its series has
  // died out too.
  constexpr int series = SegmentRows<System>::product;
  segment.fit(judged, series);
  const double noise = 8 * epsilon<Real> * segment.size(judged);
  return segment.tail(series) <= larger(leg.tolerance, noise) ? Status::finished
                                                              : Status::unresolved;
}

}  // namespace pairfold::detail::picard
