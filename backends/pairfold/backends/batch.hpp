// How much work to put into one launch.
#pragma once

#include <cstdint>
#include <limits>

#include <pairfold/backends/shape.hpp>

namespace pairfold::backends {

/// The most bytes that one kernel should leave for the next, where work can be cut into batches. On
/// a CPU they should stay in the cache. A GPU gains more from fewer and wider launches.
template <class ExecutionSpace>
inline constexpr std::int64_t batch_bytes =
    runs_on_host<ExecutionSpace> ? std::int64_t{8} << 20 : std::numeric_limits<std::int64_t>::max();

}  // namespace pairfold::backends
