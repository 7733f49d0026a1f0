#include <pairfold/reducers.hpp>

#include <cmath>
#include <numeric>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

constexpr int million = 1000000;

double relative_error_of_sum(const Matrix<float>& values) {
  const double exact = std::accumulate(values.values.begin(), values.values.end(), 0.0);
  return std::abs(fold_values<float>(values, Sum{}) / exact - 1);
}

TEST(Sum, AMillionPositiveFloatsComeWithinAMillionth) {
  EXPECT_LE(relative_error_of_sum(random_matrix<float>(million, 1, 1)), 1e-6);
  // Equal terms are the hard case: every addition rounds the same way.
  for (const float term : random_matrix<float>(25, 1, 2, 0.05, 0.11).values) {
    const auto same = Matrix<float>::from(million, 1, [&](int, int) { return term; });
    EXPECT_LE(relative_error_of_sum(same), 1e-6) << term;
  }
}

TEST(Sum, StaysAccurateWhenOneLaneAddsThemAll) {
  // Driven by hand: the engine only leaves a million sources unsplit for very many targets.
  const detail::SumOf<float> sum;
  auto state = sum.start();
  for (int first = 0; first < million; first += detail::block_sources) {
    float block = sum.open(state);
    for (int j = 0; j < detail::block_sources; ++j) sum.add(block, 0.1F, first + j);
    sum.close(state, block);
  }
  EXPECT_NEAR(sum.finish(state) / (million * double{0.1F}), 1, 1e-6);
}

TEST(Sum, KeepsInfinityAndNaN) {
  auto values = random_matrix<float>(3000, 1, 1);
  values(40) = INFINITY;
  EXPECT_EQ(fold_values<float>(values, Sum{}), inf);
  values(2900) = -INFINITY;
  EXPECT_TRUE(std::isnan(fold_values<float>(values, Sum{})));
  EXPECT_EQ(fold_values<float>(random_matrix<float>(3000, 1, 1, 1e36, 2e36), Sum{}), inf);
}

struct IsBelow {
  KOKKOS_FUNCTION bool operator()(float limit, float x) const { return x < limit; }
};

TEST(Sum, CountsTrueValues) {
  const auto x = upload_column(column_of<float>({3, 1, 2, 5}));
  const Kokkos::View<int*> ranks("ranks", 4);
  reduce(Device{}, IsBelow{}, x, x, ranks);
  EXPECT_THAT(download(ranks).values, testing::ElementsAre(2, 0, 1, 3));
}

/// The logarithm of the sum of exp(x y_j), and the mean of y under those weights.
std::pair<double, double> tilted(double x, const Matrix<double>& y) {
  double top = -inf;
  for (const double value : y.values) top = std::max(top, x * value);
  double weight = 0;
  double total = 0;
  for (const double value : y.values) {
    weight += std::exp(x * value - top);
    total += std::exp(x * value - top) * value;
  }
  return {top + std::log(weight), weight > 0 ? total / weight : 0};
}

template <class Real>
struct Tilt {
  KOKKOS_FUNCTION Scored<Real, Vec<Real, 2>> operator()(Real x, Real y) const {
    return {x * y, {y, 1}};
  }
};

template <class Real>
class Exponential : public testing::Test {};
TYPED_TEST_SUITE(Exponential, Reals, );

TYPED_TEST(Exponential, SumsMatchAPlainLoopFarBeyondOverflow) {
  using Real = TypeParam;
  const double limit = 100 * std::numeric_limits<Real>::epsilon();
  for (const auto& [n, m] : edge_sizes) {
    if (m == 0) continue;
    for (const double range : {3.0, 5000.0}) {
      const auto x = random_exact<Real>(n, 1, 1, -range, range);
      const auto y = random_exact<Real>(m, 1, 2, 0.5, 1);
      const auto targets = upload_column(Matrix<Real>(x));
      const auto sources = upload_column(Matrix<Real>(y));
      const auto logs = poisoned<Kokkos::View<Real*>>(n);
      const auto means = poisoned<Kokkos::View<Real* [2]>>(n);
      reduce(Device{}, Product{}, targets, sources, logs, LogSumExp{});
      reduce(Device{}, Tilt<Real>{}, targets, sources, means, SoftmaxSum{});
      const auto expected = Matrix<double>::from(n, 3, [&](int i, int column) {
        return std::array<double, 3>{tilted(x(i), y).first, tilted(x(i), y).second, 1.0}[column];
      });
      EXPECT_LE(error_over_peak(download(logs), expected.column_range(0, 1)), limit) << sized(n, m);
      EXPECT_LE(error_over_peak(download(means), expected.column_range(1, 2)), limit)
          << sized(n, m);
    }
  }
}

TEST(Exponential, AMillionRisingScoresLoseNoAccuracy) {
  const auto scores = Matrix<float>::from(million, 1, [](int j, int) { return 3e-6 * j; });
  EXPECT_NEAR(fold_values<float>(scores, LogSumExp{}), tilted(1, Matrix<double>(scores)).first,
              4e-6);
}

TYPED_TEST(Exponential, LogSumExpAtTheEdges) {
  using Real = TypeParam;
  const auto of = [](const std::vector<double>& values) {
    return fold_values<Real>(column_of<Real>(values), LogSumExp{});
  };
  EXPECT_EQ(of({}), -inf);
  EXPECT_EQ(of({-inf, -inf}), -inf);
  EXPECT_EQ(of({-inf, 2, -inf}), 2);
  EXPECT_EQ(of({1, inf, inf, 3}), inf);
  EXPECT_TRUE(std::isnan(of({1, nan, 100})));
}

TYPED_TEST(Exponential, AScoreOfMinusInfinityMasksAnyValue) {
  using Real = TypeParam;
  const auto means = poisoned<Kokkos::View<Real* [2]>>(1);
  reduce(Device{}, Tilt<Real>{}, upload_column(column_of<Real>({1})),
         upload_column(column_of<Real>({-inf, 3, -inf})), means, SoftmaxSum{});
  EXPECT_THAT(download(means).values, testing::ElementsAre(3, 1));
}

TYPED_TEST(Exponential, SoftmaxOfNothingIsZero) {
  using Real = TypeParam;
  const auto means = poisoned<Kokkos::View<Real* [2]>>(1);
  reduce(Device{}, Tilt<Real>{}, upload_column(column_of<Real>({-inf})),
         upload_column(column_of<Real>({1, 2})), means, SoftmaxSum{});
  EXPECT_THAT(download(means).values, testing::ElementsAre(0, 0));
}

}  // namespace
}  // namespace pairfold::test
