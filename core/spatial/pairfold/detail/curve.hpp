// Orders points along a Hilbert curve, so that neighbours in an array are neighbours in space.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#include <pairfold/detail/near_tiles.hpp>

namespace pairfold::detail {

/// The curve follows a point's first three coordinates, each to this many bits.
inline constexpr int curve_bits = 21;

struct CurvePoint {
  /// Points whose keys start alike share a box, which each further bit halves.
  std::uint64_t key;
  Index index;
};

/// The place of a cell along the curve through `axes` dimensions (Skilling, 2004), in the low
/// `axes * curve_bits` bits.
KOKKOS_INLINE_FUNCTION std::uint64_t hilbert_key(Vec<std::uint32_t, 3> cell, int axes) {
  std::uint64_t key = 0;
  for (int bit = curve_bits - 1; bit >= 0; --bit) {
    const std::uint32_t below = (1U << bit) - 1;
    unroll<3>([&](int d) {
      if (d >= axes) return;
      const std::uint32_t set = (cell[d] >> bit) & 1U;
      key = key << 1 | ((key ^ set) & 1U);  // undoes the Gray code
      // Turn the rest of the cell into the frame of its sub-curve: reflect, or swap two axes.
      const std::uint32_t swapped = (cell[0] ^ cell[d]) & below & (set - 1);
      cell[0] ^= swapped | (below & (0 - set));
      cell[d] ^= swapped;
    });
  }
  return key;
}

using Box3 = Bounds<double, 3>;

/// The side of the cube that the curve fills.
PAIRFOLD_INLINE double longest_side(const Box3& box) {
  const Vec<double, 3> sides = box.high - box.low;
  return larger(larger(sides[0], sides[1]), sides[2]);
}

template <class Position>
struct BoundsOfPosition {
  Position position;

  PAIRFOLD_INLINE Box3 operator()(Index /*problem*/, Index i) const {
    const Vec<double, 3> x = position(i);
    return norm2(x) < backends::infinity<double> ? Box3{x, x, 0} : Box3::empty();
  }
};

template <class Position>
struct FindKeys {
  Position position;
  int axes;
  Span<Box3, 2> box;
  Span<CurvePoint, 1> points;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    constexpr double cells = 1 << curve_bits;
    const Vec<double, 3> x =
        (position(static_cast<Index>(i)) - box(0, 0).low) * (cells / longest_side(box(0, 0)));
    const auto cell = Vec<std::uint32_t, 3>::from([&](int d) {
      return static_cast<std::uint32_t>(x[d] > 0 ? smaller(x[d], cells - 1) : 0);  // NaN gives 0
    });
    points(i) = {hilbert_key(cell, axes), static_cast<Index>(i)};
  }
};

/// One pass of a stable merge sort. The sort of Kokkos 3 is not stable, allocates and waits. A
/// thread finds by bisection where its share of the output starts in the two sorted runs, and
/// merges from there.
struct MergeRuns {
  static constexpr std::int64_t most_per_thread = 128;

  Span<CurvePoint, 1> from;
  Span<CurvePoint, 1> to;
  std::int64_t run;

  KOKKOS_FUNCTION std::int64_t share() const {
    return 2 * run < most_per_thread ? 2 * run : most_per_thread;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t first = thread * share();
    const std::int64_t start = first / (2 * run) * (2 * run);
    const std::int64_t middle = smaller(start + run, from.size());
    const std::int64_t end = smaller(middle + run, from.size());
    std::int64_t left = larger(start, first - (end - middle));
    for (std::int64_t high = smaller(first, middle); left < high;) {
      const std::int64_t probe = (left + high) / 2;
      if (from(probe).key <= from(middle + first - probe - 1).key) {
        left = probe + 1;
      } else {
        high = probe;
      }
    }
    std::int64_t right = middle + first - left;
    for (std::int64_t at = first; at < smaller(first + share(), end); ++at) {
      const bool take_left = right == end || (left < middle && from(left).key <= from(right).key);
      to(at) = from(take_left ? left++ : right++);
    }
  }
};

struct Curve {
  Span<CurvePoint, 1> points;  ///< by key, then by index
  Span<Box3, 1> box;           ///< one box around all finite points
};

/// Sorts the points `position(0)` to `position(count - 1)`, which are Vec<double, 3> with zeros
/// after the first `axes` coordinates. It does not fence.
template <class ExecutionSpace, class Position>
Curve order_along_curve(const ExecutionSpace& space, Arena& arena, const Position& position,
                        std::int64_t count, int axes) {
  const auto group = static_cast<std::int64_t>(std::sqrt(static_cast<double>(count))) + 1;
  const auto box = arena.take<Box3>(1, 1);
  const auto points = arena.take<CurvePoint>(count);
  const Options options = arena.silent_stage();
  Arena temporary(space, options);
  const auto boxes = temporary.take<Box3>(1, group);
  bound_groups(space, BoundsOfPosition<Position>{position}, count, group, boxes);
  bound_groups(space, boxes, group, group, box);

  // The passes alternate between two arrays, and the last must write `points`.
  MergeRuns pass{points, temporary.take<CurvePoint>(count), 1};
  for (std::int64_t run = 1; run < count; run *= 2) std::swap(pass.from, pass.to);
  for_each("pairfold::curve::keys", space, count,
           FindKeys<Position>{position, axes, box, pass.from});
  for (; pass.run < count; pass.run *= 2) {
    for_each("pairfold::curve::sort", space, divide_up(count, pass.share()), pass);
    std::swap(pass.from, pass.to);
  }
  return {points, {box.data(), {1}, box.reach()}};
}

}  // namespace pairfold::detail
