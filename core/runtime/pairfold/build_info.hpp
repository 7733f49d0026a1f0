#pragma once

#include <string>

namespace pairfold {

/// The library's version, as "major.minor.patch".
std::string version();

/// How the library was built and what it runs on.
struct BuildInfo {
  std::string version;
  std::string compiler;
  std::string kokkos_version;
  std::string kokkos_origin;  ///< installed, upstream or distro
  std::string device_space;   ///< that of default_space()
  std::string host_space;
  std::string vector_unit;  ///< the widest SIMD instructions that the CPU code was compiled for
  int device_concurrency = 0;
  int host_concurrency = 0;
  std::string gpu;             ///< the name of the one in use; empty if there is none
  std::string missing_device;  ///< why a build for a device runs on the host; empty if it does not
};

/// Kokkos must be initialised.
BuildInfo build_info();

}  // namespace pairfold
