// The integral of a straight piece of spectrum over a pole. With u = half its width over the
// distance from the pole to its middle, the PV of the integral of f(x) / (x - pole) is
//
//     2 mean atanh(u) - rise (atanh(u) / u - 1)
//
// Far from the pole a series in u keeps the digits that the textbook's difference of logarithms
// loses, and costs less.
#pragma once

#include <cmath>

#include <pairfold/backends/polynomial_math.hpp>

#include "kramers_kronig/grid.hpp"

namespace pairfold::kk {

template <class Real>
struct Line {
  Real twice_mean;
  Real rise;
  Real half_width;
};

template <class Real>
PAIRFOLD_INLINE Line<Real> line_through(Real left, Real right, Real width) {
  return {left + right, right - left, width / 2};
}

/// atanh(u) / u - 1 as a function of z = u^2, for |u| <= 1/5: Chebyshev fits.
PAIRFOLD_INLINE float atanh_excess(float z) {
  return z * backends::polynomial::horner(z, 0.333333567, 0.199895089, 0.149778022);
}

PAIRFOLD_INLINE double atanh_excess(double z) {
  return z * backends::polynomial::horner(z, 0.33333333333333467, 0.19999999999672823,
                                          0.14285714416339864, 0.11111091590340632,
                                          0.09092294301902219, 0.076421163285503158,
                                          0.075568404467655996);
}

/// `from` is the segment's lower end less the pole. Two kernels must agree on this to the bit,
/// which they do: the only product that a compiler could fuse with a sum is an exact halving.
template <class Real>
PAIRFOLD_INLINE bool is_far(const Line<Real>& f, Real from) {
  return std::abs(from + f.half_width) > near_half_widths * f.half_width;
}

/// The integral if the segment is far, and else 0.
template <class Real>
PAIRFOLD_INLINE Real far_integral(const Line<Real>& f, Real from) {
  const Real ratio = f.half_width / (from + f.half_width);
  const Real u = is_far(f, from) ? ratio : 0;
  const Real first_term = f.twice_mean * u;
  return first_term + atanh_excess(u * u) * (first_term - f.rise);
}

/// The integral from a to b if the segment is near. An end on the pole adds f ln 0, which the piece
/// on its other side takes away again. Both put the pole's frequency in place of that 0, as the
/// tails' closed forms do.
KOKKOS_INLINE_FUNCTION double near_integral(const Line<double>& f, double a, double b,
                                            double pole) {
  const auto distance = [=](double x) {
    if (x != pole) return std::abs(x - pole);
    return pole != 0 ? std::abs(pole) : 1;
  };
  const double atanh = std::log(distance(b) / distance(a)) / 2;
  return f.twice_mean * atanh - f.rise * (atanh * ((a - pole) / f.half_width + 1) - 1);
}

/// The integral from a to b, over which f runs straight from `left` to `right`.
KOKKOS_INLINE_FUNCTION double segment_integral(double a, double b, double left, double right,
                                               double pole) {
  const Line<double> f = line_through(left, right, b - a);
  return is_far(f, a - pole) ? far_integral(f, a - pole) : near_integral(f, a, b, pole);
}

}  // namespace pairfold::kk
