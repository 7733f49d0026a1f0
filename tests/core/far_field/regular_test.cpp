// The regular route meets the tolerance at every target, against a plain loop.
#include <algorithm>

#include <pairfold/reference/counts.hpp>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

using Charge = Weighted<double, 3>;

template <class AnyCase>
Approximation expect_regular(const AnyCase& problem, double tolerance,
                             FarFieldPlan* plan = nullptr) {
  SCOPED_TRACE(tolerance);
  const Approximation report = problem.sum_by_far_field(tolerance, plan, Route::regular);
  EXPECT_EQ(report.method, Method::far_field);
  EXPECT_GT(report.error, 0);
  EXPECT_LE(report.error, tolerance);
  EXPECT_LE(problem.error(), tolerance);
  return report;
}

class RegularRouteOn : public testing::TestWithParam<Cloud> {
 protected:
  static int seed() { return 20 + static_cast<int>(GetParam()); }
};

TEST_P(RegularRouteOn, ASetOnItself) {
  const Matrix<double> points = cloud_of(GetParam(), 5000, 3, seed());
  const double lowest_weight = -(seed() % 2);
  const Case problem(Coulomb{}, rows_as<Point3>(points),
                     with_weights<Charge>(points, 1, lowest_weight));
  for (const double tolerance : {1e-3, 1e-5}) expect_regular(problem, tolerance);
}

TEST_P(RegularRouteOn, ComplexWeightsAndTheCallersIndicesInAPlane) {
  const Matrix<double> points = cloud_of(GetParam(), 3000, 2, seed());
  const Case problem(Cauchy{}, rows_as<Vec<double, 2>>(points), with_weights<Vortex>(points, 3));
  for (const double tolerance : {1e-3, 1e-6, 1e-10}) expect_regular(problem, tolerance);
}

TEST_P(RegularRouteOn, AKernelThatDoesNotScaleAndSetsThatDiffer) {
  const Case problem(Screened{3, 1}, rows_as<Point3>(cloud_of(Cloud::uniform, 2500, 3, 1)),
                     with_weights<Charge>(cloud_of(GetParam(), 2000, 3, seed()), 2));
  expect_regular(problem, 1e-3);
}

INSTANTIATE_TEST_SUITE_P(Points, RegularRouteOn,
                         testing::Values(Cloud::uniform, Cloud::clustered, Cloud::planar,
                                         Cloud::slanted, Cloud::linear, Cloud::coincident),
                         testing::PrintToStringParamName());

TEST(RegularRoute, GivesGradientsWithPotentialsForSeveralColumns) {
  const Matrix<double> points = cloud_of(Cloud::uniform, 3000, 3, 1);
  // Targets in one plane above the sources, so that no close pair sets the size of the outputs.
  const auto above = Matrix<double>::from(
      9000, 3,
      [u = cloud_of(Cloud::uniform, 9000, 3, 2)](int i, int d) { return d == 2 ? 1.1 : u(i, d); });
  expect_regular(Case(TwoFields{}, rows_as<Point3>(above), with_weights<TwoCharges>(points, 3)),
                 1e-4);
}

// The sums are far below their terms, and many ions lie on the faces of boxes.
TEST(RegularRoute, PassesAtOnceOnACrystal) {
  constexpr int side = 18;
  std::vector<Point3> places;
  std::vector<Charge> ions;
  for (int i = 0; i < side * side * side; ++i) {
    const Vec<int, 3> cell{i % side, i / side % side, i / (side * side)};
    places.push_back({1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]});
    ions.push_back({places.back(), (cell[0] + cell[1] + cell[2]) % 2 - 0.5});
  }
  const Case problem(Coulomb{}, places, ions);
  const auto launches = reference::counts_of([&] { expect_regular(problem, 1e-3); }).launches;
  const auto checks = [](const reference::Launch& launch) {
    return launch.kernel == "pairfold::far_field::compare";
  };
  EXPECT_EQ(std::count_if(launches.begin(), launches.end(), checks), 1);
}

// Ten times the points add two levels in a plane, and a few passes to the sort.
TEST(RegularRoute, ItsLaunchesGrowOnlyWithTheDepth) {
  const auto launches = [](int count) {
    const Matrix<double> points = cloud_of(Cloud::planar, count, 3, 1);
    const auto targets = on_device(rows_as<Point3>(points));
    const auto sources = on_device(with_weights<Charge>(points, 1, 0));
    const Items<double> out("out", count);
    detail::far_field::Terms terms{1e-3};
    terms.route = Route::regular;
    return reference::counts_of([&] {
             detail::approximate_within(detail::Call("pairfold::test"), Device{}, Coulomb{},
                                        targets, sources, out, terms, nullptr, {});
           })
        .launches.size();
  };
  EXPECT_LE(launches(40'000), launches(4000) + 45);
}

TEST(RegularRoute, APlanServesMovedPointsAndNoticesAnotherFormula) {
  FarFieldPlan plan;
  const auto work = [&](const Screened& formula, double stretch) {
    Matrix<double> points = cloud_of(Cloud::planar, 2000, 3, 1);
    for (double& x : points.values) x *= stretch;
    return expect_regular(Case(formula, rows_as<Point3>(points), with_weights<Charge>(points, 1)),
                          1e-7, &plan)
        .work;
  };
  const double first = work({0, 1}, 1);
  const double moved = work({0, 1}, 1.3);
  EXPECT_LT(moved, first - 1e-3);
  EXPECT_GT(work({2, 1}, 1.3), moved + 1e-3);
}

TEST(RegularRoute, IsLeftToTheGeneralOneIfMoreThanTheDifferenceCounts) {
  const Case problem(Screened{0, 1, 0.01}, rows_as<Point3>(cloud_of(Cloud::linear, 3000, 3, 1)),
                     with_weights<Charge>(cloud_of(Cloud::linear, 1000, 3, 2), 1));
  EXPECT_EQ(problem.sum_by_far_field(1e-5, nullptr, Route::regular).method, Method::direct);
  EXPECT_EQ(problem.sum_by_far_field(1e-5).method, Method::far_field);
  EXPECT_LE(problem.error(), 1e-5);
}

}  // namespace
}  // namespace pairfold::test
