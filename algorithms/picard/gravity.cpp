#include <pairfold/orbits.hpp>

#include <cmath>
#include <string>
#include <utility>

namespace pairfold {

Gravity Gravity::two_body(double mu, double radius) { return {mu, radius}; }

Gravity Gravity::zonal(double mu, double radius, const std::vector<double>& j) {
  const std::size_t degree = j.size() + 1;
  if (degree > most_gravity_degree) {
    throw Error("pairfold::Gravity::zonal: the degree is " + std::to_string(degree) +
                " but must be at most " + std::to_string(most_gravity_degree));
  }
  const std::vector<double> zeros((degree + 1) * (degree + 2) / 2);
  Gravity gravity{mu, radius, zeros, zeros};
  gravity.c[0] = 1;
  for (std::size_t n = 2; n <= degree; ++n) {
    gravity.c[n * (n + 1) / 2] = -j[n - 2] / std::sqrt(static_cast<double>(2 * n + 1));
  }
  return gravity;
}

Gravity Gravity::harmonics(double mu, double radius, std::vector<double> c, std::vector<double> s,
                           double rotation_rate) {
  return {mu, radius, std::move(c), std::move(s), rotation_rate};
}

}  // namespace pairfold
