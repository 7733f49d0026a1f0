// The rotations between the frame of the states and that of the body, for numbers or for packs.
#pragma once

#include <cmath>

#include <pairfold/vec.hpp>

namespace pairfold::orbits {

/// The unit vector with this x and y, on the side of +z.
template <class Real>
PAIRFOLD_INLINE Vec<Real, 3> axis_with(Real x, Real y) {
  return {x, y, std::sqrt(1 - x * x - y * y)};
}

/// The shortest rotation of a frame that takes its z to an axis.
template <class Value>
struct Tilt {
  Value x;
  Value y;
  Value half_secant2;  // of half the angle: 1 / (1 + z)

  /// A vector's components in the tilted frame.
  PAIRFOLD_INLINE Vec<Value, 3> operator()(const Vec<Value, 3>& a) const {
    const Value along = x * a[0] + y * a[1];
    const Value lean = half_secant2 * along + a[2];
    return {a[0] - x * lean, a[1] - y * lean, a[2] + along - half_secant2 * (x * x + y * y) * a[2]};
  }

  PAIRFOLD_INLINE Tilt inverse() const { return {-x, -y, half_secant2}; }
};

/// The rotation of a frame about its z.
template <class Value>
struct Turn {
  Value cos;
  Value sin;

  PAIRFOLD_INLINE Vec<Value, 3> operator()(const Vec<Value, 3>& a) const {
    return {cos * a[0] + sin * a[1], cos * a[1] - sin * a[0], a[2]};
  }

  PAIRFOLD_INLINE Turn inverse() const { return {cos, -sin}; }
};

}  // namespace pairfold::orbits
