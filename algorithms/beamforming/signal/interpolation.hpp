// Interpolation between samples, with each tap's weight a polynomial in the position.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include <pairfold/backends/pack.hpp>
#include <pairfold/beamforming.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::bf {

inline constexpr int most_taps = 16;

/// For a position u, let k + a = u + bias() with 0 <= a < 1. Tap t then reads the sample
/// k - lead() + t, and its weight is a polynomial in 2 a - 1.
template <class Real>
struct Taps {
  int count = 0;
  int terms = 0;
  const Real* coefficients = nullptr;  ///< For each tap, from the highest power down.

  KOKKOS_FUNCTION Real bias() const { return static_cast<Real>(count % 2) / 2; }
  KOKKOS_FUNCTION int lead() const { return (count - 1) / 2; }

  /// One tap's weights at Lanes values of a, in packs of Width.
  template <int Lanes, int Width>
  PAIRFOLD_INLINE void weigh(int tap, const Real* fractions, Real* weights) const {
    using Packs = backends::Packs<Real, Width>;
    constexpr int packs = Lanes / Width;
    typename Packs::Pack x[packs];
    typename Packs::Pack sum[packs] = {};
    detail::unroll<packs>([&](int i) { x[i] = 2 * Packs::load(fractions + i * Width) - 1; });
    PAIRFOLD_KEEP_ROLLED
    for (int term = 0; term < terms; ++term) {
      const Real coefficient = coefficients[tap * terms + term];
      detail::unroll<packs>([&](int i) { sum[i] = sum[i] * x[i] + coefficient; });
    }
    detail::unroll<packs>([&](int i) { Packs::store(weights + i * Width, sum[i]); });
  }
};

/// The host's copy of some Taps.
struct TapTable {
  int count = 0;
  std::vector<double> coefficients;

  int terms() const { return static_cast<int>(coefficients.size()) / count; }

  template <class Real>
  Taps<Real> at(const Real* copy) const {
    return {count, terms(), copy};
  }
};

/// For `nearest` and `linear`, and otherwise Catmull-Rom's.
TapTable taps_in_time(Interpolation rule);

/// How to evaluate sum_k S[k] exp(2 pi i (k - centre) u / length) at any u: multiply S by
/// `correction`, transform it at `length`, and interpolate the result.
struct Gridding {
  std::int64_t length = 0;
  std::int64_t centre = 0;
  TapTable taps;
  std::vector<double> correction;
};

/// Tolerances below this would buy nothing.
template <class Real>
inline constexpr double tightest_tolerance = sizeof(Real) == sizeof(float) ? 1e-6 : 1e-13;

/// The fewest taps that keep each term's relative error within the tolerance. A shorter transform,
/// which needs more taps, suits sums that are wanted at few positions.
Gridding design_gridding(std::int64_t bins, double tolerance, bool prefer_short_transform);

}  // namespace pairfold::bf
