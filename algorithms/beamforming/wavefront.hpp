// When a transmitted wave reaches a point. Times are given as the distance that sound covers.
#pragma once

#include <cmath>
#include <vector>

#include <pairfold/beamforming/acquisition.hpp>
#include <pairfold/vec.hpp>

#include "loops.hpp"

namespace pairfold::bf {

using Position = Vec<double, 3>;

PAIRFOLD_INLINE double distance(const Position& a, const Position& b) {
  return std::sqrt(norm2(a - b));
}

struct Wavefront {
  Wave::Kind kind = Wave::Kind::plane;
  Position point = {};
  Position direction = {};  ///< A unit vector.
  double secant = 1;        ///< Of half the angle of a focused beam.
  double head_start = 0;
  const double* table =
      nullptr;  ///< In the plan's order of pixels, for the kinds without a formula.

  PAIRFOLD_INLINE double path_to(const Position& x, Index place) const {
    const double along = dot(x - point, direction);
    switch (kind) {
      case Wave::Kind::plane:
        return head_start + along;
      case Wave::Kind::diverging:
        return head_start + distance(x, point);
      case Wave::Kind::focused: {
        // Spheres inside the beam, joined by planes outside it. Spheres alone would jump by twice
        // the distance from the axis at the focal depth.
        const double path = smaller(distance(x, point), std::abs(along) * secant);
        return head_start + (along < 0 ? -path : path);
      }
      default:
        return head_start + table[place];
    }
  }
};

/// A point of the probe that fires.
struct Emitter {
  Position position;
  double head_start;

  PAIRFOLD_INLINE double path_to(const Position& x) const {
    return head_start + distance(x, position);
  }
};

}  // namespace pairfold::bf
