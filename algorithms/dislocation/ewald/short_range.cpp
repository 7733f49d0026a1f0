#include "short_range.hpp"

namespace pairfold::dislocation {
namespace {

/// The integral of u^(2n) exp(-x u^2) from 0 to 1.
double boys(int n, double x) {
  if (x > 60) return std::tgamma(n + 0.5) / (2 * std::pow(x, n + 0.5));
  double term = 1.0 / (2 * n + 1);
  double sum = term;
  for (int k = 1; term > 1e-17 * sum; ++k) sum += term *= 2 * x / (2 * (n + k) + 1);
  return std::exp(-x) * sum;
}

/// The coefficients of the polynomial through a function at the Chebyshev points.
template <class Function>
Vec<double, SmoothDerivatives::terms> power_series(const Function& function) {
  constexpr int terms = SmoothDerivatives::terms;
  using Series = Vec<double, terms>;
  const auto angle = [](int k) { return detail::pi * (k + 0.5) / terms; };
  const Series values = Series::from([&](int k) { return function(std::cos(angle(k))); });
  Series sum{};
  Series polynomial{1};
  Series before{0, 1};
  for (int degree = 0; degree < terms; ++degree) {
    double share = 0;
    for (int k = 0; k < terms; ++k) share += values[k] * std::cos(degree * angle(k));
    for (int k = 0; k < terms; ++k) {
      sum[k] += (degree == 0 ? 1.0 : 2.0) / terms * share * polynomial[k];
      before[k] = (k > 0 ? 2 * polynomial[k - 1] : 0) - before[k];
    }
    std::swap(polynomial, before);
  }
  return sum;
}

}  // namespace

SmoothDerivatives SmoothDerivatives::fit(const Split& split, double core) {
  const double xi = split.xi;
  const double half_range = std::pow(split.cutoff + split.longest_piece(), 2) / 2;
  const auto derivative = [&](int n, double factor) {
    return power_series([&](double u) {
      return factor / std::sqrt(detail::pi) *
             boys(n, xi * xi * (core * core + half_range * (u + 1)));
    });
  };
  return {derivative(1, -std::pow(xi, 3)), derivative(2, std::pow(xi, 5)), 1 / half_range};
}

}  // namespace pairfold::dislocation
