// The dense algebra, on the host, that makes the operators.
#pragma once

#include <cstddef>
#include <vector>

#include "products.hpp"

namespace pairfold::detail::far_field {

/// Its rows are padded with zeros.
struct Dense {
  int rows = 0;
  int columns = 0;
  std::vector<double> values;

  Dense() = default;
  Dense(int row_count, int column_count)
      : rows(row_count), columns(column_count), values(static_cast<std::size_t>(rows) * stride()) {}

  int stride() const { return padded_row(columns); }
  Factor factor() const { return {values.data(), rows, columns, stride()}; }
  double* operator[](int row) { return values.data() + std::ptrdiff_t{row} * stride(); }
  const double* operator[](int row) const { return values.data() + std::ptrdiff_t{row} * stride(); }
};

Dense transposed(const Dense& a);
Dense operator*(const Dense& a, const Dense& b);

/// A matrix is about transposed(shares) basis. The rows of `basis` are orthonormal, and span those
/// of the matrix that are `pivots`.
struct LowRank {
  std::vector<int> pivots;
  Dense shares;
  Dense basis;
};

/// By Gram-Schmidt with pivoting, until the root mean square of what is left of each row is at most
/// `error`.
LowRank low_rank(Dense a, double error);

/// The same for a matrix too large for the cache, on the host's threads. It finds several pivots
/// among the largest rows, and removes them from all others at once. It leaves out the basis.
LowRank low_rank_in_blocks(Dense a, double error);

/// The interpolative decomposition: row i of the matrix is about the sum over k of element (k, i)
/// times row pivots[k].
Dense interpolation_from(const LowRank& factors);

}  // namespace pairfold::detail::far_field
