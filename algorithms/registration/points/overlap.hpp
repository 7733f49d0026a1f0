// How well two sets lie on each other, whatever has brought them there.
#pragma once

#include "registration/algebra/products.hpp"

namespace pairfold::registration {

/// Shares of one set's points, by their distance from the other set. A set's spacing is the median
/// distance from its points to their nearest neighbours.
struct Cover {
  double coincident = 0;  ///< within half of the smaller spacing, or a fifth on a grid
  double near = 0;        ///< within two of the other set's spacings, or 1% of the smaller width
  double nearby = 0;      ///< the same, or within 5% of that width if they are not flat
  double residual = 0;    ///< the root-mean-square distance of those that are near
};

struct Overlap {
  Cover fixed;
  Cover moved;

  /// That of the set which is better covered.
  const Cover& larger() const { return fixed.near > moved.near ? fixed : moved; }
};

/// From a sample of each set. Both are in the order of a curve, and the fixed one lies about the
/// origin with a radius of 1.
Overlap measure_overlap(Executor& outer, Matrix fixed, Matrix moved);

}  // namespace pairfold::registration
