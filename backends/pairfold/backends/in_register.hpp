#pragma once

#include <pairfold/backends/compiler.hpp>

namespace pairfold::backends {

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
