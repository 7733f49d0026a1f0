// Loops that suit a CPU's caches and vectors or a GPU's coalescing, whichever runs them.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <type_traits>

#include <pairfold/detail/launch.hpp>

namespace pairfold::bf {

using detail::divide_up;
using detail::larger;
using detail::smaller;

template <class Shape>
inline constexpr bool is_cpu = std::is_same_v<Shape, backends::CpuShape>;

template <class ExecutionSpace>
inline constexpr bool on_cpu = is_cpu<backends::ShapeFor<ExecutionSpace>>;

/// Shares the cells of a table among a team, with neighbouring columns on neighbouring threads.
template <class Shape, class Team, class Body>
PAIRFOLD_INLINE void for_each_item(const Team& team, int rows, int columns, const Body& body) {
  if constexpr (is_cpu<Shape>) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) body(row, column);
    }
  } else {
    for (int at = Shape::rank(team); at < rows * columns; at += Shape::size(team)) {
      body(at / columns, at % columns);
    }
  }
}

template <class Shape, class Team>
PAIRFOLD_INLINE void wait_for(const Team& team) {
  if constexpr (!is_cpu<Shape>) team.team_barrier();
}

template <int Run, class Body>
struct InRuns {
  Body body;
  std::int64_t rows;
  std::int64_t columns;
  bool down_first;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Body local = body;  // which no store can change
    const std::int64_t runs = divide_up(columns, Run);
    const std::int64_t row = down_first ? item % rows : item / runs;
    const std::int64_t first = Run * (down_first ? item / rows : item % runs);
    backends::for_each_independent(first, smaller(first + Run, columns),
                                   [&](std::int64_t column) { local(row, column); });
  }
};

/// Runs body(row, column) over a table, for a copy whose rows are contiguous on at least one side.
/// If the other side has contiguous columns, a CPU goes down a narrow band of them at a time.
template <int CpuRun = 32, class ExecutionSpace, class Body>
void for_each_in_table(const char* label, const ExecutionSpace& space, std::int64_t rows,
                       std::int64_t columns, bool transposes, const Body& body) {
  constexpr int run = on_cpu<ExecutionSpace> ? CpuRun : 1;
  detail::for_each(label, space, rows * divide_up(columns, run),
                   InRuns<run, Body>{body, rows, columns, transposes && run > 1});
}

/// Whether one axis of an array has shorter steps in memory than another.
template <class T, int Rank>
bool is_faster(const Span<T, Rank>& array, int axis, int other) {
  return array.extent(axis) > 1 && std::abs(array.stride(axis)) < std::abs(array.stride(other));
}

/// Waits and reports, if the caller follows the progress.
template <class ExecutionSpace>
void report(const detail::Call& call, const ExecutionSpace& space, const Options& options,
            std::int64_t done, std::int64_t all) {
  if (!options.progress) return;
  backends::wait(space);
  call.report(options.progress, static_cast<double>(done) / static_cast<double>(all));
}

}  // namespace pairfold::bf
