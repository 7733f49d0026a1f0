// When a transmitted wave reaches a point. Times are given as the distance that sound covers.
#pragma once

#include <cmath>
#include <vector>

#include <pairfold/beamforming/acquisition.hpp>
#include <pairfold/vec.hpp>

#include "beam.hpp"
#include "beamforming/names.hpp"

namespace pairfold::bf {

using Position = Vec<double, 3>;

PAIRFOLD_INLINE double distance(const Position& a, const Position& b) {
  return std::sqrt(norm2(a - b));
}

inline Position unit(const Position& vector) { return vector / distance(vector, {}); }

struct Wavefront {
  Wave::Kind kind = Wave::Kind::plane;
  Position point = {};
  Position direction = {};  ///< A unit vector.
  double secant = 1;        ///< Of half the angle of a focused beam.
  double head_start = 0;
  /// In the plan's order of pixels: the paths of a kind that has no formula, or the gains that even
  /// out focused beams.
  const double* table = nullptr;
  Position line = {};  ///< The unit vector along a focal line, or zero for a focal point.
  BeamSection beam[2] = {};

  PAIRFOLD_INLINE double path_to(const Position& x) const { return path_as(kind, x, 0); }

  /// For a kind that the caller has made a constant. `place` is the pixel's in the table.
  PAIRFOLD_INLINE double path_as(Wave::Kind known, const Position& x, std::int64_t place) const {
    const double along = dot(x - point, direction);
    switch (known) {
      case Wave::Kind::plane:
        return head_start + along;
      case Wave::Kind::diverging:
        return head_start + distance(x, point);
      case Wave::Kind::focused: {
        // Spheres inside the beam, joined by planes outside it. Spheres alone would jump by twice
        // the distance from the axis at the focal depth.
        Position focus = point + dot(x - point, line) * line;
        const double path = smaller(distance(x, focus), std::abs(along) * secant);
        return head_start + (along < 0 ? -path : path);
      }
      default:
        return head_start + table[place];
    }
  }

  /// How far a focused wave serves a point, from 0 to 1.
  PAIRFOLD_INLINE double weight(const Position& x) const {
    const double along = dot(x - point, direction);
    return beam[0].weight(x - point, along) * beam[1].weight(x - point, along);
  }

  /// Of a focused wave, over that at its focus.
  PAIRFOLD_INLINE double pressure(const Position& x) const {
    const double along = dot(x - point, direction);
    return beam[0].pressure(x - point, along) * beam[1].pressure(x - point, along);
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
