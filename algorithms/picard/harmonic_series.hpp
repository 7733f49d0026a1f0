// The gradient of a gravity field's harmonics, without a singularity at the poles.
//
// Each Cartesian derivative of a solid harmonic is a sum of solid harmonics of the next degree
// (Cunningham, 1970). So each component of the force is a series of its own,
//
//     Re sum_m (rho xi)^m sum_n K_nm rho^(n - m + 1) A_nm(u)
//
// with rho = radius/r, u = z/r, xi = (x + i y)/r, and the polynomial A_nm = P_nm / |xi|^m.
#pragma once

#include <vector>

#include <pairfold/detail/call.hpp>
#include <pairfold/orbits.hpp>

namespace pairfold::orbits {

/// A_nm is rescaled, and K_nm with it, so that A_(n+1)m = rise u A_nm - A_(n-1)m.
template <class Real>
struct HarmonicTerm {
  Real rise;
  Vec<Real, 3> real;
  Vec<Real, 3> imaginary;
};

/// A field as two-body and J2 gravity, and a series for the rest.
template <class Real>
struct SplitField {
  OblateBody<Real> body;
  int degree = 0;  // of the series
  int order = 0;
  std::vector<HarmonicTerm<Real>> terms;  // by falling m, then rising n; empty if there is no rest
};

/// Also checks the field.
template <class Real>
SplitField<Real> split_field(const detail::Call& call, const Gravity& gravity);

/// The series' force at `scaled` = radius x / r^2, which is (rho xi, rho u), for a pack of points.
template <class Real, class Pack>
PAIRFOLD_INLINE Vec<Pack, 3> sum_harmonics(const HarmonicTerm<Real>* term, int degree, int order,
                                           const Vec<Pack, 3>& scaled, Pack rho) {
  using Vector = Vec<Pack, 3>;
  const Pack rho2 = rho * rho;
  Vector real{};
  Vector imaginary{};
  for (int m = order; m >= 0; --m) {
    const Vector turned = scaled[0] * real - scaled[1] * imaginary;
    imaginary = scaled[0] * imaginary + scaled[1] * real;
    real = turned;
    Pack current = rho;
    Pack previous{};
    for (int n = m; n <= degree; ++n, ++term) {
      detail::unroll<3>([&](int d) {
        real[d] += term->real[d] * current;
        imaginary[d] += term->imaginary[d] * current;
      });
      const Pack next = (term->rise * scaled[2]) * current - rho2 * previous;
      previous = current;
      current = next;
    }
  }
  return real;
}

}  // namespace pairfold::orbits
