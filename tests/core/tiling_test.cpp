#include <pairfold/detail/call.hpp>
#include <pairfold/detail/tiling.hpp>

#include <gtest/gtest.h>

#include <pairfold/backends/shape.hpp>
#include <random>

namespace pairfold::detail {
namespace {

Tiling on_a_gpu(Index problems, Index targets, Index sources, int bytes_per_fold = 8) {
  using Shape = backends::GpuShape;
  Tiling tiling{problems, targets, sources, Shape::threads * Shape::lanes(16, 4)};
  tiling.split_sources<Shape>(bytes_per_fold);
  return tiling;
}

TEST(Tiling, LargeFoldsGetFewerTeamsButStillTwoForEachMultiprocessor) {
  const Tiling medium = on_a_gpu(1, 40'000, 40'000, 64);
  EXPECT_LE(medium.teams() * medium.targets_per_tile * 64, 24 << 20);
  EXPECT_GE(on_a_gpu(1, 40'000, 40'000, 4096).teams(), 2 * 132);
}

TEST(Tiling, ThreeThousandTargetsFillALargeGpu) {
  EXPECT_GE(on_a_gpu(1, 3000, 3000).teams(), 2 * 132);
}

TEST(Tiling, ManyTargetsNeedNoPartialSums) { EXPECT_EQ(on_a_gpu(1, 2000000, 2000000).groups, 1); }

TEST(Tiling, NoThreadMergesMoreThanAHundredFolds) {
  const Tiling tiling = on_a_gpu(1, 1, 1 << 30);
  EXPECT_GE(tiling.teams(), 2112);
  EXPECT_LE(tiling.groups + tiling.splits_per_group, 100);
}

TEST(Tiling, SplitsCoverTheSourcesExactlyUpToTheLargestSizes) {
  std::mt19937 engine(1);
  const auto any_size = [&] {
    return static_cast<Index>((most_items >> engine() % 31) - engine() % 2);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const Tiling tiling = on_a_gpu(1 + trial % 3, std::max(any_size(), 1), any_size());
    Index covered = 0;
    const Index per_group = tiling.splits_per_group;
    for (Index split = 0; split < tiling.groups * per_group; ++split) {
      const Tile tile =
          tiling.tile(split / per_group * tiling.target_tiles() * per_group + split % per_group);
      if (tile.first_source == tile.end_source) continue;
      ASSERT_EQ(tile.first_source, covered);
      covered = tile.end_source;
    }
    ASSERT_EQ(covered, tiling.sources);
    const Tile last = tiling.tile(tiling.teams() - 1);
    ASSERT_EQ(last.problem, tiling.problems - 1);
    ASSERT_LT(last.first_target, tiling.targets);
    ASSERT_GE(last.first_target + tiling.targets_per_tile, tiling.targets);
  }
}

}  // namespace
}  // namespace pairfold::detail
