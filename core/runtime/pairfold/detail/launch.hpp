#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <pairfold/backends/shape.hpp>
#include <pairfold/detail/call.hpp>
#include <pairfold/detail/ranks.hpp>
#include <pairfold/detail/tiling.hpp>

namespace pairfold::detail {

/// Runs function(0) to function(count - 1) in parallel.
template <class ExecutionSpace, class Function>
void for_each(const char* label, const ExecutionSpace& space, std::int64_t count,
              const Function& function) {
  if (count > 0) Kokkos::parallel_for(label, backends::range(space, count), function);
}

struct League {
  Deal deal;
  std::int64_t pairs_per_team = 1;
  std::size_t scratch_bytes = 0;
  /// How many neighbouring teams are dealt as one.
  int bundle = 1;
};

template <class Kernel>
struct TeamsFrom {
  Kernel kernel;
  Deal deal;
  int bundle;
  std::int64_t first;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const std::int64_t turn = first + team.league_rank();
    kernel(team, deal.own_team(turn / bundle) * bundle + turn % bundle);
  }
};

/// Runs `kernel(team, number)` for this rank's teams: in one launch, or in chunks for `progress`.
template <class Shape, class ExecutionSpace, class Kernel>
void launch_teams(const Call& call, const ExecutionSpace& space, const League& league,
                  const Kernel& kernel, const Progress& progress) {
  const std::int64_t teams = league.deal.own_teams() * league.bundle;
  const int team_size = Shape::team_size(space);
  std::int64_t chunk = std::int64_t{1} << 30;  // a league's size is an int
  if (progress) {
    const std::int64_t resident = std::max(backends::concurrency(space) / team_size, 1);
    const std::int64_t pairs = std::max<std::int64_t>(league.pairs_per_team, 1);
    chunk = std::min(chunk, resident * divide_up(Shape::pairs_per_chunk(space) / resident, pairs));
  }
  for (std::int64_t first = 0; first < teams; first += chunk) {
    const std::int64_t count = std::min(chunk, teams - first);
    auto policy = backends::league<Shape>(space, count, team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(league.scratch_bytes));
    Kokkos::parallel_for(call.name(), policy,
                         TeamsFrom<Kernel>{kernel, league.deal, league.bundle, first});
    if (progress) {
      backends::wait(space);
      call.report(progress, static_cast<double>(first + count) / static_cast<double>(teams));
    }
  }
  if (progress && teams == 0) call.report(progress, 1);
}

}  // namespace pairfold::detail
