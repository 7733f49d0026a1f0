// How many sources a program takes at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <pairfold/backends/shape.hpp>

namespace pairfold::backends {

/// A CPU's block should stay in its first-level cache, and a warp's should leave scratch memory for
/// many other warps. Matrix products take six sources at a time.
template <class Shape>
int rows_of_block(std::int64_t bytes_per_row) {
  constexpr bool on_cpu = std::is_same_v<Shape, CpuShape>;
  const std::int64_t fitting =
      (on_cpu ? 24 << 10 : 8 << 10) / std::max<std::int64_t>(bytes_per_row, 1);
  const auto rows =
      static_cast<int>(std::clamp<std::int64_t>(fitting, on_cpu ? 6 : 1, on_cpu ? 48 : 12));
  return rows < 6 ? rows : rows / 6 * 6;
}

}  // namespace pairfold::backends
