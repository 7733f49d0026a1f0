// A fixed segment: plain sweeps until two successive changes are under the limit.
#pragma once

#include <pairfold/detail/picard/segment.hpp>

namespace pairfold::detail::picard {

/// Leaves each member that was sweeping settled, perhaps as `unresolved`, or rejected.
template <class Threads, class System>
PAIRFOLD_INLINE void attempt_fixed(const Segment<Threads, System>& segment, const Leg& leg) {
  using Real = typename System::Real;
  const auto at = segment.at();
  const int judged = at.s - at.d;  // v, or x in first order
  const auto largest = [&](const auto& of_group) {
    Real result = 0;
    for (int d = 0; d < at.d; d += group_size<System>) result = larger(result, of_group(d));
    return result;
  };

  segment.guess_straight_line();
  segment.forget_correction();
  do {
    segment.evaluate_correction(segment.nodes());
    segment.evaluate_force();
    segment.template integrate<true>();
    segment.each_member(Phase::sweeping, [&](const Path<System>& path) {
      Sweeps<Real>& sweeps = path.slot().sweeps;
      Outcome& counts = path.slot().carry.outcome;
      counts.corrections += segment.system->uses_correction ? 1 : 0;
      ++counts.iterations;
      if (!path.ends_finite(at.d)) return path.reject(Status::not_finite);
      const Real change = largest([&](int d) { return path.largest(at.change() + judged + d); });
      sweeps.small_changes = change < leg.tolerance ? sweeps.small_changes + 1 : 0;
      if (sweeps.small_changes == 2) return path.enter(Phase::settled);
      if (++sweeps.total == leg.max_iterations) path.reject(Status::not_converged);
    });
  } while (segment.any_member(Phase::sweeping));

  // The sweeps converge to the polynomial's answer, which is the equation's only if its series has
  // died out too.
  segment.fold_rows(judged);
  segment.fit_folded(at.product());
  segment.each_member(Phase::settled, [&](const Path<System>& path) {
    const double noise = 8 * epsilon<Real> * largest([&](int d) { return path.size(judged + d); });
    const Real tail = largest([&](int d) { return path.tail(at.product() + d); });
    if (tail > larger(leg.tolerance, noise)) path.slot().status = Status::unresolved;
  });
}

}  // namespace pairfold::detail::picard
