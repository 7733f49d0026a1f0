// Loops and sums along the rows of a batch of spectra.
#pragma once

#include <cmath>

#include <pairfold/arena.hpp>
#include <pairfold/detail/launch.hpp>

namespace pairfold::kk {

/// Neighbouring points of spectrum b, from `first` up to `end`.
struct Run {
  Index b;
  Index first;
  Index end;

  PAIRFOLD_INLINE Run within(Index low, Index high) const {
    return {b, detail::larger(first, low), detail::smaller(end, high)};
  }
  PAIRFOLD_INLINE bool holds(Index j) const { return j >= first && j < end; }

  template <class Body>
  PAIRFOLD_INLINE void for_each(const Body& body) const {
    backends::for_each_independent(first, end, body);
  }
};

template <int Length, class Body>
struct EachRun {
  Body body;
  Index columns;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Body local = body;  // no store can change a copy, so it stays in registers
    const std::int64_t runs = detail::divide_up(columns, Length);
    const auto first = static_cast<Index>(Length * (item % runs));
    local(Run{static_cast<Index>(item / runs), first, detail::smaller(first + Length, columns)});
  }
};

/// Gives each thread a Run, so that one launch can hold several loops that each vectorise.
template <int Length = 512, class ExecutionSpace, class Body>
void for_each_run(const char* label, const ExecutionSpace& space, std::int64_t rows,
                  std::int64_t columns, const Body& body) {
  constexpr int length = backends::run_length<ExecutionSpace, Length>;
  detail::for_each(label, space, rows * detail::divide_up(columns, length),
                   EachRun<length, Body>{body, static_cast<Index>(columns)});
}

/// The first `Sums` components add. Of the others the largest is kept.
template <int Sums>
PAIRFOLD_INLINE double joined(int component, double a, double b) {
  return component < Sums ? a + b : detail::larger(a, b);
}

inline constexpr int fold_lanes = 32;

/// A lane folds every 32nd point of a block, so neighbouring lanes read neighbouring points.
template <int Lanes, class Terms>
struct FoldBlocks {
  Terms terms;
  Index count;
  Index depth;
  Span<double, 3> partials;

  PAIRFOLD_INLINE void operator()(Run run) const {
    double folds[Terms::size][Lanes] = {};
    const Index start = run.first / fold_lanes * fold_lanes * depth + run.first % fold_lanes;
    const Index end = detail::smaller(start + fold_lanes * depth, count);
    for (Index j = start; j < end; j += fold_lanes) {
      backends::for_each_independent(0, detail::smaller(Lanes, end - j), [&](std::int64_t i) {
        const Vec<double, Terms::size> term = terms(run.b, j + i);
        const std::int64_t lane = Lanes > 1 ? i : 0;
        detail::unroll<Terms::size>(
            [&](int c) { folds[c][lane] = joined<Terms::sums>(c, folds[c][lane], term[c]); });
      });
    }
    for (int lane = 0; lane < Lanes; ++lane) {
      detail::unroll<Terms::size>(
          [&](int c) { partials(run.b, run.first + lane, c) = folds[c][lane]; });
    }
  }
};

template <class Terms>
struct JoinBlocks {
  Terms terms;
  Span<double, 3> partials;

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    Vec<double, Terms::size> total{};
    for (std::int64_t i = 0; i < partials.extent(1); ++i) {
      detail::unroll<Terms::size>(
          [&](int c) { total[c] = joined<Terms::sums>(c, total[c], partials(b, i, c)); });
    }
    terms.finish(static_cast<Index>(b), total);
  }
};

/// Folds terms(b, j) along each row, and calls terms.finish(b, total) on the device. The order
/// depends on `count` alone. Terms has `size` components, of which `sums` add. The others are not
/// negative.
template <class ExecutionSpace, class Terms>
void fold_rows(const char* label, const ExecutionSpace& space, Arena& arena, std::int64_t rows,
               Index count, const Terms& terms) {
  constexpr int lanes = backends::run_length<ExecutionSpace, fold_lanes>;
  const auto depth = static_cast<Index>(1 + std::sqrt(count) / 2);
  const std::int64_t width = fold_lanes * detail::divide_up(count, fold_lanes * depth);
  const auto partials = arena.take_briefly<double>(rows, width, Terms::size);
  for_each_run<fold_lanes>(label, space, rows, width,
                           FoldBlocks<lanes, Terms>{terms, count, depth, partials});
  detail::for_each(label, space, rows, JoinBlocks<Terms>{terms, partials});
}

}  // namespace pairfold::kk
