#pragma once

#include <pairfold/math.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::orbits {

/// mu ((s - x) / |s - x|^3 - s / |s|^3): the pull of a body at s on a satellite at x, less that on
/// the planet. The Sun's two pulls agree to four digits, and Battin's form does not subtract them.
template <class Real>
PAIRFOLD_INLINE Vec<Real, 3> third_body_pull(Real mu, const Vec<Real, 3>& s,
                                             const Vec<Real, 3>& x) {
  const Real inverse_d = rsqrt(norm2(s - x));
  const Real inverse_s = rsqrt(norm2(s));
  const Real q = dot(x, x - 2 * s) * inverse_s * inverse_s;  // d^2 / s^2 - 1
  const Real inverse_d3 = inverse_d * inverse_d * inverse_d;
  const Real inverse_s3 = inverse_s * inverse_s * inverse_s;
  const Real f = q * (3 + q * (3 + q)) * (inverse_d3 / (inverse_d3 + inverse_s3));  // d^3 / s^3 - 1
  return (-mu * inverse_d3) * (x + f * s);
}

}  // namespace pairfold::orbits
