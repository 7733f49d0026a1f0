// The program of docs/tutorial.md: the potential of many charges by a double loop, by a fused sum,
// and to a tolerance. Its argument is the number of charges.
#include <pairfold/far_field.hpp>
#include <pairfold/random.hpp>
#include <pairfold/reduce.hpp>
#include <pairfold/runtime.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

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

// The largest difference, over the largest potential. A NaN counts as an infinite one.
double error_of(const Kokkos::View<double*>& potential, const std::vector<double>& expected) {
  const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, potential);
  double worst = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    worst = std::isnan(found(i)) ? HUGE_VAL : std::max(worst, std::abs(found(i) - expected[i]));
  }
  return worst / *std::max_element(expected.begin(), expected.end());
}

int main(int argc, char** argv) {
  const long wanted = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 12000;
  if (wanted < 2 || wanted > 10'000'000) {
    std::fprintf(stderr, "Give a number of charges from 2 to 10000000.\n");
    return 2;
  }
  const auto count = static_cast<int>(wanted);

  const pairfold::Runtime runtime;
  const Kokkos::DefaultExecutionSpace space;
  const Kokkos::View<double* [3]> points("points", count);
  const Kokkos::View<double*> charges("charges", count);
  const Kokkos::View<double*> potential("potential", count);
  pairfold::fill_uniform(space, points, 1);
  pairfold::fill_uniform(space, charges, 2);

  Kokkos::Timer timer;
  const auto x = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, points);
  const auto q = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, charges);
  std::vector<double> expected(count);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < count; ++j) {
      const double dx = x(i, 0) - x(j, 0), dy = x(i, 1) - x(j, 1), dz = x(i, 2) - x(j, 2);
      if (i != j) expected[i] += q(j) / std::sqrt(dx * dx + dy * dy + dz * dz);
    }
  }
  std::printf("double loop     %8.3f s\n", timer.seconds());

  timer.reset();
  const auto sources = pairfold::weighted(points, charges);
  pairfold::reduce(space, Coulomb{}, points, sources, potential);
  space.fence();
  const double fused_seconds = timer.seconds();
  const double fused_error = error_of(potential, expected);
  std::printf("fused sum       %8.3f s, off by %.0e\n", fused_seconds, fused_error);

  Kokkos::deep_copy(potential, 0);
  timer.reset();
  const pairfold::Approximation report =
      pairfold::approximate_sum(space, Coulomb{}, points, sources, potential, 1e-3);
  space.fence();
  const double far_seconds = timer.seconds();
  const double far_error = error_of(potential, expected);
  std::printf("to a tolerance  %8.3f s, off by %.0e (estimate %.0e), with %.0f%% of the pairs\n",
              far_seconds, far_error, report.error, 100 * report.work);
  return fused_error < 1e-12 && far_error < 1e-3 ? 0 : 1;
}
