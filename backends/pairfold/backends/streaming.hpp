// Stores for arrays far larger than the caches. An ordinary store on x86 first reads the line that
// it replaces, which wastes a third or more of the memory bandwidth.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <pairfold/backends/compiler.hpp>

#if defined(__x86_64__) && defined(__AVX__) && !defined(PAIRFOLD_DEVICE_CODE)
#include <immintrin.h>
#define PAIRFOLD_STREAMING_STORES
#endif

namespace pairfold::backends {

// NOLINTBEGIN(*reinterpret-cast,portability-simd-intrinsics,google-runtime-int)

/// How many objects lie between an address and the next at which streaming is fastest.
template <class T>
PAIRFOLD_INLINE int objects_until_aligned(const T* address) {
  return static_cast<int>(-reinterpret_cast<std::uintptr_t>(address) % 32 / sizeof(T));
}

/// Copies the first `count` objects past the caches. Call finish_streaming() after the last copy.
template <class T, int Size>
PAIRFOLD_INLINE void stream(T* to, const T (&from)[Size], int count) {
#if defined(PAIRFOLD_STREAMING_STORES)
  static_assert(sizeof(T) % sizeof(long long) == 0 && sizeof from % sizeof(__m256i) == 0);
  if (count == Size && reinterpret_cast<std::uintptr_t>(to) % sizeof(__m256i) == 0) {
    for (std::size_t i = 0; i < Size * sizeof(T) / sizeof(__m256i); ++i) {
      _mm256_stream_si256(reinterpret_cast<__m256i*>(to) + i,
                          _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from) + i));
    }
  } else {
    for (std::size_t i = 0; i < count * sizeof(T) / sizeof(long long); ++i) {
      long long word = 0;
      std::memcpy(&word, reinterpret_cast<const char*>(from) + i * sizeof word, sizeof word);
      _mm_stream_si64(reinterpret_cast<long long*>(to) + i, word);
    }
  }
#else
  for_each_lane<Size>([&](int i) {
    if (i < count) to[i] = from[i];
  });
#endif
}

// NOLINTEND(*reinterpret-cast,portability-simd-intrinsics,google-runtime-int)

PAIRFOLD_INLINE void prefetch([[maybe_unused]] const void* position) {
#if !defined(PAIRFOLD_DEVICE_CODE)
  __builtin_prefetch(position);
#endif
}

/// Asks for the Count objects that a sweep through memory will reach shortly after `position`. A
/// sweep that also computes does not look far enough ahead by itself.
template <int Count, class T>
PAIRFOLD_INLINE void prefetch_ahead([[maybe_unused]] const T* position) {
#if !defined(PAIRFOLD_DEVICE_CODE)
  constexpr std::uintptr_t distance = 2048;
  constexpr std::uintptr_t line = 64;
  for (std::uintptr_t offset = distance; offset < distance + Count * sizeof(T); offset += line) {
    // NOLINTNEXTLINE(*reinterpret-cast,*int-to-ptr): the address may lie past the array
    __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(position) + offset),
                       1);
  }
#endif
}

/// Makes this thread's streamed stores visible to others.
PAIRFOLD_INLINE void finish_streaming() {
#if defined(PAIRFOLD_STREAMING_STORES)
  _mm_sfence();
#endif
}

}  // namespace pairfold::backends
