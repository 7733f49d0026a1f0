// The launch shape for targets that come in groups of a few dozen, each with its own sources.
#pragma once

#include <pairfold/backends/shape.hpp>

namespace pairfold::backends {

/// A team is one warp, with a target for each thread.
struct WarpShape : GpuShapeOf<32, 1, 256> {
  /// A quarter of a full team's, as four times as many teams are resident.
  static constexpr int staged_sources(std::size_t bytes_per_source) {
    return GpuShape::staged_sources(bytes_per_source) / 4;
  }
};

template <class ExecutionSpace>
using NarrowShapeFor = std::conditional_t<runs_on_host<ExecutionSpace>, CpuShape, WarpShape>;

}  // namespace pairfold::backends
