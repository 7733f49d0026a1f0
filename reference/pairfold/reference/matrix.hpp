#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

namespace pairfold::reference {

/// A column-major table on the host, so that a plain loop over rows can vectorise.
template <class T>
struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<T> values;

  Matrix() = default;
  explicit Matrix(int row_count, int column_count = 1)
      : rows(row_count),
        columns(column_count),
        values(static_cast<std::size_t>(row_count) * column_count) {}

  template <class Other>
  explicit Matrix(const Matrix<Other>& other)
      : rows(other.rows),
        columns(other.columns),
        values(other.values.begin(), other.values.end()) {}

  T& operator()(int row, int column = 0) { return values[row + std::int64_t{rows} * column]; }
  const T& operator()(int row, int column = 0) const {
    return values[row + std::int64_t{rows} * column];
  }

  /// The matrix whose elements are `function(row, column)`.
  template <class Function>
  static Matrix from(int row_count, int column_count, Function function) {
    Matrix result(row_count, column_count);
    for (int row = 0; row < row_count; ++row) {
      for (int column = 0; column < column_count; ++column) {
        result(row, column) = static_cast<T>(function(row, column));
      }
    }
    return result;
  }

  /// Rows 0, step, 2 step and so on.
  Matrix every(int step) const {
    return from((rows + step - 1) / step, columns,
                [&](int row, int column) { return (*this)(row * step, column); });
  }

  Matrix block(int first_row, int row_count, int first_column, int column_count) const {
    return from(row_count, column_count, [&](int row, int column) {
      return (*this)(first_row + row, first_column + column);
    });
  }

  Matrix column_range(int first, int count) const { return block(0, rows, first, count); }
};

/// Uniform in [low, high), with the same values on every platform.
template <class Real>
Matrix<Real> random_matrix(int rows, int columns, std::uint64_t seed, double low = 0,
                           double high = 1) {
  std::mt19937_64 engine(seed);
  return Matrix<Real>::from(rows, columns, [&](int, int) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine() >> 11), -53);
  });
}

template <class Real>
Matrix<std::complex<Real>> random_complex_matrix(int rows, int columns, std::uint64_t seed) {
  const Matrix<Real> parts = random_matrix<Real>(rows, 2 * columns, seed, -1, 1);
  return Matrix<std::complex<Real>>::from(rows, columns, [&](int row, int column) {
    return std::complex<Real>(parts(row, 2 * column), parts(row, 2 * column + 1));
  });
}

/// The largest difference over the largest expected value. Infinite for a NaN or another shape.
template <class Actual, class Expected>
double error_over_peak(const Matrix<Actual>& actual, const Matrix<Expected>& expected) {
  constexpr double failed = std::numeric_limits<double>::infinity();
  if (actual.rows != expected.rows || actual.columns != expected.columns) return failed;
  double worst = 0;
  double peak = 0;
  for (std::size_t i = 0; i < expected.values.size(); ++i) {
    const std::complex<double> wanted(expected.values[i]);
    const double difference = std::abs(std::complex<double>(actual.values[i]) - wanted);
    if (std::isnan(difference)) return failed;
    worst = std::max(worst, difference);
    peak = std::max(peak, std::abs(wanted));
  }
  return worst == 0 ? 0 : worst / peak;
}

/// The larger of two errors, or NaN if either is. std::max would pass over a NaN.
inline double worse(double a, double b) { return std::isnan(a) || b <= a ? a : b; }

/// The largest size among some values, or NaN if there is one.
template <class Values>
double peak_of(const Values& values) {
  double peak = 0;
  for (const auto& value : values) peak = worse(peak, std::abs(value));
  return peak;
}

}  // namespace pairfold::reference
