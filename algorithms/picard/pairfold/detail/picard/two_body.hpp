// What the central force alone says about an orbit: a first guess, and how errors feed back.
#pragma once

#include <cmath>

#include <pairfold/math.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail::picard {

/// x(t) = f x0 + g v0 and v(t) = f' x0 + g' v0, on the osculating ellipse if that is nearly round,
/// and else under the force -n^2 x that agrees with gravity at x0.
template <class Real>
struct KeplerGuess {
  Real mean_motion = 0;
  Real e_cos = 0;  // eccentricity times the cosine and sine of the eccentric anomaly at x0
  Real e_sin = 0;

  template <int D>
  PAIRFOLD_INLINE static KeplerGuess of(Real mu, const Vec<Real, D>& x, const Vec<Real, D>& v) {
    const Real inverse_r = rsqrt(norm2(x));
    const Real inverse_a = 2 * inverse_r - norm2(v) / mu;
    const Real n = inverse_a * std::sqrt(mu * inverse_a);
    const KeplerGuess ellipse{n, 1 - inverse_a / inverse_r, dot(x, v) * n / (mu * inverse_a)};
    if (ellipse.e_cos * ellipse.e_cos + ellipse.e_sin * ellipse.e_sin < Real{0.1}) return ellipse;
    return {inverse_r * std::sqrt(mu * inverse_r), 0, 0};
  }

  /// f, g, f' and g'
  PAIRFOLD_INLINE Vec<Real, 4> after(Real time) const {
    // One Newton step on Kepler's equation from the mean anomaly, and the sine and cosine after it.
    const SinCos<Real> mean = sincos(mean_motion * time);
    const Real step =
        (e_cos * mean.sin - e_sin * (1 - mean.cos)) / (1 - e_cos * mean.cos + e_sin * mean.sin);
    const Real step_cos = 1 - step * step / 2;
    const Real sine = mean.sin * step_cos + mean.cos * step;
    const Real cosine = mean.cos * step_cos - mean.sin * step;
    const Real a_over_r0 = 1 / (1 - e_cos);
    const Real a_over_r = 1 / (1 - e_cos * cosine + e_sin * sine);
    return {1 - a_over_r0 * (1 - cosine),
            ((1 - e_cos) * sine + e_sin * (1 - cosine)) * (1 / mean_motion),
            -mean_motion * a_over_r0 * a_over_r * sine, 1 - a_over_r * (1 - cosine)};
  }
};

/// mu / r^3 and 3 / r^2: with x, they give the gradient of the central force.
template <class Real, int D>
PAIRFOLD_INLINE Vec<Real, 2> gradient_factors(Real mu, const Vec<Real, D>& x) {
  const Real inverse_r = rsqrt(norm2(x));
  const Real inverse_r2 = inverse_r * inverse_r;
  return {mu * inverse_r * inverse_r2, 3 * inverse_r2};
}

template <class Pack, int D>
PAIRFOLD_INLINE Vec<Pack, D> gradient_times(const Vec<Pack, 2>& factors, const Vec<Pack, D>& x,
                                            const Vec<Pack, D>& shift) {
  return factors[0] * (factors[1] * dot(x, shift) * x - shift);
}

}  // namespace pairfold::detail::picard
