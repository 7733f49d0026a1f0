// The fastest plain ways through a large array.
#pragma once

#include <Kokkos_Core.hpp>

namespace pairfold::perf {

using Floats = Kokkos::View<float*, Kokkos::MemoryUnmanaged>;

/// Its four bytes are alike, and not the 0 for which some processors have a short cut.
inline constexpr float filling = 0x1.7e7e7ep-1F;

/// On a CPU, the C library's memset on each thread's share, which bypasses the caches.
void fill_all(const Floats& values);
void negate_all(const Floats& values);

}  // namespace pairfold::perf
