// The device of Kokkos's default execution space: whether it is there, and which one it is.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace pairfold::backends {

/// Why Kokkos would end the process if it were started here. Empty if it would not.
std::string device_trouble();

/// Makes Kokkos start, fence and stop without its device. Call it before Kokkos starts.
void leave_device_out();

/// False in a build for CPUs, and once the device has been left out.
bool has_device();

/// Empty without a device.
std::string device_name();

/// As DLPack names it.
struct DeviceId {
  enum Type { host = 1, cuda = 2, oneapi = 14 };
  Type type = host;
  int number = 0;
};
DeviceId device_id();

/// Device memory that any thread may free, also after Kokkos has stopped. Throws std::bad_alloc.
std::shared_ptr<void> lasting_device_memory(std::size_t bytes);

/// How many times faster than a CPU the device sums pairs: PAIRFOLD_DEVICE_SPEEDUP, or else 100.
/// Throws std::invalid_argument if the variable is not a positive number.
double device_speedup();

}  // namespace pairfold::backends
