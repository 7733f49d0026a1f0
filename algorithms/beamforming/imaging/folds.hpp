// What becomes of a pixel's terms. A fold keeps a few sums over the echoes s of one wave, each with
// its weight a and its factor a exp(2 pi i f t), and then adds them to the pixel's totals. A sum is
// a pack of frames or of pixels. Where waves share the factors, `apply` brings in each one's own.
#pragma once

#include <limits>

#include <pairfold/backends/gather.hpp>

#include "echo.hpp"

namespace pairfold::bf {

/// A weight, and that times a carrier: of a pack's lanes, or one for all of them.
template <class T>
struct Weighting {
  T weight;
  Phasor<T> factor;
};

template <class Pack, class T>
PAIRFOLD_INLINE Phasor<Pack> product(const Phasor<Pack>& z, const Phasor<T>& factor) {
  return {z.re * factor.re - z.im * factor.im, z.im * factor.re + z.re * factor.im};
}

/// sum += z factor, in four multiply-adds.
template <class Pack, class T>
PAIRFOLD_INLINE void add_product(Phasor<Pack>& sum, const Phasor<Pack>& z,
                                 const Phasor<T>& factor) {
  sum = {sum.re + z.re * factor.re - z.im * factor.im,
         sum.im + z.im * factor.re + z.re * factor.im};
}

/// Of real traces, which have no carrier.
template <class Real, int Width>
struct RealSum {
  using Pack = typename backends::Packs<Real, Width>::Pack;
  static constexpr int parts = 1;
  static constexpr int totals = 1;

  Pack sum = {};

  template <class T>
  PAIRFOLD_INLINE void add(const Phasor<Pack>& s, const Weighting<T>& echo) {
    sum += s.re * echo.factor.re;
  }
  template <class T>
  PAIRFOLD_INLINE void apply(const Weighting<T>& wave) {
    sum *= wave.weight;
  }
  PAIRFOLD_INLINE Kokkos::Array<Pack, totals> sums() const { return {{sum}}; }
};

template <class Real, int Width>
struct ComplexSum {
  using Pack = typename backends::Packs<Real, Width>::Pack;
  static constexpr int parts = 2;
  static constexpr int totals = 2;

  Phasor<Pack> sum = {};

  template <class T>
  PAIRFOLD_INLINE void add(const Phasor<Pack>& s, const Weighting<T>& echo) {
    add_product(sum, s, echo.factor);
  }
  template <class T>
  PAIRFOLD_INLINE void apply(const Weighting<T>& wave) {
    sum = product(sum, wave.factor);
  }
  PAIRFOLD_INLINE Kokkos::Array<Pack, totals> sums() const { return {{sum.re, sum.im}}; }
};

/// The same, for loops with so few packs that each sum would wait for its last multiply-add.
template <class Real, int Width>
struct SplitSum {
  using Pack = typename backends::Packs<Real, Width>::Pack;
  static constexpr int parts = 2;
  static constexpr int totals = 2;

  Phasor<Pack> by_cosine = {};
  Phasor<Pack> by_sine = {};

  template <class T>
  PAIRFOLD_INLINE void add(const Phasor<Pack>& s, const Weighting<T>& echo) {
    by_cosine = {by_cosine.re + s.re * echo.factor.re, by_cosine.im + s.im * echo.factor.re};
    by_sine = {by_sine.re + s.re * echo.factor.im, by_sine.im + s.im * echo.factor.im};
  }
  template <class T>
  PAIRFOLD_INLINE void apply(const Weighting<T>& wave) {
    by_cosine = product(by_cosine + times_i(by_sine), wave.factor);
    by_sine = Phasor<Pack>{};
  }
  PAIRFOLD_INLINE Kokkos::Array<Pack, totals> sums() const {
    return {{by_cosine.re - by_sine.im, by_cosine.im + by_sine.re}};
  }
};

/// The sum, times the share of the echoes' energy that adds up in phase (Mallart and Fink, 1994).
template <class Real, int Width>
struct CoherenceFactor {
  using Pack = typename backends::Packs<Real, Width>::Pack;
  static constexpr int parts = 2;
  static constexpr int totals = 5;

