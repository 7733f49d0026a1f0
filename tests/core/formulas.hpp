#pragma once

#include <pairfold/reduce.hpp>

#include "support/common.hpp"

namespace pairfold::test {

template <class Real>
struct Gaussian {
  Real gamma;

  KOKKOS_FUNCTION Real operator()(Vec<Real, 3> x, Weighted<Real, 3> y) const {
    return y.weight * pairfold::exp(-gamma * norm2(x - y.point));
  }
};

struct Product {
  template <class T>
  KOKKOS_FUNCTION T operator()(T x, T y) const {
    return x * y;
  }
};

template <class T>
Matrix<T> column_of(const std::vector<double>& values) {
  return Matrix<T>::from(static_cast<int>(values.size()), 1, [&](int i, int) { return values[i]; });
}

/// Folds the values themselves, for one target.
template <class Result, class T, class Reducer>
Result fold_values(const Matrix<T>& values, Reducer reducer) {
  const Kokkos::View<Result*> out("out", 1);
  reduce(Device{}, Product{}, upload_column(column_of<T>({1})), upload_column(values), out,
         reducer);
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, out)(0);
}

}  // namespace pairfold::test
