// Names of the tools and the instruction set that this file is compiled with.
#pragma once

#include <Kokkos_Core.hpp>
#include <string>

#include <pairfold/backends/kokkos3.hpp>

namespace pairfold::backends {

inline std::string dotted(int first, int second, int third) {
  return std::to_string(first) + '.' + std::to_string(second) + '.' + std::to_string(third);
}

inline std::string kokkos_version() {
  return dotted(KOKKOS_VERSION / 10000, KOKKOS_VERSION / 100 % 100, KOKKOS_VERSION % 100);
}

inline std::string compiler() {
#if defined(__INTEL_LLVM_COMPILER)
  std::string name =
      "icpx " + dotted(__INTEL_LLVM_COMPILER / 10000, __INTEL_LLVM_COMPILER / 100 % 100,
                       __INTEL_LLVM_COMPILER % 100);
#elif defined(__clang__)
  std::string name = "clang " + dotted(__clang_major__, __clang_minor__, __clang_patchlevel__);
#else
  std::string name = "g++ " + dotted(__GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__);
#endif
#if defined(__NVCC__)
  name += ", nvcc " + dotted(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);
#endif
  return name;
}

inline std::string vector_unit() {
#if defined(__AVX512F__)
  return "AVX-512";
#elif defined(__AVX2__)
  return "AVX2";
#elif defined(__AVX__)
  return "AVX";
#elif defined(__SSE2__)
  return "SSE2";
#elif defined(__ARM_FEATURE_SVE)
  return "SVE";
#elif defined(__ARM_NEON)
  return "NEON";
#else
  return "unknown";
#endif
}

}  // namespace pairfold::backends
