#include <pairfold/random.hpp>
#include <pairfold/timer.hpp>

#include <algorithm>
#include <cmath>

#include "support/common.hpp"

namespace pairfold::test {
namespace {

constexpr int draws = 200000;

/// The Kolmogorov-Smirnov distance from a distribution, times the root of the sample's size.
template <class Real, class Distribution>
double distance_from(std::vector<Real> sample, Distribution distribution) {
  std::sort(sample.begin(), sample.end());
  const auto count = static_cast<double>(sample.size());
  double worst = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    worst =
        reference::worse(worst, std::abs(distribution(sample[i]) - static_cast<double>(i) / count));
  }
  return worst * std::sqrt(count);
}

template <class Real>
class Random : public testing::Test {};
TYPED_TEST_SUITE(Random, Reals, );

TYPED_TEST(Random, DrawsFollowTheirDistributions) {
  const Kokkos::View<TypeParam*> x("x", draws);
  fill_uniform(Device{}, x, 1, -2, 6);
  EXPECT_LT(distance_from(download(x).values, [](double v) { return (v + 2) / 8; }), 2);
  fill_normal(Device{}, x, 2, 5, 3);
  const auto normal = [](double v) { return std::erfc((5 - v) / (3 * std::sqrt(2))) / 2; };
  EXPECT_LT(distance_from(download(x).values, normal), 2);
}

TEST(Random, RoundingNeverReachesTheOpenEnd) {
  const Kokkos::View<float*> x("x", 1000);
  fill_uniform(Device{}, x, 1, 1e7, 1e7 + 2);
  EXPECT_THAT(download(x).values, testing::Each(testing::AnyOf(1e7F, 1e7F + 1)));
}

TEST(Random, ValuesDependOnTheSeedAndNotOnTheLayout) {
  const Kokkos::View<Complex<float>***, Kokkos::LayoutLeft> left("left", 5, 7, 3);
  const Kokkos::View<Complex<float>***, Kokkos::LayoutRight> right("right", 5, 7, 3);
  fill_normal(Device{}, left, 1);
  fill_normal(Device{}, right, 1);
  EXPECT_EQ(download(left).values, download(right).values);
  EXPECT_NE(download(left)(0).real(), download(left)(0).imag());
  fill_normal(Device{}, right, 2);
  EXPECT_NE(download(left)(0), download(right)(0));
}

TEST(Random, ImpossibleParametersAreNamed) {
  const Kokkos::View<float*> x("x", 1);
  EXPECT_EQ(refusal([&] { fill_uniform(Device{}, x, 1, 2, 1); }),
            "pairfold::fill_uniform: high is 1 but must be at least low");
  EXPECT_EQ(refusal([&] { fill_normal(Device{}, x, 1, nan); }),
            "pairfold::fill_normal: mean is nan but must be finite");
}

/// Stands in for an execution space, and records the order of fences and work.
struct Recorder {
  std::string* events;
  void fence() const { *events += 'F'; }
};

TEST(Timer, WarmsUpAndThenFencesAroundEachRun) {
  std::string events;
  const Timing timing = measure(Recorder{&events}, [&] { events += 'w'; }, {2, 3});
  EXPECT_EQ(events, "wwFwFFwFFwF");
  EXPECT_LE(timing.best, timing.median);
  EXPECT_LE(timing.median, timing.worst);
  EXPECT_THAT(refusal([&] { measure(Device{}, [] {}, {0, 0}); }), testing::HasSubstr("runs is 0"));
}

}  // namespace
}  // namespace pairfold::test
