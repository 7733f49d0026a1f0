#pragma once

#include <cstddef>
#include <functional>

namespace pairfold::backends {

/// Copies from the host to the device, and returns when that is done. It has a queue of its own, so
/// kernels that were launched before go on meanwhile.
using SideCopy = std::function<void(void* to, const void* from, std::size_t bytes)>;

/// Empty in a build for CPUs.
SideCopy make_side_copy();

}  // namespace pairfold::backends
