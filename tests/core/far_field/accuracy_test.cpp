// The tolerance holds at every target, against a plain loop.
#include "formulas.hpp"

namespace pairfold::test {
namespace {

constexpr double tolerances[] = {1e-3, 1e-5, 1e-8, 1e-10};

/// Returns the work at a tolerance of 1e-5.
template <class AnyCase>
double expect_tolerances(const AnyCase& problem, double tightest = 0) {
  double work = 1;
  for (const double tolerance : tolerances) {
    if (tolerance < tightest) break;
    SCOPED_TRACE(tolerance);
    const Approximation report = problem.sum_by_far_field(tolerance);
    EXPECT_EQ(report.method, Method::far_field);
    EXPECT_LE(report.error, tolerance);
    EXPECT_LE(problem.error(), tolerance);
    if (tolerance == 1e-5) work = report.work;
  }
  return work;
}

/// The first of the same points, and as many that lie well off to one side.
Matrix<double> near_and_far(Cloud cloud, int count, int axes, int seed) {
  const Matrix<double> points = cloud_of(cloud, count, axes, seed);
  return Matrix<double>::from(
      count, axes, [&](int j, int d) { return points(j, d) + (2 * j >= count && d == 0 ? 3 : 0); });
}

class FarFieldOn : public testing::TestWithParam<Cloud> {
 protected:
  static int seed() { return 7 + static_cast<int>(GetParam()); }
};

TEST_P(FarFieldOn, ManyTargetsInSpace) {
  const Case problem(
      Coulomb{}, rows_as<Point3>(cloud_of(GetParam(), 9000, 3, seed())),
      with_weights<Weighted<double, 3>>(near_and_far(GetParam(), 600, 3, seed()), 1));
  EXPECT_LT(expect_tolerances(problem), 0.9);
}

TEST_P(FarFieldOn, ManySourcesInSpace) {
  const Case problem(Coulomb{}, rows_as<Point3>(near_and_far(GetParam(), 600, 3, seed())),
                     with_weights<Weighted<double, 3>>(cloud_of(GetParam(), 9000, 3, seed()), 2));
  expect_tolerances(problem);
}

TEST_P(FarFieldOn, ComplexValuesAndTheCallersIndicesInAPlane) {
  const Matrix<double> points = cloud_of(GetParam(), 2500, 2, seed());
  expect_tolerances(
      Case(Cauchy{}, rows_as<Vec<double, 2>>(points), with_weights<Vortex>(points, 3)));
}

TEST_P(FarFieldOn, SegmentsOfAnyLength) {
  std::vector<Probe> probes;
  for (const Point3& x : rows_as<Point3>(cloud_of(GetParam(), 9000, 3, seed()))) {
    probes.push_back({x});
  }
  const auto ends = rows_as<Point3>(random_matrix<double>(240, 3, seed() + 1, -3, 4));
  std::vector<Rod> rods;
  for (int j = 0; j < 120; ++j) {
    const Point3 inside = probes[j].at + Point3{0.01, 0.02, 0.01};
    const Point3 start = j % 3 == 0 ? inside : ends[120 + j];
    rods.push_back({start, start + std::pow(0.95, j) * (ends[j] - start)});
  }
  expect_tolerances(Case(RodPotential{}, probes, rods));
}

TEST_P(FarFieldOn, ASoftFormulaInFloat) {
  const Matrix<double> points = cloud_of(GetParam(), 2000, 2, seed());
  const Case problem(Blob{0.3F}, rows_as<Vec<float, 2>>(points),
                     with_weights<Weighted<float, 2>>(points, 4, 0));
  EXPECT_LT(expect_tolerances(problem, 1e-5), 0.2);
}

// A clump is one strong source, which errs at a few targets beside its bundle and nowhere else.
TEST(FarField, FindsTheErrorsOfSingleBundles) {
  for (const int seed : {3, 9}) {
    const Matrix<double> points = cloud_of(Cloud::coincident, 3000, 2, seed);
    expect_tolerances(
        Case(Cauchy{}, rows_as<Vec<double, 2>>(points), with_weights<Vortex>(points, seed, 0)));
  }
}

INSTANTIATE_TEST_SUITE_P(Points, FarFieldOn,
                         testing::Values(Cloud::uniform, Cloud::clustered, Cloud::planar,
                                         Cloud::slanted, Cloud::linear, Cloud::coincident),
                         testing::PrintToStringParamName());

double coulomb_work(const Matrix<double>& targets) {
  const Case problem(Coulomb{}, rows_as<Point3>(targets),
                     with_weights<Weighted<double, 3>>(cloud_of(Cloud::uniform, 500, 3, 2), 3));
  return problem.sum_by_far_field(1e-5).work;
}

TEST(FarField, NoticesPlanesAndLinesAtAnySlant) {
  const double solid = coulomb_work(cloud_of(Cloud::uniform, 12000, 3, 1));
  EXPECT_LT(coulomb_work(cloud_of(Cloud::planar, 12000, 3, 1)), solid / 4);
  EXPECT_LT(coulomb_work(cloud_of(Cloud::slanted, 12000, 3, 1)), solid / 2);
  EXPECT_LT(coulomb_work(cloud_of(Cloud::linear, 12000, 3, 1)), solid / 20);
}

TEST(FarField, FewTargetsGainFromBundlesOfManySources) {
  const Case problem(
      Coulomb{}, rows_as<Point3>(cloud_of(Cloud::uniform, 1000, 3, 1)),
      with_weights<Weighted<double, 3>>(cloud_of(Cloud::uniform, 30000, 3, 2), 3, 0));
  EXPECT_LT(problem.sum_by_far_field(1e-3).work, 0.7);
  EXPECT_LE(problem.error(), 1e-3);
}

// The curve's keys have 21 bits, so all but one of these points start in one cell.
TEST(FarField, ResolvesAClusterFarSmallerThanTheWhole) {
  Matrix<double> points = cloud_of(Cloud::uniform, 4000, 1, 1);
  points(0) = 1e12;
  const Case problem(Wave{0, inf}, rows_as<double>(points), rows_as<double>(points));
  EXPECT_LT(expect_tolerances(problem), 0.2);
}

TEST(FarField, AllTargetsOnOnePointCostOneProxy) {
  const Case problem(Coulomb{}, std::vector<Point3>(5000, {0.5, 0.5, 0.5}),
                     with_weights<Weighted<double, 3>>(cloud_of(Cloud::uniform, 300, 3, 2), 3));
  EXPECT_LT(expect_tolerances(problem), 0.03);
}

}  // namespace
}  // namespace pairfold::test
