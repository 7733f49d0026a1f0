// The loops that are compiled both with and without -ffast-math. They have internal linkage, so the
// linker cannot swap one build for the other.
#pragma once

#include <array>
#include <cmath>

#include <pairfold/reference/plain_loops.hpp>

namespace pairfold::reference {

static constexpr double pi = 3.14159265358979323846;

template <class Real>
static Matrix<Real> gaussian_loop(const Matrix<Real>& x, const Matrix<Real>& y,
                                  const Matrix<Real>& weights, Real gamma,
                                  [[maybe_unused]] bool parallel) {
  Matrix<Real> out(x.rows);
#pragma omp parallel for if (parallel)
  for (int i = 0; i < x.rows; ++i) {
    Real sum = 0;
    for (int j = 0; j < y.rows; ++j) {
      const Real dx = x(i, 0) - y(j, 0);
      const Real dy = x(i, 1) - y(j, 1);
      const Real dz = x(i, 2) - y(j, 2);
      sum += weights(j) * std::exp(-gamma * (dx * dx + dy * dy + dz * dz));
    }
    out(i) = sum;
  }
  return out;
}

struct Triple {
  double x, y, z;

  Triple operator-(Triple b) const { return {x - b.x, y - b.y, z - b.z}; }
  Triple operator*(double s) const { return {x * s, y * s, z * s}; }
  double dot(Triple b) const { return x * b.x + y * b.y + z * b.z; }
  Triple cross(Triple b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
};

struct Tensor {
  double xx, yy, zz, xy, yz, xz;

  Tensor operator+(const Tensor& b) const {
    return {xx + b.xx, yy + b.yy, zz + b.zz, xy + b.xy, yz + b.yz, xz + b.xz};
  }
  Tensor operator*(double s) const { return {xx * s, yy * s, zz * s, xy * s, yz * s, xz * s}; }

  /// a b + b a
  static Tensor both_ways(Triple a, Triple b) {
    return {2 * a.x * b.x,         2 * a.y * b.y,         2 * a.z * b.z,
            a.x * b.y + a.y * b.x, a.y * b.z + a.z * b.y, a.x * b.z + a.z * b.x};
  }
  static Tensor square(Triple a) {
    return {a.x * a.x, a.y * a.y, a.z * a.z, a.x * a.y, a.y * a.z, a.x * a.z};
  }
};

struct Antiderivatives {
  double s03, s13, s05, s15, s25;

  static Antiderivatives at(double s, double p, double over_p) {
    const double over_r = 1 / std::sqrt(p + s * s);
    const double over_r3 = over_r * over_r * over_r;
    const double first = s * over_r * over_p;
    return {first, -over_r, (2 * first + s * over_r3) * over_p, -over_r3, first - s * over_r3};
  }
};

__attribute__((always_inline, flatten)) static inline Tensor textbook_stress(
    const Matrix<double>& points, int i, const Matrix<double>& segments, int j, Material material) {
  const auto triple = [](const Matrix<double>& table, int row, int column) {
    return Triple{table(row, column), table(row, column + 1), table(row, column + 2)};
  };
  const Triple x = triple(points, i, 0);
  const Triple start = triple(segments, j, 0);
  const Triple end = triple(segments, j, 3);
  const Triple b = triple(segments, j, 6);
  const Triple t = (end - start) * (1 / std::sqrt((end - start).dot(end - start)));
  const Triple d = (x - start) - t * (x - start).dot(t);
  const double a2 = material.core * material.core;
  const double p = a2 + d.dot(d);
  const Antiderivatives low = Antiderivatives::at((start - x).dot(t), p, 1 / p);
  const Antiderivatives high = Antiderivatives::at((end - x).dot(t), p, 1 / p);

  const double screw = material.mu / (4 * pi);
  const double edge = screw / (1 - material.nu);
  const double kappa = edge * d.cross(b).dot(t);
  const Tensor identity{1, 1, 1, 0, 0, 0};
  const Tensor t_db = Tensor::both_ways(t, d.cross(b));
  const Tensor t_tb = Tensor::both_ways(t, t.cross(b));
  const Tensor i03 = identity * kappa + Tensor::both_ways(d, t.cross(b)) * edge + t_db * -screw;
  const Tensor i13 = t_tb * (-edge * material.nu);
  const Tensor i05 = (identity * a2 + Tensor::square(d)) * kappa + t_db * (-screw * a2 / 2);
  const Tensor i15 = t_tb * (screw * a2 / 2) + Tensor::both_ways(t, d) * -kappa;
  const Tensor i25 = Tensor::square(t) * kappa;
  return i03 * (high.s03 - low.s03) + i13 * (high.s13 - low.s13) + i05 * (high.s05 - low.s05) +
         i15 * (high.s15 - low.s15) + i25 * (high.s25 - low.s25);
}

static inline std::array<double, 6> stress_at(const Matrix<double>& points, int i,
                                              const Matrix<double>& segments, Material material) {
  Tensor sum{};
  for (int j = 0; j < segments.rows; ++j) {
    sum = sum + textbook_stress(points, i, segments, j, material);
  }
  return {sum.xx, sum.yy, sum.zz, sum.xy, sum.yz, sum.xz};
}

static inline Matrix<double> stress_loop(const Matrix<double>& points,
                                         const Matrix<double>& segments, Material material,
                                         [[maybe_unused]] bool parallel) {
  Matrix<double> stress(points.rows, 6);
#pragma omp parallel for if (parallel)
  for (int i = 0; i < points.rows; ++i) {
    const std::array<double, 6> sum = stress_at(points, i, segments, material);
    for (int c = 0; c < 6; ++c) stress(i, c) = sum[c];
  }
  return stress;
}

}  // namespace pairfold::reference
