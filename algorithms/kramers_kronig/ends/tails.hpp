// The integrals over the unmeasured range, in closed form. Each is the PV of
//
//     f(x) [1/(x - pole) + mirror/(x + pole)] dx
//
// beyond one end of the grid. `mirror` is 1 for an imaginary part and -1 for a real part.
#pragma once

#include <cmath>

#include <pairfold/detail/constants.hpp>
#include <pairfold/detail/tiling.hpp>
#include <pairfold/kramers_kronig/terms.hpp>

#include "kramers_kronig/rules/segment.hpp"

namespace pairfold::kk {

/// PV of the integral of t^power / (1 - q^2 t^2) from 0 to 1, for a multiple of 1/2 from -1/2 up.
/// `gap` is |1 - q|, which the caller knows better.
KOKKOS_INLINE_FUNCTION double power_integral(double power, double q, double gap) {
  if (q < 0.5) {
    double sum = 0;
    double term = 1;
    for (int n = 0; term > 1e-17; ++n, term *= q * q) sum += term / (power + 1 + 2 * n);
    return sum;
  }
  const double base = power - 2 * std::floor((power + 0.5) / 2);
  double value = 0;
  if (base == 0) {
    value = std::log((1 + q) / gap) / (2 * q);
  } else if (base == 1) {
    value = -std::log((1 + q) * gap) / (2 * q * q);
  } else {
    const double root = std::sqrt(q);
    const double atanh = std::log((1 + root) * (1 + root) / gap) / 2;
    value = base < 0 ? (atanh + std::atan(root)) / root : (atanh - std::atan(root)) / (q * root);
  }
  for (double reached = base; reached < power; reached += 2) {
    value = (value - 1 / (reached + 1)) / (q * q);
  }
  return value;
}

/// The real part of Legendre's chi function, the sum of q^(2n+1) / (2n+1)^2, for q >= 0.
KOKKOS_INLINE_FUNCTION double legendre_chi(double q) {
  constexpr double at_one = detail::pi * detail::pi / 8;
  const double inside = q > 1 ? 1 / q : q;
  const double reflected = (1 - inside) / (1 + inside);
  const double z = detail::smaller(inside, reflected);
  double sum = 0;
  double term = z;
  for (int odd = 1; term > 1e-17 * z; odd += 2, term *= z * z) sum += term / (odd * odd);
  if (z < inside) sum = at_one - sum - (z > 0 ? std::log(inside) * std::log(z) / 2 : 0);
  return q > 1 ? 2 * at_one - sum : sum;
}

/// One end of the grid.
struct End {
  bool high;
  double node;
  double step;  // to its neighbour
  double foot;  // the node at which its ramp has fallen to 0

  /// For a straight line from 1 at the end to 0 at `zero`, on either side.
  KOKKOS_FUNCTION double slope_to(double zero, double pole, double mirror) const {
    const bool up = zero > node;
    const auto over = [&](double at) {
      return segment_integral(up ? node : zero, up ? zero : node, up ? 1 : 0, up ? 0 : 1, at);
    };
    return over(pole) + mirror * over(-pole);
  }

  KOKKOS_FUNCTION double ramp(double pole, double mirror) const {
    return slope_to(foot, pole, mirror);
  }

  /// For f = 1 at the end.
  KOKKOS_FUNCTION double tail(const Tail& shape, double pole, double mirror) const {
    if (shape.shape == Tail::Shape::power) return power_tail(shape.exponent, pole, mirror);
    if (node == 0) return 0;
    return slope_to(high ? node + step : node - detail::smaller(step, node), pole, mirror);
  }

  /// For f = (x / node)^exponent.
  KOKKOS_FUNCTION double power_tail(double exponent, double pole, double mirror) const {
    const bool odd = mirror > 0;
    if (node == 0) return 0;
    if (pole == 0) return odd ? 2 / std::abs(exponent) : 0;
    const double q = ratio(pole);
    const double gap = pole == node ? 1 : std::abs(node - pole) / (high ? node : pole);
    const double power = high ? -exponent - (odd ? 1 : 0) : exponent + (odd ? 1 : 0);
    const double factor = high ? (odd ? 2 : 2 * q) : (odd ? -2 * q * q : -2 * q);
    return factor * power_integral(power, q, gap);
  }

  /// For a real part f = ln(x / node).
  KOKKOS_FUNCTION double logarithmic_tail(double pole) const {
    return node == 0 || pole == 0 ? 0 : 2 * legendre_chi(ratio(pole));
  }

  KOKKOS_FUNCTION double ratio(double pole) const { return high ? pole / node : node / pole; }
};

}  // namespace pairfold::kk
