// One Fourier mode of the image stress, proportional to exp(i k.x).
//
// With e along k and n = z x e, it splits into plane strain in (e, z) and antiplane shear along n.
// Each face sends in a wave that decays with p = k depth, so nothing can overflow:
//
//     s_zz = psi = the sum over both faces of (A + B p) exp(-p)
//     s_ez = i psi',  s_ee = -psi'',  s_nn = nu (s_ee + s_zz),  where ' is d / d(k z)
//     s_nz = chi = the sum over both faces of C exp(-p),  s_en = i chi'
#pragma once

#include <pairfold/detail/constants.hpp>
#include <pairfold/detail/phasor.hpp>
#include <pairfold/math.hpp>

#include "dislocation/segments/lines.hpp"

namespace pairfold::dislocation {

using Phasor = detail::Phasor<double>;

struct Wave {
  Phasor a;
  Phasor b;
  Phasor c;

  PAIRFOLD_INLINE Wave at_depth(double p) const {
    const double decay = pairfold::exp(-p);
    return {decay * (a + p * b), decay * b, decay * c};
  }
};

struct Mode {
  Vec<double, 2> frequency;  // k / (2 pi)
  Vec<double, 2> e;
  double k;
  Wave top;
  Wave bottom;

  PAIRFOLD_INLINE Phasor phase_at(double x, double y) const {
    const SinCos<double> angle = sincos_turns(frequency[0] * x + frequency[1] * y);
    return {angle.cos, angle.sin};
  }

  /// The real part of `phase` times the amplitudes at the height z, which is within -h to h.
  PAIRFOLD_INLINE Tensor stress(const Phasor& phase, double z, double h, double nu) const {
    const Wave upper = top.at_depth(k * (h - z));
    const Wave lower = bottom.at_depth(k * (h + z));
    const double zz = (phase * (upper.a + lower.a)).re;
    const double trace = 2 * (phase * (upper.b + lower.b)).re;  // ee + zz
    const double ee = trace - zz;
    const double nn = nu * trace;
    const double ez = (times_i(phase) * (upper.a - upper.b - lower.a + lower.b)).re;
    const double nz = (phase * (upper.c + lower.c)).re;
    const double en = (times_i(phase) * (upper.c - lower.c)).re;

    const double cosine2 = e[0] * e[0];
    const double sine2 = e[1] * e[1];
    const double product = e[0] * e[1];
    return {ee * cosine2 + nn * sine2 - 2 * en * product,
            ee * sine2 + nn * cosine2 + 2 * en * product,
            zz,
            (ee - nn) * product + en * (cosine2 - sine2),
            ez * e[1] + nz * e[0],
            ez * e[0] - nz * e[1]};
  }
};

/// The mode that has the given xz, yz and zz on each face. Its parts that are even and odd in z are
/// independent, and each is a 2 x 2 system and a division.
KOKKOS_INLINE_FUNCTION Mode mode_with(const Vec<double, 2>& frequency, double h,
                                      const Vec<Phasor, 3>& top, const Vec<Phasor, 3>& bottom) {
  const double cycles = std::sqrt(norm2(frequency));
  if (cycles == 0) return {};
  Mode mode{frequency, frequency / cycles, 2 * detail::pi * cycles, {}, {}};
  const Vec<double, 2>& e = mode.e;
  const double across = 2 * mode.k * h;
  const double lost = std::expm1(-across);

  for (int parity = -1; parity <= 1; parity += 2) {
    const double s = parity;
    const Phasor psi = 0.5 * (top[2] + s * bottom[2]);
    const Phasor psi_slope =
        -0.5 * times_i(e[0] * (top[0] - s * bottom[0]) + e[1] * (top[1] - s * bottom[1]));
    const Phasor chi = 0.5 * (e[0] * (top[1] + s * bottom[1]) - e[1] * (top[0] + s * bottom[0]));

    // psi = plus A + ramp B, and psi' = minus A - (minus + ramp) B.
    const double plus = (1 + s) + s * lost;
    const double minus = (1 - s) - s * lost;
    const double ramp = s * across * (1 + lost);
    const double determinant = plus * minus + 2 * ramp;
    const Wave wave{((minus + ramp) * psi + ramp * psi_slope) / determinant,
                    (minus * psi - plus * psi_slope) / determinant, chi / plus};
    mode.top = {mode.top.a + wave.a, mode.top.b + wave.b, mode.top.c + wave.c};
    mode.bottom = {mode.bottom.a + s * wave.a, mode.bottom.b + s * wave.b,
                   mode.bottom.c + s * wave.c};
  }
  return mode;
}

}  // namespace pairfold::dislocation
