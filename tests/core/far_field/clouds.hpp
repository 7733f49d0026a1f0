// Seeded sets of points that trouble a tree in different ways.
#pragma once

#include <cmath>
#include <ostream>

#include "support/common.hpp"

namespace pairfold::test {

enum class Cloud { uniform, clustered, planar, slanted, linear, coincident };

inline std::ostream& operator<<(std::ostream& stream, Cloud cloud) {
  constexpr const char* names[] = {"uniform", "clustered", "planar",
                                   "slanted", "linear",    "coincident"};
  return stream << names[static_cast<int>(cloud)];
}

/// Within the unit cube, or near it. A seed's first points are the same for any count.
inline Matrix<double> cloud_of(Cloud cloud, int count, int axes, int seed) {
  const Matrix<double> u = random_matrix<double>(count, 4, seed);
  return Matrix<double>::from(count, axes, [&](int i, int d) {
    switch (cloud) {
      case Cloud::clustered:  // three clusters, each over four decades of size
        return (i % 3 == d ? 0.9 : 0.1) + std::pow(1e-4, u(i, 3)) * (u(i, d) - 0.5);
      case Cloud::planar:
        return d == 1 ? 0.25 : u(i, d);
      case Cloud::slanted:
        return d == axes - 1 && d > 0 ? 0.3 * u(i, 0) + 0.6 * u(i, d - 1) : u(i, d);
      case Cloud::linear:
        return 0.1 * d + (1 - 0.3 * d) * u(i, 0);
      case Cloud::coincident:  // half of them on seven points
        return u(i % 2 == 0 ? i % 7 : i, d);
      default:
        return u(i, d);
    }
  });
}

}  // namespace pairfold::test
