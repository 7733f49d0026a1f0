// A compiled solver on plain arrays: the stress beside a long screw dislocation in copper.
#include <pairfold/dislocation.hpp>
#include <pairfold/runtime.hpp>

#include <cmath>
#include <cstdio>

int main() {
  const pairfold::Runtime runtime;
  const pairfold::ElasticMedium copper{54.6e9, 0.324, 2.55e-10};  // Pa and m
  const double b = 2.55e-10;
  const double x = 1e-7;
  const double segment[9] = {0, 0, -1e-3, 0, 0, 1e-3, 0, 0, b};
  const double point[3] = {x, 0, 0};
  double stress[6];

  pairfold::segment_stress(Kokkos::DefaultHostExecutionSpace{}, {point, {1, 3}}, {segment, {1, 9}},
                           copper, {stress, {1, 6}});

  const double expected = copper.mu * b / (2 * M_PI * x);
  std::printf("sigma_yz = %.6g Pa (mu b / 2 pi x = %.6g)\n", stress[4], expected);
  return std::abs(stress[4] / expected - 1) < 1e-6 ? 0 : 1;
}
