// Orbits in a body's gravity field, by Chebyshev-Picard integration. Any consistent units serve.
#pragma once

#include <optional>
#include <vector>

#include <pairfold/math.hpp>
#include <pairfold/orbit_forces.hpp>
#include <pairfold/trajectories.hpp>
#include <pairfold/vec.hpp>

namespace pairfold {

inline constexpr int most_gravity_degree = 1200;
inline constexpr int most_gravity_degree_in_float = 150;

/// The gradient of U = (mu/r) sum_nm (radius/r)^n P_nm(z/r) (c_nm cos(m lon) + s_nm sin(m lon)),
/// in a body that turns about z. P_nm is fully normalised, without the Condon-Shortley sign.
struct Gravity {
  double mu = 0;
  /// Of the harmonics, and of the surface at which an orbit ends. A point mass has 0.
  double radius = 0;
  /// Whole degrees from 0 up, with (n, m) at n (n + 1) / 2 + m. c_00 is 1.
  std::vector<double> c{};
  std::vector<double> s{};
  /// The body has turned by `rotation_angle + rotation_rate t` radians at time t.
  double rotation_rate = 0;
  double rotation_angle = 0;

  static Gravity two_body(double mu, double radius = 0);
  /// U = (mu/r) (1 - sum_n J_n (radius/r)^n P_n(z/r)), with `j` holding J2, J3 and so on.
  static Gravity zonal(double mu, double radius, const std::vector<double>& j);
  static Gravity harmonics(double mu, double radius, std::vector<double> c, std::vector<double> s,
                           double rotation_rate);
};

/// The options of `propagate`.
struct OrbitOptions : PicardOptions {
  /// If above 0, crossings of this distance from the centre are events.
  double event_radius = 0;
  /// Whether the first of them ends a member's run.
  bool stop_at_event = false;
  /// An orbit that comes down on this sphere ends there, as an `impact`. It is the gravity's radius
  /// by default, and 0 lets orbits pass through the body.
  std::optional<double> surface_radius = {};
  /// All but the gravity field. Drag and sunlight need the states in km and km/s.
  OrbitForces forces{};
};

/// Propagates each member through the field. A member that fails says so in its outcome.
///
/// @param start  N x 6: position and velocity at `interval.from`, in the frame that does not turn
void propagate(const Space& space, const Gravity& gravity, Interval interval,
               Span<const double, 2> start, const Trajectories<double>& out,
               const OrbitOptions& options = {});
void propagate(const Space& space, const Gravity& gravity, Interval interval,
               Span<const float, 2> start, const Trajectories<float>& out,
               const OrbitOptions& options = {});

/// The covariance of each member's state after a run: out = transitions start transitions^T.
///
/// @param transitions  N x 6 x 6: the derivative of the end state (rows) by the start (columns)
/// @param start        N x 6 x 6, or 1 x 6 x 6 for all; symmetric
/// @param out          N x 6 x 6; it may be `start` itself
void propagate_covariance(const Space& space, Span<const double, 3> transitions,
                          Span<const double, 3> start, Span<double, 3> out,
                          const SolverOptions& options = {});

/// Two-body and J2 gravity as an equation for <pairfold/picard.hpp>, or as part of your own.
template <class Real>
struct OblateBody {
  Real mu;
  Real radius;
  Real j2;

  PAIRFOLD_INLINE Vec<Real, 3> operator()(double /*t*/, const Vec<Real, 3>& x) const {
    const Real inverse_r = rsqrt(norm2(x));
    const Real inverse_r2 = inverse_r * inverse_r;
    const Real central = -mu * inverse_r * inverse_r2;
    const Real bulge = central * (Real{1.5} * j2 * radius * radius * inverse_r2);
    const Real equatorial = central + bulge * (1 - 5 * x[2] * x[2] * inverse_r2);
    return {equatorial * x[0], equatorial * x[1], (equatorial + 2 * bulge) * x[2]};
  }

  PAIRFOLD_INLINE Real central_mu() const { return mu; }
};

}  // namespace pairfold
