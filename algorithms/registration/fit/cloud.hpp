#pragma once

#include <cstdint>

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

/// The order of some points along a Hilbert curve, whose cells also merge them into fewer.
class CurveOrder {
 public:
  CurveOrder(Executor& executor, Matrix points);

  /// The caller's index of each point along the curve.
  Span<Index, 1> indices() const { return indices_; }

  /// The depth at which cells are no wider than this. Each step of depth halves their volume.
  int depth_for(double width) const;

  /// The depth past the smallest cells, which stands for the points themselves.
  int full_depth() const { return axes_ * detail::curve_bits + 1; }

  /// The first point of each occupied cell, and then the number of points.
  Span<Index, 1> cell_starts(Executor& executor, int depth) const;

 private:
  int axes_;
  double side_ = 0;
  Span<detail::CurvePoint, 1> points_;
  Span<Index, 1> indices_;
};

/// One point for each cell, with its whole mass and its mean features.
Cloud merge_cells(Executor& executor, const Cloud& cloud, Span<Index, 1> cell_starts);

}  // namespace pairfold::registration
