// When an orbit next meets an edge of the penumbra, at which sunlight is not smooth.
//
// Each edge is a cone that touches both the Sun and the planet. With s the direction of the Sun,
// L the length of a tangent from x to the planet, and sin(alpha) = (R_sun +- R) / distance, the
// depth
//
//     -x.s - L cos(alpha) +- R sin(alpha)
//
// is positive inside the outer (+) or the inner (-) cone.
#pragma once

#include <cmath>

#include <pairfold/orbits.hpp>

#include "sunlight.hpp"

namespace pairfold::orbits {

/// One step of Nystrom's fifth-order method.
template <class Real>
PAIRFOLD_INLINE void coast(const OblateBody<Real>& body, Real h, Vec<Real, 3>& x, Vec<Real, 3>& v) {
  const auto kick = [&](const Vec<Real, 3>& mean_velocity) {
    return h * body(0, x + h * mean_velocity);
  };
  const Vec<Real, 3> a = h * body(0, x);
  const Vec<Real, 3> b = kick(Real{1} / 50 * (10 * v + a));
  const Vec<Real, 3> c = kick(Real{1} / 27 * (18 * v - a + 7 * b));
  const Vec<Real, 3> d = kick(v + Real{1} / 70 * (21 * a - 4 * b + 18 * c));
  x += h * (v + Real{1} / 336 * (14 * a + 100 * b + 54 * c));
  v += Real{1} / 336 * (14 * a + 125 * b + 162 * c + 35 * d);
}

/// The time to the first edge, or `span` if there is none before that. An edge at the start does
/// not count. The orbit is followed in steps within which neither depth can change its sign.
///
/// @param sun, sun_rate  the Sun's position and velocity
template <class Real>
PAIRFOLD_INLINE Real time_to_shadow_edge(const OblateBody<Real>& body, const Vec<Real, 3>& sun,
                                         const Vec<Real, 3>& sun_rate, Vec<Real, 3> x,
                                         Vec<Real, 3> v, Real span) {
  constexpr int most_steps = 48;
  constexpr auto widest_angle = static_cast<Real>(0.3);  // in radians, of one step
  const Real radius = body.radius;
  const Real inverse_distance = rsqrt(norm2(sun));
  // The two depths differ by this everywhere.
  const Real width = 2 * radius * static_cast<Real>(sun_radius) * inverse_distance;
  const Real on_edge = width / 50;

  Vec<Real, 2> side{};  // of each edge; 0 until the orbit is clear of it
  Real elapsed = 0;
  PAIRFOLD_KEEP_ROLLED
  for (int n = 0; n < most_steps; ++n) {
    const Vec<Real, 3> moved = sun + elapsed * sun_rate;
    const Real inverse_s = rsqrt(norm2(moved));
    const Real r2 = norm2(x);
    const Real inverse_r = rsqrt(r2);
    const Real gravity = body.mu * inverse_r * inverse_r;
    const Real tangent2 = detail::larger(r2 - radius * radius, radius * width / 100);
    const Real inverse_tangent = rsqrt(tangent2);
    const Real tangent_rate = dot(x, v) * inverse_tangent;
    const Real rate = -(dot(v, moved) + dot(x, sun_rate)) * inverse_s - tangent_rate;
    const Real bend = norm2(v) - body.mu * inverse_r - tangent_rate * tangent_rate;
    const Real most_curvature = Real{1.25} * gravity + 2 * std::abs(bend) * inverse_tangent;

    Real step = span;
    bool arrived = false;
    detail::unroll<2>([&](int edge) {
      const Real signed_radius = edge == 0 ? radius : -radius;
      const Real sine = (static_cast<Real>(sun_radius) + signed_radius) * inverse_s;
      const Real depth = signed_radius * sine - dot(x, moved) * inverse_s -
                         tangent2 * inverse_tangent * (1 - sine * sine / 2);
      if (side[edge] == 0 && std::abs(depth) > on_edge) side[edge] = depth > 0 ? 1 : -1;
      const Real gap = side[edge] == 0 ? on_edge : side[edge] * depth;
      const Real opening = side[edge] == 0 ? std::abs(rate) : side[edge] * rate;
      arrived = arrived || gap < on_edge / 16;
      const Real soonest = opening + std::sqrt(opening * opening + 2 * most_curvature * gap);
      step = detail::smaller(step, soonest / most_curvature);
    });
    if (arrived) return elapsed;

    const Real longest = widest_angle * rsqrt((norm2(v) + body.mu * inverse_r) / (2 * r2));
    if (!(elapsed + detail::smaller(step, 4 * longest) < span)) break;
    step = detail::smaller(step, longest);
    coast(body, step, x, v);
    elapsed += step;
  }
  return span;
}

}  // namespace pairfold::orbits
