// The elementary functions that <pairfold/math.hpp> lacks. They have no branches or calls, so that
// loops over them vectorise.
#pragma once

#include <cmath>
#include <limits>

#include <pairfold/detail/constants.hpp>
#include <pairfold/math.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::formula::math {

template <class Real>
PAIRFOLD_INLINE Real expm1(Real x) {
  constexpr int terms = sizeof(Real) == 4 ? 8 : 14;
  Real series = 1;
  detail::unroll<terms - 1>([&](int k) { series = 1 + series * x * (Real{1} / (terms - k)); });
  const Real large = pairfold::exp(x) - 1;
  return std::abs(x) < Real{0.5} ? x * series : large;
}

/// The quotient undoes the rounding of 1 + x.
template <class Real>
PAIRFOLD_INLINE Real log1p(Real x) {
  const Real sum = 1 + x;
  const Real plain = backends::polynomial::log(sum);
  const Real mended = plain - ((sum - 1) - x) / sum;
  return std::abs(plain) < 1 ? mended : plain;
}

template <class Real>
PAIRFOLD_INLINE Real tanh(Real x) {
  const Real fall = math::expm1(-2 * std::abs(x));
  return std::copysign(fall / (fall + 2), x);
}

/// Halves go away from 0.
template <class Real>
PAIRFOLD_INLINE Real round(Real x) {
  constexpr Real below_half = Real{0.5} - std::numeric_limits<Real>::epsilon() / 4;
  return std::trunc(x + std::copysign(below_half, x));
}

template <class Real>
PAIRFOLD_INLINE Real power(Real base, Real exponent) {
  const Real size = pairfold::exp(exponent * pairfold::log(std::abs(base)));
  const Real half = exponent / 2;
  const Real odd_or_fraction =
      std::floor(exponent) == exponent ? -size : backends::polynomial::Format<Real>::nan;
  const Real of_negative = std::floor(half) == half ? size : odd_or_fraction;
  const Real result = base < 0 ? of_negative : size;
  return exponent == 0 ? Real{1} : (base == 1 ? Real{1} : result);
}

/// Symmetries bring the angle within pi / 8, where its series is short. A zero has no sign.
template <class Real>
PAIRFOLD_INLINE Real atan2(Real y, Real x) {
  constexpr int terms = sizeof(Real) == 4 ? 9 : 20;
  constexpr auto pi = static_cast<Real>(detail::pi);
  const bool steep = std::abs(y) > std::abs(x);
  const Real low = steep ? std::abs(x) : std::abs(y);
  const Real high = steep ? std::abs(y) : std::abs(x);
  const bool turned = low > static_cast<Real>(0.41421356) * high;
  const Real quotient = (turned ? low - high : low) / (turned ? low + high : high);
  const Real t = low + high == 0 ? Real{0} : quotient;
  Real series = 0;
  detail::unroll<terms>([&](int k) { series = Real{1} / (2 * (terms - k) - 1) - t * t * series; });
  const Real in_octant = t * series + (turned ? pi / 4 : Real{0});
  const Real in_quadrant = steep ? pi / 2 - in_octant : in_octant;
  const Real in_half = x < 0 ? pi - in_quadrant : in_quadrant;
  return y < 0 ? -in_half : in_half;
}

/// NaN wins, as it does in a sum.
template <class Real>
PAIRFOLD_INLINE Real min(Real a, Real b) {
  return a < b ? a : (a >= b ? b : a + b);
}

template <class Real>
PAIRFOLD_INLINE Real max(Real a, Real b) {
  return a > b ? a : (a <= b ? b : a + b);
}

}  // namespace pairfold::formula::math
