// From points to a box's Chebyshev grid, and from the grid back to points.
#pragma once

#include <cstddef>

#include <pairfold/backends/pack.hpp>

#include "chebyshev.hpp"

namespace pairfold::detail::far_field {

/// A proxy's weight is the sum of its members' weights, each times the proxy's polynomial there.
/// A thread takes some lines of a grid along its first axis, and `width` members at a time.
template <class Shape>
struct Anterpolation {
  static constexpr int width = Shape::run(8);
  static constexpr int most_lines = Shape::run(64);

  Chebyshev chebyshev;
  Span<Point, 1> points;
  Span<double, 2> weights;  // component, point

  /// One component of the weights, at one point on each of the other two axes.
  struct Line {
    int c;
    int j;
    int k;
  };

  static int threads(const Vec<int, 3>& orders, int components) {
    return static_cast<int>(
        divide_up(std::int64_t{components} * orders[1] * orders[2], most_lines));
  }

  /// Calls store(component, proxy, weight) for the lines of one of a grid's threads.
  template <std::size_t Runs, class Store>
  PAIRFOLD_INLINE void operator()(const Grid& grid, const Run (&members)[Runs], int thread,
                                  const Store& store) const {
    const int order = grid.orders[0];
    const int per_component = grid.orders[1] * grid.orders[2];
    const int first = thread * most_lines;
    const int count =
        smaller(+most_lines, static_cast<int>(weights.extent(0)) * per_component - first);
    if (count <= 0) return;

    Line lines[most_lines];
    for (int l = 0; l < count; ++l) {
      const int across = (first + l) % per_component;
      lines[l] = {(first + l) / per_component, across % grid.orders[1], across / grid.orders[1]};
    }
    double sums[most_lines * most_order][width];
    for (int i = 0; i < count * order; ++i) {
      backends::for_each_lane<width>([&](int lane) { sums[i][lane] = 0; });
    }
    for (const Run& run : members) {
      for (Index m = run.begin; m < run.end; m += width) {
        add_members(grid, lines, count, {m, smaller(m + width, run.end)}, sums);
      }
    }

    for (int l = 0; l < count; ++l) {
      for (int i = 0; i < order; ++i) {
        double sum = 0;
        for (int lane = 0; lane < width; ++lane) sum += sums[l * order + i][lane];
        store(lines[l].c, (lines[l].k * grid.orders[1] + lines[l].j) * order + i, sum);
      }
    }
  }

  PAIRFOLD_INLINE void add_members(const Grid& grid, const Line* lines, int count, Run members,
                                   double (*sums)[width]) const {
    const auto member = [&](int lane) { return smaller(members.begin + lane, members.end - 1); };
    Basis<width> basis;  // NOLINT(*member-init): filled next
    basis.evaluate(chebyshev, grid, [&](int lane) { return points(member(lane)); });
    double weight[width] = {};
    for (int l = 0; l < count; ++l) {
      const Line line = lines[l];
      if (l == 0 || line.c != lines[l - 1].c) {
        for (int lane = 0; lane < members.end - members.begin; ++lane) {
          weight[lane] = weights(line.c, members.begin + lane);
        }
      }
      double share[width];
      backends::for_each_lane<width>([&](int lane) {
        share[lane] = weight[lane] * basis.values[1][line.j][lane] * basis.values[2][line.k][lane];
      });
      for (int i = 0; i < grid.orders[0]; ++i) {
        double* sum = sums[l * grid.orders[0] + i];
        backends::for_each_lane<width>(
            [&](int lane) { sum[lane] += share[lane] * basis.values[0][i][lane]; });
      }
    }
  }
};

/// Polynomials through values on a grid, at `width` neighbouring points.
template <class Shape>
class Interpolation {
 public:
  static constexpr int width = Shape::run(16);

  // NOLINTNEXTLINE(*member-init): the basis is filled next
  PAIRFOLD_INLINE Interpolation(const Chebyshev& chebyshev, const Grid& grid, const Point* points)
      : orders_(grid.orders) {
    basis_.evaluate(chebyshev, grid, [&](int lane) { return points[lane]; });
  }

  /// Adds the polynomial through the `known` values to `width` others.
  PAIRFOLD_INLINE void add(const double* known, double* values) const {
    constexpr int pack_width = backends::pack_width<Shape, double>;
    constexpr int packs = width / pack_width;
    using Packs = backends::Packs<double, pack_width>;
    using Pack = typename Packs::Pack;

    const auto polynomial = [&](int d, int k, int p) {
      return Packs::load(&basis_.values[d][k][p * pack_width]);
    };
    Pack total[packs] = {};
    for (int k = 0; k < orders_[2]; ++k) {
      for (int j = 0; j < orders_[1]; ++j) {
        Pack line[packs] = {};
        for (int i = 0; i < orders_[0]; ++i) {
          const double value = *known++;
          unroll<packs>([&](int p) { line[p] += value * polynomial(0, i, p); });
        }
        unroll<packs>(
            [&](int p) { total[p] += line[p] * polynomial(1, j, p) * polynomial(2, k, p); });
      }
    }
    unroll<packs>([&](int p) {
      double* out = values + p * pack_width;
      Packs::store(out, Packs::load(out) + total[p]);
    });
  }

 private:
  Vec<int, 3> orders_;
  Basis<width> basis_;
};

}  // namespace pairfold::detail::far_field
