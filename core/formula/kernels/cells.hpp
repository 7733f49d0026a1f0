// Where a program's numbers are. A cell has one for each target of a tile, side by side: the lanes
// of a CPU, or the threads of a warp. A thread touches only its own, so a team needs no barrier.
#pragma once

#include <algorithm>
#include <cstdint>

#include <pairfold/arena.hpp>
#include <pairfold/backends/narrow_shape.hpp>
#include <pairfold/detail/launch.hpp>

namespace pairfold::formula {

template <class Shape, class Real>
inline constexpr int lanes_of = Shape::lanes(0, sizeof(Real));

template <class Shape, class Real>
inline constexpr int tile_of = lanes_of<Shape, Real>* Shape::threads;

/// A cell for each source of a block; or with a step of 0, the same cell for all.
template <class Real>
struct Operand {
  const Real* cells;
  int step;

  PAIRFOLD_INLINE const Real* row(int number) const { return cells + number * step; }
};

/// Each team's cells: in its scratch memory if they fit, and otherwise in an array.
template <class Real>
struct TeamCells {
  static constexpr std::int64_t most_scratch_bytes = 31 << 10;  // what every backend has
  static constexpr std::int64_t most_array_bytes = 256 << 20;
  static constexpr int cache_line = 64;

  std::int64_t numbers = 0;  // of a team
  Span<Real, 2> array = {};  // team of a launch, number

  static bool fits_scratch(std::int64_t count) {
    return count * std::int64_t{sizeof(Real)} <= most_scratch_bytes;
  }

  /// Also sets what a launch of the league needs to know.
  template <class Shape, class ExecutionSpace>
  static TeamCells take(const ExecutionSpace& space, Arena& arena, std::int64_t count,
                        detail::League& league) {
    const std::int64_t bytes = count * sizeof(Real);
    if (fits_scratch(count)) {
      league.scratch_bytes = bytes + cache_line;
      return {count};
    }
    const std::int64_t resident = std::max(backends::concurrency(space) / Shape::threads, 1);
    league.most_at_once =
        std::max<std::int64_t>(std::min({8 * resident, most_array_bytes / bytes,
                                         league.round_robin.own_teams() * league.bundle}),
                               1);
    return {count, arena.take<Real>(league.most_at_once, count)};
  }

  template <class Team>
  PAIRFOLD_INLINE Real* of(const Team& team) const {
    if (array.extent(0) > 0) return &array(team.league_rank(), 0);
    return static_cast<Real*>(
        team.team_scratch(0).get_shmem_aligned(numbers * sizeof(Real), cache_line));
  }
};

}  // namespace pairfold::formula
