// Another reducer, and a formula that sees indices: each point's three nearest other points.
#include <pairfold/random.hpp>
#include <pairfold/reduce.hpp>
#include <pairfold/runtime.hpp>

#include <cmath>
#include <cstdio>

using Point = pairfold::Vec<double, 2>;

struct DistanceToOthers {
  KOKKOS_FUNCTION double operator()(Point x, Point y, pairfold::PairIndex pair) const {
    return pair.target == pair.source ? INFINITY : norm2(x - y);
  }
};

int main() {
  const pairfold::Runtime runtime;
  const Kokkos::DefaultExecutionSpace space;
  constexpr int count = 10000;
  const Kokkos::View<double* [2]> points("points", count);
  const Kokkos::View<double* [3]> distances2("squared distances", count);
  const Kokkos::View<pairfold::Index* [3]> neighbours("neighbours", count);
  pairfold::fill_uniform(space, points, 1);

  pairfold::reduce(space, DistanceToOthers{}, points, points,
                   pairfold::unzip(distances2, neighbours), pairfold::KSmallest<3>{});

  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, distances2);
  double mean = 0;
  for (int i = 0; i < count; ++i) mean += std::sqrt(host(i, 0)) / count;
  const double expected = 0.5 / std::sqrt(count);  // for points scattered over a unit square
  std::printf("mean distance to the nearest point: %.5f (expected %.5f)\n", mean, expected);
  return std::abs(mean / expected - 1) < 0.03 ? 0 : 1;
}
