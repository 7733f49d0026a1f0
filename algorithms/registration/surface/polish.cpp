#include "polish.hpp"

#include <algorithm>
#include <cmath>

namespace pairfold::registration {
namespace {

/// The width of cells that hold two points each.
double grain(const CurveOrder& order) {
  const int finest = order.full_depth() - 1;
  return order.width(order.depth_with(order.cells(finest) / 2));
}

/// A point of each cell, as it was measured: a cell's mean lies inside a convex surface.
Cloud one_per_cell(Executor& executor, const Cloud& cloud, Span<Index, 1> starts) {
  const auto middles = executor.take<Index>(starts.size() - 1);
  executor.for_each(
      "pairfold::registration::middles", middles.size(),
      KOKKOS_LAMBDA(std::int64_t cell) { middles(cell) = (starts(cell) + starts(cell + 1)) / 2; });
  return gather(executor, cloud, middles);
}

}  // namespace

Polished polish(Executor& outer, const ScanPair& scans, const Alignment& start, int max_iterations,
                double stop) {
  Executor executor = outer.inner(0, 1);
  const double scale = scale_of(start.map.linear);
  const bool reversed = grain(scans.fixed.order) > 1.2 * scale * grain(scans.moving.order);
  const SortedCloud& sparse = reversed ? scans.fixed : scans.moving;
  const SortedCloud& dense = reversed ? scans.moving : scans.fixed;
  const double unit = reversed ? 1 / scale : 1;

  const std::int64_t wanted = std::max<std::int64_t>(5000, sparse.size() / 20);
  const int depth = sparse.order.merging_depth(start.cluttered ? 3 * wanted : wanted);
  const Span<Index, 1> starts = sparse.order.cell_starts(executor, depth);
  Cloud cells = merge_cells(executor, sparse, starts);
  Cloud sample = one_per_cell(executor, sparse, starts);
  if (start.cluttered) {
    const Span<Index, 1> kept = dense_cells(executor, cells);
    cells = gather(executor, cells, kept);
    sample = gather(executor, sample, kept);
  }
  const Surface patches = surface_through(executor, cells);
  // Between points that are far apart, only the mean of both normals allows for the curvature.
  const Surface target =
      dense.size() <= 2 * wanted
          ? surface_through(executor, dense.merged(executor, dense.order.full_depth() - 1))
          : Surface{{dense.features, dense.masses}, PointTree(executor, dense.features)};
  const PlaneProblem problem{sample,
                             patches.normals,
                             target,
                             0.7 * patches.spacing * (reversed ? 1 / scale : scale),
                             scans.freedom,
                             reversed ? scans.landmarks.reversed(unit) : scans.landmarks,
                             {}};

  Pose pose{reversed ? inverse(start.map) : start.map, 2 * unit * start.sigma};
  Polished done;
  while (done.iterations < max_iterations && !done.converged) {
    // Partners that swap back and forth would keep the steps from ever ending.
    step_planes(executor, problem, {&pose}, std::pow(0.7, std::max(done.iterations - 15, 0)));
    executor.report(1.0 * ++done.iterations / max_iterations);
    const double gain = pose.step * pose.step / (2 * pose.sigma * pose.sigma);
    const double sigma = std::max({3 * pose.misfit, 3 * pose.step, 0.3 * pose.sigma, 1e-9 * unit});
    done.converged = gain < stop && sigma > 0.9 * pose.sigma;
    pose.sigma = std::min(sigma, 2 * unit * start.sigma);
  }
  done.map = reversed ? inverse(pose.map) : pose.map;
  return done;
}

}  // namespace pairfold::registration
