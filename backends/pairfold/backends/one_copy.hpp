#pragma once

#include <pairfold/backends/compiler.hpp>

// A function that several kernels call, and that must round alike in all of them. A device has one
// kernel for all shapes, where a call would only cost registers.
#if defined(PAIRFOLD_DEVICE_CODE)
#define PAIRFOLD_ONE_COPY PAIRFOLD_INLINE
#elif defined(__clang__) || defined(__NVCC__)
#define PAIRFOLD_ONE_COPY __attribute__((noinline)) PAIRFOLD_FLATTEN KOKKOS_INLINE_FUNCTION
#else
#define PAIRFOLD_ONE_COPY __attribute__((noinline, noclone)) PAIRFOLD_FLATTEN KOKKOS_INLINE_FUNCTION
#endif
