// Small networks, and the library's calls on host tables.
#pragma once

#include <pairfold/dislocation.hpp>
#include <pairfold/vec.hpp>

#include "support/common.hpp"

namespace pairfold::test {

using Table = Matrix<double>;
using Point = Vec<double, 3>;
using Double = Setting<double, Kokkos::LayoutRight>;
using Precisions = testing::Types<Setting<float, Kokkos::LayoutLeft>, Double>;

enum Component { xx, yy, zz, xy, yz, xz };

inline Table rows_of(int columns, const std::vector<double>& values) {
  return Table::from(static_cast<int>(values.size()) / columns, columns,
                     [&](int i, int j) { return values[i * columns + j]; });
}

inline Table row_of(const std::vector<double>& values) {
  return rows_of(static_cast<int>(values.size()), values);
}

inline Table row(const Table& table, int i) { return table.block(i, 1, 0, table.columns); }

inline Point point_at(const Table& table, int i, int column = 0) {
  return {table(i, column), table(i, column + 1), table(i, column + 2)};
}

inline Table times(Table table, double factor) {
  for (double& value : table.values) value *= factor;
  return table;
}

inline Table plus(const Table& a, const Table& b) {
  return Table::from(a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); });
}

inline Table stacked(const Table& a, const Table& b) {
  return Table::from(a.rows + b.rows, a.columns,
                     [&](int i, int j) { return i < a.rows ? a(i, j) : b(i - a.rows, j); });
}

inline double peak_of(const Table& table) { return reference::peak_of(table.values); }

inline Table shifted(const Table& segments, const Point& shift) {
  return Table::from(segments.rows, segments.columns,
                     [&](int i, int j) { return segments(i, j) + (j < 6 ? shift[j % 3] : 0); });
}

inline Table loop_through(const Table& nodes, const Point& burgers) {
  return Table::from(nodes.rows, 9, [&](int i, int j) {
    return j < 6 ? nodes((i + j / 3) % nodes.rows, j % 3) : burgers[j - 6];
  });
}

/// A ring that is not flat, with a Burgers vector of mixed character.
inline Table tilted_loop(int sides, const Point& centre, double radius) {
  const Table nodes = Table::from(sides, 3, [&](int i, int axis) {
    const double angle = 2 * pi * i / sides;
    const Point x{std::cos(angle), 0.9 * std::sin(angle),
                  0.4 * std::cos(angle + 1) + 0.1 * std::sin(2 * angle)};
    return centre[axis] + radius * x[axis];
  });
  return loop_through(nodes, {0.5, -0.25, 0.75});
}

template <class S>
auto on_device(const Table& table) {
  return upload<typename S::Layout>(Matrix<typename S::Real>(table));
}

/// Runs `call(out)` on an output full of NaN, and returns what it wrote.
template <class S, class Call>
Table output_of(int rows, int columns, const Call& call) {
  const auto out = poisoned<Kokkos::View<typename S::Real**, typename S::Layout>>(rows, columns);
  call(out);
  return Table(download(out));
}

inline DislocationOptions checking(const Periodicity& periodic = {}) {
  DislocationOptions options;
  options.check_finite = true;
  options.periodic = periodic;
  return options;
}

template <class S = Double>
Table stress_of(const Table& points, const Table& segments, const ElasticMedium& medium,
                const Periodicity& periodic = {}) {
  return output_of<S>(points.rows, 6, [&](const auto& stress) {
    segment_stress(Device{}, on_device<S>(points), on_device<S>(segments), medium, stress,
                   checking(periodic));
  });
}

template <class S = Double>
Table forces_of(const Table& segments, const ElasticMedium& medium,
                const UniformStress& applied = {}, const Periodicity& periodic = {}) {
  return output_of<S>(segments.rows, 6, [&](const auto& forces) {
    segment_forces(Device{}, on_device<S>(segments), medium, applied, forces, checking(periodic));
  });
}

/// Boole's rule from 0 to 1: the weight of node i of `steps`, a multiple of 4.
inline double boole_weight(int i, int steps) {
  const int weight = i % steps == 0 ? 7 : std::array<int, 4>{14, 32, 12, 32}[i % 4];
  return 2.0 * weight / (45 * steps);
}

/// The forces on one segment by brute force, from `stress_at(points)`.
template <class Stress>
Table integrated_forces(const Table& segment, int steps, const Stress& stress_at) {
  const Point chord = point_at(segment, 0, 3) - point_at(segment, 0);
  const Point b = point_at(segment, 0, 6);
  const Table s = stress_at(Table::from(
      steps + 1, 3, [&](int i, int axis) { return segment(0, axis) + chord[axis] * i / steps; }));
  Table forces(1, 6);
  for (int i = 0; i <= steps; ++i) {
    const Point pull{dot({s(i, xx), s(i, xy), s(i, xz)}, b), dot({s(i, xy), s(i, yy), s(i, yz)}, b),
                     dot({s(i, xz), s(i, yz), s(i, zz)}, b)};
    const Point force = boole_weight(i, steps) * cross(pull, chord);
    const double u = 1.0 * i / steps;
    for (int c = 0; c < 6; ++c) forces(0, c) += (c < 3 ? 1 - u : u) * force[c % 3];
  }
  return forces;
}

/// The largest component of the divergence at x, over the largest of its nine terms.
template <class Stress>
double relative_divergence(const Point& x, double step, const Stress& stress_at) {
  constexpr double offsets[] = {-2, -1, 1, 2};
  constexpr double weights[] = {1, -8, 8, -1};
  constexpr int component[3][3] = {{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
  const Table s = stress_at(Table::from(12, 3, [&](int i, int axis) {
    return x[axis] + (axis == i / 4 ? offsets[i % 4] * step : 0);
  }));
  Table terms(3, 3);
  Table sums(3, 1);
  for (int force = 0; force < 3; ++force) {
    for (int i = 0; i < 12; ++i) {
      terms(force, i / 4) += weights[i % 4] * s(i, component[force][i / 4]);
    }
    sums(force) = terms(force, 0) + terms(force, 1) + terms(force, 2);
  }
  return peak_of(sums) / peak_of(terms);
}

/// Expects an error to be within a limit, and records it in GoogleTest's XML output.
inline void expect_within(const std::string& name, double error, double limit) {
  EXPECT_LE(error, limit) << name;
  testing::Test::RecordProperty(name, testing::PrintToString(error));
}

}  // namespace pairfold::test
