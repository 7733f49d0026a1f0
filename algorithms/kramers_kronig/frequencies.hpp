#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include <pairfold/detail/launch.hpp>
#include <pairfold/span.hpp>

namespace pairfold::kk {

/// Frequencies on the device: stored, or first + j.
struct Frequencies {
  const double* stored = nullptr;
  double first = 0;
  Index count = 0;

  PAIRFOLD_INLINE double operator()(Index j) const {
    return stored != nullptr ? stored[j] : first + j;
  }

  /// How many are below `value`, if they rise.
  KOKKOS_FUNCTION Index count_below(double value) const {
    Index low = 0;
    for (Index high = count; low < high;) {
      const Index middle = low + (high - low) / 2;
      if ((*this)(middle) < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

}  // namespace pairfold::kk
