#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <pairfold/detail/curve.hpp>

#include "registration/algebra/products.hpp"

namespace pairfold::registration {

/// Points with masses. A fixed point's mass is its weight; a moving point's is how many it stands
/// for.
struct Cloud {
  Matrix features;  ///< the coordinates first
  Matrix masses;    ///< one row

  std::int64_t size() const { return features.extent(1); }

  /// Evenly spaced points, at most `most` of them.
  Cloud sample(std::int64_t most) const {
    const std::int64_t step = detail::divide_up(size(), most);
    const std::int64_t count = detail::divide_up(size(), step);
    return {features.slice(1, 0, count, step), masses.slice(1, 0, count, step)};
  }
};

inline Cloud gather(Executor& executor, const Cloud& cloud, Span<Index, 1> columns) {
  return {gather(executor, cloud.features, columns), gather(executor, cloud.masses, columns)};
}

/// The order of some points along a Hilbert curve, whose cells also merge them into fewer.
class CurveOrder {
 public:
  CurveOrder(Executor& executor, Matrix points);

  /// The caller's index of each point along the curve.
  Span<Index, 1> indices() const { return indices_; }

  /// The depth at which cells are no wider than this. Each step of depth halves their volume.
  int depth_for(double width) const;

  /// The side of a cube with the volume of a cell.
  double width(int depth) const { return side_ * std::exp2(-1.0 * depth / axes_); }

  /// The depth past the smallest cells, which stands for the points themselves.
  int full_depth() const { return axes_ * detail::curve_bits + 1; }

  /// How many cells are occupied.
  std::int64_t cells(int depth) const { return cells_[depth]; }

  /// The least depth with at least this many cells, or else the full one.
  int depth_with(std::int64_t cells) const;

  /// The same, but points in one place are always merged.
  int merging_depth(std::int64_t cells) const {
    return std::min(depth_with(cells), full_depth() - 1);
  }

  /// The first point of each occupied cell, and then the number of points.
  Span<Index, 1> cell_starts(Executor& executor, int depth) const;

 private:
  int axes_;
  double side_ = 0;
  Span<detail::CurvePoint, 1> points_;
  Span<Index, 1> indices_;
  std::vector<std::int64_t> cells_;
};

/// One point for each cell, with its whole mass and its mean features.
Cloud merge_cells(Executor& executor, const Cloud& cloud, Span<Index, 1> cell_starts);

/// A cloud's columns in the order of its curve.
struct SortedCloud : Cloud {
  CurveOrder order;

  SortedCloud(Executor& executor, const Cloud& cloud);

  /// The cells at one depth.
  Cloud merged(Executor& executor, int depth) const {
    if (depth >= order.full_depth()) return {features, masses};
    return merge_cells(executor, *this, order.cell_starts(executor, depth));
  }
};

}  // namespace pairfold::registration
