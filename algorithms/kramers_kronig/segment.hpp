// The integral of a straight piece of spectrum over a pole, free of cancellation and of branches.
#pragma once

#include <cmath>

#include <pairfold/backends/polynomial_math.hpp>

namespace pairfold::kk {

/// f(x) = mean + rise (x - middle) / width
template <class Real>
struct Line {
  Real mean;
  Real rise;
  Real width;
  Real half_inverse_width;
};

template <class Real>
PAIRFOLD_INLINE Line<Real> line_through(Real left, Real right, Real width) {
  return {left / 2 + right / 2, right - left, width, Real{0.5} / width};
}

/// atanh(s) / s - 1 as a function of z = s^2, for |s| <= 1/5: Chebyshev fits.
PAIRFOLD_INLINE float atanh_excess(float z) {
  return z * backends::polynomial::horner(z, 0.333333567, 0.199895089, 0.149778022);
}

PAIRFOLD_INLINE double atanh_excess(double z) {
  return z * backends::polynomial::horner(z, 0.33333333333333467, 0.19999999999672823,
                                          0.14285714416339864, 0.11111091590340632,
                                          0.09092294301902219, 0.076421163285503158,
                                          0.075568404467655996);
}

/// `value` times 2^octaves, which is within a factor of 3/2 of `goal`. Both are positive.
template <class Real>
struct Transposed {
  Real value;
  Real octaves;
};

template <class Real>
PAIRFOLD_INLINE Transposed<Real> transpose_to(Real goal, Real value) {
  using backends::polynomial::bit_cast;
  using F = backends::polynomial::Format<Real>;
  using Bits = typename F::Bits;
  // Read as an integer, a positive number is nearly its own logarithm to base 2.
  constexpr Bits octave = Bits{1} << F::fraction_bits;
  const Bits shift = (bit_cast<Bits>(goal) - bit_cast<Bits>(value) + octave / 2) & ~(octave - 1);
  const Bits biased = (shift + bit_cast<Bits>(Real{1})) >> F::fraction_bits;
  return {bit_cast<Real>(bit_cast<Bits>(value) + shift),
          bit_cast<Real>(biased | bit_cast<Bits>(F::integers)) - (F::integers + F::bias)};
}

/// PV of the integral of f(x) / (x - pole) over a segment whose ends are at `from` and `to` from
/// the pole. With u = width / (from + to), that is
///
///     mean ln|to / from| - rise (atanh(u) / u - 1),   where ln|to / from| = 2 atanh(u).
///
/// Far from the pole the series in u serves both terms. Near it, the same series gives the
/// logarithm once whole octaves are taken out, so either way there is one division.
///
/// An end on the pole adds f ln 0, which the piece on its other side takes away again. Both put
/// `touching` in place of that 0.
template <class Real>
PAIRFOLD_INLINE Real segment_integral(const Line<Real>& f, Real from, Real to, Real touching) {
  constexpr auto ln2 = static_cast<Real>(0.69314718055994531);
  const Real sum = from + to;
  const bool far = std::abs(sum) > 5 * f.width;
  const Real upper = to == 0 ? touching : std::abs(to);
  const Transposed<Real> lower = transpose_to(upper, from == 0 ? touching : std::abs(from));
  const Real s = (far ? f.width : upper - lower.value) / (far ? sum : upper + lower.value);
  const Real excess = atanh_excess(s * s);
  const Real logarithm = (far ? 0 : lower.octaves) * ln2 + 2 * (s * excess + s);
  const Real bend = far ? excess : logarithm * (sum * f.half_inverse_width) - 1;
  return f.mean * logarithm - f.rise * bend;
}

/// The distance that stands in for 0 at a pole. The tails' closed forms assume this choice.
template <class Real>
PAIRFOLD_INLINE Real touching_distance(Real pole) {
  return pole > 0 ? pole : 1;
}

/// `segment_integral` outside a vector loop, where a branch can skip the work that a far segment
/// does not need.
KOKKOS_INLINE_FUNCTION double lone_segment_integral(const Line<double>& f, double from, double to,
                                                    double touching) {
  const double u = f.width / (from + to);
  if (!(std::abs(u) < 0.2)) return segment_integral(f, from, to, touching);
  const double excess = atanh_excess(u * u);
  return f.mean * 2 * (u * excess + u) - f.rise * excess;
}

/// PV of the integral of f(x) [1/(x - pole) + mirror/(x + pole)] from a to b, where f runs straight
/// from `left` to `right`.
PAIRFOLD_INLINE double ramp_integral(double a, double b, double left, double right, double pole,
                                     double mirror) {
  const Line<double> f = line_through(left, right, b - a);
  const double touching = touching_distance(pole);
  return lone_segment_integral(f, a - pole, b - pole, touching) +
         mirror * lone_segment_integral(f, a + pole, b + pole, touching);
}

}  // namespace pairfold::kk
