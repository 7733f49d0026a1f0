// The launch shape for targets that come in groups of a few dozen, each with its own sources.
#pragma once

#include <pairfold/backends/shape.hpp>

namespace pairfold::backends {

/// A team is one warp, with a target for each thread.
struct WarpShape : GpuShape {
  static constexpr int threads = 32;

  static constexpr int lanes(std::size_t /*bytes_per_lane*/, std::size_t /*bytes_per_scalar*/) {
    return 1;
  }

  template <class ExecutionSpace>
  static int team_size(const ExecutionSpace& space) {
    return std::min(int{threads}, GpuShape::team_size(space));
  }

  /// A quarter of a full team's, as four times as many teams are resident.
  static constexpr int staged_sources(std::size_t bytes_per_source) {
    return GpuShape::staged_sources(bytes_per_source) / 4;
  }
};

template <class ExecutionSpace>
using NarrowShapeFor =
    std::conditional_t<std::is_same_v<ShapeFor<ExecutionSpace>, CpuShape>, CpuShape, WarpShape>;

}  // namespace pairfold::backends
