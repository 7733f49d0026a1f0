#include <pairfold/registration.hpp>

#include <numeric>

#include "support/cases.hpp"
#include "support/common.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;
using Sums = reference::EStep<double>;

template <class S>
Sums estep(const Matrix<double>& fixed, const Matrix<double>& weights, const Matrix<double>& moving,
           double sigma2, double outliers) {
  using Real = typename S::Real;
  using Layout = typename S::Layout;
  const auto p1 = poisoned<Kokkos::View<Real*>>(moving.rows);
  const auto pt1 = poisoned<Kokkos::View<Real*>>(fixed.rows);
  const auto px = poisoned<Kokkos::View<Real**, Layout>>(moving.rows, moving.columns);
  EStepOptions options;
  options.outliers = outliers;
  options.check_finite = true;
  const EStepResult result =
      cpd_estep(Device{}, upload<Layout>(Matrix<Real>(fixed)), upload_column(Matrix<Real>(weights)),
                upload<Layout>(Matrix<Real>(moving)), sigma2, p1, pt1, px, options);
  return {Matrix<double>(download(p1)), Matrix<double>(download(pt1)), Matrix<double>(download(px)),
          result.energy, result.weighted_energy};
}

void expect_near(const Sums& actual, const Sums& expected, double limit) {
  EXPECT_LE(error_over_peak(actual.p1, expected.p1), limit);
  EXPECT_LE(error_over_peak(actual.pt1, expected.pt1), limit);
  EXPECT_LE(error_over_peak(actual.px, expected.px), limit);
  EXPECT_NEAR(actual.energy, expected.energy, limit * std::abs(expected.energy));
  EXPECT_NEAR(actual.weighted_energy, expected.weighted_energy,
              limit * std::abs(expected.weighted_energy));
}

double total(const Matrix<double>& column) {
  return std::accumulate(column.values.begin(), column.values.end(), 0.0);
}

template <class S>
class EStep : public testing::Test {};
TYPED_TEST_SUITE(EStep, Settings, );

TYPED_TEST(EStep, MatchesTheStoredCase) {
  const auto fixed = stored_case("registration/estep_fixed.csv");
  const auto expected = stored_case("registration/estep_expected.csv");
  const Sums sums = estep<TypeParam>(fixed.column_range(0, 3), fixed.column_range(3, 1),
                                     stored_case("registration/estep_moving.csv"), 0.02, 0);
  const double limit = TypeParam::limit(1e-4, 1e-12);
  EXPECT_LE(error_over_peak(sums.p1, expected.column_range(0, 1)), limit);
  EXPECT_LE(error_over_peak(sums.px, expected.column_range(1, 3)), limit);
  EXPECT_LE(error_over_peak(sums.pt1, fixed.column_range(3, 1)), limit);
  EXPECT_NEAR(sums.energy / -938.40688157667387, 1, limit);
}

TYPED_TEST(EStep, MatchesAPlainLoopAtEveryEdgeInAnyDimension) {
  using Real = typename TypeParam::Real;
  int trial = 0;
  for (const auto& [n, m] : edge_sizes) {
    if (m == 0 && n > 0) continue;
    for (const int dimensions : {1, 2, 3, 4, 8, 9, 17}) {
      SCOPED_TRACE(sized(n, m) + " in " + std::to_string(dimensions) + "-D");
      const double outliers = ++trial % 2 == 0 ? 0 : 0.3;
      const auto fixed = random_exact<Real>(n, dimensions, 1);
      const auto weights = random_exact<Real>(n, 1, 2);
      const auto moving = random_exact<Real>(m, dimensions, 3);
      expect_near(estep<TypeParam>(fixed, weights, moving, 0.07, outliers),
                  reference::cpd_estep(fixed, weights, moving, 0.07, outliers),
                  TypeParam::limit(1e-4, 1e-12));
    }
  }
}

