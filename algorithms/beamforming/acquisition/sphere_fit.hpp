// The spherical wave that best explains the times at which some points fire.
#pragma once

#include <array>
#include <vector>

#include "wavefront.hpp"

namespace pairfold::bf {

struct SphereFit {
  Position centroid = {};   ///< Of the emitters.
  Position direction = {};  ///< Of the wave there, as a unit vector.
  double head_start = 0;    ///< There.
  /// 1 over the distance from there to the focus: 0 for a plane wave, and below for a diverging
  /// one.
  double curvature = 0;
  double misfit = 0;  ///< The root mean square, as a length.
};

/// By least squares. The wave leans from `normal` along the two `axes`, of which one may be zero.
/// There must be over four emitters, in more than one place.
SphereFit fit_sphere(const std::vector<Emitter>& emitters, const Position& normal,
                     const std::array<Position, 2>& axes);

}  // namespace pairfold::bf
