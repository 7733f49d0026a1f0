#include "offsets.hpp"

#include <algorithm>
#include <cmath>

#include "registration/transform.hpp"

namespace pairfold::registration {
namespace {

HostMatrix as_columns(const std::vector<double>& rows, int dimensions) {
  return transposed({static_cast<int>(rows.size()) / dimensions, dimensions, rows});
}

/// Scales the anchors' offsets from the first to about 1, which float needs.
Affine scaling_for(const Transform& transform) {
  const std::size_t d = transform.translation.size();
  double extent = 1e-300;
  for (std::size_t at = 0; at < transform.anchors.size(); ++at) {
    extent = std::max(extent, std::abs(transform.anchors[at] - transform.anchors[at % d]));
  }
  const Affine same = unmoved(static_cast<int>(d));
  return {(extent > 1e-300 ? 1 / extent : 1) * same.linear, same.shift};
}

Cloud anchors_of(Executor& executor, const Transform& transform, const HostMatrix& origin,
                 const Affine& map) {
  const auto upload = [&](const std::vector<double>& rows) {
    return post_matrices(executor, {as_columns(rows, origin.rows)}).layer(0, 0);
  };
  const Matrix given = upload(transform.anchors);
  const Matrix placed = executor.take<double>(given.extent(0), given.extent(1));
  map_points(executor, given, origin, map, placed);
  return {placed, upload(transform.offsets)};
}

struct Interpolate {
  static constexpr int count = 12;
  using Point = Vec<double, 3>;

  PointTree tree;
  Cloud anchors;
  Matrix points;
  Matrix moved;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Point3 rounded = point_at(points, i);
    const auto near = tree.neighbours<count + 1>(rounded, tree.nearby(rounded));
    if (near[0].index < 0) return;
    const Point x = point_at<double>(points, i);
    const double reach = near[count].index < 0 ? backends::infinity<double>
                                               : 1.001 * std::sqrt(near[count].distance2) + 1e-9;
    const auto for_each_anchor = [&](const auto& body) {
      detail::unroll<count>([&](int k) {
        if (near[k].index < 0) return;
        const Point step = point_at<double>(anchors.features, near[k].index) - x;
        const double root = 1 / std::sqrt(norm2(step) + 1e-24) - 1 / reach;
        body(near[k].index, step, root * root);
      });
    };

    double total = 0;
    Point centre{};
    for_each_anchor([&](Index, const Point& step, double weight) {
      total += weight;
      centre += weight * step;
    });
    centre = centre / total;
    // The ridge levels the plane across the surface, and far from it.
    Vec<Point, 3> spread{};
    for_each_anchor([&](Index, const Point& step, double weight) {
      detail::unroll<3>([&](int d) {
        spread[d] += weight * (step[d] - centre[d]) * (step - centre);
        spread[d][d] += 0.01 * weight * norm2(step) + 1e-30;
      });
    });
    const Point lever =
        (centre[0] * cross(spread[1], spread[2]) + centre[1] * cross(spread[2], spread[0]) +
         centre[2] * cross(spread[0], spread[1])) /
        -dot(spread[0], cross(spread[1], spread[2]));
    Point offset{};
    for_each_anchor([&](Index j, const Point& step, double weight) {
      offset +=
          weight * (1 / total + dot(step - centre, lever)) * point_at<double>(anchors.masses, j);
    });
    detail::unroll<3>([&](int d) {
      if (d < moved.extent(0)) moved(d, i) += offset[d];
    });
  }
};

}  // namespace

OffsetField::OffsetField(Executor& executor, const Transform& transform)
    : origin_(HostMatrix::from(static_cast<int>(transform.translation.size()), 1,
                               [&](int d, int) { return transform.anchors[d]; })),
      into_tree_(scaling_for(transform)),
      anchors_(executor, anchors_of(executor, transform, origin_, into_tree_)),
      tree_(executor, anchors_.features) {}

void OffsetField::add(Executor& outer, Matrix points, Matrix moved) const {
  Executor executor = outer.inner();
  const Matrix placed = executor.take<double>(points.extent(0), points.extent(1));
  map_points(executor, points, origin_, into_tree_, placed);
  executor.for_each("pairfold::transform_points::offsets", points.extent(1),
                    Interpolate{tree_, {anchors_.features, anchors_.masses}, placed, moved});
}

}  // namespace pairfold::registration
