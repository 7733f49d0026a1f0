// Bends one outline onto another from a few of its points, and then moves the rest of them.
#include <pairfold/registration.hpp>
#include <pairfold/runtime.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
  const pairfold::Runtime runtime;
  const Kokkos::DefaultHostExecutionSpace space;
  constexpr int count = 600;
  std::vector<double> outline;
  std::vector<double> bent;
  for (int i = 0; i < count; ++i) {
    const double angle = 2 * M_PI * i / count;
    const double radius = 50 + 15 * std::cos(3 * angle);  // mm
    const double x = radius * std::cos(angle);
    const double y = radius * std::sin(angle);
    outline.insert(outline.end(), {x, y});
    bent.insert(bent.end(), {x + 200, y + 0.002 * x * x});
  }

  // A stride of 20 values picks every tenth point.
  pairfold::RegistrationOptions options;
  options.motion = pairfold::Motion::nonrigid;
  const pairfold::Registration result =
      pairfold::register_points(space, {bent.data(), {count / 10, 2}, {20, 1}}, {},
                                {outline.data(), {count / 10, 2}, {20, 1}}, {}, options);

  const pairfold::Span<double, 2> all(outline.data(), {count, 2});
  pairfold::transform_points(space, result.transform, all, all);

  double worst = 0;
  for (int i = 0; i < 2 * count; ++i) worst = std::max(worst, std::abs(outline[i] - bent[i]));
  std::printf("%d iterations; all %d points are within %.1e mm\n", result.iterations, count, worst);
  return result.converged && worst < 0.01 ? 0 : 1;
}
