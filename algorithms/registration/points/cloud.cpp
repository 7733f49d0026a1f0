#include "cloud.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pairfold::registration {
namespace {

struct LeadingCoordinates {
  Matrix points;

  PAIRFOLD_INLINE Vec<double, 3> operator()(Index i) const {
    return Vec<double, 3>::from([&](int d) { return d < points.extent(0) ? points(d, i) : 0; });
  }
};

struct CopyIndices {
  Span<detail::CurvePoint, 1> points;
  Span<Index, 1> indices;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { indices(i) = points(i).index; }
};

struct ListCellStarts {
  using value_type = Index;

  Span<detail::CurvePoint, 1> points;
  int ignored_bits;
  Span<Index, 1> starts;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& cells, bool last_pass) const {
    const bool at_end = i == points.size();
    if (i > 0 && !at_end && (points(i).key ^ points(i - 1).key) >> ignored_bits == 0) return;
    if (last_pass) starts(cells) = static_cast<Index>(i);
    ++cells;
  }
};

/// A point starts a cell from the depth of the first bit in which its key differs from the last.
std::vector<std::int64_t> count_cells(Executor& outer, Span<detail::CurvePoint, 1> points,
                                      int full_depth) {
  Executor executor = outer.inner();
  const auto run = static_cast<std::int64_t>(8 * std::sqrt(static_cast<double>(points.size()))) + 1;
  const auto starts = executor.take<Index>(detail::divide_up(points.size(), run), full_depth + 1);
  executor.for_each(
      "pairfold::registration::count_cells", starts.extent(0), KOKKOS_LAMBDA(std::int64_t part) {
        for (int depth = 0; depth <= full_depth; ++depth) starts(part, depth) = 0;
        for (auto i = part * run; i < detail::smaller((part + 1) * run, points.size()); ++i) {
          ++starts(part,
                   i > 0 ? full_depth - backends::bit_width(points(i).key ^ points(i - 1).key) : 0);
        }
      });
  std::vector<std::int64_t> cells(full_depth + 1);
  const std::vector<Index> all = executor.download(starts);
  for (std::size_t at = 0; at < all.size(); ++at) cells[at % cells.size()] += all[at];
  std::partial_sum(cells.begin(), cells.end(), cells.begin());
  return cells;
}

}  // namespace

CurveOrder::CurveOrder(Executor& executor, Matrix points)
    : axes_(static_cast<int>(std::min<std::int64_t>(points.extent(0), 3))),
      indices_(executor.take<Index>(points.extent(1))) {
  const detail::Curve curve = executor.space().visit([&](const auto& space) {
    return detail::order_along_curve(space, executor, LeadingCoordinates{points}, points.extent(1),
                                     axes_);
  });
  points_ = curve.points;
  side_ = detail::longest_side(executor.download(curve.box).front());
  executor.for_each("pairfold::registration::order", indices_.size(),
                    CopyIndices{points_, indices_});
  cells_ = count_cells(executor, points_, full_depth());
}

int CurveOrder::depth_for(double width) const {
  if (!(width > 0)) return full_depth();
  return static_cast<int>(
      std::clamp<double>(std::ceil(axes_ * std::log2(side_ / width)), 0, full_depth()));
}

int CurveOrder::depth_with(std::int64_t cells) const {
  return static_cast<int>(std::lower_bound(cells_.begin(), cells_.end() - 1, cells) -
                          cells_.begin());
}

Span<Index, 1> CurveOrder::cell_starts(Executor& executor, int depth) const {
  const ListCellStarts list{points_, full_depth() - 1 - depth,
                            executor.take<Index>(cells(depth) + 1)};
  executor.space().visit([&](const auto& space) {
    Kokkos::parallel_scan("pairfold::registration::cells",
                          backends::range(space, points_.size() + 1), list);
  });
  return list.starts;
}

SortedCloud::SortedCloud(Executor& executor, const Cloud& cloud) : order(executor, cloud.features) {
  features = gather(executor, cloud.features, order.indices());
  masses = gather(executor, cloud.masses, order.indices());
}

Cloud merge_cells(Executor& executor, const Cloud& cloud, Span<Index, 1> cell_starts) {
  const std::int64_t cells = cell_starts.size() - 1;
  const Cloud merged{executor.take<double>(cloud.features.extent(0), cells),
                     executor.take<double>(1, cells)};
  executor.for_each(
      "pairfold::registration::merge", cells, KOKKOS_LAMBDA(std::int64_t cell) {
        const Index first = cell_starts(cell);
        const Index end = cell_starts(cell + 1);
        double mass = 0;
        for (Index i = first; i < end; ++i) mass += cloud.masses(0, i);
        merged.masses(0, cell) = mass;
        for (std::int64_t k = 0; k < cloud.features.extent(0); ++k) {
          double sum = 0;
          for (Index i = first; i < end; ++i) sum += cloud.masses(0, i) * cloud.features(k, i);
          merged.features(k, cell) = mass > 0 ? sum / mass : cloud.features(k, first);
        }
      });
  return merged;
}

}  // namespace pairfold::registration
