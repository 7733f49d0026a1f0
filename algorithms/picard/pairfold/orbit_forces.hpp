// What acts on a satellite beside its planet's gravity. Lengths are in km and times in s, and
// vectors are in the frame of the states.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include <pairfold/span.hpp>
#include <pairfold/trajectories.hpp>

namespace pairfold {

/// A smooth function of time, as Chebyshev series on pieces of equal length.
struct ChebyshevTable {
  Interval interval{};  ///< rising
  int components = 0;
  int degree = 0;
  std::vector<double> coefficients{};  ///< by piece, then by component, then from T_0 up

  /// Interpolates `function(t)`, which gives the components, at each piece's ends and between them.
  /// So the pieces meet without a jump. The degree may be 1 to 64.
  static ChebyshevTable fit(Interval interval, double longest_piece, int degree,
                            const std::function<std::vector<double>(double)>& function);
};

/// A point mass that pulls both the satellite and the planet.
struct ThirdBody {
  double mu = 0;
  ChebyshevTable position{};  ///< from the planet's centre
};

/// Densities in kg/m^3 at rising heights above the ellipsoid, and exponential between them.
/// The lowest and the highest layer go on beyond the table.
struct Atmosphere {
  std::vector<double> heights{};
  std::vector<double> densities{};
  /// If given, those under the bulge that the Sun raises, while `densities` are opposite it.
  std::vector<double> bulge_densities{};
  /// The bulge falls off as cos(angle / 2) to this power: 2 for low inclinations, 6 for polar ones.
  double bulge_exponent = 4;

  /// The ellipsoid, and the air's turn about its axis in rad/s. The defaults are those of WGS 84.
  double equatorial_radius = 6378.137;
  double flattening = 1 / 298.257223563;
  double rotation_rate = 7.292115e-5;

  /// For mean solar activity, from 100 to 1,000 km.
  // If it could throw, GCC 12 would warn falsely of a user's `OrbitOptions{}`.
  static Atmosphere harris_priester() noexcept;
};

/// A change of velocity that every member makes. A state at `time` is the one before it. A backward
/// run undoes it, on the assumption that it did not reverse the motion.
struct Burn {
  enum class Frame {
    inertial,
    rtn,  ///< radial, transverse, and normal to the orbit
    vnb   ///< along the velocity, normal to the orbit, and the cross product of those
  };

  double time = 0;
  double duration = 0;  ///< 0 for an impulse; otherwise the acceleration is delta_v / duration
  std::array<double, 3> delta_v{};
  Frame frame = Frame::inertial;
};

struct OrbitForces {
  /// If set, it replaces the gravity's turn about z. Its five components are x and y of the spin
  /// axis, a unit vector with z > 0; the angle turned about it, in radians and not wrapped; and x
  /// and y of the same axis in the body's frame. The shortest rotations take z to each of the two.
  std::optional<ChebyshevTable> orientation{};
  std::vector<ThirdBody> third_bodies{};
  /// The Sun's position, for its light and for the atmosphere's bulge. Its pull is a third body.
  std::optional<ChebyshevTable> sun{};

  /// C_D A / m in m^2/kg for each member, or one for all, where the states are. Left out, no drag.
  Span<const double, 1> drag{};
  Atmosphere atmosphere = Atmosphere::harris_priester();
  /// C_R A / m in m^2/kg, likewise, for the pressure of sunlight.
  Span<const double, 1> radiation{};

  std::vector<Burn> burns{};
};

}  // namespace pairfold
