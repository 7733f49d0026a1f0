// HostMatrix algebra on matrices with a column per point, through Kokkos Kernels. Its serial
// routines run inside pairfold's own kernels, so they keep to the caller's instance and to a fixed
// order.
#pragma once

#include <cstdint>
#include <vector>

#include "host_matrix.hpp"
#include "registration/executor.hpp"

namespace pairfold::registration {

/// On the device.
using Matrix = Span<double, 2>;    // quantity, point
using Matrices = Span<double, 3>;  // problem, quantity, point

/// A row of ones that takes no memory.
Matrix ones(Executor& executor, std::int64_t count);

/// The chosen columns.
Matrix gather(Executor& executor, Matrix matrix, Span<Index, 1> columns);

/// For each problem, left right^T.
std::vector<HostMatrix> products(Executor& outer, Matrices left, Matrix right);

/// The sum of a matrix of one row.
double total(Executor& outer, Matrix row);

/// For each problem, matrix diag(weights) matrix^T. `weights` has one row.
std::vector<HostMatrix> weighted_grams(Executor& outer, Matrix matrix, Matrices weights);

/// For each problem, out = factor matrix.
void multiply(Executor& outer, const std::vector<HostMatrix>& matrices, Matrix matrix,
              Matrices out);

/// right matrix^-1, for a symmetric positive definite matrix.
HostMatrix divide_by_definite(HostMatrix right, HostMatrix matrix);

/// right lower^-1, for a lower triangular matrix.
HostMatrix divide_by_lower(HostMatrix right, HostMatrix lower);

}  // namespace pairfold::registration
