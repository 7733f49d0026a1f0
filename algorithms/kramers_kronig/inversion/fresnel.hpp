// The optical depth, -ln T or -ln R, that each kind of sample has at one frequency.
#pragma once

#include <pairfold/detail/constants.hpp>
#include <pairfold/vec.hpp>

#include "differentials.hpp"

namespace pairfold::kk {

/// p^2 = exp(4 pi i waves N), for a film of index N that is `waves` wavelengths thick.
PAIRFOLD_INLINE Number round_trip(Number index, double waves) {
  // Noise can give a thick film gain enough to lase.
  const double decay = pairfold::exp(detail::smaller(-4 * detail::pi * waves * index.im, 0.5));
  const SinCos<double> phase = sincos_turns(2 * waves * index.re);
  return {decay * phase.cos, decay * phase.sin};
}

/// That film between air and a thick substrate of index S, which returns the share `back` of the
/// power. Airy's sums for the way through, and for the reflection from the substrate's side, are
///
///     t = 4 N p / (front + echo)        r = (inner + outer) / (front + echo)
///
/// and T is |t|^2 / (1 - back |r|^2), over the same for no film. Without fringes, powers add in
/// place of amplitudes.
template <bool Fringes>
PAIRFOLD_INLINE Graded film_depth(Number index, double waves, Number trip, Number S, double back) {
  const double turn = 4 * detail::pi * waves;
  const Analytic N{index, {1, 0}};
  const Analytic p2{trip, times_i(trip) * turn};
  const Analytic returned = (N - 1) * p2;
  const Analytic front = (N + 1) * (N + S);
  const Analytic echo = returned * (N - S) * -1.0;
  const Analytic inner = (N + 1) * (N - S) * -1.0;
  const Analytic outer = returned * (N + S);
  const Graded loss =
      Fringes ? power(front + echo) - power(inner + outer) * back
              : power(front) - power(echo) - (power(inner) + power(outer) - power(echo) * 2) * back;
  const double bare =
      4 * (squared_modulus(S + Number{1, 0}) - back * squared_modulus(S - Number{1, 0}));
  return logarithm(loss / (power(N) * bare)) + Graded{turn * index.im, 0, turn};
}

/// A sample of index N on a crystal. Each polarisation keeps to itself over the bounces.
PAIRFOLD_INLINE Graded atr_depth(Number index, double crystal, double sin_angle, double cos_angle,
                                 double s_share, double bounces) {
  const Analytic epsilon{index * index, index * 2.0};
  const double along = crystal * sin_angle;
  const double across = crystal * cos_angle;
  const Number root = passive_root((epsilon - along * along).value);
  const Analytic q{root, quotient(index, root)};
  const Analytic p_near = epsilon * across;
  const Analytic p_far = q * (crystal * crystal);
  const auto after_all = [=](Graded once) { return exponential(logarithm(once) * bounces); };
  const Graded s = after_all(power(q - across) / power(q + across));
  const Graded p = after_all(power(p_near - p_far) / power(p_near + p_far));
  return logarithm(s * s_share + p * (1 - s_share)) * -1.0;
}

/// A bulk sample, as a function of ln r for s-polarised light. By Azzam's relation, p-polarised
/// light has r (r + c) / (1 + r c), where c is the cosine of twice the angle.
PAIRFOLD_INLINE Graded bulk_depth(Number log_r, double c, double s_share) {
  const SinCos<double> phase = pairfold::sincos(log_r.im);
  const Number value = Number{phase.cos, phase.sin} * pairfold::exp(log_r.re);
  const Analytic r{value, value};
  const Graded p_over_s = power(r + c) / power(r * c + 1);
  return Graded{-2 * log_r.re, -2, 0} - logarithm(p_over_s * (1 - s_share) + s_share);
}

/// N from that r = (q - cos) / (q + cos), where q^2 = N^2 - sin^2.
KOKKOS_INLINE_FUNCTION Number bulk_index(Number log_r, double sin_angle, double cos_angle) {
  constexpr double mirror = -5e-7;  // for what noise has taken to 1 or past it
  const SinCos<double> phase = pairfold::sincos(log_r.im);
  const Number r = Number{phase.cos, phase.sin} * pairfold::exp(detail::smaller(log_r.re, mirror));
  const Number q = quotient(Number{1, 0} + r, Number{1, 0} - r) * cos_angle;
  const Number root = passive_root(q * q + Number{sin_angle * sin_angle, 0});
  return root * std::copysign(1.0, root.re);
}

}  // namespace pairfold::kk
