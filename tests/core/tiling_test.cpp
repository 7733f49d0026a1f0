#include <pairfold/detail/call.hpp>
#include <pairfold/detail/tiling.hpp>

#include <gtest/gtest.h>

#include <pairfold/backends/shape.hpp>
#include <random>

namespace pairfold::detail {
namespace {

Tiling on_a_gpu(Index problems, Index targets, Index sources) {
  using Shape = backends::GpuShape;
  Tiling tiling{problems, targets, sources, Shape::threads * Shape::lanes(16, 4)};
  tiling.split_sources(Shape::device_teams, Shape::fewest_sources_per_team);
  return tiling;
}

TEST(Tiling, ThreeThousandTargetsFillALargeGpu) {
  EXPECT_GE(on_a_gpu(1, 3000, 3000).teams(), 2 * 132);
}

TEST(Tiling, ManyTargetsNeedNoPartialSums) { EXPECT_EQ(on_a_gpu(1, 2000000, 2000000).splits, 1); }

TEST(Tiling, SplitsCoverTheSourcesExactlyUpToTheLargestSizes) {
  std::mt19937 engine(1);
  const auto any_size = [&] {
    return static_cast<Index>((most_items >> engine() % 31) - engine() % 2);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const Tiling tiling = on_a_gpu(1 + trial % 3, std::max(any_size(), 1), any_size());
    Index covered = 0;
    for (Index split = 0; split < tiling.splits; ++split) {
      const Tile tile = tiling.tile(split * tiling.target_tiles());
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
