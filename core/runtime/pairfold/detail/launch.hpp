#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include <pairfold/backends/shape.hpp>
#include <pairfold/detail/call.hpp>
#include <pairfold/detail/ranks.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail {

/// Runs function(0) to function(count - 1) in parallel.
template <class ExecutionSpace, class Function>
void for_each(const char* label, const ExecutionSpace& space, std::int64_t count,
              const Function& function) {
  if (count > 0) Kokkos::parallel_for(label, backends::range(space, count), function);
}

/// Reduces function(i, partial) over 0 to count - 1 into a value or a Kokkos reducer, and waits.
template <class ExecutionSpace, class Function, class Result>
void reduce_to_host(const char* label, const ExecutionSpace& space, std::int64_t count,
                    const Function& function, Result&& result) {
  Kokkos::parallel_reduce(label, backends::range(space, count), function,
                          std::forward<Result>(result));
  backends::wait(space);
}

template <class Function>
struct KeepLargest {
  Function value;

  KOKKOS_FUNCTION void operator()(std::int64_t i, double& largest) const {
    largest = larger(largest, static_cast<double>(value(i)));
  }
};

/// Waits for the largest of value(0) to value(count - 1). NaN is passed over.
template <class ExecutionSpace, class Function>
double largest_of(const ExecutionSpace& space, std::int64_t count, const Function& value) {
  double largest = 0;
  reduce_to_host("pairfold::largest", space, count, KeepLargest<Function>{value},
                 Kokkos::Max<double>(largest));
  return largest;
}

template <int Run, class Body>
struct RunOfColumns {
  Body body;
  std::int64_t rows;
  Index columns;
  bool down_first;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Body local = body;  // no store can change a copy, so it stays in registers
    const std::int64_t runs = divide_up(columns, Run);
    const std::int64_t row = down_first ? item % rows : item / runs;
    const auto first = static_cast<Index>(Run * (down_first ? item / rows : item % runs));
    backends::for_each_independent(0, smaller(Run, columns - first), [&](std::int64_t i) {
      local(row, first + static_cast<Index>(i));
    });
  }
};

/// Runs body(row, column) for each cell of a grid, none of which reads what another writes. A
/// thread takes up to `Run` columns. With `transposes`, for a body that also walks an array by its
/// columns, such runs go down the grid in a narrow band, which stays in cache.
template <int Run = 512, class ExecutionSpace, class Body>
void for_each_cell(const char* label, const ExecutionSpace& space, std::int64_t rows,
                   std::int64_t columns, const Body& body, bool transposes = false) {
  constexpr int run = backends::run_length<ExecutionSpace, Run>;
  for_each(label, space, rows * divide_up(columns, run),
           RunOfColumns<run, Body>{body, rows, static_cast<Index>(columns), transposes && run > 1});
}

/// Whether one axis of an array has shorter steps in memory than another.
template <class T, int Rank>
bool is_faster(const Span<T, Rank>& array, int axis, int other) {
  return array.extent(axis) > 1 && std::abs(array.stride(axis)) < std::abs(array.stride(other));
}

struct League {
  RoundRobin round_robin;
  std::int64_t pairs_per_team = 1;
  std::size_t scratch_bytes = 0;
  /// How many neighbouring teams go to one rank together.
  int bundle = 1;
  /// The most teams in one launch, for those that index memory by their rank in it.
  std::int64_t most_at_once = std::int64_t{1} << 30;  // a league's size is an int
};

template <class Kernel>
struct TeamsFrom {
  Kernel kernel;
  RoundRobin round_robin;
  int bundle;
  std::int64_t first;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const std::int64_t turn = first + team.league_rank();
    kernel(team, round_robin.own_team(turn / bundle) * bundle + turn % bundle);
  }
};

/// Runs `kernel(team, number)` for this rank's teams: in one launch, or in chunks for `progress`.
template <class Shape, class ExecutionSpace, class Kernel>
void launch_teams(const Call& call, const ExecutionSpace& space, const League& league,
                  const Kernel& kernel, const Progress& progress) {
  const std::int64_t teams = league.round_robin.own_teams() * league.bundle;
  std::int64_t chunk = league.most_at_once;
  if (progress) {
    const std::int64_t resident = std::max(backends::concurrency(space) / Shape::threads, 1);
    const std::int64_t pairs = std::max<std::int64_t>(league.pairs_per_team, 1);
    chunk = std::min(chunk, resident * divide_up(Shape::pairs_per_chunk(space) / resident, pairs));
  }
  for (std::int64_t first = 0; first < teams; first += chunk) {
    const std::int64_t count = std::min(chunk, teams - first);
    auto policy = backends::league<Shape>(space, count, Shape::threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(league.scratch_bytes));
    Kokkos::parallel_for(call.name(), policy,
                         TeamsFrom<Kernel>{kernel, league.round_robin, league.bundle, first});
    call.report_after(space, progress, first + count, teams);
  }
  if (progress && teams == 0) call.report(progress, 1);
}

}  // namespace pairfold::detail
