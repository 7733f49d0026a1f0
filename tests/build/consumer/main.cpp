#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <pairfold/build_info.hpp>
#include <pairfold/kramers_kronig.hpp>
#include <pairfold/reduce.hpp>

#ifndef __NO_MATH_ERRNO__
#error "pairfold::pairfold did not pass on the flags that vectorise a formula"
#endif
#ifdef __FAST_MATH__
#error "pairfold::pairfold must not turn on -ffast-math"
#endif

struct Gaussian {
  KOKKOS_FUNCTION float operator()(pairfold::Vec<float, 3> x,
                                   pairfold::Weighted<float, 3> y) const {
    return y.weight * pairfold::exp(-norm2(x - y.point));
  }
};

// Every target is at the origin and every source at (1/2, 1/2, 1/2), with weight 2.
bool matches_closed_form() {
  constexpr int targets = 37;
  constexpr int sources = 101;
  const Kokkos::View<float* [3]> x("x", targets);
  const Kokkos::View<float* [3]> y("y", sources);
  const Kokkos::View<float*> w("w", sources);
  const Kokkos::View<float*> out("out", targets);
  Kokkos::deep_copy(y, 0.5F);
  Kokkos::deep_copy(w, 2.0F);

  pairfold::reduce(Kokkos::DefaultExecutionSpace{}, Gaussian{}, x, pairfold::weighted(y, w), out);

  const auto sums = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, out);
  const double expected = 2 * sources * std::exp(-0.75);
  for (int i = 0; i < targets; ++i) {
    if (!(std::abs(sums(i) - expected) <= 1e-5 * expected)) {
      std::printf("target %d: got %g, expected %g\n", i, sums(i), expected);
      return false;
    }
  }
  return true;
}

// A triangle of k at 1, 2 and 3 per cm. Its even steps go through the FFT library.
bool transforms_a_triangle() {
  const double k[3] = {0, 1, 0};
  double n[3] = {};
  pairfold::KramersKronigPlan plan(Kokkos::DefaultHostExecutionSpace{}, {1, 1, 3});
  plan.real_part({k, 3}, {n, 3});
  const double expected = 1 + (5 * std::log(5) - 8 * std::log(4) + 3 * std::log(3)) / M_PI;
  return plan.uses_fft() && std::abs(n[1] - expected) < 1e-12;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::printf("pairfold %s\n", pairfold::version().c_str());
  return matches_closed_form() && transforms_a_triangle() ? EXIT_SUCCESS : EXIT_FAILURE;
}
