// The routes to an E-step. Only estep.cpp chooses among them. A rigid motion has a shorter way, in
// rigid_route.hpp.
#pragma once

#include <optional>

#include "estep.hpp"
#include "registration/point_sets.hpp"

namespace pairfold::registration {

/// One E-step on the caller's own arrays.
template <class Real>
struct EStepCall {
  const detail::Call& call;
  Space space;
  EStepArrays<Real> arrays;
  Gaussians mixture;
  const EStepOptions& options;
};

// Over all pairs, in any number of dimensions.
template <class Real>
EStepResult estep_all_pairs(const EStepCall<Real>& step);
std::vector<Expectation> expect_dense(Executor& executor, const Scene& scene, Matrices residuals);
void match_dense(Executor& executor, const Scene& scene, const Matches& matches);

// Over the tiles in reach, in up to `most_near_dimensions`.
std::vector<Expectation> expect_near(Executor& executor, const Scene& scene, const Nearest& known,
                                     Matrices residuals);
void match_near(Executor& executor, const Scene& scene, const Nearest& known,
                const Matches& matches);

// By the far field, for one problem. Each returns nothing if it finds that it would not pay.
template <class Real>
std::optional<EStepResult> estep_far(const EStepCall<Real>& step);
std::optional<Expectation> expect_far(Executor& outer, const Scene& scene, Matrix residuals);

/// The misfit from P^T 1 and the residuals. It loses the digits of |x|^2 / sigma2.
double misfit_from_moments(Executor& outer, Matrix x, Matrix z, Matrix matched, Matrix residuals);

}  // namespace pairfold::registration
