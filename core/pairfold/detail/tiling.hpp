#pragma once

#include <algorithm>
#include <cstdint>

#include <pairfold/vec.hpp>

namespace pairfold::detail {

/// Sources per block of a sum. Plain addition of 32 like terms stays within 1e-6 in float.
inline constexpr int block_sources = 32;

KOKKOS_INLINE_FUNCTION constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}

template <class T>
PAIRFOLD_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
PAIRFOLD_INLINE constexpr T larger(T a, T b) {
  return b > a ? b : a;
}

/// One team's work: a tile of one problem's targets against a range of its sources.
struct Tile {
  Index problem;
  Index split;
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
  Index splits = 1;

  KOKKOS_FUNCTION std::int64_t target_tiles() const { return divide_up(targets, targets_per_tile); }
  std::int64_t teams() const { return problems * target_tiles() * splits; }

  /// Splits the sources as far as is needed to make `teams_wanted` teams.
  void split_sources(int teams_wanted, int fewest_sources) {
    const std::int64_t wanted = divide_up(teams_wanted, problems * target_tiles());
    const std::int64_t share = std::max<std::int64_t>(divide_up(sources, wanted), fewest_sources);
    sources_per_split = static_cast<Index>(divide_up(share, block_sources) * block_sources);
    splits = static_cast<Index>(std::max<std::int64_t>(divide_up(sources, sources_per_split), 1));
  }

  /// Neighbouring teams read the same sources.
  KOKKOS_FUNCTION Tile tile(std::int64_t team) const {
    const std::int64_t range = team / target_tiles();
    const auto split = static_cast<Index>(range % splits);
    const Index first_source = split * sources_per_split;
    return {static_cast<Index>(range / splits), split,
            static_cast<Index>(team % target_tiles()) * targets_per_tile, first_source,
            first_source + smaller(sources_per_split, sources - first_source)};
  }
};

}  // namespace pairfold::detail
