#include "host_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <utility>

#include <pairfold/detail/constants.hpp>

namespace pairfold::registration {
namespace {

double row_product(const HostMatrix& a, int i, int j) {
  double sum = 0;
  for (int k = 0; k < a.columns; ++k) sum += a(i, k) * a(j, k);
  return sum;
}

/// A = turn^T rows, where `turn` is a rotation and the rows are orthogonal.
struct Orthogonalised {
  HostMatrix turn;
  HostMatrix rows;
};

/// One-sided Jacobi, which leaves even the shortest rows orthogonal to rounding. Kokkos Kernels 3
/// has no singular value decomposition.
Orthogonalised orthogonalise(const HostMatrix& a) {
  constexpr int most_sweeps = 60;
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  Orthogonalised result{identity(a.rows), a};
  bool turned = true;
  for (int sweep = 0; sweep < most_sweeps && std::exchange(turned, false); ++sweep) {
    for (int i = 0; i < a.rows; ++i) {
      for (int j = 0; j < i; ++j) {
        const double ii = row_product(result.rows, i, i);
        const double jj = row_product(result.rows, j, j);
        const double ij = row_product(result.rows, i, j);
        if (std::abs(ij) <= epsilon * std::sqrt(ii) * std::sqrt(jj)) continue;
        turned = true;
        const double angle = std::atan(2 * ij / (ii - jj)) / 2;
        const double cos = std::cos(angle);
        const double sin = std::sin(angle);
        for (HostMatrix* matrix : {&result.turn, &result.rows}) {
          for (int k = 0; k < a.columns; ++k) {
            const double first = (*matrix)(i, k);
            const double second = (*matrix)(j, k);
            (*matrix)(i, k) = cos * first + sin * second;
            (*matrix)(j, k) = cos * second - sin * first;
          }
        }
      }
    }
  }
  return result;
}

/// Whether the determinant is negative, by elimination. Kokkos Kernels 3 has no LU that pivots.
bool reflects(HostMatrix a) {
  bool negative = false;
  for (int k = 0; k < a.rows; ++k) {
    int pivot = k;
    for (int i = k; i < a.rows; ++i) pivot = std::abs(a(i, k)) > std::abs(a(pivot, k)) ? i : pivot;
    for (int j = 0; j < a.rows; ++j) std::swap(a(k, j), a(pivot, j));
    negative ^= (pivot != k) != (a(k, k) < 0);
    for (int i = k + 1; i < a.rows; ++i) {
      const double factor = a(i, k) / a(k, k);
      for (int j = k; j < a.rows; ++j) a(i, j) -= factor * a(k, j);
    }
  }
  return negative;
}

/// Rotation `number` of a super-Fibonacci spiral of unit quaternions (Alexa, 2022).
HostMatrix spiral_rotation(int number, int count) {
  const double s = number + 0.5;
  const double alpha = 2 * detail::pi * s / std::sqrt(2.0);
  const double beta = 2 * detail::pi * s / 1.533751168755204288118041;  // psi^4 = psi + 4
  const double near = std::sqrt(s / count);
  const double far = std::sqrt(1 - s / count);
  const double x = near * std::sin(alpha);
  const double y = near * std::cos(alpha);
  const double z = far * std::sin(beta);
  const double w = far * std::cos(beta);
  const HostMatrix cross{3, 3, {0, -z, y, z, 0, -x, -y, x, 0}};
  return identity(3) + 2 * w * cross + 2 * cross * cross;
}

}  // namespace

HostMatrix zeros(int rows, int columns) {
  return HostMatrix::from(rows, columns, [](int, int) { return 0; });
}

HostMatrix identity(int size) {
  return HostMatrix::from(size, size, [](int i, int j) { return i == j ? 1 : 0; });
}

HostMatrix transposed(const HostMatrix& a) {
  return HostMatrix::from(a.columns, a.rows, [&](int i, int j) { return a(j, i); });
}

HostMatrix block(const HostMatrix& a, int first_row, int rows, int first_column, int columns) {
  return HostMatrix::from(rows, columns,
                          [&](int i, int j) { return a(first_row + i, first_column + j); });
}

HostMatrix beside(const HostMatrix& left, const HostMatrix& right) {
  return HostMatrix::from(left.rows, left.columns + right.columns, [&](int i, int j) {
    return j < left.columns ? left(i, j) : right(i, j - left.columns);
  });
}

HostMatrix operator+(const HostMatrix& a, const HostMatrix& b) {
  return HostMatrix::from(a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); });
}

