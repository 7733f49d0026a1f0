#include "anchors.hpp"

#include <algorithm>
#include <cmath>

#include "registration/points/median.hpp"

namespace pairfold::registration {
namespace {

int anchor_depth(const SortedCloud& cloud) {
  return cloud.size() > 30'000 ? cloud.order.merging_depth(16'000) : cloud.order.full_depth();
}

/// A cloud and some more points of unit mass, all times a factor.
Cloud joined(Executor& executor, const Cloud& cloud, Matrix more, double factor) {
  const std::int64_t own = cloud.size();
  const Cloud all{executor.take<double>(cloud.features.extent(0), own + more.extent(1)),
                  executor.take<double>(1, own + more.extent(1))};
  executor.for_each(
      "pairfold::registration::join", all.size(), KOKKOS_LAMBDA(std::int64_t i) {
        for (std::int64_t d = 0; d < all.features.extent(0); ++d) {
          all.features(d, i) = factor * (i < own ? cloud.features(d, i) : more(d, i - own));
        }
        all.masses(0, i) = i < own ? cloud.masses(0, i) : 1;
      });
  return all;
}

Span<Index, 1> nearest_anchors(Executor& executor, const PointTree& tree, Matrix points,
                               double factor) {
  const auto nearest = executor.take<Index>(points.extent(1));
  executor.for_each(
      "pairfold::registration::landmark_anchors", nearest.size(), KOKKOS_LAMBDA(std::int64_t l) {
        const auto x = factor * point_at<double>(points, l);
        nearest(l) =
            tree.nearest(Point3::from([&](int d) { return x[d]; }), backends::infinity<float>)
                .index;
      });
  return nearest;
}

constexpr std::int64_t cells_for_density = 400;

/// The mean density at the points, over that on the surface: about 1.4 if they are evenly spread.
double clumping(Executor& outer, const SortedCloud& cloud) {
  Executor executor = outer.inner();
  const Cloud cells = cloud.merged(executor, cloud.order.depth_with(cells_for_density));
  double sum = 0;
  double squares = 0;
  for (const double mass : executor.download(cells.masses)) {
    sum += mass;
    squares += mass * (mass - 1);  // less what chance alone gives
  }
  return static_cast<double>(cells.size()) * squares / (sum * sum);
}

/// Gives each point the area within its tenth neighbour, and all of them the mass that they had.
void weigh_by_area(Executor& outer, const SortedCloud& cloud) {
  Executor executor = outer.inner();
  const PointTree tree(executor, cloud.features);
  const Matrix masses = cloud.masses;
  const bool on_curve = cloud.features.extent(0) == 2;
  const double before = total(executor, masses);
  executor.for_each(
      "pairfold::registration::areas", cloud.size(), KOKKOS_LAMBDA(std::int64_t i) {
        const auto own = static_cast<Index>(i);
        masses(0, i) = tree.neighbours<10>(tree[own], own)[9].distance2 + 1e-12;
      });
  const double usual = median(executor.download(masses), [](double reach2) { return reach2; });
  executor.for_each(
      "pairfold::registration::strays", cloud.size(), KOKKOS_LAMBDA(std::int64_t i) {
        // A point with so few around it is a stray, and stands for no surface.
        const double reach2 = masses(0, i) < 16 * usual ? masses(0, i) : usual / 16;
        masses(0, i) = on_curve ? std::sqrt(reach2) : reach2;
      });
  const double factor = before / total(executor, masses);
  executor.for_each(
      "pairfold::registration::rescale", cloud.size(),
      KOKKOS_LAMBDA(std::int64_t i) { masses(0, i) *= factor; });
}

void find_shared(const Executor& executor, const Surface& own, const Surface& other,
                 Span<double, 1> shared) {
  const auto spacing = static_cast<float>(other.spacing);
  executor.for_each(
      "pairfold::registration::shared", shared.size(), KOKKOS_LAMBDA(std::int64_t i) {
        constexpr float farthest = 0.15F;
        const Point3 x = own.tree[static_cast<Index>(i)];
        const Neighbour near = other.tree.nearest(x, farthest * farthest + 4 * spacing * spacing);
        shared(i) = 1e-6;
        if (near.index < 0) return;
        const float height = std::abs(dot(other.tree[near.index] - x, other.normals(near.index)));
        const float sideways = std::sqrt(detail::larger(near.distance2 - height * height, 0.0F));
        if (sideways < 1.2F * spacing + 0.4F * height) shared(i) = 1;
      });
}

void multiply_masses(const Executor& executor, Matrix masses, Span<double, 1> factors) {
  executor.for_each(
      "pairfold::registration::keep_shared", factors.size(),
      KOKKOS_LAMBDA(std::int64_t i) { masses(0, i) *= factors(i); });
}

}  // namespace

SharedPart shared_part(Executor& executor, Matrix fixed, Matrix moved) {
  const SharedPart shared{executor.take<double>(fixed.extent(1)),
                          executor.take<double>(moved.extent(1))};
  Executor temporary = executor.inner();
  const Surface x = surface_through(temporary, {fixed, {}});
  const Surface z = surface_through(temporary, {moved, {}});
  find_shared(temporary, x, z, shared.of_fixed);
  find_shared(temporary, z, x, shared.of_moving);
  return shared;
}

void keep_only(const Executor& executor, const Anchors& anchors, const SharedPart& shared) {
  multiply_masses(executor, anchors.fixed.masses, shared.of_fixed);
  multiply_masses(executor, anchors.moving.masses, shared.of_moving);
}

Anchors choose_anchors(Executor& executor, const Scans& scans) {
  const double factor = 1 / scans.frames.moving_radius;
  const int fixed_depth = anchor_depth(scans.fixed);
  const int moving_depth = anchor_depth(scans.moving);
  const bool merged = moving_depth < scans.moving.order.full_depth();
  const Matrix landmarks = post_matrices(executor, {scans.landmarks.from}).layer(0, 0);
  const SortedCloud fixed(executor, scans.fixed.merged(executor, fixed_depth));
  const SortedCloud moving(executor, joined(executor, scans.moving.merged(executor, moving_depth),
                                            merged ? landmarks : Matrix{}, factor));
  const PointTree tree(executor, moving.features);
  return {fixed,
          moving,
          tree,
          post_matrices(executor, {scans.landmarks.to}).layer(0, 0),
          nearest_anchors(executor, tree, landmarks, factor),
          std::max(scans.fixed.order.width(fixed_depth),
                   factor * scans.moving.order.width(moving_depth))};
}

void even_out_unlike_densities(Executor& outer, const Anchors& anchors) {
  if (std::min(anchors.fixed.size(), anchors.moving.size()) < 3 * cells_for_density) return;
  const double ratio = clumping(outer, anchors.fixed) / clumping(outer, anchors.moving);
  if (std::max(ratio, 1 / ratio) < 1.3) return;
  weigh_by_area(outer, anchors.fixed);
  weigh_by_area(outer, anchors.moving);
}

}  // namespace pairfold::registration
