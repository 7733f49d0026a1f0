#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>

namespace pairfold::detail {

/// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
KOKKOS_INLINE_FUNCTION std::uint64_t scramble(std::uint64_t z) {
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

}  // namespace pairfold::detail
