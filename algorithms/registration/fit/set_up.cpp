#include "set_up.hpp"

#include <algorithm>
#include <cmath>

#include "registration/transform.hpp"

namespace pairfold::registration {
namespace {

Span<Index, 1> landmark_rows(Executor& executor, const std::vector<Landmark>& landmarks,
                             std::int64_t Landmark::*side) {
  std::vector<Index> rows;
  rows.reserve(landmarks.size());
  for (const Landmark& landmark : landmarks) rows.push_back(static_cast<Index>(landmark.*side));
  return executor.upload(rows);
}

/// Where some of the caller's points are along a curve.
Span<Index, 1> places_of(Executor& executor, Span<Index, 1> rows, Span<Index, 1> order) {
  if (rows.size() == 0) return rows;
  Executor temporary = executor.inner();
  const auto places = temporary.take<Index>(order.size());
  temporary.for_each(
      "pairfold::registration::invert", order.size(),
      KOKKOS_LAMBDA(std::int64_t i) { places(order(i)) = static_cast<Index>(i); });
  temporary.for_each(
      "pairfold::registration::look_up", rows.size(),
      KOKKOS_LAMBDA(std::int64_t l) { rows(l) = places(rows(l)); });
  return rows;
}

}  // namespace

Problem arrange(Executor& executor, const Cloud& fixed, const Cloud& moving, const Frames& frames,
                const std::vector<Landmark>& landmarks) {
  const std::int64_t d = fixed.features.extent(0);
  const CurveOrder fixed_order(executor, fixed.features);
  const CurveOrder moving_order(executor, moving.features);
  const auto place_fixed = [&](Span<Index, 1> rows) {
    const Matrix placed = executor.take<double>(d, rows.size());
    Executor temporary = executor.inner();
    map_points(temporary, gather(temporary, fixed.features, rows), frames.fixed_origin,
               frames.into_fit(), placed);
    return placed;
  };
  return {
      {place_fixed(fixed_order.indices()), gather(executor, fixed.masses, fixed_order.indices())},
      {executor.take<double>(d + 1, moving.size()), moving.masses},
      fixed_order,
      moving_order,
      place_fixed(landmark_rows(executor, landmarks, &Landmark::fixed)),
      places_of(executor, landmark_rows(executor, landmarks, &Landmark::moving),
                moving_order.indices()),
      1 / frames.unit};
}

Fit first_fit(Executor& executor, const Rules& rules, Matrix sorted_points, Frames& frames,
              Problem& problem) {
  const int d = frames.fixed_origin.rows;
  HostMatrix& linear = frames.placement.linear;
  // The features stay about their own centroid, or their moments would cancel.
  const auto place_moving = [&] {
    map_points(executor, sorted_points, frames.moving_origin, {linear, zeros(d, 1)},
               problem.moving.features);
    problem.moving_scale = std::sqrt(inner(linear, linear) / d);
  };
  place_moving();
  const auto usable = [&](double sigma2) { return std::max(sigma2, rules.least_sigma2()); };
  if (rules.options.rotations == 1) {
    return {beside(identity(d), frames.placement.shift), usable(frames.sigma2)};
  }
  const Fit best = best_of_starts(executor, rules, problem, usable(frames.overlaid_sigma2));
  linear = best.affine().linear * linear;
  place_moving();
  // Wider than the sample's, so that all the points can still correct its fit.
  return {beside(identity(d), best.affine().shift),
          usable(std::min(frames.overlaid_sigma2, 4 * best.sigma2))};
}

}  // namespace pairfold::registration
