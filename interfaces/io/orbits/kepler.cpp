#include "kepler.hpp"

#include <cmath>

namespace pairfold::io::detail {
namespace {

constexpr double pi = 3.141592653589793;

// Bisection cannot fail near e = 1, as Newton's method can.
template <class Rising>
double root_between(double low, double high, Rising f) {
  for (int step = 0; step < 80; ++step) {
    const double middle = (low + high) / 2;
    (f(middle) < 0 ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace

double true_anomaly_from_mean(double mean, double e) {
  if (mean == 0) return 0;
  if (e < 1) {
    const double m = std::remainder(mean, 2 * pi);
    const double half =
        root_between(-pi, pi, [=](double x) { return x - e * std::sin(x) - m; }) / 2;
    return 2 * std::atan2(std::sqrt(1 + e) * std::sin(half), std::sqrt(1 - e) * std::cos(half));
  }
  const double bound = std::asinh(std::abs(mean) / (e - 1));
  const double h =
      root_between(-bound, bound, [=](double x) { return e * std::sinh(x) - x - mean; });
  return 2 * std::atan(std::sqrt((e + 1) / (e - 1)) * std::tanh(h / 2));
}

std::array<double, 6> state_from(const Elements& elements, double mu) {
  const auto [a, e, inclination, node, periapsis, true_anomaly] = elements;
  const double p = std::abs(a * (1 - e) * (1 + e));
  const double r = p / (1 + e * std::cos(true_anomaly));
  const double outward = std::sqrt(mu / p) * e * std::sin(true_anomaly);
  const double onward = std::sqrt(mu * p) / r;

  // The orbit's plane is spanned by the line of nodes and the direction a quarter turn on.
  const std::array to_node{std::cos(node), std::sin(node), 0.0};
  const std::array ahead{-std::sin(node) * std::cos(inclination),
                         std::cos(node) * std::cos(inclination), std::sin(inclination)};
  const double u = periapsis + true_anomaly;
  std::array<double, 6> state{};
  for (std::size_t d = 0; d < 3; ++d) {
    const double radial = std::cos(u) * to_node.at(d) + std::sin(u) * ahead.at(d);
    const double transverse = std::cos(u) * ahead.at(d) - std::sin(u) * to_node.at(d);
    state.at(d) = r * radial;
    state.at(d + 3) = outward * radial + onward * transverse;
  }
  return state;
}

}  // namespace pairfold::io::detail
