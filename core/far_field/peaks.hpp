// The size of a sum's outputs, against which its error is measured.
#pragma once

#include <cmath>
#include <vector>

#include <pairfold/arena.hpp>
#include <pairfold/detail/launch.hpp>

namespace pairfold::detail::far_field {

/// The ends of a range of outputs, and the targets that have them.
struct Interval {
  double low;
  double high;
  Index lowest;
  Index highest;

  KOKKOS_FUNCTION void include(const Interval& other) {
    if (other.low < low) *this = {other.low, high, other.lowest, highest};
    if (other.high > high) *this = {low, other.high, lowest, other.highest};
  }
};

/// The range of each channel in each of some parts of the slots. NaN makes it infinite.
struct FindRanges {
  static constexpr std::int64_t part = 1024;

  Span<double, 2> values;
  Span<Index, 1> targets;  // of each slot; with none, a slot stands for itself
  std::int64_t first;
  Span<Interval, 2> ranges;  // channel, part

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t c = thread / ranges.extent(1);
    const std::int64_t begin = first + thread % ranges.extent(1) * part;
    Interval range{backends::infinity<double>, -backends::infinity<double>, 0, 0};
    for (std::int64_t slot = begin; slot < smaller(begin + part, values.extent(1)); ++slot) {
      const double value =
          std::isnan(values(c, slot)) ? backends::infinity<double> : values(c, slot);
      const Index target = targets.size() > 0 ? targets(slot) : static_cast<Index>(slot);
      range.include({value, value, target, target});
    }
    ranges.data()[thread] = range;
  }
};

/// The size of an error, which is infinite for NaN.
inline double magnitude(double error) {
  return std::isnan(error) ? backends::infinity<double> : std::abs(error);
}

struct Peaks {
  /// The largest output, or half of the widest range; infinity if an output is not finite.
  double size = 0;
  /// Those that give the size. They must be checked, or a false peak would excuse its own error.
  std::vector<Index> targets;
};

template <class ExecutionSpace>
Peaks find_peaks(const ExecutionSpace& space, Arena& arena, Span<double, 2> values,
                 Span<Index, 1> targets, Index first_slot, bool against_range) {
  const std::int64_t parts = divide_up(values.extent(1) - first_slot, FindRanges::part);
  const auto ranges = arena.take<Interval>(values.extent(0), parts);
  for_each("pairfold::far_field::ranges", space, ranges.size(),
           FindRanges{values, targets, first_slot, ranges});
  const std::vector<Interval> found = arena.download(ranges);
  Peaks peaks;
  for (auto channel = found.begin(); channel != found.end(); channel += parts) {
    Interval all = *channel;
    for (auto part = channel; part != channel + parts; ++part) all.include(*part);
    const double size =
        magnitude(against_range ? (all.high - all.low) / 2 : std::max(-all.low, all.high));
    if (size >= peaks.size) peaks = {size, {all.lowest, all.highest}};
  }
  return peaks;
}

}  // namespace pairfold::detail::far_field
