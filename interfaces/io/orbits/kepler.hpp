#pragma once

#include <array>

namespace pairfold::io::detail {

/// Angles are in radians. The sign of `a` does not matter: `e` tells a hyperbola from an ellipse.
struct Elements {
  double a, e, inclination, node, periapsis, true_anomaly;
};

/// Solves Kepler's equation, for any eccentricity but 1.
double true_anomaly_from_mean(double mean, double e);

/// Position and velocity, in the units of `a` and `mu`.
std::array<double, 6> state_from(const Elements& elements, double mu);

}  // namespace pairfold::io::detail
