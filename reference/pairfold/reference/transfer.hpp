// Copies between host matrices and Views on the default device.
#pragma once

#include <Kokkos_Core.hpp>
#include <complex>

#include <pairfold/reference/matrix.hpp>

namespace pairfold::reference {

template <class T>
struct Twin {
  using OnDevice = T;
  using OnHost = T;
};
template <class Real>
struct Twin<std::complex<Real>> {
  using OnDevice = Kokkos::complex<Real>;
};
template <class Real>
struct Twin<Kokkos::complex<Real>> {
  using OnHost = std::complex<Real>;
};

template <class Layout = Kokkos::LayoutRight, class T>
auto upload(const Matrix<T>& matrix) {
  Kokkos::View<typename Twin<T>::OnDevice**, Layout> view("matrix", matrix.rows, matrix.columns);
  const auto host = Kokkos::create_mirror_view(view);
  for (int row = 0; row < matrix.rows; ++row) {
    for (int column = 0; column < matrix.columns; ++column) host(row, column) = matrix(row, column);
  }
  Kokkos::deep_copy(view, host);
  return view;
}

/// The first column as a View of rank 1.
template <class T>
auto upload_column(const Matrix<T>& matrix) {
  Kokkos::View<typename Twin<T>::OnDevice*> view("column", matrix.rows);
  const auto host = Kokkos::create_mirror_view(view);
  for (int row = 0; row < matrix.rows; ++row) host(row) = matrix(row);
  Kokkos::deep_copy(view, host);
  return view;
}

/// A View of rank 1 or 2. Of rank 3, the first two axes make the rows, with the first fastest.
template <class View>
auto download(const View& view) {
  using Result = Matrix<typename Twin<typename View::non_const_value_type>::OnHost>;
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
  const int rows = view.extent_int(0);
  if constexpr (static_cast<int>(View::rank) == 1) {
    return Result::from(rows, 1, [&](int i, int) { return host(i); });
  } else if constexpr (static_cast<int>(View::rank) == 2) {
    return Result::from(rows, view.extent_int(1), [&](int i, int j) { return host(i, j); });
  } else {
    return Result::from(rows * view.extent_int(1), view.extent_int(2),
                        [&](int i, int j) { return host(i % rows, i / rows, j); });
  }
}

}  // namespace pairfold::reference
