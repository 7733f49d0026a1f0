#pragma once

#include <pairfold/registration.hpp>

#include "registration/points/cloud.hpp"

namespace pairfold::registration {

/// How the caller's coordinates become those of the fit. The sets are always moved to the origin,
/// which changes no answer and saves the digits of map coordinates.
struct Frames {
  /// A fixed point is at (x - fixed_origin) / unit.
  HostMatrix fixed_origin;
  double unit = 1;

  /// A moving point starts at placement(y - moving_origin).
  HostMatrix moving_origin;
  Affine placement;

  /// In the units of the fit: the root-mean-square radii, and the first sigma^2.
  double fixed_radius = 1;
  double moving_radius = 1;
  double sigma2 = 1;
  double overlaid_sigma2 = 1;  ///< the same, if the centroids are put on each other

  Affine into_fit() const;  ///< for x - fixed_origin
  Affine out_of_fit() const;

  /// In the caller's coordinates, a fit's map of placement.linear (y - moving_origin).
  Transform transform_of(const Affine& map) const;
};

/// The sets are not empty, and the fixed points have some weight.
Frames choose_frames(Executor& outer, const Cloud& fixed, const Cloud& moving,
                     const RegistrationOptions& options);

}  // namespace pairfold::registration
