#pragma once

#include <pairfold/registration.hpp>

#include <pairfold/reference/alignment.hpp>

#include "support/common.hpp"

namespace pairfold::test {

using reference::degrees_between;
using reference::lumpy_surface;
using reference::mapped;
using reference::rotation_about;
using reference::with_noise;
using testing::HasSubstr;
using Points = Matrix<double>;

inline constexpr Motion motions[] = {Motion::rigid, Motion::affine, Motion::nonrigid};

struct Fitted : Registration {
  Points moved;
};

template <class Real = double, class Layout = Kokkos::LayoutRight>
Fitted fitted(const Points& fixed, const Points& moving, const RegistrationOptions& options,
              const Points& weights = {}) {
  const auto moved = poisoned<Kokkos::View<Real**, Layout>>(moving.rows, moving.columns);
  const Registration result = register_points(Device{}, upload<Layout>(Matrix<Real>(fixed)),
                                              upload_column(Matrix<Real>(weights)),
                                              upload<Layout>(Matrix<Real>(moving)), moved, options);
  return {result, Points(download(moved))};
}

inline Points transformed(const Transform& transform, const Points& points) {
  const auto in_place = upload(points);
  transform_points(Device{}, transform, in_place, in_place);
  return download(in_place);
}

inline RegistrationOptions classic(Motion motion = Motion::rigid, double tolerance = 0) {
  RegistrationOptions options;
  options.classic = true;
  options.motion = motion;
  options.tolerance = tolerance;
  return options;
}

inline RegistrationOptions by_default(Motion motion) {
  RegistrationOptions options;
  options.motion = motion;
  return options;
}

/// Of the classic algorithm.
inline RegistrationOptions exactly(int iterations, Motion motion, double tolerance = 0) {
  RegistrationOptions options = classic(motion, tolerance);
  options.max_iterations = iterations;
  options.stop = 0;
  return options;
}

/// Fails any limit if there is a NaN.
inline double largest_gap(const Points& a, const Points& b) {
  return error_over_peak(a, b) * reference::peak_of(b.values);
}

/// The root-mean-square distance between like points, over the radius of the true ones.
inline double miss(const Points& actual, const Points& truth) {
  double misfit = 0;
  double spread = 0;
  for (int d = 0; d < truth.columns; ++d) {
    double mean = 0;
    for (int i = 0; i < truth.rows; ++i) mean += truth(i, d) / truth.rows;
    for (int i = 0; i < truth.rows; ++i) {
      misfit += std::pow(actual(i, d) - truth(i, d), 2);
      spread += std::pow(truth(i, d) - mean, 2);
    }
  }
  return std::sqrt(misfit / spread);
}

/// The rows for which `keep(i)` holds.
template <class Keep>
Points rows_where(const Points& points, const Keep& keep) {
  std::vector<int> kept;
  for (int i = 0; i < points.rows; ++i) {
    if (keep(i)) kept.push_back(i);
  }
  return Points::from(static_cast<int>(kept.size()), points.columns,
                      [&](int i, int d) { return points(kept[i], d); });
}

inline Points stacked(const Points& top, const Points& bottom) {
  return Points::from(top.rows + bottom.rows, top.columns, [&](int i, int d) {
    return i < top.rows ? top(i, d) : bottom(i - top.rows, d);
  });
}

inline Points scaled(Points points, double factor, double shift = 0) {
  for (double& value : points.values) value = factor * value + shift;
  return points;
}

inline Points bent(const Points& points, double amount) {
  return Points::from(points.rows, points.columns, [&](int i, int d) {
    return points(i, d) + amount * std::sin(1.5 * points(i, (d + 1) % points.columns) + d);
  });
}

inline Points row_major(const std::vector<double>& values, int columns) {
  return Points::from(static_cast<int>(values.size()) / columns, columns,
                      [&](int i, int j) { return values[i * columns + j]; });
}

}  // namespace pairfold::test
