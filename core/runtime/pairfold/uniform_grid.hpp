#pragma once

#include <cstdint>

namespace pairfold {

/// The values start + i step, for i from 0 to count - 1. The step may be negative.
struct UniformGrid {
  double start = 0;
  double step = 1;
  std::int64_t count = 0;
};

}  // namespace pairfold
