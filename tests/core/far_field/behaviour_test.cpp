// When the far field is chosen, refined, kept or given up.
#include <algorithm>

#include <pairfold/kernel_sums.hpp>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

auto wave_case(Wave wave, int count = 8000) {
  const auto points = rows_as<double>(cloud_of(Cloud::uniform, count, 1, 5));
  return Case(wave, points, std::vector<double>(points.begin(), points.begin() + count / 3));
}

TEST(ApproximateSum, ChoosesTheFarFieldWhereItPaysAndReportsItsError) {
  const auto problem = wave_case({0, inf});
  const Approximation report = problem.sum(1e-6);
  EXPECT_EQ(report.method, Method::far_field);
  EXPECT_LT(report.work, 0.2);
  EXPECT_LE(problem.error(), report.error);
  EXPECT_GE(problem.error(), report.error / 10);
}

TEST(ApproximateSum, SumsAllPairsWhereNothingIsCheaper) {
  for (const auto& [count, tolerance] : {std::pair{1000, 1e-3}, {6000, 0}, {6000, 1e-16}}) {
    const auto problem = wave_case({0, inf}, count);
    const Approximation report = problem.sum(tolerance);
    EXPECT_EQ(report.method, Method::direct);
    EXPECT_EQ(report.work, 1);
    EXPECT_EQ(report.error, 0);
    EXPECT_LT(problem.error(), 1e-13);
  }
}

TEST(ApproximateSum, RefinesASlowWaveAndRemembersTheOrder) {
  const auto problem = wave_case({6, inf});
  FarFieldPlan plan;
  const Approximation first = problem.sum_by_far_field(1e-8, &plan);
  EXPECT_EQ(first.method, Method::far_field);
  EXPECT_LE(problem.error(), 1e-8);
  const Matrix<double> result = problem.result();
  EXPECT_LT(problem.sum_by_far_field(1e-8, &plan).work, 0.8 * first.work);
  EXPECT_EQ(problem.result().values, result.values);
}

TEST(ApproximateSum, FallsBackOnAFastWaveOrAStep) {
  for (const Wave wave : {Wave{900, inf}, Wave{0, 0.37}}) {
    const auto problem = wave_case(wave);
    const Approximation report = problem.sum(1e-6);
    EXPECT_EQ(report.method, Method::fell_back);
    EXPECT_LT(report.work, 1.7);
    EXPECT_LT(problem.error(), 1e-12);
  }
}

// Only the box that the one step cuts is wrong, and it holds few of the targets.
TEST(ApproximateSum, FindsAStepThatSpoilsFewTargets) {
  auto targets = rows_as<double>(cloud_of(Cloud::uniform, 30000, 1, 5));
  for (int i = 0; i < 70; ++i) targets[i] = 1.5 + 1e-4 * i;
  std::vector<double> sources(200, 1.4);
  sources[0] = 0.1;
  sources[1] = 0.9;
  const Case problem(Wave{0, 1.4031}, targets, sources);
  problem.sum_by_far_field(1e-6);
  EXPECT_LE(problem.error(), 1e-6);
}

// Every sum is far below its sources' weights, so interpolation makes peaks that are not there.
TEST(ApproximateSum, IsNotMisledByAPeakOfItsOwnMaking) {
  const Matrix<double> u = random_matrix<double>(3000, 1, 1);
  const auto ring = Matrix<double>::from(
      u.rows, 2, [&](int i, int d) { return std::cos(2 * pi * u(i) - d * pi / 2); });
  for (int seed = 0; seed < 12; ++seed) {
    auto sources =
        with_weights<Weighted<float, 2>>(random_matrix<double>(600, 2, seed, -0.6, 0.6), seed, 0);
    for (std::size_t j = 2; j < sources.size(); ++j) sources[j].weight = 0;
    const Case problem(Blob{0.06F}, rows_as<Vec<float, 2>>(ring), sources);
    problem.sum_by_far_field(1e-3);
    EXPECT_LE(problem.error(), 1e-3) << seed;
  }
}

TEST(ApproximateSum, PlanningCanBeCancelled) {
  FarFieldOptions options;
  options.progress = [](double done) {
    EXPECT_EQ(done, 0);
    return false;
  };
  EXPECT_THROW(wave_case({0, inf}).sum(1e-6, options), Cancelled);
}

