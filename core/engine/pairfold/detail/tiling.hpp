#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <pairfold/vec.hpp>

namespace pairfold::detail {

/// Sources per block of a sum. Plain addition of 32 like terms stays within 1e-6 in float.
inline constexpr int block_sources = 32;

/// One team's work: a tile of one problem's targets against a range of its sources.
struct Tile {
  Index problem;
  Index first_target;
  Index first_source;
  Index end_source;
};

/// Divides the pairs among teams. It depends on sizes alone, so the order of every fold does too.
struct Tiling {
  Index problems = 0;
  Index targets = 0;
  Index sources = 0;
  Index targets_per_tile = 1;
  Index sources_per_split = 0;
  /// A tile's splits come in groups. One rank has a whole group, and joins it before it is sent.
  Index groups = 1;
  Index splits_per_group = 1;

  KOKKOS_FUNCTION std::int64_t target_tiles() const { return divide_up(targets, targets_per_tile); }
  std::int64_t all_groups() const { return problems * target_tiles() * groups; }
  std::int64_t teams() const { return all_groups() * splits_per_group; }

  /// Splits the sources as far as is needed to make the teams that a shape wants. Large folds get
  /// fewer, so that their partial results stay in cache. Few such teams are resident anyway.
  template <class Shape>
  void split_sources(std::int64_t bytes_per_fold) {
    constexpr std::int64_t bytes_of_partials = 24 << 20;  // half of an H100's second level
    const std::int64_t tiles = problems * target_tiles();
    const std::int64_t affordable = bytes_of_partials / (targets_per_tile * bytes_per_fold) / tiles;
    const auto wanted =
        std::clamp<std::int64_t>(affordable, divide_up(Shape::teams_wanted / 8, tiles),
                                 divide_up(Shape::teams_wanted, tiles));
    const std::int64_t share =
        std::max<std::int64_t>(divide_up(sources, wanted), Shape::fewest_sources_per_team);
    sources_per_split = static_cast<Index>(divide_up(share, block_sources) * block_sources);
    const std::int64_t splits = std::max<std::int64_t>(divide_up(sources, sources_per_split), 1);
    // The root makes the two stages of the merge equally short.
    splits_per_group = Shape::merges_in_teams ? static_cast<Index>(std::sqrt(splits)) : 1;
    groups = static_cast<Index>(divide_up(splits, splits_per_group));
  }

  /// Neighbouring groups read the same sources. The last group may end in teams that have none.
  KOKKOS_FUNCTION Tile tile(std::int64_t team) const {
    const std::int64_t group = team / splits_per_group;
    const std::int64_t range = group / target_tiles();
    const std::int64_t split = range % groups * splits_per_group + team % splits_per_group;
    const std::int64_t first = split * sources_per_split;
    const std::int64_t end = smaller<std::int64_t>(first + sources_per_split, sources);
    return {static_cast<Index>(range / groups),
            static_cast<Index>(group % target_tiles()) * targets_per_tile,
            static_cast<Index>(first < end ? first : 0), static_cast<Index>(first < end ? end : 0)};
  }
};

}  // namespace pairfold::detail
