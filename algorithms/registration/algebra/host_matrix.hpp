// Small matrices on the host: a transform, and the sums that decide it.
#pragma once

#include <cstddef>
#include <vector>

namespace pairfold::registration {

struct HostMatrix {
  int rows = 0;
  int columns = 0;
  std::vector<double> values;  // row-major

  double& operator()(int i, int j) { return values[std::size_t{1} * i * columns + j]; }
  double operator()(int i, int j) const { return values[std::size_t{1} * i * columns + j]; }

  /// The matrix whose elements are `function(i, j)`.
  template <class Function>
  static HostMatrix from(int rows, int columns, const Function& function) {
    HostMatrix result{rows, columns, std::vector<double>(std::size_t{1} * rows * columns)};
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns; ++j) result(i, j) = function(i, j);
    }
    return result;
  }
};

HostMatrix zeros(int rows, int columns);
HostMatrix identity(int size);
HostMatrix transposed(const HostMatrix& a);
HostMatrix block(const HostMatrix& a, int first_row, int rows, int first_column, int columns);
HostMatrix beside(const HostMatrix& left, const HostMatrix& right);

HostMatrix operator+(const HostMatrix& a, const HostMatrix& b);
HostMatrix operator-(const HostMatrix& a, const HostMatrix& b);
HostMatrix operator*(double factor, const HostMatrix& a);
HostMatrix operator*(HostMatrix a, HostMatrix b);

/// The sum of the products of like elements: tr(A B^T).
double inner(const HostMatrix& a, const HostMatrix& b);

double trace(const HostMatrix& a);

/// The root-mean-square factor by which a square matrix changes lengths.
double scale_of(const HostMatrix& a);

/// The rotation R, never a reflection, that makes tr(A R^T) largest. A must not be zero; where it
/// leaves a choice, R stays close to `previous`.
HostMatrix nearest_rotation(const HostMatrix& a, const HostMatrix& previous);

/// The inverse of a square matrix along its singular values above `floor`, and zero along the rest.
HostMatrix pseudo_inverse(const HostMatrix& a, double floor);

/// As rows, the eigenvectors of a symmetric matrix's largest eigenvalues, each over the root of its
/// own. A row is zero if that is not clearly positive.
HostMatrix whitening(const HostMatrix& symmetric, int count);

/// Rotations that spread evenly over all orientations, the identity first. In one dimension there
/// is no other.
std::vector<HostMatrix> spread_rotations(int dimensions, int count);

/// y -> linear y + shift
struct Affine {
  HostMatrix linear;
  HostMatrix shift;  // a column
};

inline Affine unmoved(int dimensions) { return {identity(dimensions), zeros(dimensions, 1)}; }

/// Of a map that flattens space, the inverse along what it keeps.
Affine inverse(const Affine& map);

/// The map that applies `first`, then `second`.
Affine operator*(const Affine& second, const Affine& first);

}  // namespace pairfold::registration
