// Sets of points whose registration is known.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <pairfold/reference/workloads.hpp>

namespace pairfold::reference {

/// Random points on a closed surface with no symmetry, about 2 across and with an area of about 7.
inline Matrix<double> lumpy_surface(int points, std::uint64_t seed) {
  const Matrix<double> u = random_matrix<double>(points, 2, seed, -1, 1);
  return Matrix<double>::from(points, 3, [&](int i, int d) {
    const double ring = std::sqrt(1 - u(i, 0) * u(i, 0));
    const double angle = std::acos(-1.0) * u(i, 1);
    const double on_sphere[3] = {ring * std::cos(angle), ring * std::sin(angle), u(i, 0)};
    const auto [x, y, z] = on_sphere;
    const double radius =
        1 + 0.25 * std::sin(3 * x + 1) * std::cos(2 * y) + 0.15 * std::sin(5 * z + 2 * x);
    return radius * on_sphere[d] * (1 - 0.25 * d);
  });
}

/// The rotation by some degrees about an axis of any length.
inline Matrix<double> rotation_about(double x, double y, double z, double degrees) {
  const double length = std::hypot(x, y, z);
  const double axis[3] = {x / length, y / length, z / length};
  const double angle = degrees * std::acos(-1.0) / 180;
  return Matrix<double>::from(3, 3, [&](int i, int j) {
    const double along = (1 - std::cos(angle)) * axis[i] * axis[j];
    if (i == j) return along + std::cos(angle);
    return along + ((j + 1) % 3 == i ? 1 : -1) * std::sin(angle) * axis[3 - i - j];
  });
}

/// Each row y becomes matrix y + shift, with the same shift on every axis.
inline Matrix<double> mapped(const Matrix<double>& points, const Matrix<double>& matrix,
                             double shift = 0) {
  return Matrix<double>::from(points.rows, points.columns, [&](int i, int d) {
    double sum = 0;
    for (int k = 0; k < points.columns; ++k) sum += matrix(d, k) * points(i, k);
    return sum + shift;
  });
}

/// Adds uniform noise of this standard deviation to each coordinate.
inline Matrix<double> with_noise(Matrix<double> points, double deviation, std::uint64_t seed) {
  const double most = std::sqrt(3.0) * deviation;
  const auto noise = random_matrix<double>(points.rows, points.columns, seed, -most, most);
  for (std::size_t i = 0; i < noise.values.size(); ++i) points.values[i] += noise.values[i];
  return points;
}

/// The angle between a 3-D rotation and a scaled one whose elements are row-major.
inline double degrees_between(const Matrix<double>& rotation, const std::vector<double>& scaled) {
  double size2 = 0;
  for (const double element : scaled) size2 += element * element / 3;
  double distance2 = 0;
  for (int at = 0; at < 9; ++at) {
    distance2 += std::pow(scaled[at] / std::sqrt(size2) - rotation(at / 3, at % 3), 2);
  }
  return 360 / std::acos(-1.0) * std::asin(std::min(1.0, std::sqrt(distance2 / 8)));
}

/// A classic rigid registration of the lumpy surface, turned by 30 degrees, at a tolerance of 1e-4.
/// Its plain loop is as many dense E-steps.
Workload alignment_workload(Precision precision, int points);

}  // namespace pairfold::reference
