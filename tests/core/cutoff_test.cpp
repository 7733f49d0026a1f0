#include <pairfold/reduce.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

using Point = Vec<double, 2>;
using Disc = Weighted<double, 2>;  // the weight is a radius

/// For discs that touch, a number that tells which pair they are; and 1 for each pair visited.
struct Touching {
  KOKKOS_FUNCTION Vec<double, 2> operator()(Disc x, Disc y, PairIndex pair) const {
    const double reach = x.weight + y.weight;
    const double code = 1 + pair.target + 3.0 * pair.source + 7.0 * pair.problem;
    return {norm2(x.point - y.point) <= reach * reach ? code : 0, 1};
  }
  KOKKOS_FUNCTION Ball<double, 2> target_ball(Disc x) const { return {x.point, x.weight}; }
  KOKKOS_FUNCTION Ball<double, 2> source_ball(Disc y) const { return {y.point, y.weight}; }
};

struct Discs {
  Matrix<double> centres;
  Matrix<double> radii;  // problem, disc
};

/// Row `problem * targets + i` holds the two sums of target i.
Matrix<double> sum_touching(const Discs& x, const Discs& y) {
  const Kokkos::View<double***> out("out", x.radii.rows, x.centres.rows, 2);
  reduce(Device{}, Touching{}, weighted(rows<2>(upload(x.centres)), batched(upload(x.radii))),
         weighted(rows<2>(upload(y.centres)), batched(upload(y.radii))), rows<2>(out));
  const Matrix<double> sums = download(out);
  return Matrix<double>::from(sums.rows, 2, [&](int row, int column) {
    return sums(row % x.centres.rows * x.radii.rows + row / x.centres.rows, column);
  });
}

TEST(Cutoff, EveryPairInReachIsFoldedOnceUnderTheCallersIndices) {
  constexpr int problems = 2;
  int seed = 0;
  for (const auto& size : edge_sizes) {
    const int n = size.first;
    const int m = size.second;
    // Whole numbers make coincident points, and discs that only just touch.
    for (const int side : {1, 6, 300}) {
      const auto whole = [&](int count, int columns, double high) {
        Matrix<double> values = random_matrix<double>(count, columns, ++seed, 0, high);
        for (double& value : values.values) value = std::floor(value);
        return values;
      };
      const Discs x{whole(n, 2, side), whole(problems, n, 1 + side / 20.0)};
      const Discs y{whole(m, 2, side), whole(problems, m, 2)};
      const auto expected = Matrix<double>::from(problems * n, 1, [&](int row, int) {
        const int b = row / n;
        const int i = row % n;
        double sum = 0;
        for (int j = 0; j < m; ++j) {
          const double distance =
              std::hypot(x.centres(i, 0) - y.centres(j, 0), x.centres(i, 1) - y.centres(j, 1));
          if (distance <= x.radii(b, i) + y.radii(b, j)) sum += 1 + i + 3 * j + 7 * b;
        }
        return sum;
      });
      EXPECT_EQ(sum_touching(x, y).column_range(0, 1).values, expected.values)
          << sized(n, m) << ", side " << side;
    }
  }
}

TEST(Cutoff, TheWorkPerTargetDoesNotGrowWithTheNumberOfPoints) {
  const auto visits_per_target = [](int count) {
    const Discs discs{random_matrix<double>(count, 2, 1, 0, std::sqrt(count)),
                      random_matrix<double>(1, count, 2)};
    const std::vector<double> visits = sum_touching(discs, discs).column_range(1, 1).values;
    return std::accumulate(visits.begin(), visits.end(), 0.0) / count;
  };
  EXPECT_LT(visits_per_target(100'000), 1.3 * visits_per_target(10'000));
}

struct DistanceWithin {
  double radius;

  KOKKOS_FUNCTION double operator()(Point x, Point y) const {
    const double distance2 = norm2(x - y);
    return distance2 > radius * radius ? backends::infinity<double> : distance2;
  }
  KOKKOS_FUNCTION Ball<double, 2> target_ball(Point x) const { return {x, radius}; }
  KOKKOS_FUNCTION Ball<double, 2> source_ball(Point y) const { return {y, 0}; }
};

TEST(Cutoff, AReducerSeesTheCallersIndices) {
  const auto y = random_matrix<double>(1500, 2, 1);
  const auto x = Matrix<double>::from(
      1501, 2, [&](int i, int d) { return i < 1500 ? y(1499 - i, d) + 1e-6 : 5; });
  const Kokkos::View<double*> distances("distances", x.rows);
  const Kokkos::View<Index*> nearest("nearest", x.rows);
  reduce(Device{}, DistanceWithin{0.01}, rows<2>(upload(x)), rows<2>(upload(y)),
         unzip(distances, nearest), ArgMin{});
  EXPECT_EQ(download(nearest).values,
            Matrix<Index>::from(x.rows, 1, [](int i, int) { return 1499 - i; }).values);
}

TEST(Cutoff, APointThatIsNotANumberMeetsEveryOther) {
  const Discs x{random_matrix<double>(700, 2, 1), Matrix<double>(1, 700)};
  Discs y{random_matrix<double>(1, 2, 2, 10, 11), Matrix<double>(1, 1)};
  EXPECT_THAT(sum_touching(x, y).column_range(1, 1).values, testing::Each(0));
  y.centres(0, 1) = nan;
  EXPECT_THAT(sum_touching(x, y).column_range(1, 1).values, testing::Each(1));
}

TEST(Curve, StepsFromEachCellToANeighbour) {
  constexpr int bits = 3;
  for (const int axes : {1, 2, 3}) {
    std::vector<std::pair<std::uint64_t, Vec<int, 3>>> path;
    for (int number = 0; number < 1 << (bits * axes); ++number) {
      const auto cell = Vec<int, 3>::from([&](int d) { return (number >> (bits * d)) & 7; });
      const auto corner = Vec<std::uint32_t, 3>::from(
          [&](int d) { return cell[d] << (detail::curve_bits - bits); });
      path.emplace_back(detail::hilbert_key(corner, axes), cell);
    }
    std::sort(path.begin(), path.end(), [](auto& a, auto& b) { return a.first < b.first; });
    for (std::size_t step = 1; step < path.size(); ++step) {
      ASSERT_EQ(path[step].first >> (axes * (detail::curve_bits - bits)), step);
      ASSERT_EQ(norm2(path[step].second - path[step - 1].second), 1) << axes << " axes";
    }
  }
}

}  // namespace
}  // namespace pairfold::test
