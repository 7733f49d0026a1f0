// Joins each target's partial folds in the order of their sources: first within each group of
// splits, and then across the groups. The order does not depend on the number of threads or ranks.
#pragma once

#include <cstdint>

#include <pairfold/detail/launch.hpp>
#include <pairfold/detail/tiling.hpp>

namespace pairfold::detail {

/// The teams' folds, where they have to be merged or gathered before they are results.
template <class State>
struct Partials {
  RoundRobin round_robin;  // of the groups
  Span<State, 3> states;   // split of its group, place of the group, target of its tile

  KOKKOS_FUNCTION State* of_team(std::int64_t team) const {
    return &states(team % states.extent(0), round_robin.place_of(team / states.extent(0)), 0);
  }
};

/// Targets are numbered through all problems.
template <class Output, class Reducer, class State>
struct Merge {
  Output output;
  Reducer reducer;
  Tiling tiling;
  Partials<State> partials;

  KOKKOS_FUNCTION std::int64_t targets() const {
    return std::int64_t{tiling.problems} * tiling.targets;
  }

  /// Leaves the fold of a group in its first split, if this rank has the group.
  KOKKOS_FUNCTION void join_splits(std::int64_t target, Index group) const {
    const Column column = column_of(target);
    const std::int64_t number = column.first_group + group * tiling.target_tiles();
    if (number % partials.round_robin.ranks != partials.round_robin.rank) return;
    const std::int64_t place = partials.round_robin.place_of(number);
    State state = partials.states(0, place, column.of_tile);
    for (Index split = 1; split < tiling.splits_per_group; ++split) {
      reducer.merge(state, partials.states(split, place, column.of_tile));
    }
    partials.states(0, place, column.of_tile) = state;
  }

  /// Joins the groups, and writes the result.
  KOKKOS_FUNCTION void operator()(std::int64_t target) const {
    const Column column = column_of(target);
    const std::int64_t tiles = tiling.target_tiles();
    const auto fold_of = [&](Index group) -> const State& {
      return partials.states(0, partials.round_robin.place_of(column.first_group + group * tiles),
                             column.of_tile);
    };
    State state = fold_of(0);
    for (Index group = 1; group < tiling.groups; ++group) reducer.merge(state, fold_of(group));
    output.store(column.problem, column.i, reducer.finish(state));
  }

  struct Column {
    Index problem;
    Index i;
    Index of_tile;
    std::int64_t first_group;
  };

  KOKKOS_FUNCTION Column column_of(std::int64_t target) const {
    const auto problem = static_cast<Index>(target / tiling.targets);
    const auto i = static_cast<Index>(target % tiling.targets);
    return {problem, i, i % tiling.targets_per_tile,
            tiling.target_tiles() * problem * tiling.groups + i / tiling.targets_per_tile};
  }
};

/// A team has a few targets, and a thread for each of their groups.
template <class Joins>
struct MergeInTeams {
  Joins joins;
  Index targets_per_team;
  bool joins_splits;
  bool joins_groups;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const std::int64_t first = std::int64_t{team.league_rank()} * targets_per_team;
    const auto count =
        static_cast<Index>(smaller<std::int64_t>(targets_per_team, joins.targets() - first));
    const Index items = joins_splits ? count * joins.tiling.groups : 0;
    for (Index item = team.team_rank(); item < items; item += team.team_size()) {
      joins.join_splits(first + item % count, item / count);
    }
    team.team_barrier();
    if (joins_groups && team.team_rank() < count) joins(first + team.team_rank());
  }
};

/// In one launch, unless ranks exchange the folds of their groups between the two stages.
template <class Shape, class ExecutionSpace, class Joins>
void merge(const ExecutionSpace& space, const Joins& joins, Communicator* ranks) {
  const char* const label = "pairfold::reduce::merge";
  const Tiling& tiling = joins.tiling;
  const auto& states = joins.partials.states;
  const bool shared = joins.partials.round_robin.ranks > 1;
  const auto gather = [&] {
    const auto bytes = states.stride(0) * std::int64_t{sizeof *states.data()};
    gather_blocks(Arena(space), *ranks,
                  {reinterpret_cast<char*>(states.data()), {bytes}, states.reach()},
                  (std::int64_t{tiling.targets} << 32) + tiling.sources);
  };
  if constexpr (Shape::merges_in_teams) {
    const int threads = Shape::threads;
    const Index targets_per_team = larger(threads / tiling.groups, 1);
    const auto launch = [&](bool splits, bool groups) {
      Kokkos::parallel_for(
          label,
          backends::league<Shape>(space, divide_up(joins.targets(), targets_per_team), threads),
          MergeInTeams<Joins>{joins, targets_per_team, splits, groups});
    };
    const bool has_splits = tiling.splits_per_group > 1;
    if (shared && has_splits) launch(true, false);
    if (shared) gather();
    launch(has_splits && !shared, true);
  } else {
    if (shared) gather();
    for_each(label, space, joins.targets(), joins);
  }
}

}  // namespace pairfold::detail
