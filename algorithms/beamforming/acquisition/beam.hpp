// Where a focused wave has its energy: an hourglass, with a waist that diffraction sets.
#pragma once

#include <cmath>

#include <pairfold/vec.hpp>

#include "beamforming/names.hpp"

namespace pairfold::bf {

/// A smooth step from 1 at `from` down to 0 at `to`.
PAIRFOLD_INLINE double fade(double x, double from, double to) {
  const double s = smaller(larger((to - x) / (to - from), 0.0), 1.0);
  return s * s * (3 - 2 * s);
}

/// A beam's cut along one of its two lateral axes. A ray leads from the focus to a point, and
/// `along` is its part in the beam's direction. The default has no bounds.
struct BeamSection {
  Vec<double, 3> across = {};  ///< Its product with a ray is the distance from the beam's middle.
  double spread = 0;           ///< The tangent of the half angle.
  double waist = 1;            ///< The half width at the focus.

  PAIRFOLD_INLINE double half_width(double along) const {
    return std::sqrt(waist * waist + spread * along * spread * along);
  }

  /// 1 in the beam, with a soft edge outside it.
  PAIRFOLD_INLINE double weight(const Vec<double, 3>& ray, double along) const {
    return fade(std::abs(dot(ray, across)) / half_width(along), 1, 1.75);
  }

  /// The pressure over that at the focus. Its square falls as the beam widens.
  PAIRFOLD_INLINE double pressure(const Vec<double, 3>& ray, double along) const {
    const double half = half_width(along);
    return std::sqrt(waist / half) * fade(std::abs(dot(ray, across)) / half, 0, 2);
  }
};

}  // namespace pairfold::bf
