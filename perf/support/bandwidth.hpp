// The fastest plain ways through a large array.
#pragma once

#include <Kokkos_Core.hpp>

namespace pairfold::perf {

using Floats = Kokkos::View<float*, Kokkos::MemoryUnmanaged>;

/// Not the 0 for which some processors have a short cut.
inline constexpr float filling = 0.75F;

/// On a CPU, streaming stores on each thread's share, which bypass the caches.
void fill_all(const Floats& values);
void negate_all(const Floats& values);

}  // namespace pairfold::perf
