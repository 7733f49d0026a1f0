#include "frames.hpp"

#include <cmath>

#include <pairfold/detail/items.hpp>

#include "registration/transform.hpp"

namespace pairfold::registration {
namespace {

HostMatrix mean(Executor& executor, Matrix matrix, Matrix masses) {
  return 1 / total(executor, masses) * products(executor, detail::shared_by_all(matrix), masses)[0];
}

/// The root-mean-square length of linear (points - centre).
double radius(Executor& outer, const Cloud& cloud, const HostMatrix& centre,
              const HostMatrix& linear) {
  Executor executor = outer.inner();
  const Matrix offsets = executor.take<double>(centre.rows, cloud.size());
  map_points(executor, cloud.features, centre, {linear, zeros(centre.rows, 1)}, offsets);
  const HostMatrix moments =
      weighted_grams(executor, offsets, detail::shared_by_all(cloud.masses))[0];
  return std::sqrt(trace(moments) / total(executor, cloud.masses));
}

}  // namespace

Affine Frames::into_fit() const {
  return {1 / unit * identity(fixed_origin.rows), zeros(fixed_origin.rows, 1)};
}

Affine Frames::out_of_fit() const { return {unit * identity(fixed_origin.rows), fixed_origin}; }

Transform Frames::transform_of(const Affine& map) const {
  const Affine whole =
      out_of_fit() * map * Affine{placement.linear, -1 * placement.linear * moving_origin};
  return {whole.linear.values, whole.shift.values, {}, {}};
}

Frames choose_frames(Executor& outer, const Cloud& fixed, const Cloud& moving,
                     const RegistrationOptions& options) {
  Executor executor = outer.inner();
  const auto d = static_cast<int>(fixed.features.extent(0));
  const bool started = !options.start.translation.empty();
  const Affine start = started ? affine_part(options.start) : Affine{identity(d), zeros(d, 1)};
  // The usual first sigma^2 is a plain mean over the pairs; normalising heeds the weights.
  const Cloud counted{fixed.features,
                      options.normalize ? fixed.masses : ones(executor, fixed.size())};

  Frames frames;
  frames.fixed_origin = mean(executor, counted.features, counted.masses);
  frames.moving_origin = mean(executor, moving.features, moving.masses);
  // A radius within the rounding of the coordinates means that all points coincide.
  const auto measured = [&](const Cloud& cloud, const HostMatrix& centre,
                            const HostMatrix& linear) {
    const double size = radius(executor, cloud, centre, linear);
    executor.call().require("the radius of a set of points", size, size < 1e100, "below 1e100");
    return size > 1e-14 * std::sqrt(inner(linear * centre, linear * centre)) ? size : 0;
  };
  const double fixed_radius = measured(counted, frames.fixed_origin, identity(d));
  const double moving_radius = measured(moving, frames.moving_origin, start.linear);
  const double size = fixed_radius > 0 ? fixed_radius : moving_radius > 0 ? moving_radius : 1;
  frames.unit = options.normalize ? size : 1;

  const bool overlay = options.normalize && !started;
  const bool may_scale = options.motion != Motion::rigid || *options.scale;
  const double moving_unit =
      overlay && may_scale && moving_radius > 0 ? moving_radius : frames.unit;
  const HostMatrix gap = start.linear * frames.moving_origin + start.shift - frames.fixed_origin;
  frames.placement = {1 / moving_unit * start.linear, (overlay ? 0 : 1 / frames.unit) * gap};

  frames.fixed_radius = size / frames.unit;
  frames.moving_radius = moving_radius > 0 ? moving_radius / moving_unit : frames.fixed_radius;
  const double spread2 =
      std::pow(fixed_radius / frames.unit, 2) + std::pow(moving_radius / moving_unit, 2);
  const double gap2 = inner(frames.placement.shift, frames.placement.shift);
  const double given = options.sigma2 / (frames.unit * frames.unit);
  frames.sigma2 = given > 0 ? given : (spread2 + gap2) / d;
  frames.overlaid_sigma2 = given > 0 ? given : spread2 / d;
  return frames;
}

}  // namespace pairfold::registration
