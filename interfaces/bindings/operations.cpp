#include "operations.hpp"

#include <pairfold/build_info.hpp>

namespace pairfold::bindings {
namespace {

void describe_build(Request& request) {
  const BuildInfo info = build_info();
  request.set("version", info.version);
  request.set("compiler", info.compiler);
  request.set("kokkos_version", info.kokkos_version);
  request.set("device_space", info.device_space);
  request.set("vector_unit", info.vector_unit);
  request.set("device_concurrency", scalar(info.device_concurrency));
}

}  // namespace

Operation operation_named(const std::string& name) {
  static const Operations all = [] {
    Operations merged{{"build_info", describe_build}};
    for (const auto group :
         {beamforming_operations, dislocation_operations, file_operations, kernel_sum_operations,
          kramers_kronig_operations, orbit_operations, registration_operations}) {
      merged.merge(group());
    }
    return merged;
  }();
  const auto found = all.find(name);
  if (found == all.end()) throw Error("pairfold: there is no call named \"" + name + '"');
  return found->second;
}

}  // namespace pairfold::bindings
