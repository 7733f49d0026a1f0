// A satellite under all the forces, in long double and by the textbook's formulas, in a made-up
// sky.
#pragma once

#include <array>
#include <cmath>
#include <utility>

#include "run.hpp"

namespace pairfold::test::plain {

using Number = long double;

/// Not a Vec, whose functions are also compiled for devices that have no long double.
struct Point : std::array<Number, 3> {
  Point() : array{} {}
  Point(Number x, Number y, Number z) : array{x, y, z} {}
};

inline Point operator+(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Point operator*(Number s, const Point& a) { return {s * a[0], s * a[1], s * a[2]}; }
inline Point operator-(const Point& a, const Point& b) { return a + -1 * b; }
inline Point operator/(const Point& a, Number s) { return 1 / s * a; }
inline void operator+=(Point& a, const Point& b) { a = a + b; }
inline Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline Number length(const Point& a) { return std::sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]); }
inline Number inner(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Point unit(const Point& a) { return a / length(a); }

/// The vector turned about a unit axis.
inline Point turned(const Point& a, const Point& axis, Number angle) {
  const Point along = inner(a, axis) * axis;
  return along + std::cos(angle) * (a - along) + std::sin(angle) * cross(axis, a);
}

/// The vector under the shortest rotation from z to `pole`, or with a sign of -1 back.
inline Point tilted(const Point& a, const Point& pole, int sign) {
  return turned(a, unit({-pole[1], pole[0], 0}), sign * std::acos(pole[2]));
}

inline constexpr double sun_mu = 1.3e11;
inline constexpr double moon_mu = 4900;
inline Point sun_at(Number t) {
  return turned({1.2e8, 0.8e8, 0.4e8}, unit({0, -0.4, 0.9}), 2e-7L * t);
}
inline Point moon_at(Number t) { return turned({-2e5, 3e5, 1e5}, unit({0.3, 0, 1}), 2.7e-6L * t); }
// The poles are much further from z than the Earth's, so that a slip in a small term shows.
inline Point pole_at(Number t) { return unit({0.2L + 1e-7L * t, -0.1L, 1}); }
inline Point pole_in_body_at(Number t) { return unit({-0.03L, 0.05L + 1e-8L * t, 1}); }
inline Number angle_at(Number t) { return 40 + 7.3e-5L * t; }

inline ChebyshevTable table_of(Point (*position)(Number), Interval interval) {
  return ChebyshevTable::fit(interval, 2500, 6, [&](double t) {
    const Point x = position(t);
    return std::vector<double>(x.begin(), x.end());
  });
}

/// The made-up sky as tables, with no drag, sunlight or burns yet.
inline OrbitForces sky(Interval interval) {
  OrbitForces forces;
  forces.orientation = ChebyshevTable::fit(interval, 1700, 5, [](double t) {
    const Number values[] = {pole_at(t)[0], pole_at(t)[1], angle_at(t), pole_in_body_at(t)[0],
                             pole_in_body_at(t)[1]};
    return std::vector<double>(values, values + 5);
  });
  forces.sun = table_of(sun_at, interval);
  forces.third_bodies = {{sun_mu, *forces.sun}, {moon_mu, table_of(moon_at, interval)}};
  return forces;
}

/// Of degree 2, whose potential is mu R^2 x.Q x / r^5 for a symmetric Q.
inline Point field(const Gravity& gravity, Number t, const Point& x) {
  const Point z{0, 0, 1};
  const Point body =
      tilted(turned(tilted(x, pole_at(t), -1), z, -angle_at(t)), pole_in_body_at(t), 1);
  const Number zonal = std::sqrt(5.0L) / 2 * gravity.c[3];
  const Number k = std::sqrt(15.0L) / 2;
  const Point rows[] = {{k * gravity.c[5] - zonal, k * gravity.s[5], k * gravity.c[4]},
                        {k * gravity.s[5], -k * gravity.c[5] - zonal, k * gravity.s[4]},
                        {k * gravity.c[4], k * gravity.s[4], 2 * zonal}};
  const Point q{inner(rows[0], body), inner(rows[1], body), inner(rows[2], body)};
  const Number r = length(x);
  const Point pull = gravity.mu * gravity.radius * gravity.radius / (r * r * r * r * r) *
                     (2 * q - 5 * inner(body, q) / (r * r) * body);
  return tilted(turned(tilted(pull, pole_in_body_at(t), -1), z, angle_at(t)), pole_at(t), 1) -
         gravity.mu / (r * r * r) * x;
}

inline Point third_body(Number mu, const Point& s, const Point& x) {
  const auto attraction = [&](const Point& d) { return mu / (inner(d, d) * length(d)) * d; };
  return attraction(s - x) - attraction(s);
}

inline Number density(const Atmosphere& air, const Point& x, const Point& sun, const Point& pole) {
  const Number e2 = air.flattening * (2 - air.flattening);
  const Number z = inner(x, pole);
  const Number across = length(cross(x, pole));
  Number raised = z;  // over the point where the normal meets the axis
  Number normal = 0;
  for (int n = 0; n < 6; ++n) {
    const Number sine = raised / std::hypot(across, raised);
    normal = air.equatorial_radius / std::sqrt(1 - e2 * sine * sine);
    raised = z + normal * e2 * sine;
  }
  const Number height = std::hypot(across, raised) - normal;
  std::size_t n = 0;
  while (n + 2 < air.heights.size() && height >= air.heights[n + 1]) ++n;
  const Number share = (height - air.heights[n]) / (air.heights[n + 1] - air.heights[n]);
  const auto between = [&](const std::vector<double>& values) {
    return values[n] * std::pow(values[n + 1] / values[n], static_cast<double>(share));
  };
  const Number least = between(air.densities);
  if (air.bulge_densities.empty()) return least;
  const auto angle =
      static_cast<double>(std::acos(inner(unit(x), unit(turned(sun, pole, pi / 6)))));
  return least +
         (between(air.bulge_densities) - least) * std::pow(std::cos(angle / 2), air.bulge_exponent);
}

/// The angular radii of the Sun and the Earth, and the angle between them.
inline std::array<Number, 3> discs(const Point& x, const Point& sun) {
  return {std::asin(695'700 / length(sun - x)), std::asin(earth_radius / length(x)),
          std::acos(inner(unit(x), unit(x - sun)))};
}

inline Number lit_share(const Point& x, const Point& sun) {
  const auto [a, b, c] = discs(x, sun);
  if (c >= a + b) return 1;
  if (c <= std::abs(a - b)) return b > a ? 0 : 1 - b * b / (a * a);
  const Number chord = (c * c + a * a - b * b) / (2 * c);
  const Number lens = a * a * std::acos(chord / a) + b * b * std::acos((c - chord) / b) -
                      c * std::sqrt(a * a - chord * chord);
  return 1 - lens / (pi * a * a);
}

inline Point change_of(const Burn& burn, const Point& x, const Point& v) {
  const auto [a, b, c] = burn.delta_v;
  const Point normal = unit(cross(x, v));
  switch (burn.frame) {
    case Burn::Frame::rtn:
      return a * unit(x) + b * unit(cross(normal, x)) + c * normal;
    case Burn::Frame::vnb:
      return a * unit(v) + b * normal + c * unit(cross(v, normal));
    default:
      return {a, b, c};
  }
}

struct Satellite {
  Gravity gravity;
  Atmosphere air;
  std::vector<Burn> burns;
  double drag;
  double radiation;

  /// Burns act on the whole of the step about `middle`.
  Point acceleration(Number t, const Point& x, const Point& v, Number middle) const {
    const Point sun = sun_at(t);
    const Point wind = air.rotation_rate * cross(pole_at(t), x) - v;
    const Number au = 149'597'870.7L / length(x - sun);
    Point sum =
        field(gravity, t, x) + third_body(sun_mu, sun, x) + third_body(moon_mu, moon_at(t), x);
    sum += 500 * drag * density(air, x, sun, pole_at(t)) * length(wind) * wind;
    sum += 1.361L / 299'792'458 * radiation * au * au * lit_share(x, sun) * unit(x - sun);
    for (const Burn& burn : burns) {
      if (middle > burn.time && middle < burn.time + burn.duration) {
        sum += change_of(burn, x, v) / burn.duration;
      }
    }
    return sum;
  }

  /// By the classical Runge-Kutta method from t = 0. Burns must start and end at whole seconds.
  Matrix<double> after(const Matrix<double>& start, int seconds) const {
    Point x{start(0, 0), start(0, 1), start(0, 2)};
    Point v{start(0, 3), start(0, 4), start(0, 5)};
    for (int second = 0; second < seconds; ++second) {
      for (const Burn& burn : burns) {
        if (burn.duration == 0 && burn.time == second) v += change_of(burn, x, v);
      }
      Point slope_x{};
      Point slope_v{};
      Point mean_x{};
      Point mean_v{};
      for (const auto& [share, weight] : {std::pair{0.0L, 1}, {0.5L, 2}, {0.5L, 2}, {1.0L, 1}}) {
        const Point stage_v = v + share * slope_v;
        slope_v = acceleration(second + share, x + share * slope_x, stage_v, second + 0.5L);
        slope_x = stage_v;
        mean_x += weight / 6.0L * slope_x;
        mean_v += weight / 6.0L * slope_v;
      }
      x += mean_x;
      v += mean_v;
    }
    return Matrix<double>::from(1, 6, [&](int, int c) { return c < 3 ? x[c] : v[c - 3]; });
  }
};

}  // namespace pairfold::test::plain
