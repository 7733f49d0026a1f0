#pragma once

#include "registration/points/cloud.hpp"
#include "registration/points/point_tree.hpp"

namespace pairfold::registration {

/// Points on a surface in three dimensions, or on a curve in two.
struct Surface {
  Cloud cloud;
  PointTree tree;
  Span<Point3, 1> normals = {};  ///< of either sign; or none
  double spacing = 0;            ///< the side of the patch that a point stands for
  double roughness = 0;          ///< how far neighbours lie from each other's tangent planes

  int dimensions() const { return static_cast<int>(cloud.features.extent(0)); }
};

/// Fits a tangent plane to each point's neighbours. The cloud is in the order of a curve.
Surface surface_through(Executor& executor, const Cloud& cloud);

/// The cells with a fair part of the mass that most points have around them. Those of clutter and
/// of a noisy scan's fringe have not.
Span<Index, 1> dense_cells(Executor& executor, const Cloud& cells);

/// The direction in which some offsets spread least.
class Scatter {
 public:
  PAIRFOLD_INLINE void add(const Point3& offset) {
    detail::unroll<3>([&](int d) { rows_[d] += offset[d] * offset; });
  }

  /// That is the largest eigenvector of the adjugate, which squaring brings out.
  PAIRFOLD_INLINE Point3 normal(int dimensions) const {
    const float size = rows_[0][0] + rows_[1][1] + rows_[2][2] + 1e-30F;
    auto a = Rows::from([&](int d) { return 1 / size * rows_[d]; });
    detail::unroll<3>([&](int d) { a[d][d] += d < dimensions ? 1e-5F : 1; });
    a = {cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1])};
    for (int squaring = 0; squaring < 5; ++squaring) {
      const float trace = a[0][0] + a[1][1] + a[2][2];
      a = Rows::from([&](int d) {
        return 1 / (trace * trace) * (a[d][0] * a[0] + a[d][1] * a[1] + a[d][2] * a[2]);
      });
    }
    Point3 longest = a[1][1] > a[0][0] ? a[1] : a[0];
    if (a[2][2] > detail::larger(a[0][0], a[1][1])) longest = a[2];
    return longest / std::sqrt(norm2(longest));
  }

 private:
  using Rows = Vec<Point3, 3>;
  Rows rows_{};
};

/// Halfway between two normals, whatever their signs.
PAIRFOLD_INLINE Point3 mean_normal(const Point3& a, const Point3& b) {
  const Point3 sum = dot(a, b) < 0 ? a - b : a + b;
  return sum / std::sqrt(norm2(sum));
}

}  // namespace pairfold::registration
