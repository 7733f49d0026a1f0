#include <pairfold/build_info.hpp>

#include <pairfold/backends/device.hpp>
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
  default_space().visit([&](const auto& space) {
    info.device_space = space.name();
    info.device_concurrency = backends::concurrency(space);
  });
  info.host_space = Space::Host::name();
  info.vector_unit = backends::vector_unit();
  info.host_concurrency = backends::concurrency(Space::Host{});
  info.gpu = backends::device_name();
  if (!backends::has_device()) info.missing_device = backends::device_trouble();
  return info;
}

}  // namespace pairfold
