#pragma once

#include <Kokkos_Core.hpp>
#include <memory>
#include <string>

#include <pairfold/options.hpp>
#include <pairfold/reference/transfer.hpp>
#include <pairfold/reference/workloads.hpp>

namespace pairfold::reference {

using Device = Kokkos::DefaultExecutionSpace;

/// Errors are judged on every this many targets.
inline constexpr int checked_step = 29;

/// Options that keep their workspace alive in a copied closure.
template <class Base>
struct WithWorkspace : Base {
  std::shared_ptr<Workspace> kept = std::make_shared<Workspace>();

  WithWorkspace() { this->workspace = kept.get(); }
};

template <class Real>
std::string titled(const std::string& what, const std::string& size) {
  return what + ", " + size + (sizeof(Real) == sizeof(float) ? ", float" : ", double");
}

template <class Real>
double bytes_in(double numbers) {
  return numbers * sizeof(Real);
}

inline std::string squared(int count) {
  return std::to_string(count) + " x " + std::to_string(count);
}

template <class Real>
constexpr double by_precision(double in_float, double in_double) {
  return sizeof(Real) == sizeof(float) ? in_float : in_double;
}

/// The columns of two tables side by side.
template <class Left, class Right>
Matrix<double> beside(const Matrix<Left>& left, const Matrix<Right>& right) {
  return Matrix<double>::from(left.rows, left.columns + right.columns, [&](int i, int j) -> double {
    return j < left.columns ? left(i, j) : right(i, j - left.columns);
  });
}

}  // namespace pairfold::reference
