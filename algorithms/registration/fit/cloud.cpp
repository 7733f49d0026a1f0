#include "cloud.hpp"

#include <algorithm>
#include <cmath>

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
  Span<Index, 1> listed;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Index& cells, bool last_pass) const {
    const bool at_end = i == points.size();
    if (i > 0 && !at_end && (points(i).key ^ points(i - 1).key) >> ignored_bits == 0) return;
    if (last_pass) starts(cells) = static_cast<Index>(i);
    ++cells;
    if (last_pass && at_end) listed(0) = cells;
  }
};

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
}

int CurveOrder::depth_for(double width) const {
  if (!(width > 0)) return full_depth();
  return static_cast<int>(
      std::clamp<double>(std::ceil(axes_ * std::log2(side_ / width)), 0, full_depth()));
}

Span<Index, 1> CurveOrder::cell_starts(Executor& executor, int depth) const {
  const std::int64_t count = points_.size() + 1;
  const ListCellStarts list{points_, full_depth() - 1 - depth, executor.take<Index>(count),
                            executor.take<Index>(1)};
  executor.space().visit([&](const auto& space) {
    Kokkos::parallel_scan("pairfold::registration::cells", backends::range(space, count), list);
  });
  return list.starts.slice(0, 0, executor.download(list.listed).front());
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
