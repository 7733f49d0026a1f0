#pragma once

#include "registration/points/point_tree.hpp"

namespace pairfold::registration {

struct Unfolded {
  /// Coordinates in which distances are about those along the surface. A Gaussian of such distances
  /// is a valid covariance, which one of the geodesic distances themselves is not.
  HostMatrix coordinates;
  /// Whether the points show a clean surface, some parts of which are much nearer to each other
  /// through space than along it.
  bool has_limbs = false;
};

/// Landmark Isomap (de Silva and Tenenbaum, 2003), of points with a radius of about 1.
Unfolded unfold(Executor& outer, const PointTree& tree, int dimensions);

}  // namespace pairfold::registration
