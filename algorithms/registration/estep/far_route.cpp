// The far field's Gaussian sums as a registration's E-step, and as `cpd_estep`.
#include "routes.hpp"

#include <cmath>

#include "far_gaussians.hpp"
#include "registration/transform.hpp"

namespace pairfold::registration {
namespace {

/// sum_n weight_n (D/2 ln sigma2 - ln s_n)
double energy_of(Executor& executor, Matrix log_s, Matrix weights, double log_volume) {
  const Matrices terms(log_s.data(), {1, 1, log_s.extent(1)}, log_s.reach());
  return total(executor, weights) * log_volume - products(executor, terms, weights).front()(0, 0);
}

double log_volume(const FarProblem& problem) {
  return static_cast<double>(problem.fixed.features.extent(0)) / 2 * std::log(problem.sigma2);
}

}  // namespace

std::optional<Expectation> expect_far(Executor& outer, const Scene& scene, Matrix residuals) {
  const Matrix x = scene.fixed.features;
  const Matrix z = scene.moved.layer(0, 0);
  Executor executor = outer.inner(0, 1);
  const Gaussians mixture = scene.mixtures.front();
  const FarProblem problem{scene.fixed,   {z, scene.masses}, mixture.sigma2,
                           mixture.log_c, scene.tolerance,   true,
                           scene.in_float};
  const FarSums sums{executor.take<double>(1, x.extent(1)), executor.take<double>(1, x.extent(1)),
                     residuals};
  if (!sum_far_gaussians(executor, problem, sums)) return {};
  return Expectation{energy_of(executor, sums.log_s, scene.fixed.masses, log_volume(problem)),
                     misfit_from_moments(executor, x, z, sums.matched, residuals)};
}

template <class Real>
std::optional<EStepResult> estep_far(const EStepCall<Real>& step) {
  const EStepArrays<Real> arrays = step.arrays;
  const std::int64_t count = arrays.fixed.extent(0);
  const std::int64_t dimensions = arrays.fixed.extent(1);
  const std::int64_t moving = arrays.moving.extent(0);
  Executor executor(step.call, step.space, step.options);
  const Matrix weights = executor.take<double>(1, count);
  executor.for_each(
      "pairfold::cpd_estep::weights", count,
      KOKKOS_LAMBDA(std::int64_t n) { weights(0, n) = arrays.weight(n); });
  const Matrix z = import_points(executor, arrays.moving);
  const FarProblem problem{{import_points(executor, arrays.fixed), weights},
                           {z, ones(executor, moving)},
                           step.mixture.sigma2,
                           step.mixture.log_c,
                           step.options.tolerance,
                           false,
                           std::is_same_v<Real, float>};
  const FarSums sums{executor.take<double>(1, count), executor.take<double>(1, count),
                     executor.take<double>(dimensions + 1, moving)};
  const std::optional<Approximation> report = sum_far_gaussians(executor, problem, sums);
  if (!report) return {};

  executor.for_each(
      "pairfold::cpd_estep::pt1", count,
      KOKKOS_LAMBDA(std::int64_t n) { arrays.pt1(n) = static_cast<Real>(sums.matched(0, n)); });
  executor.for_each(
      "pairfold::cpd_estep::moments", moving, KOKKOS_LAMBDA(std::int64_t m) {
        const double p1 = sums.residuals(dimensions, m);
        arrays.p1(m) = static_cast<Real>(p1);
        for (int d = 0; d < dimensions; ++d) {
          arrays.px(m, d) = static_cast<Real>(sums.residuals(d, m) + p1 * z(d, m));
        }
      });
  return EStepResult{energy_of(executor, sums.log_s, ones(executor, count), log_volume(problem)),
                     energy_of(executor, sums.log_s, weights, log_volume(problem)), *report};
}

template std::optional<EStepResult> estep_far(const EStepCall<float>&);
template std::optional<EStepResult> estep_far(const EStepCall<double>&);

}  // namespace pairfold::registration
