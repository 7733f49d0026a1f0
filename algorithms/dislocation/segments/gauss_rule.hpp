#pragma once

#include <cmath>
#include <utility>

#include <pairfold/detail/constants.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::dislocation {

/// Gauss-Legendre quadrature from 0 to 1.
template <class Real, int Points>
struct GaussRule {
  static constexpr int points = Points;
  Vec<Real, Points> nodes;
  Vec<Real, Points> weights;

  /// By Newton's method on the Legendre polynomial.
  static GaussRule make() {
    GaussRule rule{};
    for (int i = 0; i < Points; ++i) {
      double x = -std::cos(detail::pi * (i + 0.75) / (Points + 0.5));
      double slope = 0;
      for (int step = 0; step < 6; ++step) {
        double value = x;
        double before = 1;
        for (int n = 2; n <= Points; ++n) {
          before = std::exchange(value, ((2 * n - 1) * x * value - (n - 1) * before) / n);
        }
        slope = Points * (before - x * value) / (1 - x * x);
        x -= value / slope;
      }
      rule.nodes[i] = static_cast<Real>((1 + x) / 2);
      rule.weights[i] = static_cast<Real>(1 / ((1 - x * x) * slope * slope));
    }
    return rule;
  }
};

}  // namespace pairfold::dislocation
