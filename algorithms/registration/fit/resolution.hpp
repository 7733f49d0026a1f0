#pragma once

#include <algorithm>
#include <cstdint>

#include "registration/points/cloud.hpp"

namespace pairfold::registration {

/// One set of points, as coarse as sigma allows.
class Resolution {
 public:
  Resolution(const CurveOrder& order, bool coarsen)
      : order_(order),
        // Iterations on so few cells cost little, and keep close to those on all the points.
        coarsest_(coarsen ? worthwhile(order.depth_with(1500)) : order.full_depth()),
        depth_(coarsest_) {}

  bool full() const { return depth_ >= order_.full_depth(); }

  /// Whether its cells are wider than this, or over twice as many as cells of this width.
  bool unfit_for(double width) const {
    const int depth = depth_for(width);
    return depth > depth_ || 2 * order_.cells(depth) < order_.cells(depth_);
  }

  void adapt_to(double width) {
    if (unfit_for(width)) depth_ = depth_for(width);
  }

  /// For good: it never gets coarser than that again.
  void deepen(int steps) {
    coarsest_ = depth_ = worthwhile(std::min(depth_ + steps, order_.full_depth()));
  }

  Cloud of(Executor& executor, const Cloud& cloud) const {
    return full() ? cloud : merge_cells(executor, cloud, order_.cell_starts(executor, depth_));
  }

 private:
  /// The full depth, if the cells are hardly fewer than the points.
  int worthwhile(int depth) const {
    const int full = order_.full_depth();
    return 5 * order_.cells(depth) > 3 * order_.cells(full) ? full : depth;
  }

  int depth_for(double width) const {
    return std::max(coarsest_, worthwhile(order_.depth_for(width)));
  }

  const CurveOrder& order_;
  int coarsest_;
  int depth_;
};

}  // namespace pairfold::registration
