// Dense algebra on tables with a column per point, through Kokkos Kernels. Its serial routines run
// inside pairfold's own kernels, so they keep to the caller's instance and to a fixed order.
#pragma once

#include <cstdint>
#include <vector>

#include "dense.hpp"
#include "registration/executor.hpp"

namespace pairfold::registration {

using Table = Span<double, 2>;   // quantity, point
using Tables = Span<double, 3>;  // problem, quantity, point

/// The part of an array from `first` on along one axis, in steps of `step`.
template <class T, int Rank>
Span<T, Rank> slice(const Span<T, Rank>& array, int axis, std::int64_t first, std::int64_t count,
                    std::int64_t step = 1) {
  auto extents = array.extents();
  auto strides = array.strides();
  extents[axis] = count;
  strides[axis] *= step;
  return {array.data() + first * array.stride(axis), extents, strides, array.reach()};
}

/// One index of an array's first axis.
template <class T, int Rank>
Span<T, Rank - 1> layer(const Span<T, Rank>& array, std::int64_t index) {
  typename Span<T, Rank - 1>::Sizes extents{};
  typename Span<T, Rank - 1>::Sizes strides{};
  for (int axis = 1; axis < Rank; ++axis) {
    extents[axis - 1] = array.extent(axis);
    strides[axis - 1] = array.stride(axis);
  }
  return {array.data() + index * array.stride(0), extents, strides, array.reach()};
}

/// A row of ones that takes no memory.
Table ones(Executor& executor, std::int64_t count);

/// The chosen columns.
Table gather(Executor& executor, Table table, Span<Index, 1> columns);

/// For each problem, left right^T.
std::vector<Dense> products(Executor& outer, Tables left, Table right);

/// The sum of a table of one row.
double total(Executor& outer, Table row);

/// For each problem, table diag(weights) table^T. `weights` has one row.
std::vector<Dense> weighted_grams(Executor& outer, Table table, Tables weights);

/// For each problem, out = matrix table.
void multiply(Executor& outer, const std::vector<Dense>& matrices, Table table, Tables out);

/// right matrix^-1, for a symmetric positive definite matrix.
Dense divide_by_definite(Dense right, Dense matrix);

/// right lower^-1, for a lower triangular matrix.
Dense divide_by_lower(Dense right, Dense lower);

}  // namespace pairfold::registration
