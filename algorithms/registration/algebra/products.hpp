// Algebra on matrices with a column per point. The serial routines of Kokkos Kernels run inside
// pairfold's own kernels, so they keep to the caller's instance and to a fixed order.
#pragma once

#include <cstdint>
#include <vector>

#include "host_matrix.hpp"
#include "registration/executor.hpp"

namespace pairfold::registration {

/// On the device.
using Matrix = Span<double, 2>;    // quantity, point
using Matrices = Span<double, 3>;  // problem, quantity, point

KOKKOS_INLINE_FUNCTION double squared_distance(const Matrix& a, std::int64_t column,
                                               const Matrix& b, std::int64_t other) {
  double sum = 0;
  for (std::int64_t d = 0; d < a.extent(0); ++d) {
    sum += (a(d, column) - b(d, other)) * (a(d, column) - b(d, other));
  }
  return sum;
}

/// A row of ones that takes no memory.
Matrix ones(Executor& executor, std::int64_t count);

/// The chosen columns.
Matrix gather(Executor& executor, Matrix matrix, Span<Index, 1> columns);

/// Contiguous matrices to the host, and matrices of one shape from it.
std::vector<HostMatrix> download_matrices(const Executor& executor, Matrices all);
Matrices post_matrices(Executor& executor, const std::vector<HostMatrix>& matrices);

/// For each problem, left right^T.
std::vector<HostMatrix> products(Executor& outer, Matrices left, Matrix right);

/// The sum of a matrix of one row.
double total(Executor& outer, Matrix row);

/// For each problem, totals += rows rows^T, where each row is contiguous. `first` overwrites them.
void add_grams(Executor& outer, Matrices rows, bool first, Matrices totals);

/// out = left right^T, where each row of both is contiguous.
void multiply_rows(Executor& outer, Matrix left, Matrix right, Matrix out);

/// For each problem, the sum of factor w u u^T over the points, where u is a point's features and
/// then its means. The last row of `moments` holds the weights w, and the others w times a mean.
void add_weighted_grams(Executor& outer, Matrix features, Matrices moments, double factor,
                        bool first, Matrices totals);
std::vector<HostMatrix> weighted_grams(Executor& outer, Matrix features, Matrices moments);

/// For each problem, out = factor matrix.
void multiply(Executor& outer, const std::vector<HostMatrix>& matrices, Matrix matrix,
              Matrices out);

/// right matrix^-1, for a symmetric positive definite matrix.
HostMatrix divide_by_definite(HostMatrix right, HostMatrix matrix);

/// right lower^-1, for a lower triangular matrix.
HostMatrix divide_by_lower(HostMatrix right, HostMatrix lower);

}  // namespace pairfold::registration
