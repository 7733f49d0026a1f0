// The pressure of sunlight on a sphere, and the conical shadow of a spherical planet.
#pragma once

#include <cmath>

#include <pairfold/detail/constants.hpp>
#include <pairfold/math.hpp>
#include <pairfold/vec.hpp>

#include "formula/kernels/functions.hpp"

namespace pairfold::orbits {

// The IAU's nominal Sun of 2015: its radius in km, and 1361 W/m^2 at one astronomical unit.
inline constexpr double sun_radius = 695'700;
inline constexpr double astronomical_unit = 149'597'870.7;
inline constexpr double solar_pressure = 1361.0 / 299'792'458;

/// In km/s^2, for C_R A / m in m^2/kg.
template <class Real>
PAIRFOLD_INLINE Vec<Real, 3> full_sunlight(Real coefficient, const Vec<Real, 3>& sun,
                                           const Vec<Real, 3>& x) {
  constexpr auto strength =
      static_cast<Real>(solar_pressure / 1000 * astronomical_unit * astronomical_unit);
  const Real inverse_d = rsqrt(norm2(x - sun));
  return (coefficient * strength * inverse_d * inverse_d * inverse_d) * (x - sun);
}

/// The discs of the Sun and the planet as a satellite sees them: their angular radii, and the angle
/// between their centres.
template <class Real>
struct Discs {
  SinCos<Real> sun;
  SinCos<Real> planet;
  SinCos<Real> apart;

  /// From under the surface the planet fills half of the sky.
  PAIRFOLD_INLINE static Discs seen_from(const Vec<Real, 3>& x, const Vec<Real, 3>& sun,
                                         Real radius) {
    const auto acute = [](Real sine) { return SinCos<Real>{sine, std::sqrt(1 - sine * sine)}; };
    const Real inverse_r = rsqrt(norm2(x));
    const Real inverse_d = rsqrt(norm2(x - sun));
    const Vec<Real, 3> up = inverse_r * x;
    const Vec<Real, 3> ray = inverse_d * (x - sun);
    return {acute(detail::smaller(static_cast<Real>(sun_radius) * inverse_d, Real{1})),
            acute(detail::smaller(radius * inverse_r, Real{1})),
            {std::sqrt(norm2(cross(up, ray))), dot(up, ray)}};
  }

  /// The share of the Sun that is seen, where that is 1 or 0, and otherwise -1.
  PAIRFOLD_INLINE Real plain_share() const {
    const Real middle = apart.cos - planet.cos * sun.cos;
    const Real half_width = planet.sin * sun.sin;
    const Real covered = detail::smaller(middle - half_width, planet.sin - sun.sin);
    // Given whole numbers here, Intel's SYCL compiler for CPUs turns the -1 into 1.
    return middle <= -half_width ? Real{1} : covered >= 0 ? Real{0} : Real{-1};
  }

  /// The share that is seen anywhere, with both discs taken as flat and the Sun's as even.
  PAIRFOLD_INLINE Real share() const {
    using formula::math::atan2;
    const Real a = atan2(sun.sin, sun.cos);
    const Real b = atan2(planet.sin, planet.cos) / a;  // in radii of the Sun
    const Real c = atan2(apart.sin, apart.cos) / a;
    // The rims cross at (x, +-y) from the Sun's centre, and cut a segment off each disc.
    const Real x = ((c - b) * (c + b) + 1) / (2 * c);
    const Real y = std::sqrt(detail::larger(1 - x * x, Real{0}));
    const Real lens = atan2(y, x) + b * b * atan2(y, c - x) - c * y;
    const Real inner = detail::smaller(b * b, Real{1});
    const Real hidden = c <= std::abs(b - 1) ? inner : lens / static_cast<Real>(detail::pi);
    return c >= b + 1 ? 1 : 1 - hidden;
  }
};

}  // namespace pairfold::orbits
