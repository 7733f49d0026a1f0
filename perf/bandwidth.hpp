// The fastest plain ways through a large array.
#pragma once

#include <Kokkos_Core.hpp>

namespace pairfold::perf {

using Floats = Kokkos::View<float*, Kokkos::MemoryUnmanaged>;

/// On a CPU, the C library's memset on each thread's share, which bypasses the caches.
void clear_all(const Floats& values);
void negate_all(const Floats& values);

}  // namespace pairfold::perf
