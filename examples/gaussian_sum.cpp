// A formula of your own: a kernel density estimate, checked against the density that it estimates.
#include <pairfold/random.hpp>
#include <pairfold/reduce.hpp>
#include <pairfold/runtime.hpp>
#include <pairfold/timer.hpp>

#include <cmath>
#include <cstdio>

using pairfold::Vec;
using pairfold::Weighted;

struct Gaussian {
  float gamma;

  KOKKOS_FUNCTION float operator()(Vec<float, 3> x, Weighted<float, 3> y) const {
    return y.weight * pairfold::exp(-gamma * norm2(x - y.point));
  }
};

int main() {
  const pairfold::Runtime runtime;
  const Kokkos::DefaultExecutionSpace space;
  constexpr int count = 20000;
  const Kokkos::View<float* [3]> targets("targets", count);
  const Kokkos::View<float* [3]> sources("sources", count);
  const Kokkos::View<float*> weights("weights", count);
  const Kokkos::View<float*> density("density", count);
  pairfold::fill_uniform(space, targets, 1, -0.01, 0.01);
  pairfold::fill_normal(space, sources, 2);
  Kokkos::deep_copy(weights, 1.0F / count);

  const pairfold::Timing time = pairfold::measure(space, [&] {
    pairfold::reduce(space, Gaussian{1}, targets, pairfold::weighted(sources, weights), density);
  });

  const float estimate = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, density)(0);
  const double expected = std::pow(3, -1.5);  // the mean of exp(-|y|^2) for a normal y
  std::printf("%.4f (expected %.4f) in %.1f ms\n", estimate, expected, 1e3 * time.best);
  return std::abs(estimate - expected) < 0.01 ? 0 : 1;
}
