#include "frames.hpp"

#include <erfa.h>
#include <erfam.h>

#include <algorithm>

namespace pairfold::io::detail {
namespace {

/// The first axis is along the state's position or velocity, and the last is the orbit's normal.
Rotation orbital_axes(const double* state, int first) {
  double copy[6];
  std::copy_n(state, 6, copy);
  double axes[3][3];
  double length = 0;
  eraPn(copy + first, &length, axes[0]);
  eraPxp(copy, copy + 3, axes[2]);
  eraPn(axes[2], &length, axes[2]);
  eraPxp(axes[2], axes[0], axes[1]);
  Rotation rotation{};
  for (int i = 0; i < 3; ++i) rotation.at(i) = {axes[0][i], axes[1][i], axes[2][i]};
  return rotation;
}

}  // namespace

Rotation eme2000_axes() {
  double bias[3][3];
  double precession[3][3];
  double both[3][3];
  eraBp06(ERFA_DJ00, 0, bias, precession, both);
  Rotation rotation{};
  for (int i = 0; i < 3; ++i) rotation.at(i) = {bias[0][i], bias[1][i], bias[2][i]};
  return rotation;
}

Rotation rtn_axes(const double* state) { return orbital_axes(state, 0); }
Rotation tnw_axes(const double* state) { return orbital_axes(state, 3); }

void rotate_vector(const Rotation& axes, double* vector, int stride) {
  const double x = vector[0];
  const double y = vector[stride];
  const double z = vector[2 * stride];
  for (int i = 0; i < 3; ++i) {
    vector[i * stride] = axes.at(i)[0] * x + axes.at(i)[1] * y + axes.at(i)[2] * z;
  }
}

void rotate_state(const Rotation& axes, double* state) {
  rotate_vector(axes, state);
  rotate_vector(axes, state + 3);
}

void rotate_covariance(const Rotation& axes, double* covariance) {
  for (int row = 0; row < 6; ++row) rotate_state(axes, covariance + 6 * row);
  for (int column = 0; column < 6; ++column) {
    rotate_vector(axes, covariance + column, 6);
    rotate_vector(axes, covariance + 18 + column, 6);
  }
  // Rounding must not leave it lopsided.
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j < i; ++j) covariance[6 * j + i] = covariance[6 * i + j];
  }
}

}  // namespace pairfold::io::detail
