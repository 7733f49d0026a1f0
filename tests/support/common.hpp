#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <pairfold/error.hpp>
#include <pairfold/reference/plain_loops.hpp>
#include <pairfold/reference/transfer.hpp>

namespace pairfold::test {

using reference::download;
using reference::error_over_peak;
using reference::Matrix;
using reference::random_matrix;
using reference::upload;
using reference::upload_column;

using Device = Kokkos::DefaultExecutionSpace;
using Reals = testing::Types<float, double>;

inline constexpr double pi = 3.14159265358979323846;
inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();

template <class R, class L>
struct Setting {
  using Real = R;
  using Layout = L;

  static constexpr double limit(double in_float, double in_double) {
    return sizeof(Real) == sizeof(float) ? in_float : in_double;
  }
};

/// Both precisions in both layouts.
using Settings =
    testing::Types<Setting<float, Kokkos::LayoutLeft>, Setting<float, Kokkos::LayoutRight>,
                   Setting<double, Kokkos::LayoutLeft>, Setting<double, Kokkos::LayoutRight>>;

/// Numbers of targets and sources: none, one, primes, and one past each edge of a tile of targets
/// (16, 32, 128, 256, 512), a block (32), a staged tile (128, 256) and a split (64, 512).
inline const std::vector<std::pair<int, int>> edge_sizes{
    {0, 0},    {0, 5},   {5, 0},    {1, 1},    {2, 3},     {16, 32},
    {17, 33},  {32, 64}, {33, 65},  {97, 131}, {129, 257}, {257, 129},
    {513, 31}, {3, 513}, {1, 1025}, {7, 2053}, {131, 1031}};

inline std::string sized(int targets, int sources) {
  return std::to_string(targets) + " targets, " + std::to_string(sources) + " sources";
}

/// The message of the Error that a call throws.
template <class Function>
std::string refusal(const Function& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// A table in double whose values are exact in Real, so that both see the same problem.
template <class Real>
Matrix<double> random_exact(int rows, int columns, int seed, double low = 0, double high = 1) {
  return Matrix<double>(random_matrix<Real>(rows, columns, seed, low, high));
}

/// An output full of NaN, which fails any comparison unless every element is written.
template <class View, class... Extents>
View poisoned(Extents... extents) {
  View view("poisoned", extents...);
  Kokkos::deep_copy(view, typename View::value_type(nan));
  return view;
}

}  // namespace pairfold::test