  /// Simulators give echoes as faint as 1e-25, whose squares vanish in float. So the energy is also
  /// kept for echoes that are this much stronger.
  static constexpr Real lift = sizeof(Real) == sizeof(float) ? 0x1p63 : 0x1p500;

  Phasor<Pack> sum = {};
  Pack weights = {};
  Pack energy = {};
  Pack lifted_energy = {};

  template <class T>
  PAIRFOLD_INLINE void add(const Phasor<Pack>& s, const Weighting<T>& echo) {
    const Phasor<Pack> lifted{s.re * lift, s.im * lift};
    add_product(sum, s, echo.factor);
    weights += echo.weight;
    energy += echo.weight * (s.re * s.re + s.im * s.im);
    lifted_energy += echo.weight * (lifted.re * lifted.re + lifted.im * lifted.im);
  }
  template <class T>
  PAIRFOLD_INLINE void apply(const Weighting<T>& wave) {
    sum = product(sum, wave.factor);
    weights *= wave.weight;
    energy *= wave.weight;
    lifted_energy *= wave.weight;
  }
  PAIRFOLD_INLINE Kokkos::Array<Pack, totals> sums() const {
    return {{sum.re, sum.im, weights, energy, lifted_energy}};
  }

  PAIRFOLD_INLINE static Phasor<Real> value(const Real (&total)[totals]) {
    const bool faint = total[3] < 1 / lift;
    const Real squares = faint ? total[4] : total[3];
    if (squares == 0) return {0, 0};
    const Phasor<Real> coherent{total[0], total[1]};
    const Phasor<Real> mean = coherent / total[2] * (faint ? lift : Real{1});
    // An energy that has overflowed must not pass for a coherence of 0.
    return coherent * ((mean.re * mean.re + mean.im * mean.im) / squares * total[2] + 0 * squares);
  }
};

/// Delay-multiply-and-sum (Matrone and others, 2015), on the analytic signal, where the products
/// hold only the band about 2 fc. The sum over pairs is half of (sum r)^2 - sum r^2.
template <class Real, int Width>
struct MultiplyAndSum {
  using Packs = backends::Packs<Real, Width>;
  using Pack = typename Packs::Pack;
  static constexpr int parts = 2;
  static constexpr int totals = 4;
  static constexpr Real least = std::numeric_limits<Real>::min();

  Phasor<Pack> sum = {};
  Phasor<Pack> squares = {};

  /// s / sqrt|s|, scaled first so that no square leaves the range.
  PAIRFOLD_INLINE static Phasor<Pack> signed_root(const Phasor<Pack>& s) {
    const Pack size = Packs::abs(s.re) + Packs::abs(s.im) + least;
    const Phasor<Pack> unit = s * (1 / size);
    const Pack length = backends::roots<Real, Width>(unit.re * unit.re + unit.im * unit.im + least);
    return unit * backends::roots<Real, Width>(size / length);
  }

  template <class T>
  PAIRFOLD_INLINE void add(const Phasor<Pack>& s, const Weighting<T>& echo) {
    const Phasor<Pack> root = product(signed_root(s), echo.factor);
    sum = sum + root;
    add_product(squares, root, root);
  }
  template <class T>
  PAIRFOLD_INLINE void apply(const Weighting<T>& wave) {
    sum = product(sum, wave.factor);
    squares = product(squares, wave.factor * wave.factor);
  }
  PAIRFOLD_INLINE Kokkos::Array<Pack, totals> sums() const {
    return {{sum.re, sum.im, squares.re, squares.im}};
  }

  PAIRFOLD_INLINE static Phasor<Real> value(const Real (&total)[totals]) {
    const Phasor<Real> all{total[0], total[1]};
    return (all * all - Phasor<Real>{total[2], total[3]}) / 2;
  }
};

KOKKOS_INLINE_FUNCTION constexpr int totals_of(Fold fold, int parts) {
  if (fold == Fold::sum) return parts;
  return fold == Fold::coherence_factor ? CoherenceFactor<float, 1>::totals
                                        : MultiplyAndSum<float, 1>::totals;
}

}  // namespace pairfold::bf
