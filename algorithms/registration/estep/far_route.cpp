// The far field's Gaussian sums as a registration's E-step, and as `cpd_estep`.
#include "routes.hpp"

#include <cmath>

#include "far_gaussians.hpp"

namespace pairfold::registration {
namespace {

template <class Real>
Table as_table(Executor& executor, Span<const Real, 2> points) {
  const Table table = executor.take<double>(points.extent(1), points.extent(0));
  executor.for_each(
      "pairfold::cpd_estep::columns", points.extent(0), KOKKOS_LAMBDA(std::int64_t n) {
        for (int d = 0; d < table.extent(0); ++d) table(d, n) = points(n, d);
      });
  return table;
}

/// sum_n weight_n (D/2 ln sigma2 - ln s_n)
double energy_of(Executor& executor, Table log_s, Table weights, double log_volume) {
  const Tables terms(log_s.data(), {1, 1, log_s.extent(1)}, log_s.reach());
  return total(executor, weights) * log_volume - products(executor, terms, weights).front()(0, 0);
}

double log_volume(const FarProblem& problem) {
  return static_cast<double>(problem.fixed.features.extent(0)) / 2 * std::log(problem.sigma2);
}

}  // namespace

std::optional<Expectation> expect_far(Executor& outer, const Scene& scene, Table pulls) {
  const Table x = scene.fixed.features;
  const Table z = layer(scene.moved, 0);
  const std::int64_t dimensions = x.extent(0);
  if (!may_use_far_field(dimensions, x.extent(1), z.extent(1), scene.tolerance)) return {};
  Executor executor = outer.inner(0, 1);
  const Gaussians mixture = scene.mixtures.front();
  const FarProblem problem{scene.fixed,   {z, scene.masses}, mixture.sigma2,
                           mixture.log_c, scene.tolerance,   true,
                           scene.in_float};
  const FarSums sums{executor.take<double>(1, x.extent(1)), executor.take<double>(1, x.extent(1)),
                     pulls};
  if (!sum_far_gaussians(executor, problem, sums)) return {};
  return Expectation{energy_of(executor, sums.log_s, scene.fixed.masses, log_volume(problem)),
                     misfit_from_moments(executor, x, z, sums.matched, pulls)};
}

template <class Real>
std::optional<EStepResult> estep_far(const detail::Call& call, const Space& space,
                                     const EStepArrays<Real>& arrays, double sigma2, double log_c,
                                     const EStepOptions& options) {
  const std::int64_t count = arrays.fixed.extent(0);
  const std::int64_t dimensions = arrays.fixed.extent(1);
  const std::int64_t moving = arrays.moving.extent(0);
  if (!may_use_far_field(dimensions, count, moving, options.tolerance)) return {};
  Executor executor(call, space, options);
  const Table weights = executor.take<double>(1, count);
  executor.for_each(
      "pairfold::cpd_estep::weights", count,
      KOKKOS_LAMBDA(std::int64_t n) { weights(0, n) = arrays.weight(n); });
  const Table z = as_table(executor, arrays.moving);
  const FarProblem problem{{as_table(executor, arrays.fixed), weights},
                           {z, ones(executor, moving)},
                           sigma2,
                           log_c,
                           options.tolerance,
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
        const double p1 = sums.pulls(dimensions, m);
        arrays.p1(m) = static_cast<Real>(p1);
        for (int d = 0; d < dimensions; ++d) {
          arrays.px(m, d) = static_cast<Real>(sums.pulls(d, m) + p1 * z(d, m));
        }
      });
  return EStepResult{energy_of(executor, sums.log_s, ones(executor, count), log_volume(problem)),
                     energy_of(executor, sums.log_s, weights, log_volume(problem)), *report};
}

template std::optional<EStepResult> estep_far(const detail::Call&, const Space&,
                                              const EStepArrays<float>&, double, double,
                                              const EStepOptions&);
template std::optional<EStepResult> estep_far(const detail::Call&, const Space&,
                                              const EStepArrays<double>&, double, double,
                                              const EStepOptions&);

}  // namespace pairfold::registration
