// How many Chebyshev points each side of a box needs.
#pragma once

#include "far_field/chebyshev.hpp"
#include "geometry.hpp"

namespace pairfold::detail::far_field {

/// How well a box's grid stands in for it, and from how far.
struct Accuracy {
  double error;       // of one interpolation, as its rate of convergence foretells
  double separation;  // the distance that orders are chosen for, in half sides
  double softening;
  /// Rounding a proxy's position spoils it within this share of its distance from the origin.
  double blur;
  /// Whether singularities lie beyond a side's ends. Otherwise one may be opposite its middle.
  bool on_a_line;

  /// The logarithm of what each further point on a side gains, with a singularity at `distance`
  /// half sides; and the inverse of that.
  double gain_per_point(double distance) const;
  double distance_for(double gain) const;

  /// The gap from which a grid may be used. It is negative if the softening is enough.
  double least_gap(const Grid& grid) const;

  /// With `tile` above 1, points are added as long as they fill no further tile.
  Grid grid_for(const Box3& box, int tile) const;

  /// Whether no box needs more than `most_order` points along a side.
  bool feasible() const;
};

}  // namespace pairfold::detail::far_field
