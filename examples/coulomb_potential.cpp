// A formula of your own with a tolerance: the potential of many charges, for two sets of weights.
#include <pairfold/far_field.hpp>
#include <pairfold/random.hpp>
#include <pairfold/runtime.hpp>

#include <cstdio>

using pairfold::Vec;
using pairfold::Weighted;

struct Coulomb {
  static constexpr bool linear_in_weight = true;

  KOKKOS_FUNCTION double operator()(Vec<double, 3> x, Weighted<double, 3> y) const {
    const double r2 = norm2(x - y.point);
    const double potential = y.weight * pairfold::rsqrt(r2);
    return r2 == 0 ? 0 : potential;
  }
};

int main() {
  const pairfold::Runtime runtime;
  const Kokkos::DefaultExecutionSpace space;
  constexpr int count = 12000;
  const Kokkos::View<double* [3]> points("points", count);
  const Kokkos::View<double*> charges("charges", count);
  const Kokkos::View<double*> potential("potential", count);
  pairfold::fill_uniform(space, points, 1);

  pairfold::FarFieldPlan plan;
  pairfold::FarFieldOptions options;
  options.plan = &plan;
  for (const int seed : {2, 3}) {
    pairfold::fill_uniform(space, charges, seed);
    const pairfold::Approximation report = pairfold::approximate_sum(
        space, Coulomb{}, points, pairfold::weighted(points, charges), potential, 1e-3, options);
    std::printf("error %.1e with %.0f%% of the pairs\n", report.error, 100 * report.work);
  }
}
