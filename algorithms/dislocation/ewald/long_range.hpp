// The smooth part, by the spectral Ewald method (Lindbo and Tornberg, 2010): Gaussians take the
// elements to a grid, and the stress from it.
#pragma once

#include <pairfold/backends/fft.hpp>
#include <pairfold/math.hpp>

#include "pieces.hpp"

namespace pairfold::dislocation {

/// Nye's tensor, the sum of b (x) dl: element 3 m + k has b_m dl_k.
using Density = Vec<double, 9>;

KOKKOS_INLINE_FUNCTION Density density_of(const Vector& burgers, const Vector& step) {
  return Density::from([&](int at) { return burgers[at / 3] * step[at % 3]; });
}

/// A wave of density has the stress i 8 pi / k^4 times this, as 4 pi sigma / mu with half of the
/// diagonal.
KOKKOS_INLINE_FUNCTION Tensor stress_of_wave(const Vector& k, const Density& density,
                                             double b_factor) {
  const Vector c{density[5] - density[7], density[6] - density[2], density[1] - density[3]};
  const double along = b_factor * dot(k, c);
  Tensor field = symmetric_product((along / 2) * k, k);
  detail::unroll<3>([&](int d) {
    const Vector column{density[d], density[3 + d], density[6 + d]};
    const Vector axis = Vector::from([&](int other) { return other == d ? norm2(k) / 2 : 0; });
    field += symmetric_product(cross(k, column), axis);
    field[d] -= along * norm2(k) / 2;
  });
  return field;
}

/// Two real fields share a complex one: field, z, y, x; or, for the modes, field, y, x, z.
using GridFields = Span<Complex<double>, 2>;

/// The grid's points in blocks of 8 x 8 x 8, and in Morton's order within each, so that tiles are
/// compact.
struct BlockedGrid {
  Split split;

  KOKKOS_FUNCTION int blocks(int axis) const { return (split.grid[axis] + 7) / 8; }
  std::int64_t count() const { return std::int64_t{512} * blocks(0) * blocks(1) * blocks(2); }

  KOKKOS_FUNCTION Vec<int, 3> cell(Index number) const {
    const int block = number / 512;
    const Vec<int, 3> corner{block % blocks(0), block / blocks(0) % blocks(1),
                             block / (blocks(0) * blocks(1))};
    return Vec<int, 3>::from([&](int d) {
      return 8 * corner[d] + (number >> d & 1) + (number >> (d + 2) & 2) + (number >> (d + 4) & 4);
    });
  }

  KOKKOS_FUNCTION Vector operator()(Index number) const {
    const Vec<int, 3> at = cell(number);
    return Vector::from(
        [&](int d) { return detail::smaller(at[d], split.grid[d] - 1) * split.step(d); });
  }
};

struct Spread {
  backends::Decay<double> window;
  double radius;

  PAIRFOLD_INLINE Ball<double, 3> target_ball(const Vector& x) const { return {x, radius}; }
  PAIRFOLD_INLINE static Ball<double, 3> source_ball(const Element& source) {
    return {source.place, 0};
  }

  PAIRFOLD_INLINE Density operator()(const Vector& x, const Element& source) const {
    return window(-norm2(x - source.place)) * density_of(source.burgers, source.step);
  }
};

struct StoreDensity {
  BlockedGrid grid;
  GridFields fields;

  KOKKOS_FUNCTION void operator()(Index number, const Density& density) const {
    const Vec<int, 3> at = grid.cell(number);
    const Vec<int, 3>& n = grid.split.grid;
    if (at[0] >= n[0] || at[1] >= n[1] || at[2] >= n[2]) return;
    detail::unroll<5>([&](int f) {
      fields(f, (std::int64_t{at[2]} * n[1] + at[1]) * n[0] + at[0]) =
          Complex<double>{density[2 * f], f < 4 ? density[(2 * f + 1) % 9] : 0};
    });
  }
};

struct SolveModes {
  static constexpr int nodes = 40;

