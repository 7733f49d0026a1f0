#include <pairfold/runtime.hpp>

#include <Kokkos_Core.hpp>
#include <pairfold/backends/kokkos3.hpp>

namespace pairfold {

Runtime::Runtime() : owner_(!Kokkos::is_initialized()) {
  if (owner_) Kokkos::initialize(backends::quiet_settings());
}

Runtime::~Runtime() {
  if (owner_) Kokkos::finalize();
}

}  // namespace pairfold
