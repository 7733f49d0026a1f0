// What the compilers need to be told so that a scalar formula becomes vector or register code.
#pragma once

#include <Kokkos_Core.hpp>

// NOLINTBEGIN(cppcoreguidelines-macro-usage)

#if defined(__CUDA_ARCH__)
#define PAIRFOLD_INLINE KOKKOS_FORCEINLINE_FUNCTION
#define PAIRFOLD_FLATTEN
// A GPU thread's lanes must be unrolled to stay in registers.
#define PAIRFOLD_LANE_LOOP _Pragma("unroll")
#define PAIRFOLD_INDEPENDENT_LOOP
#else
#define PAIRFOLD_INLINE KOKKOS_INLINE_FUNCTION __attribute__((always_inline))
// One call left in a loop stops its vectorisation, and users' formulas are not marked for inlining.
#define PAIRFOLD_FLATTEN __attribute__((flatten))
#if defined(__clang__)
#define PAIRFOLD_LANE_LOOP _Pragma("clang loop unroll(disable)")
#define PAIRFOLD_INDEPENDENT_LOOP
#elif defined(__NVCC__)
#define PAIRFOLD_LANE_LOOP
#define PAIRFOLD_INDEPENDENT_LOOP
#else
// A loop that is unrolled first is no longer there for the vectoriser.
#define PAIRFOLD_LANE_LOOP _Pragma("GCC unroll 1")
#define PAIRFOLD_INDEPENDENT_LOOP _Pragma("GCC ivdep")
#endif
#endif

// NOLINTEND(cppcoreguidelines-macro-usage)
