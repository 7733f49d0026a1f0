// A team's share of the traces: a few records side by side, which its threads cut into segments.
#pragma once

#include <cmath>

#include "traces.hpp"

namespace pairfold::bf {

/// The records are neighbouring frames, or of a single frame neighbouring channels. A CPU's thread
/// has them in its lanes, from end to end.
template <class Real, class Shape>
struct RecordTeam {
  static constexpr int lanes = Shape::run(64 / sizeof(Real));

  Traces<Real> traces;
  int rank = 0;
  int count = 0;  ///< Of this thread's records.
  Real* first = nullptr;

  KOKKOS_FUNCTION int columns() const { return traces.lanes > 1 ? traces.lanes : traces.channels; }
  /// Threads side by side, which then share their sectors of memory.
  KOKKOS_FUNCTION int width() const { return traces.lanes > 1 ? smaller(Shape::threads, 8) : 1; }
  KOKKOS_FUNCTION int segments() const { return Shape::threads / width(); }
  KOKKOS_FUNCTION int segment() const { return rank / width(); }
  KOKKOS_FUNCTION int blocks() const { return divide_up(columns(), width() * lanes); }

  std::int64_t teams() const {
    return std::int64_t{traces.waves} * (traces.lanes > 1 ? traces.channels : 1) * blocks();
  }

  /// As one thread of a team sees it.
  PAIRFOLD_INLINE RecordTeam share(std::int64_t team, int thread) const {
    const int column = (static_cast<int>(team % blocks()) * width() + thread % width()) * lanes;
    const int own = larger(smaller(lanes, columns() - column), 0);
    const int kept = smaller(column, columns() - 1);
    const std::int64_t group = team / blocks();
    return {traces, thread, own,
            traces.lanes > 1 ? traces.at(0, group, 0) + kept : traces.at(group, kept, 0)};
  }

  struct Steps {
    int begin;
    int end;
  };

  KOKKOS_FUNCTION int segment_length(int steps) const { return divide_up(steps, segments()); }
  KOKKOS_FUNCTION Steps own(int steps) const {
    const int length = segment_length(steps);
    return {smaller(segment() * length, steps), smaller(segment() * length + length, steps)};
  }

  /// Calls body(lane, real part's address) at sample n of each of this thread's records.
  template <class Body>
  PAIRFOLD_INLINE void across(int n, const Body& body) const {
    Real* const row = first + std::int64_t{n} * traces.row_stride();
    [[maybe_unused]] const std::int64_t step = traces.lanes > 1 ? 1 : traces.channel_stride();
    if constexpr (lanes == 1) {  // A constant lane keeps a GPU's arrays in registers.
      if (count > 0) body(0, row);
    } else if (count == lanes && step == 1) {
      backends::for_each_independent(0, lanes, [&](std::int64_t lane) { body(lane, row + lane); });
    } else {
      backends::for_each_independent(0, smaller(count, lanes),
                                     [&](std::int64_t lane) { body(lane, row + lane * step); });
    }
  }
};

/// The constant that a converter adds to each record of RF. It is a mean whose weights fall
/// smoothly to both ends, so that the echoes, and those cut off by an end above all, leave next to
/// nothing in it. `negligible` is a share of a record's mean size, and `shared` has 3 values for
/// each thread.
template <class Real, class Shape, class Team, int Lanes>
PAIRFOLD_INLINE void find_offsets(const Team& team, const RecordTeam<Real, Shape>& records,
                                  Real negligible, Real* shared, Real (&offsets)[Lanes]) {
  const Real step = 1 / static_cast<Real>(records.traces.samples + 1);
  Real sum[Lanes] = {};
  Real size[Lanes] = {};
  Real weights = 0;
  const auto own = records.own(records.traces.samples);
  for (int n = own.begin; n < own.end; ++n) {
    const Real t = static_cast<Real>(n + 1) * step;
    const Real weight = t * (1 - t) * t * (1 - t);
    records.across(n, [&](std::int64_t lane, const Real* value) {
      sum[lane] += weight * *value;
      size[lane] += weight * std::abs(*value);
    });
    weights += weight;
  }
  if constexpr (Shape::threads > 1) {
    const auto of = [&](int thread) { return shared + 3 * thread; };
    of(records.rank)[0] = sum[0];
    of(records.rank)[1] = size[0];
    of(records.rank)[2] = weights;
    Shape::barrier(team);
    sum[0] = size[0] = weights = 0;
    for (int at = records.rank % records.width(); at < Shape::threads; at += records.width()) {
      sum[0] += of(at)[0];
      size[0] += of(at)[1];
      weights += of(at)[2];
    }
    Shape::barrier(team);
  }
  for (int lane = 0; lane < Lanes; ++lane) {
    offsets[lane] = std::abs(sum[lane]) > negligible * size[lane] ? sum[lane] / weights : 0;
  }
}

/// Takes the offsets off real traces.
template <class Real, class Shape>
struct RemoveOffsets {
  static constexpr std::size_t scratch_bytes = sizeof(Real) * (3 * Shape::threads + 2);

  RecordTeam<Real, Shape> all;

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t number) const {
    const auto records = all.share(number, Shape::rank(team));
    void* const shared =
        team.team_scratch(0).get_shmem_aligned(sizeof(Real) * 3 * Shape::threads, sizeof(Real));
    Real offsets[RecordTeam<Real, Shape>::lanes];
    find_offsets(team, records, Real{0}, static_cast<Real*>(shared), offsets);
    const auto own = records.own(all.traces.samples);
    for (int n = own.begin; n < own.end; ++n) {
      records.across(n, [&](std::int64_t lane, Real* value) { *value -= offsets[lane]; });
    }
  }
};

/// Runs a kernel whose member `all` is a RecordTeam. Each rank needs every record.
template <class Shape, class ExecutionSpace, class Kernel>
void launch_on_records(const detail::Call& call, const ExecutionSpace& space,
                       const Kernel& kernel) {
  if (kernel.all.traces.samples == 0) return;
  detail::launch_teams<Shape>(
      call, space,
      {detail::RoundRobin::among(nullptr, kernel.all.teams()), 1, kernel.scratch_bytes}, kernel,
      {});
}

}  // namespace pairfold::bf
