// Sizes at which a device's team stages several tiles of sources in turn, or merges many splits.
// A missing barrier gives wrong sums here.
#include <pairfold/reduce.hpp>

#include <cstdlib>

#include <pairfold/backends/device.hpp>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

struct Sizes {
  int problems;
  int targets;
  int sources;
};

class Teams : public testing::TestWithParam<Sizes> {};

TEST_P(Teams, SumEachSourceOnce) {
  const auto [problems, targets, sources] = GetParam();
  const auto x =
      Matrix<std::int64_t>::from(problems, targets, [](int b, int i) { return 1 + b + i; });
  const auto y = Matrix<std::int64_t>::from(problems, sources, [](int b, int j) { return b + j; });
  const Kokkos::View<std::int64_t**> out("out", problems, targets);
  reduce(Device{}, Product{}, batched(upload(x)), batched(upload(y)), batched(out));
  const auto expected = Matrix<std::int64_t>::from(
      problems, targets,
      [&, m = std::int64_t{sources}](int b, int i) { return x(b, i) * (m * b + m * (m - 1) / 2); });
  EXPECT_TRUE(download(out).values == expected.values);
}

INSTANTIATE_TEST_SUITE_P(Unsplit, Teams,
                         testing::Values(Sizes{2112, 3, 257}, Sizes{2112, 70, 300},
                                         Sizes{2200, 1, 520}));
INSTANTIATE_TEST_SUITE_P(Split, Teams,
                         testing::Values(Sizes{1, 1, 700'000}, Sizes{1, 130, 20'000},
                                         Sizes{3, 5, 9000}, Sizes{1100, 2, 600}));

TEST(DeviceSpeedup, IsAHundredUnlessItIsSet) {
  const char* const name = "PAIRFOLD_DEVICE_SPEEDUP";
  unsetenv(name);
  EXPECT_EQ(backends::device_speedup(), 100);
  for (const char* bad : {"0", "-1", "fast", "2x", "inf"}) {
    setenv(name, bad, 1);
    EXPECT_THROW(backends::device_speedup(), std::invalid_argument) << bad;
  }
  setenv(name, "1", 1);
  EXPECT_EQ(backends::device_speedup(), 1);
}

}  // namespace
}  // namespace pairfold::test
