// What the main part of gravity says about an orbit: a first guess, the length of a segment, and
// the gradient.
#pragma once

#include <cmath>

#include <pairfold/detail/constants.hpp>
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
  Real a_over_r0 = 1;
  Real per_motion = 0;

  template <int D>
  PAIRFOLD_INLINE static KeplerGuess of(Real mu, const Vec<Real, D>& x, const Vec<Real, D>& v) {
    const Real inverse_r = rsqrt(norm2(x));
    const Real inverse_a = 2 * inverse_r - norm2(v) / mu;
    const Real n = inverse_a * std::sqrt(mu * inverse_a);
    const Real e_cos = 1 - inverse_a / inverse_r;
    const Real e_sin = dot(x, v) * n / (mu * inverse_a);
    if (e_cos * e_cos + e_sin * e_sin < Real{0.1}) return {n, e_cos, e_sin, 1 / (1 - e_cos), 1 / n};
    const Real circular = inverse_r * std::sqrt(mu * inverse_r);
    return {circular, 0, 0, 1, 1 / circular};
  }

  /// f, g, f' and g'
  PAIRFOLD_INLINE Vec<Real, 4> after(Real time) const {
    return at_mean_anomaly(sincos(mean_motion * time));
  }

  /// The same for a gain in the mean anomaly.
  PAIRFOLD_INLINE Vec<Real, 4> at_mean_anomaly(SinCos<Real> mean) const {
    // One Newton step on Kepler's equation from the mean anomaly, and the sine and cosine after it.
    const Real step =
        (e_cos * mean.sin - e_sin * (1 - mean.cos)) / (1 - e_cos * mean.cos + e_sin * mean.sin);
    const Real step_cos = 1 - step * step / 2;
    const Real sine = mean.sin * step_cos + mean.cos * step;
    const Real cosine = mean.cos * step_cos - mean.sin * step;
    const Real a_over_r = 1 / (1 - e_cos * cosine + e_sin * sine);
    return {1 - a_over_r0 * (1 - cosine), ((1 - e_cos) * sine + e_sin * (1 - cosine)) * per_motion,
            -mean_motion * a_over_r0 * a_over_r * sine, 1 - a_over_r * (1 - cosine)};
  }
};

/// The longest segment from (x, v) that a series of this degree resolves on the osculating ellipse,
/// or infinity if that is round or open. `way` is 1 or -1 with the direction of time.
///
/// The motion is singular at a complex time beside each periapsis. Coefficients fall as rho^-k,
/// where rho + 1 / rho is twice that point's distances from the segment's ends over its length. The
/// last one makes a relative error of about rho^-degree / e.
template <class Real, int D>
PAIRFOLD_INLINE double resolved_arc(Real mu, const Vec<Real, D>& x, const Vec<Real, D>& v,
                                    double way, int degree, double tolerance) {
  const double r = std::sqrt(double{norm2(x)});
  const double e_cos = r * norm2(v) / mu - 1;
  const double inverse_a = (1 - e_cos) / r;
  const double outward = way * dot(x, v);
  const double e2 = e_cos * e_cos + outward * outward / mu * inverse_a;
  if (!(e2 > 4e-4 && e2 < 1 - 1e-6)) return backends::infinity<double>;
  const double e_sin = outward * std::sqrt(inverse_a / mu);
  const double roundness = std::sqrt(1 - e2);
  const double log_e = pairfold::log(e2) / 2;
  // These are mean anomalies.
  const double beside = pairfold::log(1 + roundness) - log_e - roundness;
  const double since = std::atan2(e_sin, e_cos) - e_sin;
  const double rho = pairfold::exp((1.5 - log_e - pairfold::log(tolerance)) / degree);
  const double ratio = (rho + 1 / rho) / 2;
  const auto arc = [&](double until) {
    return 2 * (ratio * std::sqrt(until * until + beside * beside) - until) / (ratio * ratio - 1);
  };
  return smaller(arc(-since), arc(2 * pi - since)) / (inverse_a * std::sqrt(mu * inverse_a));
}

/// Two-body and J2 gravity, for numbers or packs.
template <class Real, class Pack>
struct OblateGravity {
  Vec<Pack, 3> force;
  /// The gradient is stiffness (radial x x' - 1 + tilt (x z' + z x') - axial z z'), where z is the
  /// unit vector along the axis. These are its four factors, to first order in J2.
  Vec<Pack, 4> gradient;

  /// `bulge` is 1.5 J2 R^2.
  PAIRFOLD_INLINE static OblateGravity at(const Vec<Pack, 3>& x, Pack inverse_r, Real mu,
                                          Real bulge) {
    const Pack inverse_r2 = inverse_r * inverse_r;
    const Pack central = mu * inverse_r * inverse_r2;
    const Pack share = bulge * inverse_r2;
    const Pack flatness = 1 - 5 * x[2] * x[2] * inverse_r2;
    const Pack stiffness = central + central * share * flatness;
    const Pack axial = share + share;
    return {{-stiffness * x[0], -stiffness * x[1], -(stiffness + central * axial) * x[2]},
            {stiffness, inverse_r2 * (3 + axial * (flatness + flatness - 1)),
             5 * x[2] * inverse_r2 * axial, axial}};
  }
};

/// The first two of those factors for a central force, in any dimension.
template <class Real, int D>
PAIRFOLD_INLINE Vec<Real, 2> central_gradient(Real mu, const Vec<Real, D>& x) {
  const Real inverse_r = rsqrt(norm2(x));
  const Real inverse_r2 = inverse_r * inverse_r;
  return {mu * inverse_r * inverse_r2, 3 * inverse_r2};
}

}  // namespace pairfold::detail::picard
