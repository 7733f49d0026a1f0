// Numbers that carry their derivatives with respect to one complex variable z.
#pragma once

#include <cmath>

#include <pairfold/detail/phasor.hpp>
#include <pairfold/math.hpp>

namespace pairfold::kk {

using Number = detail::Phasor<double>;

PAIRFOLD_INLINE double squared_modulus(Number z) { return z.re * z.re + z.im * z.im; }

PAIRFOLD_INLINE Number quotient(Number a, Number b) {
  return a * conjugate(b) * (1 / squared_modulus(b));
}

/// The root that a passive medium has, with Im z >= 0. It is cut along the negative imaginary axis,
/// so that it stays smooth where noise takes Im z below 0.
PAIRFOLD_INLINE Number passive_root(Number z) {
  const Number turned{z.im, -z.re};
  const double larger =
      std::sqrt((std::sqrt(squared_modulus(z)) + std::abs(turned.re)) / 2 + 1e-30);
  const double smaller = turned.im / (2 * larger);
  const bool right = turned.re >= 0;
  const Number root{right ? larger : std::abs(smaller),
                    right ? smaller : std::copysign(larger, turned.im)};
  return root * Number{0.7071067811865476, 0.7071067811865476};
}

/// An analytic function of z.
struct Analytic {
  Number value;
  Number slope;

  PAIRFOLD_INLINE Analytic operator+(Analytic b) const {
    return {value + b.value, slope + b.slope};
  }
  PAIRFOLD_INLINE Analytic operator-(Analytic b) const {
    return {value - b.value, slope - b.slope};
  }
  PAIRFOLD_INLINE Analytic operator+(Number b) const { return {value + b, slope}; }
  PAIRFOLD_INLINE Analytic operator-(Number b) const { return {value - b, slope}; }
  PAIRFOLD_INLINE Analytic operator+(double b) const { return {{value.re + b, value.im}, slope}; }
  PAIRFOLD_INLINE Analytic operator-(double b) const { return *this + -b; }
  PAIRFOLD_INLINE Analytic operator*(double b) const { return {value * b, slope * b}; }
  PAIRFOLD_INLINE Analytic operator*(Analytic b) const {
    return {value * b.value, slope * b.value + value * b.slope};
  }
};

/// A real function of z, with its derivatives along Re z and Im z.
struct Graded {
  double value;
  double by_re;
  double by_im;

  PAIRFOLD_INLINE Graded operator+(Graded b) const {
    return {value + b.value, by_re + b.by_re, by_im + b.by_im};
  }
  PAIRFOLD_INLINE Graded operator-(Graded b) const { return *this + b * -1.0; }
  PAIRFOLD_INLINE Graded operator+(double b) const { return {value + b, by_re, by_im}; }
  PAIRFOLD_INLINE Graded operator*(double b) const { return {value * b, by_re * b, by_im * b}; }
  PAIRFOLD_INLINE Graded operator/(Graded b) const {
    const double inverse = 1 / b.value;
    const double ratio = value * inverse;
    return {ratio, (by_re - ratio * b.by_re) * inverse, (by_im - ratio * b.by_im) * inverse};
  }
};

PAIRFOLD_INLINE Graded power(Analytic f) {
  const Number product = conjugate(f.value) * f.slope;
  return {squared_modulus(f.value), 2 * product.re, -2 * product.im};
}

PAIRFOLD_INLINE Graded logarithm(Graded f) {
  const double inverse = 1 / f.value;
  return {pairfold::log(f.value), f.by_re * inverse, f.by_im * inverse};
}

PAIRFOLD_INLINE Graded exponential(Graded f) {
  const double value = pairfold::exp(f.value);
  return {value, value * f.by_re, value * f.by_im};
}

}  // namespace pairfold::kk
