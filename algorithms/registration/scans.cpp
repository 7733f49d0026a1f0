#include "scans.hpp"

#include <cmath>

#include "registration/points/usable.hpp"
#include "registration/transform.hpp"

namespace pairfold::registration {
namespace {

Frames frames_for_scans(Executor& executor, const Cloud& x, const Cloud& y,
                        const RegistrationOptions& options) {
  RegistrationOptions as_they_are;
  as_they_are.scale = false;
  as_they_are.start = options.start.translation.empty()
                          ? identity_transform(static_cast<int>(x.features.extent(0)))
                          : options.start;
  return choose_frames(executor, x, y, as_they_are);
}

Matrix placed(Executor& executor, Matrix points, const HostMatrix& origin,
              const HostMatrix& linear) {
  const Matrix out = executor.take<double>(points.extent(0), points.extent(1));
  map_points(executor, points, origin, {linear, zeros(origin.rows, 1)}, out);
  return out;
}

HostMatrix landmark_points(Executor& outer, Matrix points, const HostMatrix& origin,
                           const HostMatrix& linear, const std::vector<Landmark>& landmarks,
                           std::int64_t Landmark::*side) {
  if (landmarks.empty()) return zeros(origin.rows, 0);
  Executor executor = outer.inner();
  const Matrix chosen = gather(executor, points, landmark_rows(executor, landmarks, side));
  return {origin.rows, static_cast<int>(landmarks.size()),
          executor.download(placed(executor, chosen, origin, linear))};
}

}  // namespace

Scans::Scans(Executor& executor, const Cloud& x, const Cloud& y, const RegistrationOptions& options)
    : frames(frames_for_scans(executor, x, y, options)),
      fixed(executor, {placed(executor, x.features, frames.fixed_origin, frames.into_fit().linear),
                       x.masses}),
      moving(executor, {placed(executor, y.features, frames.moving_origin, frames.placement.linear),
                        y.masses}),
      landmarks{landmark_points(executor, y.features, frames.moving_origin, frames.placement.linear,
                                options.landmarks, &Landmark::moving),
                landmark_points(executor, x.features, frames.fixed_origin, frames.into_fit().linear,
                                options.landmarks, &Landmark::fixed),
                options.landmark_error / (options.normalize ? 1 : frames.unit)} {}

SearchRules Scans::search_rules(const RegistrationOptions& options) const {
  SearchRules rules{given()};
  rules.sigma = std::sqrt(options.sigma2) / frames.unit;
  rules.anywhere = *options.rotations > 1;
  rules.size_ratio = 1 / frames.moving_radius;
  return rules;
}

Overlap Scans::overlap_at(Executor& outer, const Affine& map) const {
  Executor executor = outer.inner();
  const Matrix moved = executor.take<double>(dimensions(), moving.size());
  map_points(executor, moving.features, zeros(dimensions(), 1), map, moved);
  return measure_overlap(executor, fixed.features, moved);
}

}  // namespace pairfold::registration
