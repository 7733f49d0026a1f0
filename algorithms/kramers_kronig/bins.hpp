// Means and extremes over bins of neighbouring points. Fits and verdicts work on these, since a
// mean averages the noise.
#pragma once

#include <pairfold/arena.hpp>
#include <pairfold/detail/launch.hpp>

#include "rows.hpp"

namespace pairfold::kk {

/// The first point of a bin.
KOKKOS_INLINE_FUNCTION Index bin_start(std::int64_t bin, std::int64_t bins, Index count) {
  return static_cast<Index>(bin * count / bins);
}

/// values(b, j) gives a Values::Bin, which is a Vec. Its first `Values::means` components are
/// averaged, and of the others the largest is kept.
template <class Values>
struct FillBins {
  Values values;
  Index count;
  Span<typename Values::Bin, 2> bins;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    using Bin = typename Values::Bin;
    const auto b = static_cast<Index>(item / bins.extent(1));
    const std::int64_t bin = item % bins.extent(1);
    const Index first = bin_start(bin, bins.extent(1), count);
    const Index end = bin_start(bin + 1, bins.extent(1), count);
    Bin all = values(b, first);
    for (Index j = first + 1; j < end; ++j) {
      const Bin next = values(b, j);
      all = Bin::from([&](int c) { return joined<Values::means>(c, all[c], next[c]); });
    }
    bins(b, bin) =
        Bin::from([&](int c) { return c < Values::means ? all[c] / (end - first) : all[c]; });
  }
};

template <class ExecutionSpace, class Values>
Span<typename Values::Bin, 2> in_bins(const ExecutionSpace& space, Arena& arena, std::int64_t rows,
                                      Index count, Index most_bins, const Values& values) {
  const auto bins = arena.take<typename Values::Bin>(rows, detail::smaller(count, most_bins));
  detail::for_each("pairfold::kramers_kronig::bins", space, bins.size(),
                   FillBins<Values>{values, count, bins});
  return bins;
}

/// The means at a place among the `count` points, between the two nearest bins.
template <class Bin>
KOKKOS_FUNCTION Bin bin_at(const Span<Bin, 2>& bins, Index b, double place, Index count) {
  const auto size = static_cast<double>(bins.extent(1));
  const double at =
      detail::smaller(detail::larger((place + 0.5) * size / count - 0.5, 0.0), size - 1);
  const auto below = static_cast<Index>(detail::smaller(at, size - 2));
  return bins(b, below) * (below + 1 - at) + bins(b, below + 1) * (at - below);
}

}  // namespace pairfold::kk
