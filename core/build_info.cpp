#include <pairfold/build_info.hpp>

#include <pairfold/backends/platform.hpp>
#include <pairfold/space.hpp>

namespace pairfold {

std::string version() { return PAIRFOLD_VERSION; }

BuildInfo build_info() {
  BuildInfo info;
  info.version = version();
  info.compiler = backends::compiler();
  info.kokkos_version = backends::kokkos_version();
  info.kokkos_origin = PAIRFOLD_KOKKOS_ORIGIN;
  info.device_space = Space::Device::name();
  info.host_space = Space::Host::name();
  info.vector_unit = backends::vector_unit();
  info.device_concurrency = backends::concurrency(Space::Device{});
  info.host_concurrency = backends::concurrency(Space::Host{});
  info.gpu = backends::gpu_name();
  return info;
}

}  // namespace pairfold
