// Moves points between the caller's arrays and matrices, and through maps.
#pragma once

#include <cstdint>
#include <string>

#include <pairfold/registration.hpp>

#include "registration/algebra/products.hpp"

namespace pairfold::registration {

/// The M-step takes time in proportion to the cube of the number of dimensions.
inline constexpr int most_dimensions = 1000;

void require_transform(const detail::Call& call, const std::string& name,
                       const Transform& transform);

Affine affine_part(const Transform& transform);

/// out = map(points - origin). A further row of `out` is filled with ones.
void map_points(Executor& outer, Matrix points, const HostMatrix& origin, const Affine& map,
                Matrix out);

template <class Real>
Matrix import_points(Executor& executor, Span<const Real, 2> points) {
  const Matrix matrix = executor.take<double>(points.extent(1), points.extent(0));
  executor.for_each(
      "pairfold::registration::import", points.extent(0), KOKKOS_LAMBDA(std::int64_t i) {
        for (std::int64_t d = 0; d < points.extent(1); ++d) matrix(d, i) = points(i, d);
      });
  return matrix;
}

/// Column i goes to row `rows(i)`, or to row i if `rows` is empty.
template <class Real>
void export_points(const Executor& executor, Matrix matrix, Span<Index, 1> rows,
                   Span<Real, 2> points) {
  executor.for_each(
      "pairfold::registration::export", points.extent(0), KOKKOS_LAMBDA(std::int64_t i) {
        for (std::int64_t d = 0; d < points.extent(1); ++d) {
          points(rows.size() > 0 ? rows(i) : i, d) = static_cast<Real>(matrix(d, i));
        }
      });
}

}  // namespace pairfold::registration
