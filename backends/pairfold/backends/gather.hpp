// Reads from scattered places into packs. A CPU's gather instruction takes a load for each number,
// so one load of four neighbours and a transposition are several times quicker.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>

#include <pairfold/backends/pack.hpp>

#if defined(__x86_64__) && defined(__AVX__) && !defined(PAIRFOLD_DEVICE_CODE)
#include <immintrin.h>
#define PAIRFOLD_TRANSPOSING_LOADS
#endif

namespace pairfold::backends {

// NOLINTBEGIN(portability-simd-intrinsics)

/// fours[k][lane] = from[Stride places[lane] + k]
template <int Width, int Stride, class Real>
PAIRFOLD_INLINE void gather_fours(const Real* from, const unsigned* places,
                                  typename Packs<Real, Width>::Pack (&fours)[4]) {
  const auto at = [&](int lane) { return from + std::size_t{places[lane]} * Stride; };
#if defined(PAIRFOLD_TRANSPOSING_LOADS)
  if constexpr (std::is_same_v<Real, float> && Width == 8) {
    __m256 rows[4];
    for (int i = 0; i < 4; ++i) {
      rows[i] = _mm256_loadu2_m128(at(i + 4), at(i));
    }
    const __m256 low[2]{_mm256_shuffle_ps(rows[0], rows[1], 0x44),
                        _mm256_shuffle_ps(rows[2], rows[3], 0x44)};
    const __m256 high[2]{_mm256_shuffle_ps(rows[0], rows[1], 0xee),
                         _mm256_shuffle_ps(rows[2], rows[3], 0xee)};
    fours[0] = _mm256_shuffle_ps(low[0], low[1], 0x88);
    fours[1] = _mm256_shuffle_ps(low[0], low[1], 0xdd);
    fours[2] = _mm256_shuffle_ps(high[0], high[1], 0x88);
    fours[3] = _mm256_shuffle_ps(high[0], high[1], 0xdd);
    return;
  } else if constexpr (std::is_same_v<Real, double> && Width == 4) {
    for (int k = 0; k < 4; k += 2) {
      const __m256d even = _mm256_loadu2_m128d(at(2) + k, at(0) + k);
      const __m256d odd = _mm256_loadu2_m128d(at(3) + k, at(1) + k);
      fours[k] = _mm256_unpacklo_pd(even, odd);
      fours[k + 1] = _mm256_unpackhi_pd(even, odd);
    }
    return;
  }
#endif
  for (int k = 0; k < 4; ++k) {
    Real lanes[Width];
    for (int lane = 0; lane < Width; ++lane) lanes[lane] = at(lane)[k];
    fours[k] = Packs<Real, Width>::load(lanes);
  }
}

// NOLINTEND(portability-simd-intrinsics)

/// The square root of each lane.
template <class Real, int Width>
PAIRFOLD_INLINE typename Packs<Real, Width>::Pack roots(typename Packs<Real, Width>::Pack pack) {
  Real lanes[Width];
  Packs<Real, Width>::store(lanes, pack);
  for_each_lane<Width>([&](int lane) { lanes[lane] = std::sqrt(lanes[lane]); });
  return Packs<Real, Width>::load(lanes);
}

}  // namespace pairfold::backends
