// A Butterworth low-pass filter of order 5.
#pragma once

#include <cmath>
#include <cstdint>

#include <pairfold/detail/constants.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::bf {

/// The bilinear transform as trapezoidal integrators: one pole and two state-variable sections.
/// Unlike the direct form, it keeps its accuracy in float at a low cut-off.
template <class Real>
struct Butterworth {
  static constexpr int order = 5;

  /// Of filters side by side: the pole's, and the band pass and the low pass of each section.
  template <int Lanes>
  using State = Real[order][Lanes];

  Real gain;  ///< Of an integrator.
  Real pole_gain;
  Real section_gain[2];

  /// In cycles per sample.
  static Butterworth at(double cutoff) {
    const double g = std::tan(detail::pi * cutoff);
    const auto section = [&](int k) {
      return static_cast<Real>(1 / (1 + g * (g + 2 * std::cos(k * detail::pi / 5))));
    };
    return {static_cast<Real>(g), static_cast<Real>(g / (1 + g)), {section(1), section(2)}};
  }

  /// As after a constant input of x.
  template <int Lanes>
  PAIRFOLD_INLINE static void settle(State<Lanes>& state, std::int64_t lane, Real x) {
    detail::unroll<order>([&](int k) { state[k][lane] = k % 2 == 0 ? x : 0; });
  }

  template <int Lanes>
  PAIRFOLD_INLINE Real step(State<Lanes>& state, std::int64_t lane, Real x) const {
    Real& pole = state[0][lane];
    Real y = pole + pole_gain * (x - pole);
    pole = 2 * y - pole;
    detail::unroll<2>([&](int k) {
      Real& band = state[2 * k + 1][lane];
      Real& low = state[2 * k + 2][lane];
      const Real passed = section_gain[k] * (band + gain * (y - low));
      y = low + gain * passed;
      band = 2 * passed - band;
      low = 2 * y - low;
    });
    return y;
  }
};

}  // namespace pairfold::bf