TYPED_TEST(EStep, MatchesAPlainLoopAsSigmaShrinksTowardsUnderflow) {
  using Real = typename TypeParam::Real;
  const auto fixed = random_exact<Real>(90, 2, 1);
  const auto weights = random_exact<Real>(90, 1, 2);
  const auto moving = random_exact<Real>(200, 2, 3);
  for (const double sigma2 : {1e-1, 1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5}) {
    SCOPED_TRACE(sigma2);
    expect_near(estep<TypeParam>(fixed, weights, moving, sigma2, 0),
                reference::cpd_estep(fixed, weights, moving, sigma2, 0),
                TypeParam::limit(1e-4, 1e-12));
  }
}

TYPED_TEST(EStep, WithNoMovingPointsNothingIsMatched) {
  for (const int dimensions : {3, 12}) {
    const Sums sums =
        estep<TypeParam>(Matrix<double>(2, dimensions), {}, Matrix<double>(0, dimensions), 1, 0);
    EXPECT_THAT(sums.pt1.values, testing::ElementsAre(0, 0));
    EXPECT_EQ(sums.energy, inf);
  }
}

TYPED_TEST(EStep, APointTooFarForAnyGaussianGoesToItsNearestOrIsAnOutlier) {
  const auto fixed = Matrix<double>::from(1, 1, [](int, int) { return 1000; });
  const auto moving = Matrix<double>::from(3, 1, [](int m, int) { return m; });
  const Sums matched = estep<TypeParam>(fixed, {}, moving, 0.5, 0);
  EXPECT_THAT(matched.p1.values, testing::ElementsAre(0, 0, 1));
  EXPECT_THAT(matched.px.values, testing::ElementsAre(0, 0, 1000));
  EXPECT_NEAR(matched.energy, 998 * 998 + std::log(0.5) / 2, 1e-6);

  const Sums rejected = estep<TypeParam>(fixed, {}, moving, 0.5, 0.5);
  EXPECT_THAT(rejected.p1.values, testing::Each(0));
  EXPECT_EQ(rejected.pt1(0), 0);
  EXPECT_NEAR(rejected.energy, std::log(0.5) / 2 - std::log(3 * std::sqrt(pi)), 1e-12);
}

TYPED_TEST(EStep, AllWeightIsHandedOutHoweverSmallSigmaIs) {
  for (const int dimensions : {2, 3, 6, 20}) {
    const auto fixed = random_matrix<double>(70, dimensions, 1);
    const auto weights = random_matrix<double>(70, 1, 2);
    const auto moving = random_matrix<double>(90, dimensions, 3);
    for (const double sigma2 : {1e-3, 1e-12, 1e-25, 1e-200}) {
      const Sums sums = estep<TypeParam>(fixed, weights, moving, sigma2, 0);
      EXPECT_NEAR(total(sums.p1) / total(weights), 1, TypeParam::limit(1e-6, 1e-14))
          << dimensions << "-D, " << sigma2;
      EXPECT_TRUE(std::isfinite(sums.energy));
    }
  }
}

TEST(EStep, BadInputIsNamed) {
  using Plain = Setting<double, Kokkos::LayoutRight>;
  const Matrix<double> points(4, 3);
  const auto problem = [&](const Matrix<double>& weights, const Matrix<double>& moving,
                           double sigma2, double w) {
    return refusal([&] { estep<Plain>(points, weights, moving, sigma2, w); });
  };
  EXPECT_EQ(problem({}, points, 0, 0), "pairfold::cpd_estep: sigma2 is 0 but must be above 0");
  EXPECT_THAT(problem({}, points, 1, 1), HasSubstr("outliers is 1"));
  EXPECT_THAT(problem({}, Matrix<double>(4, 2), 1, 0), HasSubstr("moving has shape 4 x 2"));
  EXPECT_THAT(problem(Matrix<double>(3), points, 1, 0), HasSubstr("weights has shape 3"));
  EXPECT_THAT(problem(random_matrix<double>(4, 1, 1, -2, -1), points, 1, 0),
              HasSubstr("weights(0) is negative"));
}

}  // namespace
}  // namespace pairfold::test
