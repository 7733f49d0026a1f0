// The periodic images of a point that come near the cell, which spans from 0 to its sizes.
#pragma once

#include <cmath>

#include "lines.hpp"

namespace pairfold::dislocation {

/// The shift that brings a point into the cell. Along an axis that does not repeat, the size is 0.
KOKKOS_INLINE_FUNCTION Vector homeward(const Vector& x, const Vector& size) {
  return Vector::from(
      [&](int d) { return size[d] > 0 ? -size[d] * std::floor(x[d] / size[d]) : 0; });
}

struct NearImages {
  Vector size;
  Vector first;  // in cells
  Vec<std::int64_t, 3> counts;

  /// Those within `reach` of the cell along every axis.
  KOKKOS_FUNCTION static NearImages of(const Vector& x, double reach, const Vector& size) {
    NearImages images{size, {}, {1, 1, 1}};
    for (int d = 0; d < 3; ++d) {
      if (size[d] == 0) continue;
      images.first[d] = std::ceil((-reach - x[d]) / size[d]);
      const double count = std::floor((size[d] + reach - x[d]) / size[d]) + 1 - images.first[d];
      images.counts[d] =
          count < 1e4 ? static_cast<std::int64_t>(count) : 10'000;  // too many for any caller
    }
    return images;
  }

  KOKKOS_FUNCTION std::int64_t count() const { return counts[0] * counts[1] * counts[2]; }

  KOKKOS_FUNCTION Vector shift(std::int64_t number) const {
    const Vec<std::int64_t, 3> place{number % counts[0], number / counts[0] % counts[1],
                                     number / (counts[0] * counts[1])};
    return Vector::from(
        [&](int d) { return (first[d] + static_cast<double>(place[d])) * size[d]; });
  }
};

}  // namespace pairfold::dislocation
