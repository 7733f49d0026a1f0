// The E-step in many dimensions, where boxes no longer tell near from far: over all pairs.
#include <pairfold/math.hpp>

#include "posterior.hpp"
#include "routes.hpp"

namespace pairfold::registration {
namespace {

struct Exponents {
  Matrix x;
  Matrix z;
  double gamma;

  KOKKOS_FUNCTION double operator()(std::int64_t n, std::int64_t m) const {
    double distance2 = 0;
    for (std::int64_t d = 0; d < x.extent(0); ++d) {
      distance2 += (x(d, n) - z(d, m)) * (x(d, n) - z(d, m));
    }
    return -gamma * distance2;
  }
};

Expectation expect_one(Executor& executor, const Scene& scene, std::int64_t problem,
                       Matrix residuals) {
  const Matrix x = scene.fixed.features;
  const Matrix z = scene.moved.layer(0, problem);
  const std::int64_t dimensions = x.extent(0);
  const Matrix matched = executor.take<double>(1, x.extent(1));

  const EStepOptions options{{executor.stage(0, 1), false}};
  const EStepArrays<double> arrays{
      x.transposed(),      scene.fixed.masses.layer(0, 0),
      z.transposed(),      residuals.layer(0, dimensions),
      matched.layer(0, 0), residuals.slice(0, 0, dimensions).transposed()};
  const EStepResult result = estep_all_pairs<double>(
      {executor.call(), executor.space(), arrays, scene.mixtures[problem], options});

  executor.for_each(
      "pairfold::registration::residuals", z.extent(1), KOKKOS_LAMBDA(std::int64_t m) {
        for (std::int64_t d = 0; d < dimensions; ++d)
          residuals(d, m) -= residuals(dimensions, m) * z(d, m);
      });
  return {result.weighted_energy, misfit_from_moments(executor, x, z, matched, residuals)};
}

}  // namespace

// The sum of P (|x|^2 - 2 x.z + |z|^2).
double misfit_from_moments(Executor& outer, Matrix x, Matrix z, Matrix matched, Matrix residuals) {
  Executor executor = outer.inner();
  const std::int64_t dimensions = x.extent(0);
  const Matrix fixed_terms = executor.take<double>(1, x.extent(1));
  const Matrix moved_terms = executor.take<double>(1, z.extent(1));
  executor.for_each(
      "pairfold::registration::fixed_misfit", x.extent(1), KOKKOS_LAMBDA(std::int64_t n) {
        double length2 = 0;
        for (std::int64_t d = 0; d < dimensions; ++d) length2 += x(d, n) * x(d, n);
        fixed_terms(0, n) = matched(0, n) * length2;
      });
  executor.for_each(
      "pairfold::registration::moved_misfit", z.extent(1), KOKKOS_LAMBDA(std::int64_t m) {
        double term = 0;
        for (std::int64_t d = 0; d < dimensions; ++d) {
          term -= (2 * residuals(d, m) + residuals(dimensions, m) * z(d, m)) * z(d, m);
        }
        moved_terms(0, m) = term;
      });
  return total(executor, fixed_terms) + total(executor, moved_terms);
}

std::vector<Expectation> expect_dense(Executor& executor, const Scene& scene, Matrices residuals) {
  const auto problems = static_cast<double>(residuals.extent(0));
  std::vector<Expectation> results;
  for (int problem = 0; problem < residuals.extent(0); ++problem) {
    Executor part = executor.inner(problem / problems, (problem + 1) / problems);
    results.push_back(expect_one(part, scene, problem, residuals.layer(0, problem)));
  }
  return results;
}

void match_dense(Executor& executor, const Scene& scene, const Matches& matches) {
  const Gaussians mixture = scene.mixtures.front();
  const Exponents exponent{scene.fixed.features, scene.moved.layer(0, 0), 1 / (2 * mixture.sigma2)};
  const std::int64_t fixed_count = matches.of_fixed.size();
  const std::int64_t moving_count = matches.of_moving.size();
  const auto log_s = executor.take<double>(fixed_count);
  executor.for_each(
      "pairfold::registration::match_fixed", fixed_count, KOKKOS_LAMBDA(std::int64_t n) {
        Match best{0, exponent(n, 0)};
        for (std::int64_t m = 1; m < moving_count; ++m) {
          if (const double e = exponent(n, m); e > best.probability) best = {m, e};
        }
        double sum = 0;
        for (std::int64_t m = 0; m < moving_count; ++m) {
          sum += pairfold::exp(exponent(n, m) - best.probability);
        }
        log_s(n) = Posterior::of(pairfold::log(sum) + best.probability, mixture.log_c).log_s;
        matches.of_fixed(n) = {best.index, pairfold::exp(best.probability - log_s(n))};
      });
  executor.for_each(
      "pairfold::registration::match_moving", moving_count, KOKKOS_LAMBDA(std::int64_t m) {
        Match best{0, exponent(0, m) - log_s(0)};
        for (std::int64_t n = 1; n < fixed_count; ++n) {
          if (const double e = exponent(n, m) - log_s(n); e > best.probability) best = {n, e};
        }
        matches.of_moving(m) = {best.index, pairfold::exp(best.probability)};
      });
}

}  // namespace pairfold::registration
