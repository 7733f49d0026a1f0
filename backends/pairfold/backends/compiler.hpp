// What the compilers need to be told so that a scalar formula becomes vector or register code.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

// Defined while a file is compiled for a device. Its pass for the host comes apart.
#if defined(__CUDA_ARCH__) || defined(__SYCL_DEVICE_ONLY__)
#define PAIRFOLD_DEVICE_CODE
#endif

#if defined(PAIRFOLD_DEVICE_CODE)
#define PAIRFOLD_INLINE KOKKOS_FORCEINLINE_FUNCTION
#define PAIRFOLD_FLATTEN
#elif defined(__SANITIZE_ADDRESS__)
// Nothing vectorises here, and checks on all the inlined copies would take minutes to compile.
#define PAIRFOLD_INLINE KOKKOS_INLINE_FUNCTION
#define PAIRFOLD_FLATTEN
#else
#define PAIRFOLD_INLINE KOKKOS_INLINE_FUNCTION __attribute__((always_inline))
// One call left in a loop stops its vectorisation, and users' formulas are not marked for inlining.
#define PAIRFOLD_FLATTEN __attribute__((flatten))
#endif

// Inside the team loop of Kokkos, GCC has fewer registers left for a kernel's own loops.
#if defined(__clang__) || defined(__NVCC__)
#define PAIRFOLD_OUT_OF_LINE
#else
#define PAIRFOLD_OUT_OF_LINE __attribute__((noinline))
#endif

// Before a loop that seldom repeats on a GPU, where unrolling would only cost registers.
#if defined(PAIRFOLD_DEVICE_CODE)
#define PAIRFOLD_KEEP_ROLLED _Pragma("unroll 1")
#else
#define PAIRFOLD_KEEP_ROLLED
#endif

namespace pairfold::backends {

/// The widest vectors of the CPU that this is compiled for.
#if defined(__AVX512F__)
inline constexpr int cpu_vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int cpu_vector_bytes = 32;
#else
inline constexpr int cpu_vector_bytes = 16;
#endif

/// What a loop takes at a time: one vector, or two of the narrowest.
inline constexpr int cpu_step_bytes = cpu_vector_bytes > 32 ? cpu_vector_bytes : 32;

/// Calls body(0) to body(Width - 1): as a vector loop on a CPU, and unrolled on a GPU, where only
/// constant indices keep an array in registers.
template <int Width, class Body>
PAIRFOLD_INLINE void for_each_lane(const Body& body) {
#if defined(PAIRFOLD_DEVICE_CODE)
#pragma unroll
#elif defined(__clang__)
#pragma clang loop unroll(disable)
#elif !defined(__NVCC__)
#pragma GCC unroll 1  // a loop that is unrolled first is no longer there for the vectoriser
#endif
  for (int lane = 0; lane < Width; ++lane) body(lane);
}

/// Calls body(lane, item_at(j), j) for each lane, for each j from begin up to end. The body is
/// taken to be a long chain of dependent operations, which leaves a CPU waiting unless the
/// instructions of several vectors alternate.
template <int Width, class ItemAt, class Body>
PAIRFOLD_INLINE void for_each_item_and_lane(int begin, int end, const ItemAt& item_at,
                                            const Body& body) {
#if defined(PAIRFOLD_DEVICE_CODE) || defined(__clang__)
  for (int j = begin; j < end; ++j) {
    const auto item = item_at(j);
    for_each_lane<Width>([&](int lane) { body(lane, item, j); });
  }
#else
  // GCC has no option for this, but takes as many lanes at once as fill a vector of the narrowest
  // type in the loop. So the loop also fills an array that is one vector long.
  using Narrow = std::conditional_t<(Width >= cpu_step_bytes), std::int8_t, std::int16_t>;
  Narrow narrow[Width] = {};
  for (int j = begin; j < end; ++j) {
    const auto item = item_at(j);
    for_each_lane<Width>([&](int lane) {
      body(lane, item, j);
      narrow[lane] = static_cast<Narrow>(lane);
    });
  }
  asm volatile("" : : "m"(narrow));
#endif
}

/// Calls body(begin) to body(end - 1), none of which reads what another writes.
template <class Body>
PAIRFOLD_INLINE void for_each_independent(std::int64_t begin, std::int64_t end, const Body& body) {
#if !defined(__clang__) && !defined(__NVCC__)
#pragma GCC ivdep
#endif
  for (std::int64_t i = begin; i < end; ++i) body(i);
}

/// How many bits are set.
PAIRFOLD_INLINE int count_bits(std::uint64_t bits) {
#if defined(__CUDA_ARCH__)
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/// The place of the lowest bit that is set, of which there must be one.
PAIRFOLD_INLINE int lowest_bit(std::uint64_t bits) {
#if defined(__CUDA_ARCH__)
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

/// One more than the place of the highest bit that is set, or 0.
PAIRFOLD_INLINE int bit_width(std::uint64_t bits) {
#if defined(__CUDA_ARCH__)
  return 64 - __clzll(static_cast<long long>(bits));
#else
  return bits == 0 ? 0 : 64 - __builtin_clzll(bits);
#endif
}

/// The same value, but nvcc cannot hoist what is computed from it out of an enclosing loop. In a
/// loop as long as a whole solve, that would fill the registers with addresses.
PAIRFOLD_INLINE int unhoisted(int value) {
#if defined(PAIRFOLD_DEVICE_CODE) && defined(__NVCC__)
  asm volatile("" : "+r"(value));
#endif
  return value;
}

/// The same pack, loaded once. For x86, GCC otherwise repeats a load in each instruction that uses
/// it, and a loop may then wait for the load ports.
template <class Pack>
PAIRFOLD_INLINE Pack in_register(Pack pack) {
#if defined(__x86_64__) && !defined(__NVCC__) && !defined(PAIRFOLD_DEVICE_CODE)
  asm("" : "+v"(pack));
#endif
  return pack;
}

}  // namespace pairfold::backends
