#include <pairfold/reference/counts.hpp>
#include <pairfold/registration.hpp>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

struct Step {
  EStepResult result;
  Matrix<double> p1;
  Matrix<double> pt1;
  Matrix<double> px;
};

template <class Real>
Step estep_of(const Matrix<double>& x, const Matrix<double>& y, double sigma2, double outliers,
              double tolerance) {
  const Kokkos::View<Real*> p1("p1", y.rows);
  const Kokkos::View<Real*> pt1("pt1", x.rows);
  const Kokkos::View<Real**> px("px", y.rows, y.columns);
  const EStepResult result =
      cpd_estep(Device{}, upload(Matrix<Real>(x)), upload_column(random_matrix<Real>(x.rows, 1, 9)),
                upload(Matrix<Real>(y)), sigma2, p1, pt1, px, {{}, outliers, tolerance});
  return {result, Matrix<double>(download(p1)), Matrix<double>(download(pt1)),
          Matrix<double>(download(px))};
}

/// The largest error over its own row's sum.
double worst_share(const Matrix<double>& found, const Matrix<double>& exact,
                   const Matrix<double>& sums) {
  double worst = 0;
  for (int i = 0; i < exact.rows; ++i) {
    for (int d = 0; d < exact.columns; ++d) {
      const double error = std::abs(found(i, d) - exact(i, d));
      if (error != 0) worst = std::isnan(error) ? inf : std::max(worst, error / sums(i));
    }
  }
  return worst;
}

/// Some points stray from both sets, so far that their sums run from small to below any double.
template <class Real>
void expect_each_sum(int axes, double outliers, double tolerance, double farthest) {
  Matrix<double> x = cloud_of(Cloud::uniform, 5600, axes, 1);
  Matrix<double> y = cloud_of(Cloud::uniform, 5400, axes, 2);
  for (int k = 0; k < 20; ++k) {
    x(k, 0) = 1 + std::pow(farthest, k / 19.0);
    y(k, 0) = -std::pow(2.0, k / 19.0);
  }
  const Step exact = estep_of<Real>(x, y, 0.3, outliers, 0);
  const Step far = estep_of<Real>(x, y, 0.3, outliers, tolerance);
  EXPECT_EQ(far.result.approximation.method, Method::far_field);
  EXPECT_LT(far.result.approximation.work, 0.3);
  EXPECT_LE(far.result.approximation.error, tolerance);
  EXPECT_LE(worst_share(far.p1, exact.p1, exact.p1), tolerance);
  EXPECT_LE(worst_share(far.pt1, exact.pt1, exact.pt1), tolerance);
  EXPECT_LE(worst_share(far.px, exact.px, exact.p1), tolerance);
  EXPECT_NEAR(far.result.energy, exact.result.energy, tolerance * x.rows);
  EXPECT_NEAR(far.result.weighted_energy, exact.result.weighted_energy, tolerance * x.rows);
}

TEST(EStepWithATolerance, BoundsEachSumOnALine) { expect_each_sum<double>(1, 0, 1e-9, 100); }
TEST(EStepWithATolerance, BoundsEachSumInAPlane) { expect_each_sum<double>(2, 0.2, 1e-6, 10); }
TEST(EStepWithATolerance, BoundsEachSumInSpace) { expect_each_sum<double>(3, 0, 1e-3, 100); }

TEST(EStepWithATolerance, IsExactOnceSigmaIsSmall) {
  const Matrix<double> x = cloud_of(Cloud::uniform, 4500, 3, 1);
  const Matrix<double> y = cloud_of(Cloud::uniform, 4500, 3, 2);
  const Step step = estep_of<double>(x, y, 0.01, 0.1, 1e-8);
  EXPECT_EQ(step.result.approximation.method, Method::direct);
  EXPECT_EQ(step.p1.values, estep_of<double>(x, y, 0.01, 0.1, 0).p1.values);
}

TEST(EStepWithATolerance, RegistrationTakesTheSameFirstSteps) {
  const Matrix<double> x = cloud_of(Cloud::uniform, 7000, 2, 1);
  const auto y = Matrix<double>::from(x.rows, 2, [&](int i, int d) {
    return (0.7 + 0.2 * d) * x(i, d) + 0.2 * x(i, 1 - d) * x(i, d);
  });
  const Kokkos::View<double**> moved("moved", x.rows, 2);
  const auto fit = [&](double tolerance) {
    RegistrationOptions options;
    options.classic = true;
    options.motion = Motion::affine;
    options.max_iterations = 2;
    options.tolerance = tolerance;
    const double sigma2 =
        register_points(Device{}, upload(x), {}, upload(y), moved, options).sigma2;
    return std::pair{sigma2, download(moved)};
  };
  const auto exact = fit(0);
  auto far = exact;
  const auto launches = reference::counts_of([&] { far = fit(1e-8); }).launches;
  EXPECT_THAT(launches, testing::Contains(testing::Field(&reference::Launch::kernel,
                                                         "pairfold::far_field::inherit")));
  EXPECT_NEAR(far.first, exact.first, 1e-8 * exact.first);
  EXPECT_LT(error_over_peak(far.second, exact.second), 1e-8);
}

}  // namespace
}  // namespace pairfold::test