HostMatrix operator-(const HostMatrix& a, const HostMatrix& b) { return a + -1 * b; }

HostMatrix operator*(double factor, const HostMatrix& a) {
  return HostMatrix::from(a.rows, a.columns, [&](int i, int j) { return factor * a(i, j); });
}

double inner(const HostMatrix& a, const HostMatrix& b) {
  return std::inner_product(a.values.begin(), a.values.end(), b.values.begin(), 0.0);
}

double trace(const HostMatrix& a) { return inner(a, identity(a.rows)); }

double scale_of(const HostMatrix& a) { return std::sqrt(inner(a, a) / a.rows); }

HostMatrix nearest_rotation(const HostMatrix& a, const HostMatrix& previous) {
  // Points on a line leave the turn about it open. A trace of the previous rotation settles it.
  const auto [turn, rows] = orthogonalise(1 / std::sqrt(inner(a, a)) * a + 1e-14 * previous);
  HostMatrix unit = rows;
  int shortest = 0;
  for (int i = 0; i < a.rows; ++i) {
    const double length2 = row_product(rows, i, i);
    if (length2 == 0) return previous;
    if (length2 < row_product(rows, shortest, shortest)) shortest = i;
    for (int j = 0; j < a.rows; ++j) unit(i, j) /= std::sqrt(length2);
  }
  if (reflects(unit)) {
    for (int j = 0; j < a.rows; ++j) unit(shortest, j) *= -1;
  }
  return transposed(turn) * unit;
}

HostMatrix pseudo_inverse(const HostMatrix& a, double floor) {
  auto [turn, rows] = orthogonalise(a);
  for (int i = 0; i < rows.rows; ++i) {
    const double length2 = row_product(rows, i, i);
    const double factor = std::sqrt(length2) > floor ? 1 / length2 : 0;
    for (int j = 0; j < rows.rows; ++j) rows(i, j) *= factor;
  }
  return transposed(rows) * turn;
}

HostMatrix whitening(const HostMatrix& symmetric, int count) {
  const Orthogonalised parts = orthogonalise(symmetric);
  const HostMatrix values = parts.rows * transposed(parts.turn);
  std::vector<int> order(symmetric.rows);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int i, int j) { return values(i, i) > values(j, j); });
  return HostMatrix::from(count, symmetric.columns, [&](int i, int j) {
    const double value = values(order[i], order[i]);
    return value > 1e-6 * std::abs(values(order[0], order[0]))
               ? parts.turn(order[i], j) / std::sqrt(value)
               : 0;
  });
}

std::vector<HostMatrix> spread_rotations(int dimensions, int count) {
  std::vector<HostMatrix> rotations{identity(dimensions)};
  std::mt19937_64 engine;  // the same starts in every run
  const auto uniform = [&](int, int) { return static_cast<double>(engine() >> 11) * 0x1p-52 - 1; };
  for (int number = 1; number < count && dimensions > 1; ++number) {
    if (dimensions == 2) {
      const double angle = 2 * detail::pi * number / count;
      rotations.push_back(
          {2, 2, {std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle)}});
    } else if (dimensions == 3) {
      rotations.push_back(transposed(spiral_rotation(0, count)) * spiral_rotation(number, count));
    } else {
      rotations.push_back(
          nearest_rotation(HostMatrix::from(dimensions, dimensions, uniform), rotations.front()));
    }
  }
  return rotations;
}

Affine inverse(const Affine& map) {
  const HostMatrix linear = pseudo_inverse(map.linear, 0);
  return {linear, -1 * linear * map.shift};
}

Affine operator*(const Affine& second, const Affine& first) {
  return {second.linear * first.linear, second.linear * first.shift + second.shift};
}

}  // namespace pairfold::registration
