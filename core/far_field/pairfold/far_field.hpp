#pragma once

#include <type_traits>

#include <pairfold/approximation.hpp>
#include <pairfold/detail/far_field/pairs.hpp>
#include <pairfold/reduce.hpp>

namespace pairfold {

/// The options of `approximate_sum`.
struct FarFieldOptions : Options {
  /// Keeps what does not depend on the weights from one call to the next.
  FarFieldPlan* plan = nullptr;
  /// The formula must then be `linear_in_weight`, and depend only on the difference of positions.
  Period period = {};
};

/// out[i] = the sum over j of formula(targets[i], sources[j]), to within `tolerance` times the
/// largest component of any output, in steps that grow about as N + M.
///
/// The formula is smooth in the target's position away from each source, in 1, 2 or 3 dimensions.
/// The result is checked on a sample of the targets, and refined if it misses. All pairs are summed
/// where that is cheaper, or where refining does not help. The call fences, and gives the same bits
/// on any number of threads.
///
/// @param formula  as for pairfold::reduce, with values that are real or complex numbers, or Vecs
///                 of them. docs/guides/far-field.md lists the traits that it may declare.
/// @param targets, sources, out  as for pairfold::reduce, but not batches
/// @param tolerance  from 0, which sums all pairs, up to but not including 1. With a period, it is
///                   taken as at least 1e-11, or 1e-5 in float.
template <class ExecutionSpace, class Formula, class Targets, class Sources, class Output>
Approximation approximate_sum(const ExecutionSpace& space, const Formula& formula,
                              const Targets& targets, const Sources& sources, const Output& out,
                              double tolerance, const FarFieldOptions& options = {}) {
  static_assert(std::is_convertible_v<ExecutionSpace, Space>,
                "the first argument is an instance of Kokkos's default execution space, or of its "
                "default host execution space");
  const detail::Call call("pairfold::approximate_sum");
  detail::far_field::Terms terms{tolerance};
  terms.period = detail::far_field::period_of(options.period);
  return detail::together(options, [&] {
    return detail::approximate_within(call, space, formula, targets, sources, out, terms,
                                      options.plan, options);
  });
}

}  // namespace pairfold
