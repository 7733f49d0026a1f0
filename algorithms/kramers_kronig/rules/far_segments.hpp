#pragma once

#include <pairfold/approximation.hpp>
#include <pairfold/far_field_plan.hpp>
#include <pairfold/space.hpp>

#include "linear_rule.hpp"

namespace pairfold::kk {

/// `sum_segments` by the far field, to within the tolerance times half of each sum's range.
/// Reports the worst of the batch.
template <class Real>
Approximation approximate_segments(const detail::Call& call, const Space& space,
                                   const StraightLines<Real>& lines, Frequencies poles,
                                   double mirror, double tolerance, FarFieldPlan& plan,
                                   Span<Real, 2> sums, const Options& options);

}  // namespace pairfold::kk
