// Changes of velocity in a frame that moves with the orbit.
#pragma once

#include <cmath>

#include <pairfold/math.hpp>
#include <pairfold/orbit_forces.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::orbits {

/// Impulses and finite burns are each listed by their starts.
template <class Real>
struct Thrust {
  double start;
  double end;
  double latest_end;  // of this and all earlier burns
  Vec<Real, 3> push;  // the change of velocity of an impulse, or else the acceleration
  Burn::Frame frame;

  /// `push` in the frame of the states.
  PAIRFOLD_INLINE Vec<Real, 3> at(const Vec<Real, 3>& x, const Vec<Real, 3>& v) const {
    if (frame == Burn::Frame::inertial) return push;
    // A vertical path has no plane, which only a push to its side needs.
    const Vec<Real, 3> normal = push[1] == 0 && push[2] == 0 ? Vec<Real, 3>{} : unit(cross(x, v));
    if (frame == Burn::Frame::rtn) {
      const Vec<Real, 3> radial = unit(x);
      return push[0] * radial + push[1] * cross(normal, radial) + push[2] * normal;
    }
    const Vec<Real, 3> along = unit(v);
    return push[0] * along + push[1] * normal + push[2] * cross(along, normal);
  }

  /// The velocity that an impulse turns into v. Its frame was that of the orbit before it, which
  /// is found on the assumption that the impulse did not reverse the motion.
  PAIRFOLD_INLINE Vec<Real, 3> undone(const Vec<Real, 3>& x, const Vec<Real, 3>& v) const {
    if (frame == Burn::Frame::inertial) return v - push;
    // The normal part has turned the plane about the radius.
    const Real out_of_plane = frame == Burn::Frame::rtn ? push[2] : push[1];
    const Vec<Real, 3> radial = unit(x);
    const Vec<Real, 3> level = v - dot(v, radial) * radial;
    const Real level_speed = std::sqrt(norm2(level) - out_of_plane * out_of_plane);
    const Vec<Real, 3> transverse = unit(level_speed * level - out_of_plane * cross(radial, level));
    const Vec<Real, 3> in_plane = dot(v, radial) * radial + level_speed * transverse;
    if (frame == Burn::Frame::rtn) return in_plane - push[0] * radial - push[1] * transverse;
    // The third part has turned the velocity about the normal.
    const Real speed = std::sqrt(norm2(in_plane) - push[2] * push[2]);
    const Vec<Real, 3> normal = cross(radial, transverse);
    return (speed - push[0]) * unit(speed * in_plane - push[2] * cross(in_plane, normal));
  }

 private:
  PAIRFOLD_INLINE static Vec<Real, 3> unit(const Vec<Real, 3>& a) { return rsqrt(norm2(a)) * a; }
};

}  // namespace pairfold::orbits
