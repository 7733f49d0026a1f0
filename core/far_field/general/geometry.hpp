// Boxes and capsules on the host, and the distances between them.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <pairfold/detail/curve.hpp>
#include <pairfold/detail/far_field/traits.hpp>

namespace pairfold::detail::far_field {

using Extent = Capsule<double, 3>;

/// A table of points or capsules, as Pairs::locate writes it.
struct Places {
  std::vector<double> rows;
  int columns = 3;

  Index count() const { return static_cast<Index>(rows.size() / columns); }
  Point point(Index i, int column = start_column) const {
    const double* row = &rows[static_cast<std::size_t>(i) * columns + column];
    return {row[0], row[1], row[2]};
  }
  Extent extent(Index i) const {
    if (columns == 3) return {point(i), point(i), 0};
    return {point(i), point(i, end_column),
            rows[static_cast<std::size_t>(i) * columns + radius_column]};
  }
};

inline Box3 box_of(const Extent& extent) {
  const Point margin{extent.radius, extent.radius, extent.radius};
  Box3 box{extent.start, extent.start, 0};
  box.include({extent.end, extent.end, 0});
  return {box.low - margin, box.high + margin, 0};
}

inline Point centre_of(const Box3& box) { return 0.5 * (box.low + box.high); }
inline Point half_sides(const Box3& box) { return 0.5 * (box.high - box.low); }

inline double gap_between(const Box3& a, const Box3& b) {
  return std::sqrt(norm2(Point::from([&](int d) {
    return std::max({a.low[d] - b.high[d], b.low[d] - a.high[d], 0.0});
  })));
}

/// A lower bound on the distance, which is close to it.
double gap_between(const Box3& box, const Extent& extent);

/// Axes along the line or plane that the points lie in, if there is one and it is slanted.
Frame frame_for(const std::vector<Point>& sample, int axes);

}  // namespace pairfold::detail::far_field
