#pragma once

#include <algorithm>
#include <cstdint>

#include "cloud.hpp"

namespace pairfold::registration {

/// One set of points, as coarse as sigma allows. It only ever gets finer.
class Resolution {
 public:
  Resolution(Executor& executor, const CurveOrder& order, std::int64_t points, bool coarsen)
      : order_(order), points_(points), depth_(coarsen ? 0 : order.full_depth()) {
    // Iterations on so few cells cost little, and keep close to those on all the points.
    constexpr std::int64_t fewest_cells = 1500;
    while (!full() && cells(executor) < fewest_cells) ++depth_;
    use_points_if_as_few(executor);
  }

  bool full() const { return depth_ >= order_.full_depth(); }
  bool wider_than(double width) const { return order_.depth_for(width) > depth_; }

  void narrow_to(Executor& executor, double width) {
    if (!wider_than(width)) return;
    depth_ = order_.depth_for(width);
    use_points_if_as_few(executor);
  }

  void deepen(Executor& executor, int steps) {
    depth_ = std::min(depth_ + steps, order_.full_depth());
    use_points_if_as_few(executor);
  }

  Cloud of(Executor& executor, const Cloud& cloud) const {
    return full() ? cloud : merge_cells(executor, cloud, order_.cell_starts(executor, depth_));
  }

 private:
  std::int64_t cells(Executor& outer) const {
    Executor executor = outer.inner();
    return order_.cell_starts(executor, depth_).size() - 1;
  }

  void use_points_if_as_few(Executor& executor) {
    if (!full() && 5 * cells(executor) > 3 * points_) depth_ = order_.full_depth();
  }

  const CurveOrder& order_;
  std::int64_t points_;
  int depth_;
};

}  // namespace pairfold::registration
