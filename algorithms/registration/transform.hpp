// Moves points between the caller's arrays and matrices, and through maps.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <pairfold/registration.hpp>

#include "registration/warp/offsets.hpp"

namespace pairfold::registration {

/// The M-step takes time in proportion to the cube of the number of dimensions.
inline constexpr int most_dimensions = 1000;

void require_transform(const detail::Call& call, const std::string& name,
                       const Transform& transform);

Affine affine_part(const Transform& transform);

inline Transform identity_transform(int dimensions) {
  return {identity(dimensions).values, std::vector<double>(dimensions), {}, {}};
}

/// Applies a transform, which must outlive it, to matrices whose rows are contiguous.
class Mover {
 public:
  Mover(Executor& executor, const Transform& transform);

  void move(Executor& outer, Matrix points, Matrix moved) const;

 private:
  const Transform& transform_;
  std::optional<OffsetField> offsets_;
};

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

template <class Real>
void export_points(const Executor& executor, Matrix matrix, Span<Real, 2> points) {
  executor.for_each(
      "pairfold::registration::export", points.extent(0), KOKKOS_LAMBDA(std::int64_t i) {
        for (std::int64_t d = 0; d < points.extent(1); ++d) {
          points(i, d) = static_cast<Real>(matrix(d, i));
        }
      });
}

}  // namespace pairfold::registration
