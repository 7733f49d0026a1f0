// Everything that is spelled differently in Kokkos 3.4 and in current versions.
#pragma once

#include <Kokkos_Core.hpp>

namespace pairfold::backends {

/// Default start-up settings, with Kokkos's warnings off.
inline auto quiet_settings() {
#if KOKKOS_VERSION < 30700
  Kokkos::InitArguments settings;
  settings.disable_warnings = true;
#else
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
#endif
  return settings;
}

/// Hardware threads of an instance. The member is static in 3.4 only.
template <class ExecutionSpace>
int concurrency([[maybe_unused]] const ExecutionSpace& space) {
#if KOKKOS_VERSION < 40000
  return ExecutionSpace::concurrency();
#else
  return space.concurrency();
#endif
}

}  // namespace pairfold::backends