  Split split;
  double b_factor;
  double core;
  /// For an integral against exp(-s), by the trapezoid rule in v with s = exp(v - exp(-v)).
  Vec<double, nodes> places;
  Vec<double, nodes> weights;
  GridFields density;
  GridFields stress;

  static SolveModes make(const Split& split, double b_factor, double core, GridFields density,
                         GridFields stress) {
    SolveModes solve{split, b_factor, core, {}, {}, density, stress};
    for (int n = 0; n < nodes; ++n) {
      const double v = 0.19 * n - 3.6;
      solve.places[n] = std::exp(v - std::exp(-v));
      solve.weights[n] = 0.19 * (1 + std::exp(-v)) * solve.places[n] * std::exp(-solve.places[n]);
    }
    return solve;
  }

  /// The smooth part of R has the transform -8 pi exp(-x) / k^4 times this, with x = k^2 / (4
  /// xi^2). With no core it is 1 + x.
  KOKKOS_FUNCTION double profile(double x) const {
    const double rate = core * core * split.xi * split.xi * x;
    double terms[nodes];
    backends::for_each_lane<nodes>([&](int n) {
      terms[n] = weights[n] * (x + places[n]) * pairfold::exp(-rate / (x + places[n]));
    });
    double sum = 0;
    for (const double term : terms) sum += term;
    return sum;
  }

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t mode) const {
    const Vec<int, 3>& n = split.grid;
    const auto number = static_cast<int>(mode);
    const Vec<int, 3> at{number / n[2] % n[0], number / n[2] / n[0], number % n[2]};
    const auto back = [&](int d) { return at[d] == 0 ? 0 : n[d] - at[d]; };
    const int opposite = (back(1) * n[0] + back(0)) * n[2] + back(2);
    if (opposite < number) return;
    const Vector k = Vector::from([&](int d) {
      return 2 * detail::pi / split.size[d] * (2 * at[d] < n[d] ? at[d] : at[d] - n[d]);
    });

    Density real{};
    Density imaginary{};
    detail::unroll<9>([&](int c) {
      const Complex<double> z = density(c / 2, mode);
      const Complex<double> w = density(c / 2, opposite);
      real[c] = (c % 2 == 0 ? z.real() + w.real() : z.imag() + w.imag()) / 2;
      imaginary[c] = (c % 2 == 0 ? z.imag() - w.imag() : w.real() - z.real()) / 2;
    });
    // Each window has the transform (pi / rate)^(3/2) exp(-x / 2), and is summed over cells.
    const double cell = split.step(0) * split.step(1) * split.step(2);
    const double per_window = split.window_rate() / detail::pi;
    const double scale =
        cell * per_window * per_window * per_window / static_cast<double>(split.grid_points());
    const double k2 = norm2(k);
    const double factor = opposite == number ? 0
                                             : scale * 8 * detail::pi / (k2 * k2) *
                                                   profile(k2 / (4 * split.xi * split.xi));
    const Tensor re = -factor * stress_of_wave(k, imaginary, b_factor);
    const Tensor im = factor * stress_of_wave(k, real, b_factor);
    detail::unroll<3>([&](int f) {
      stress(f, mode) = Complex<double>{re[2 * f] - im[2 * f + 1], im[2 * f] + re[2 * f + 1]};
      stress(f, opposite) = Complex<double>{re[2 * f] + im[2 * f + 1], re[2 * f + 1] - im[2 * f]};
    });
  }
};

/// The stress at a point in the cell, from the grid's points within its window.
struct Gather {
  static constexpr int widest = 48;

  Split split;
  GridFields stress;

