// Small matrices on the host: a transform, and the sums that decide it.
#pragma once

#include <cstddef>
#include <vector>

namespace pairfold::registration {

struct Dense {
  int rows = 0;
  int columns = 0;
  std::vector<double> values;  // row-major

  double& operator()(int i, int j) { return values[std::size_t{1} * i * columns + j]; }
  double operator()(int i, int j) const { return values[std::size_t{1} * i * columns + j]; }

  /// The matrix whose elements are `function(i, j)`.
  template <class Function>
  static Dense from(int rows, int columns, const Function& function) {
    Dense result{rows, columns, std::vector<double>(std::size_t{1} * rows * columns)};
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns; ++j) result(i, j) = function(i, j);
    }
    return result;
  }
};

Dense zeros(int rows, int columns);
Dense identity(int size);
Dense transposed(const Dense& a);
Dense block(const Dense& a, int first_row, int rows, int first_column, int columns);
Dense beside(const Dense& left, const Dense& right);

Dense operator+(const Dense& a, const Dense& b);
Dense operator-(const Dense& a, const Dense& b);
Dense operator*(double factor, const Dense& a);
Dense operator*(const Dense& a, const Dense& b);

/// The sum of the products of like elements: tr(A B^T).
double inner(const Dense& a, const Dense& b);

/// The rotation R, never a reflection, that makes tr(A R^T) largest. A must not be zero; where it
/// leaves a choice, R stays close to `previous`.
Dense nearest_rotation(const Dense& a, const Dense& previous);

/// The inverse of a symmetric matrix along its eigenvalues above `floor`, and zero along the rest.
Dense pseudo_inverse(const Dense& symmetric, double floor);

/// Rotations that spread evenly over all orientations, the identity first. In one dimension there
/// is no other.
std::vector<Dense> spread_rotations(int dimensions, int count);

/// y -> linear y + shift
struct Affine {
  Dense linear;
  Dense shift;  // a column
};

/// The map that applies `first`, then `second`.
Affine operator*(const Affine& second, const Affine& first);

}  // namespace pairfold::registration
