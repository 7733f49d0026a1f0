// How work is laid over a processor. Kernels are written once, against these few numbers.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <pairfold/backends/compiler.hpp>
#include <pairfold/backends/kokkos3.hpp>
#include <pairfold/backends/queue.hpp>

namespace pairfold::backends {

template <class ExecutionSpace>
inline constexpr bool runs_on_host =
    Kokkos::SpaceAccessibility<ExecutionSpace, Kokkos::HostSpace>::accessible;

/// A team is one thread, and a lane is a SIMD lane.
template <int StepBytes>
struct CpuShapeOf {
  static constexpr int threads = 1;

  /// How many of `count` neighbouring items one thread takes: all, so that they vectorise.
  PAIRFOLD_INLINE static constexpr int run(int count) { return count; }

  /// None: one source feeds a whole tile of targets, so the caches keep up with the stream.
  static constexpr int staged_sources(std::size_t /*bytes_per_source*/) { return 0; }

  /// Four vectors: enough to hide a formula's latency, and few enough to stay in registers.
  static constexpr int lanes(std::size_t /*bytes_per_lane*/, std::size_t bytes_per_scalar) {
    return 4 * StepBytes / (bytes_per_scalar > 4 ? 8 : 4);
  }

  // Stealing work evens out cores of unequal speed, and cannot change a result.
  template <class ExecutionSpace>
  using Policy = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::Schedule<Kokkos::Dynamic>>;

  /// Sources are split until there are this many teams. It is a constant rather than the number of
  /// threads, so that results have the same bits on any number of them.
  static constexpr int teams_wanted = 512;
  static constexpr int fewest_sources_per_team = 512;
  /// Whether a target's partial folds are joined by several threads.
  static constexpr bool merges_in_teams = false;

  /// The work between two progress reports: at most about a second.
  template <class ExecutionSpace>
  static std::int64_t pairs_per_chunk(const ExecutionSpace& space) {
    return std::int64_t{concurrency(space)} << 26;
  }

  template <class Team>
  PAIRFOLD_INLINE static int rank(const Team& /*team*/) {
    return 0;
  }
  template <class Team>
  PAIRFOLD_INLINE static int size(const Team& /*team*/) {
    return 1;
  }
  template <class Team>
  PAIRFOLD_INLINE static void barrier(const Team& /*team*/) {}

  /// The largest of the values that a team's threads have.
  template <class Team, class Real>
  PAIRFOLD_INLINE static Real largest(const Team& /*team*/, Real own) {
    return own;
  }

  /// Shares body(row, column) among a team, for each cell of a grid.
  template <class Team, class Body>
  PAIRFOLD_INLINE static void for_each_cell(const Team& /*team*/, int rows, int columns,
                                            const Body& body) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) body(row, column);
    }
  }
};

/// The width is in the type, so a linker cannot mix kernels that were compiled for different CPUs.
using CpuShape = CpuShapeOf<cpu_step_bytes>;

/// A team is a block of threads that share sources through scratch memory, and a lane is one of a
/// thread's few register sets.
template <int Threads, int MostLanes, int MostStaged>
struct GpuShapeOf {
  static constexpr int threads = Threads;

  /// One, so that neighbouring threads touch neighbouring memory.
  PAIRFOLD_INLINE static constexpr int run(int /*count*/) { return 1; }

  /// More lanes spread the cost of reading a source, until registers run short.
  static constexpr int lanes(std::size_t bytes_per_lane, std::size_t /*bytes_per_scalar*/) {
    if (bytes_per_lane <= 64) return MostLanes;
    return bytes_per_lane <= 128 && MostLanes > 1 ? 2 : 1;
  }

  template <class ExecutionSpace>
  using Policy = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<threads, 1>, AsArgument>;

  /// 2,048 threads for each of 132 multiprocessors.
  static constexpr int teams_wanted = 132 * 2048 / threads;
  static constexpr int fewest_sources_per_team = 64;
  static constexpr bool merges_in_teams = true;

  template <class ExecutionSpace>
  static std::int64_t pairs_per_chunk(const ExecutionSpace& space) {
    return std::int64_t{concurrency(space)} << 18;
  }

  /// Up to 16 KiB, half of the smallest scratch of any backend, so that several teams stay
  /// resident. A source too large for that is read from where it is.
  static constexpr int staged_sources(std::size_t bytes_per_source) {
    int count = MostStaged;
    while (count * bytes_per_source > 16384) count /= 2;
    return count;
  }

  template <class Team>
  PAIRFOLD_INLINE static int rank(const Team& team) {
    return team.team_rank();
  }
  template <class Team>
  PAIRFOLD_INLINE static int size(const Team& team) {
    return team.team_size();
  }
  template <class Team>
  PAIRFOLD_INLINE static void barrier(const Team& team) {
    team.team_barrier();
  }

  template <class Team, class Real>
  PAIRFOLD_INLINE static Real largest(const Team& team, Real own) {
    Real all = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, team.team_size()),
        [&](int /*rank*/, Real& so_far) { so_far = own > so_far ? own : so_far; },
        Kokkos::Max<Real>(all));
    return all;
  }

  template <class Team, class Body>
  PAIRFOLD_INLINE static void for_each_cell(const Team& team, int rows, int columns,
                                            const Body& body) {
    for (int at = rank(team); at < rows * columns; at += size(team))
      body(at / columns, at % columns);
  }
};

/// perf_shapes times the alternatives.
using GpuShape = GpuShapeOf<128, 4, 256>;

template <class ExecutionSpace>
using ShapeFor = std::conditional_t<runs_on_host<ExecutionSpace>, CpuShape, GpuShape>;

template <class ExecutionSpace, int Count>
inline constexpr int run_length = ShapeFor<ExecutionSpace>::run(Count);

}  // namespace pairfold::backends
