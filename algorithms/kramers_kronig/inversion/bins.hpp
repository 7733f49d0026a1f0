// Means over bins of neighbouring points. Fits and verdicts work on these, which average the noise.
#pragma once

#include <pairfold/arena.hpp>
#include <pairfold/detail/launch.hpp>

namespace pairfold::kk {

/// values(b, j) gives a Means::Bin, which is a Vec.
template <class Means>
struct AverageBins {
  Means values;
  Index count;
  Span<typename Means::Bin, 2> bins;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto b = static_cast<Index>(item / bins.extent(1));
    const std::int64_t bin = item % bins.extent(1);
    const auto first = static_cast<Index>(bin * count / bins.extent(1));
    const auto end = static_cast<Index>((bin + 1) * count / bins.extent(1));
    typename Means::Bin sum{};
    for (Index j = first; j < end; ++j) sum += values(b, j);
    bins(b, bin) = sum / (end - first);
  }
};

template <class ExecutionSpace, class Means>
Span<typename Means::Bin, 2> bin_means(const ExecutionSpace& space, Arena& arena, std::int64_t rows,
                                       Index count, Index most_bins, const Means& values) {
  const auto bins = arena.take<typename Means::Bin>(rows, detail::smaller(count, most_bins));
  detail::for_each("pairfold::kramers_kronig::bins", space, bins.size(),
                   AverageBins<Means>{values, count, bins});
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
