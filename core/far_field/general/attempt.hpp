#pragma once

#include "plan.hpp"

namespace pairfold::detail::far_field {

struct Trial {
  const Pairs& pairs;
  const Form& form;
  const Terms& terms;
  const GeneralPlan& plan;
  Located located;
  Index sample;  // how many targets to check
};

/// Sums by the plan's lists, and returns the estimated error over the largest output: infinity if
/// an output is not finite. The outputs are written only if that meets the tolerance.
double attempt(const Space& space, const Trial& trial, const Options& options);

}  // namespace pairfold::detail::far_field