TEST(ApproximateSum, APlanServesNewWeightsAndNoticesNewPositions) {
  using Source = Weighted<double, 3>;
  Matrix<double> points = cloud_of(Cloud::slanted, 3000, 3, 1);
  FarFieldPlan plan;
  for (int round = 0; round < 3; ++round) {
    if (round == 2) points(1234, 0) += 5;
    const Case problem(Coulomb{}, rows_as<Point3>(points), with_weights<Source>(points, round));
    EXPECT_EQ(problem.sum_by_far_field(1e-4, &plan).method, Method::far_field);
    EXPECT_LE(problem.error(), 1e-4);
    const Matrix<double> planned = problem.result();
    problem.sum_by_far_field(1e-4);
    EXPECT_LE(error_over_peak(planned, problem.result()), 1e-4);
  }
}

TEST(ApproximateSum, NoTargetsNoSourcesAndNoWeight) {
  const auto points = cloud_of(Cloud::uniform, 2000, 3, 1);
  auto sources = with_weights<Weighted<double, 3>>(points, 1);
  EXPECT_EQ(Case(Coulomb{}, std::vector<Point3>{}, sources).sum(1e-3).method, Method::direct);
  for (auto& source : sources) source.weight = 0;
  for (const int count : {2000, 1, 0}) {
    sources.resize(count);
    const Case problem(Coulomb{}, rows_as<Point3>(points), sources);
    EXPECT_EQ(problem.sum_by_far_field(1e-3).error, 0);
    EXPECT_THAT(problem.result().values, testing::Each(0));
  }
}

TEST(ApproximateSum, ANaNSpreadsAsInTheDirectSum) {
  auto targets = rows_as<Point3>(cloud_of(Cloud::planar, 2000, 3, 1));
  auto sources = with_weights<Weighted<double, 3>>(cloud_of(Cloud::planar, 500, 3, 2), 1);
  const auto count_nans = [&] {
    const Case problem(Coulomb{}, targets, sources);
    EXPECT_NE(problem.sum_by_far_field(1e-3).method, Method::far_field);
    const std::vector<double> values = problem.result().values;
    return std::count_if(values.begin(), values.end(), [](double v) { return std::isnan(v); });
  };
  const Point3 kept = std::exchange(targets[5], {nan, 0, 0});
  EXPECT_EQ(count_nans(), 1);
  targets[5] = kept;
  sources[7].weight = nan;
  EXPECT_EQ(count_nans(), 2000);
}

TEST(ApproximateSum, RefusesBadArguments) {
  const auto problem = wave_case({0, inf}, 30);
  for (const double tolerance : {-1e-3, 1.0, nan}) {
    EXPECT_THAT(refusal([&] { problem.sum(tolerance); }),
                testing::StartsWith("pairfold::approximate_sum: tolerance is"));
  }
  const Items<double> three("three", 3);
  const Items<double> four("four", 4);
  EXPECT_THAT(refusal([&] { approximate_sum(Device{}, Wave{}, three, three, four, 1e-3); }),
              testing::HasSubstr("out"));
  const Kokkos::View<double**> two("two", 2, 3);
  EXPECT_THAT(
      refusal([&] { approximate_sum(Device{}, Wave{}, batched(two), three, batched(two), 1e-3); }),
      testing::HasSubstr("a batch takes a call for each problem"));
  const Span<double, 1> huge(three.data(), {600'000'000}, {0}, Span(three).reach());
  EXPECT_THAT(refusal([&] { approximate_sum(Device{}, Wave{}, three, huge, three, 1e-3); }),
              testing::HasSubstr("at most 500 million"));
}

TEST(FarFieldSigns, ASumOfTermsOfOneSignKeepsIt) {
  const auto sources = upload(random_matrix<double>(12000, 2, 1));
  const auto targets = upload(random_matrix<double>(12000, 2, 2, 0, 2.5));
  const Kokkos::View<double*> weights("weights", 12000);
  const Kokkos::View<double*> sums("sums", 12000);
  RadialSumOptions options;
  options.tolerance = 1e-3;
  for (const double sign : {1, -1}) {
    Kokkos::deep_copy(weights, sign);
    const Approximation report =
        radial_sum(Device{}, RadialKernel::gaussian(0.2), targets, sources, weights, sums, options);
    ASSERT_EQ(report.method, Approximation::Method::far_field);
    for (const double sum : download(sums).values) ASSERT_GE(sign * sum, 0);
  }
}

}  // namespace
}  // namespace pairfold::test