  KOKKOS_FUNCTION static int wrapped(int index, int count) {
    return (index % count + count) % count;
  }

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION Tensor operator()(const Vector& x) const {
    const double radius = split.window_radius();
    const Vector step{split.step(0), split.step(1), split.step(2)};
    double windows[3][widest];
    int places[3][widest];
    Vector offset{};  // of the point from the window's first place, in steps
    Vec<int, 3> counts{};
    for (int d = 0; d < 3; ++d) {
      const double first = std::ceil((x[d] - radius) / step[d]);
      offset[d] = x[d] / step[d] - first;
      counts[d] = detail::smaller(static_cast<int>(offset[d] + radius / step[d]) + 1, +widest);
      for (int i = 0; i < counts[d]; ++i) {
        const double r = (i - offset[d]) * step[d];
        windows[d][i] = pairfold::exp(-split.window_rate() * r * r);
        places[d][i] = wrapped(static_cast<int>(first) + i, split.grid[d]);
      }
    }
    Tensor sum{};
    for (int z = 0; z < counts[2]; ++z) {
      for (int y = 0; y < counts[1]; ++y) {
        const double left = radius * radius - norm2(Vec<double, 2>{(y - offset[1]) * step[1],
                                                                   (z - offset[2]) * step[2]});
        if (left <= 0) continue;
        const int skipped = static_cast<int>((radius - std::sqrt(left)) / step[0]);
        const std::int64_t line =
            (std::int64_t{places[2][z]} * split.grid[1] + places[1][y]) * split.grid[0];
        const auto rows =
            Vec<const Complex<double>*, 3>::from([&](int f) { return &stress(f, line); });
        Tensor along{};
        for (int i = skipped; i < counts[0] - skipped; ++i) {
          detail::unroll<3>([&](int f) {
            along[2 * f] += windows[0][i] * rows[f][places[0][i]].real();
            along[2 * f + 1] += windows[0][i] * rows[f][places[0][i]].imag();
          });
        }
        sum += windows[2][z] * windows[1][y] * along;
      }
    }
    return sum;
  }
};

struct Transpose {
  const Complex<double>* from;
  Complex<double>* to;
  std::int64_t rows;
  std::int64_t columns;

  KOKKOS_FUNCTION void operator()(std::int64_t row, Index column) const {
    to[(row / rows * columns + column) * rows + row % rows] = from[row * columns + column];
  }
};

/// The smooth part's stress on the grid, for Gather.
template <class ExecutionSpace>
GridFields stress_on_grid(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                          const Split& split, Span<Element, 1> elements,
                          const ElasticMedium& medium, const Options& stage) {
  using Fft = backends::Fft<ExecutionSpace, double>;
  const GridFields first = arena.take<Complex<double>>(5, split.grid_points());
  const GridFields second = arena.take<Complex<double>>(5, split.grid_points());
  const BlockedGrid grid{split};
  detail::reduce_within(call, space,
                        Spread{backends::Decay<double>(split.window_rate()), split.window_radius()},
                        computed(grid.count(), grid), elements,
                        computed(grid.count(), StoreDensity{grid, first}), Sum{}, stage);

  const std::int64_t plane = std::int64_t{split.grid[0]} * split.grid[1];
  const std::int64_t layers = split.grid[2];
  const auto transpose = [&](int fields, GridFields from, GridFields to, std::int64_t rows,
                             std::int64_t columns) {
    detail::for_each_cell<16>("pairfold::dislocation::transpose", space, fields * rows, columns,
                              Transpose{from.data(), to.data(), rows, columns}, true);
  };
  const auto plan = [&](const backends::FftShape& shape) {
    return Fft(space, shape, arena.take<Complex<double>>(Fft::storage_size(shape)).data());
  };
  const Fft planes_in = plan({5 * layers, split.grid[1], split.grid[0]});
  const Fft lines_in = plan({5 * plane, 1, layers});
  const Fft lines_out = plan({3 * plane, 1, layers});
  const Fft planes_out = plan({3 * layers, split.grid[1], split.grid[0]});
  planes_in.forward(first.data(), second.data());
  transpose(5, second, first, layers, plane);
  lines_in.forward(first.data(), second.data());
  detail::for_each("pairfold::dislocation::modes", space, split.grid_points(),
                   SolveModes::make(split, 1 / (1 - medium.nu), medium.core, second, first));
  lines_out.backward(first.data(), second.data());
  transpose(3, second, first, plane, layers);
  planes_out.backward(first.data(), second.data());
  arena.wait();  // for the plans
  return second;
}

}  // namespace pairfold::dislocation
