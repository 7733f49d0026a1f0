// What is spelled differently in Kokkos 3.4 and in current versions.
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

/// Whether a build for one generation of NVIDIA's GPUs starts on the next.
inline constexpr bool runs_on_later_generations = KOKKOS_VERSION >= 30700;

#if defined(KOKKOS_ENABLE_SYCL)
inline sycl::queue queue_of(const Kokkos::DefaultExecutionSpace& space) {
#if KOKKOS_VERSION < 30700
  return *space.impl_internal_space_instance()->m_queue;
#else
  return space.sycl_queue();
#endif
}
#endif

}  // namespace pairfold::backends
