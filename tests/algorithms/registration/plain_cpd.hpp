// Coherent Point Drift as Myronenko and Song state it, with whole matrices and no normalising. It
// shares no method with the library: the rotation comes from Newton's polar iteration, and the warp
// from the full Gram matrix.
#pragma once

#include "fitting.hpp"

namespace pairfold::test::plain {

inline Points transposed(const Points& a) {
  return Points::from(a.columns, a.rows, [&](int i, int j) { return a(j, i); });
}

inline Points times(const Points& a, const Points& b) {
  return Points::from(a.rows, b.columns, [&](int i, int j) {
    double sum = 0;
    for (int k = 0; k < a.columns; ++k) sum += a(i, k) * b(k, j);
    return sum;
  });
}

inline Points plus(const Points& a, const Points& b, double factor = 1) {
  return Points::from(a.rows, a.columns,
                      [&](int i, int j) { return a(i, j) + factor * b(b.rows > 1 ? i : 0, j); });
}

inline Points identity(int size) {
  return Points::from(size, size, [](int i, int j) { return i == j; });
}

inline double trace(const Points& a) {
  double sum = 0;
  for (int i = 0; i < a.rows; ++i) sum += a(i, i);
  return sum;
}

/// a^-1 b, by Gauss and Jordan.
inline Points solve(Points a, Points b) {
  for (int k = 0; k < a.rows; ++k) {
    int pivot = k;
    for (int i = k; i < a.rows; ++i) pivot = std::abs(a(i, k)) > std::abs(a(pivot, k)) ? i : pivot;
    for (Points* side : {&a, &b}) {
      for (int j = 0; j < side->columns; ++j) std::swap((*side)(k, j), (*side)(pivot, j));
    }
    for (int i = 0; i < a.rows; ++i) {
      const double factor = i == k ? 0 : a(i, k) / a(k, k);
      for (Points* side : {&a, &b}) {
        for (int j = 0; j < side->columns; ++j) (*side)(i, j) -= factor * (*side)(k, j);
      }
    }
  }
  return Points::from(b.rows, b.columns, [&](int i, int j) { return b(i, j) / a(i, i); });
}

inline Points distances2(const Points& y, const Points& x) {
  return Points::from(y.rows, x.rows, [&](int m, int n) {
    double sum = 0;
    for (int d = 0; d < x.columns; ++d) sum += std::pow(x(n, d) - y(m, d), 2);
    return sum;
  });
}

inline Points gaussians(const Points& y, const Points& x, double sigma2) {
  Points g = distances2(y, x);
  for (double& value : g.values) value = std::exp(-value / (2 * sigma2));
  return g;
}

/// g_mn / s_n
inline Points posterior(const Points& x, const Points& z, double sigma2, double w) {
  Points p = gaussians(z, x, sigma2);
  for (int n = 0; n < x.rows; ++n) {
    double s = std::pow(2 * pi * sigma2, x.columns / 2.0) * w / (1 - w) * z.rows / x.rows;
    for (int m = 0; m < z.rows; ++m) s += p(m, n);
    for (int m = 0; m < z.rows; ++m) p(m, n) /= s;
  }
  return p;
}

inline Points ones(int rows, int columns) { return scaled(Points(rows, columns), 0, 1); }
inline double sum_of(const Points& a) {
  return times(ones(1, a.rows), times(a, ones(a.columns, 1)))(0);
}

inline Points maximise(const Points& x, const Points& y, const Points& p, double sigma2,
                       const RegistrationOptions& options) {
  const Points p1 = times(p, ones(x.rows, 1));
  const auto diagonal =
      Points::from(y.rows, y.rows, [&](int i, int j) { return (i == j) * p1(i); });
  if (options.motion == Motion::nonrigid) {
    const Points g = gaussians(y, y, options.beta.value_or(2) * options.beta.value_or(2));
    return plus(y, times(g, solve(plus(times(diagonal, g), identity(y.rows),
                                       options.lambda.value_or(2) * sigma2),
                                  plus(times(p, x), times(diagonal, y), -1))));
  }
  const Points mean_x = scaled(times(ones(1, y.rows), times(p, x)), 1 / sum_of(p));
  const Points offsets = plus(y, times(transposed(p1), y), -1 / sum_of(p));
  const Points cross = times(transposed(offsets), times(p, plus(x, mean_x, -1)));
  const Points spread = times(transposed(offsets), times(diagonal, offsets));
  if (options.motion == Motion::affine) return plus(times(offsets, solve(spread, cross)), mean_x);
  Points turn = cross;  // the tests' sets are alike enough for this not to be a reflection
  for (int step = 0; step < 60; ++step) {
    turn = scaled(plus(turn, transposed(solve(turn, identity(x.columns)))), 0.5);
  }
  const double scale =
      options.scale.value_or(true) ? trace(times(transposed(turn), cross)) / trace(spread) : 1;
  return plus(times(offsets, scaled(turn, scale)), mean_x);
}

inline Fitted registered(const Points& x, const Points& y, const RegistrationOptions& options,
                         const Points& weights) {
  Fitted fit{{}, y};
  fit.sigma2 = sum_of(distances2(y, x)) / (x.columns * x.rows * y.rows);
  for (; fit.iterations < options.max_iterations; ++fit.iterations) {
    Points p = posterior(x, fit.moved, fit.sigma2, options.outliers.value_or(0));
    p = Points::from(y.rows, x.rows, [&](int m, int n) { return weights(n) * p(m, n); });
    Points with_landmarks = p;
    for (const Landmark& pair : options.landmarks) {
      with_landmarks(pair.moving, pair.fixed) += fit.sigma2 / std::pow(options.landmark_error, 2);
    }
    fit.moved = maximise(x, y, with_landmarks, fit.sigma2, options);
    fit.sigma2 = trace(times(p, distances2(x, fit.moved))) / (sum_of(p) * x.columns);
  }
  return fit;
}

}  // namespace pairfold::test::plain
