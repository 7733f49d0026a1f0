// Lagrange's polynomials through the Chebyshev points of the first kind, for several points at
// once.
#pragma once

#include <cmath>
#include <vector>

#include <pairfold/arena.hpp>
#include <pairfold/detail/constants.hpp>
#include <pairfold/detail/far_field/interface.hpp>

namespace pairfold::detail::far_field {

inline constexpr int most_order = 32;

/// A box's Chebyshev points.
struct Grid {
  Point centre;
  Point half;
  Vec<int, 3> orders;
  Index first;  // the slot or source of its first point; the first axis runs fastest

  KOKKOS_FUNCTION int points() const { return orders[0] * orders[1] * orders[2]; }
};

struct ChebyshevPoint {
  double x;       // in (-1, 1)
  double weight;  // 1 over the product of its distances from the others
};

/// Point k of order p is at (p - 1) most_order + k.
inline std::vector<ChebyshevPoint> find_chebyshev_points() {
  std::vector<ChebyshevPoint> table(std::size_t{most_order} * most_order);
  for (int order = 1; order <= most_order; ++order) {
    ChebyshevPoint* row = &table[(order - 1) * std::size_t{most_order}];
    for (int k = 0; k < order; ++k) row[k] = {std::sin(pi * (2 * k + 1 - order) / (2 * order)), 1};
    for (int k = 0; k < order; ++k) {
      for (int m = 0; m < order; ++m) row[k].weight /= m == k ? 1 : row[k].x - row[m].x;
    }
  }
  return table;
}

inline const std::vector<ChebyshevPoint>& chebyshev_points() {
  static const std::vector<ChebyshevPoint> table = find_chebyshev_points();
  return table;
}

struct Chebyshev {
  const ChebyshevPoint* table;

  static Chebyshev on_host() { return {chebyshev_points().data()}; }
  static Chebyshev in(Arena& arena) { return {arena.lend(chebyshev_points()).data()}; }

  KOKKOS_FUNCTION const ChebyshevPoint* of_order(int order) const {
    return table + std::int64_t{order - 1} * most_order;
  }

  KOKKOS_FUNCTION Point point(const Grid& grid, int number) const {
    const Vec<int, 3> k{number % grid.orders[0], number / grid.orders[0] % grid.orders[1],
                        number / (grid.orders[0] * grid.orders[1])};
    return Point::from(
        [&](int d) { return grid.centre[d] + grid.half[d] * of_order(grid.orders[d])[k[d]].x; });
  }
};

/// The values of a grid's polynomials along each axis, at `Width` points.
template <int Width>
struct Basis {
  double values[3][most_order][Width];

  /// Products from both ends need no division, and so no care at a Chebyshev point itself.
  template <class PointAt>
  PAIRFOLD_INLINE void evaluate(const Chebyshev& chebyshev, const Grid& grid,
                                const PointAt& point_at) {
    for (int d = 0; d < 3; ++d) {
      const int order = grid.orders[d];
      const ChebyshevPoint* points = chebyshev.of_order(order);
      const double scale = order > 1 ? 1 / grid.half[d] : 0;
      double x[Width];
      double product[Width];
      backends::for_each_lane<Width>([&](int lane) {
        x[lane] = (point_at(lane)[d] - grid.centre[d]) * scale;
        product[lane] = 1;
      });
      for (int k = 0; k < order; ++k) {
        const ChebyshevPoint point = points[k];
        backends::for_each_lane<Width>([&](int lane) {
          values[d][k][lane] = point.weight * product[lane];
          product[lane] *= x[lane] - point.x;
        });
      }
      backends::for_each_lane<Width>([&](int lane) { product[lane] = 1; });
      for (int k = order - 1; k >= 0; --k) {
        const ChebyshevPoint point = points[k];
        backends::for_each_lane<Width>([&](int lane) {
          values[d][k][lane] *= product[lane];
          product[lane] *= x[lane] - point.x;
        });
      }
    }
  }
};

/// On the host, the polynomials of an order at x(0) to x(count - 1), with the polynomial fastest.
template <class Position>
std::vector<double> polynomials_at(int order, int count, const Position& x) {
  std::vector<double> values;
  Basis<1> basis{};
  for (int k = 0; k < count; ++k) {
    basis.evaluate(Chebyshev::on_host(), {{}, {1, 1, 1}, {order, 1, 1}, 0}, [&](int) {
      return Point{x(k), 0, 0};
    });
    for (int i = 0; i < order; ++i) values.push_back(basis.values[0][i][0]);
  }
  return values;
}

}  // namespace pairfold::detail::far_field
