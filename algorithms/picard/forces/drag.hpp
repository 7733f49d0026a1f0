// The density of the air, and its drag. `axis` is the planet's spin axis, a unit vector.
#pragma once

#include <cmath>

#include <pairfold/math.hpp>

#include "lanes.hpp"

namespace pairfold::orbits {

/// From `height` up, the logarithm of each of the two densities is linear.
template <class Real>
struct Layer {
  Real height;
  Vec<Real, 2> log_density;  // opposite the bulge, and under it
  Vec<Real, 2> slope;
};

template <class Real>
struct Air {
  using Vector = Vec<Real, 3>;

  const Layer<Real>* layers = nullptr;
  int layer_count = 0;
  bool bulges = false;
  Real bulge_exponent = 0;
  Real equatorial_radius = 0;
  Real eccentricity2 = 0;
  Real rotation_rate = 0;

  /// Along the ellipsoid's normal. The formula is stationary in the latitude, so that a first
  /// approximation to that gives the Earth's heights to a millimetre.
  PAIRFOLD_INLINE Real height(const Vector& x, const Vector& axis) const {
    const Real r2 = norm2(x);
    const Real z2 = dot(x, axis) * dot(x, axis);
    const Real k = 1 - eccentricity2 * equatorial_radius * rsqrt(r2);
    const Real normal2 = k * k * (r2 - z2) + z2;  // the normal is along (k x, k y, z)
    return (k * (r2 - z2) + z2 - equatorial_radius * std::sqrt(normal2 - eccentricity2 * z2)) *
           rsqrt(normal2);
  }

  /// The density grows no further under the ground, where an orbit with no surface may pass.
  PAIRFOLD_INLINE Vec<Real, 2> log_densities(Real h) const {
    const Layer<Real>& layer =
        layers[first_past(layer_count - 1, [&](int i) { return layers[i + 1].height > h; })];
    const Real ground = detail::smaller(layers[0].height, Real{0});
    return layer.log_density + (detail::larger(h, ground) - layer.height) * layer.slope;
  }

  /// cos(angle / 2)^exponent, for the angle from the apex, which is 30 degrees east of the Sun.
  PAIRFOLD_INLINE Real bulge_share(const Vector& x, const Vector& sun, const Vector& axis) const {
    constexpr auto cos_lag = static_cast<Real>(0.86602540378443865);
    constexpr auto sin_lag = Real{0.5};
    const Vector apex =
        cos_lag * sun + sin_lag * cross(axis, sun) + ((1 - cos_lag) * dot(axis, sun)) * axis;
    const Real half_cos2 = (1 + dot(x, apex) * rsqrt(norm2(x) * norm2(sun))) / 2;
    return exp(bulge_exponent / 2 * log(detail::larger(half_cos2, Real{0})));
  }

  /// -(1/2) (C_D A / m) density |w| w in km/s^2, for the velocity w through the air.
  PAIRFOLD_INLINE Vector drag(Real coefficient, Real density, const Vector& x, const Vector& v,
                              const Vector& axis) const {
    constexpr Real metres_per_km = 1000;
    const Vector w = v - rotation_rate * cross(axis, x);
    return (-metres_per_km / 2 * coefficient * density * std::sqrt(norm2(w))) * w;
  }
};

}  // namespace pairfold::orbits
