#include <pairfold/runtime.hpp>

#include <Kokkos_Core.hpp>
#include <string>

#include <pairfold/backends/device.hpp>
#include <pairfold/backends/kokkos3.hpp>
#include <pairfold/error.hpp>
#include <pairfold/space.hpp>

namespace pairfold {

Runtime::Runtime(WithoutDevice choice) : owner_(!Kokkos::is_initialized()) {
  if (!owner_) return;
  if (const std::string trouble = backends::device_trouble(); !trouble.empty()) {
    if (choice == WithoutDevice::refuse) throw Error("pairfold::Runtime: " + trouble);
    backends::leave_device_out();
  }
  Kokkos::initialize(backends::quiet_settings());
}

Runtime::~Runtime() {
  if (owner_) Kokkos::finalize();
}

Space default_space() {
  if (backends::has_device()) return Space::Device{};
  return Space::Host{};
}

}  // namespace pairfold
