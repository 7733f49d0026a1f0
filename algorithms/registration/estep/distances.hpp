// Two ways to give the E-step its squared distances. Each serves one panel of the fixed points, and
// returns the same bits for a pair every time: the E-step subtracts the nearest distance from it.
#pragma once

#include <algorithm>
#include <cstdint>

#include <pairfold/arena.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::registration {

/// D coordinates of a point, from column `first` on, with zeros beyond the last column.
template <int D, class Real>
PAIRFOLD_INLINE Vec<Real, D> coordinates(const Span<const Real, 2>& points, std::int64_t row,
                                         int first = 0) {
  return Vec<Real, D>::from(
      [&](int d) { return first + d < points.extent(1) ? points(row, first + d) : Real{0}; });
}

/// Points of up to D dimensions travel in registers. All fixed points are one panel.
template <class Real, int D>
struct DirectDistances {
  static constexpr int group = D;  // coordinates that one pass over the pairs can sum
  using Fixed = Vec<Real, D>;
  using Moving = Vec<Real, D>;

  Span<const Real, 2> fixed_points;
  Span<const Real, 2> moving_points;

  std::int64_t panel_size() const { return std::max<std::int64_t>(fixed_points.extent(0), 1); }

  template <class ExecutionSpace>
  void start_panel(const ExecutionSpace& /*space*/, std::int64_t /*first*/) {}

  PAIRFOLD_INLINE Fixed fixed(Index n) const { return coordinates<D>(fixed_points, n); }
  PAIRFOLD_INLINE Moving moving(Index m) const { return coordinates<D>(moving_points, m); }
  PAIRFOLD_INLINE Real operator()(const Fixed& x, const Moving& y) const { return norm2(x - y); }
};

/// In more dimensions a distance costs more than its exponential, and P x takes several passes. So
/// the distances from a few fixed points to all moving ones are computed once and kept.
template <class Real>
struct StoredDistances {
  static constexpr int group = 8;
  static constexpr int strips = 8;  // of `group` fixed points each, in a panel
  using Fixed = Index;              // within the panel
  using Moving = Index;

  Span<const Real, 2> fixed_points;
  Span<const Real, 2> moving_points;
  Span<Vec<Real, group>, 2> columns;    // strip, dimension
  Span<Vec<Real, group>, 2> distances;  // moving point, strip
  std::int64_t first = 0;

  static StoredDistances make(Arena& arena, Span<const Real, 2> fixed, Span<const Real, 2> moving) {
    return {fixed, moving, arena.take<Vec<Real, group>>(strips, fixed.extent(1)),
            arena.take<Vec<Real, group>>(moving.extent(0), strips)};
  }

  std::int64_t panel_size() const { return std::int64_t{strips} * group; }

  template <class ExecutionSpace>
  void start_panel(const ExecutionSpace& space, std::int64_t first_point) {
    first = first_point;
    const StoredDistances panel = *this;
    detail::for_each(
        "pairfold::cpd_estep::transpose", space, columns.size(),
        KOKKOS_LAMBDA(std::int64_t at) { panel.transpose(at % strips, at / strips); });
    detail::for_each(
        "pairfold::cpd_estep::distances", space, distances.size(),
        KOKKOS_LAMBDA(std::int64_t at) { panel.measure(at % strips, at / strips); });
  }

  KOKKOS_FUNCTION void transpose(std::int64_t strip, std::int64_t d) const {
    columns(strip, d) = Vec<Real, group>::from([&](int k) {
      return fixed_points(detail::smaller(first + strip * group + k, fixed_points.extent(0) - 1),
                          d);
    });
  }

  KOKKOS_FUNCTION void measure(std::int64_t strip, std::int64_t m) const {
    Vec<Real, group> sum{};
    for (std::int64_t d = 0; d < columns.extent(1); ++d) {
      const Vec<Real, group>& x = columns(strip, d);
      const Real y = moving_points(m, d);
      backends::for_each_lane<group>([&](int k) { sum[k] += (x[k] - y) * (x[k] - y); });
    }
    distances(m, strip) = sum;
  }

  PAIRFOLD_INLINE Fixed fixed(Index n) const { return n; }
  PAIRFOLD_INLINE Moving moving(Index m) const { return m; }
  PAIRFOLD_INLINE Real operator()(Fixed n, Moving m) const {
    return distances(m, n / group)[n % group];
  }
};

}  // namespace pairfold::registration
