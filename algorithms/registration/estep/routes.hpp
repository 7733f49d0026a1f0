#pragma once

#include <optional>

#include "estep.hpp"
#include "registration/point_sets.hpp"

// Each returns nothing if the far field would not pay.
namespace pairfold::registration {

/// For a scene of one problem, like `expect_near`.
std::optional<Expectation> expect_far(Executor& outer, const Scene& scene, Table pulls);

template <class Real>
std::optional<EStepResult> estep_far(const detail::Call& call, const Space& space,
                                     const EStepArrays<Real>& arrays, double sigma2, double log_c,
                                     const EStepOptions& options);

}  // namespace pairfold::registration
