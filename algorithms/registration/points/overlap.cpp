#include "overlap.hpp"

#include <algorithm>
#include <cmath>

#include <pairfold/detail/items.hpp>

#include "median.hpp"
#include "point_tree.hpp"

namespace pairfold::registration {
namespace {

constexpr double nowhere = backends::infinity<double>;

/// From a sampled point.
struct Distances {
  double to_other;
  double to_own;  // the nearest that is not in the same place
  double to_far;  // a point from another part of the curve
};

KOKKOS_INLINE_FUNCTION double distance(const Matrix& a, std::int64_t i, const Matrix& b,
                                       std::int64_t j) {
  return std::sqrt(squared_distance(a, i, b, j));
}

/// The nearest of some points to a column of another matrix.
struct ByTree {
  static constexpr std::int64_t samples = 2000;

  Matrix points;
  PointTree tree;

  ByTree(Executor& executor, Matrix all) : points(all), tree(executor, all) {}

  KOKKOS_FUNCTION double operator()(const Matrix& from, std::int64_t i, bool apart) const {
    const Point3 x = point_at(from, i);
    Neighbour best{-1, backends::infinity<float>};
    const auto consider = [&](const Neighbour& found) {
      if (found.distance2 < best.distance2 && (!apart || found.distance2 > 0)) best = found;
    };
    const Index near = apart ? static_cast<Index>((i + 1) % tree.size()) : tree.nearby(x);
    consider({near, norm2(tree[near] - x)});
    tree.for_each_within(x, best.distance2, consider);
    return best.index < 0 ? nowhere : distance(from, i, points, best.index);
  }
};

/// The same in more than three dimensions.
struct ByAllPoints {
  static constexpr std::int64_t samples = 200;

  Matrix points;

  KOKKOS_FUNCTION double operator()(const Matrix& from, std::int64_t i, bool apart) const {
    double least = nowhere;
    for (std::int64_t j = 0; j < points.extent(1); ++j) {
      const double gap = distance(from, i, points, j);
      if (gap < least && (!apart || gap > 0)) least = gap;
    }
    return least;
  }
};

template <class Nearest>
std::vector<Distances> sample_distances(Executor& executor, const Nearest& own,
                                        const Nearest& other) {
  const Matrix points = own.points;
  const std::int64_t count = points.extent(1);
  const auto sample = executor.take<Distances>(std::min(count, std::int64_t{Nearest::samples}));
  executor.for_each(
      "pairfold::registration::overlap", sample.size(), KOKKOS_LAMBDA(std::int64_t s) {
        const std::int64_t i = s * count / sample.size();
        sample(s) = {other(points, i, false), own(points, i, true),
                     distance(points, i, points, (i + count / 2) % count)};
      });
  return executor.download(sample);
}

/// About the standard deviation of centred points along their thinnest axis.
double thickness(Executor& executor, Matrix points) {
  if (points.extent(0) > 3) return nowhere;
  const HostMatrix moments =
      weighted_grams(executor, points, detail::shared_by_all(ones(executor, points.extent(1))))
          .front();
  const HostMatrix definite = moments + (1e-12 * trace(moments) + 1e-100) * identity(moments.rows);
  return 1 / std::sqrt(static_cast<double>(points.extent(1)) * trace(pseudo_inverse(definite, 0)));
}

Cover cover_of(const std::vector<Distances>& sample, double coincident, double near,
               double nearby) {
  const double share = 1 / static_cast<double>(sample.size());
  double counts[3] = {};
  double misfit = 0;
  for (const Distances& point : sample) {
    counts[0] += point.to_other <= coincident ? 1 : 0;
    counts[1] += point.to_other <= near ? 1 : 0;
    counts[2] += point.to_other <= std::max(near, nearby) ? 1 : 0;
    misfit += point.to_other <= near ? point.to_other * point.to_other : 0;
  }
  return {std::min(1.0, counts[0] * share), std::min(1.0, counts[1] * share), counts[2] * share,
          std::sqrt(misfit / std::max(counts[1], 1.0))};
}

template <class Nearest>
Overlap overlap_by(Executor& executor, const Nearest& fixed, const Nearest& moved) {
  const std::vector<Distances> x = sample_distances(executor, fixed, moved);
  const std::vector<Distances> z = sample_distances(executor, moved, fixed);
  // Points that all coincide have no spacing, but for rounding.
  const auto spacing = [](const std::vector<Distances>& sample) {
    const double usual = median(sample, &Distances::to_own);
    return usual < nowhere ? usual : 1e-6;
  };
  const double x_spacing = spacing(x);
  const double z_spacing = spacing(z);
  // On a grid, any place is within half a spacing of a point.
  const auto on_grid = std::count_if(x.begin(), x.end(), [&](const Distances& point) {
    return std::abs(point.to_own - x_spacing) < 0.05 * x_spacing;
  });
  const bool regular = 2 * static_cast<std::size_t>(on_grid) > x.size();
  const double coincident = std::min(x_spacing, z_spacing) / (regular ? 5 : 2);
  const double width = std::min(median(x, &Distances::to_far), median(z, &Distances::to_far));
  // Any two flat sets lie within their thickness of each other.
  const double nearby = std::min(width / 20, thickness(executor, fixed.points) / 2.5);
  return {cover_of(x, coincident, std::max(2 * z_spacing, width / 100), nearby),
          cover_of(z, coincident, std::max(2 * x_spacing, width / 100), nearby)};
}

}  // namespace

Overlap measure_overlap(Executor& outer, Matrix fixed, Matrix moved) {
  Executor executor = outer.inner();
  if (fixed.extent(0) > 3) return overlap_by(executor, ByAllPoints{fixed}, ByAllPoints{moved});
  const ByTree x(executor, fixed);
  return overlap_by(executor, x, ByTree(executor, moved));
}

}  // namespace pairfold::registration
