// Segments as the caller gave them, in double whatever the precision of the sums.
#pragma once

#include <pairfold/arena.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::dislocation {

using Vector = Vec<double, 3>;
using Tensor = Vec<double, 6>;

struct Line {
  Vector start;
  Vector end;
  Vector burgers;

  KOKKOS_FUNCTION Vector chord() const { return end - start; }
  KOKKOS_FUNCTION Vector at(double u) const { return start + u * chord(); }
  KOKKOS_FUNCTION double length() const { return std::sqrt(norm2(chord())); }
  KOKKOS_FUNCTION Line moved(const Vector& shift) const {
    return {start + shift, end + shift, burgers};
  }
  /// The same dislocation.
  KOKKOS_FUNCTION Line reversed() const { return {end, start, -burgers}; }
};

using Lines = Span<const Line, 1>;

template <class To, class From, int D>
KOKKOS_FUNCTION Vec<To, D> converted(const Vec<From, D>& v) {
  return Vec<To, D>::from([&](int d) { return static_cast<To>(v[d]); });
}

template <class Real>
KOKKOS_FUNCTION Vector vector_at(const Span<const Real, 2>& table, std::int64_t row,
                                 int column = 0) {
  return {table(row, column), table(row, column + 1), table(row, column + 2)};
}

/// Copies two tables of start, end and Burgers vector, one after the other.
template <class ExecutionSpace, class Real>
Lines take_lines(const ExecutionSpace& space, Arena& arena, Span<const Real, 2> first,
                 Span<const Real, 2> second = {}) {
  const auto lines = arena.take<Line>(first.extent(0) + second.extent(0));
  detail::for_each(
      "pairfold::dislocation::copy", space, lines.size(), KOKKOS_LAMBDA(std::int64_t j) {
        const bool early = j < first.extent(0);
        const Span<const Real, 2> table = early ? first : second;
        const std::int64_t row = early ? j : j - first.extent(0);
        lines(j) = {vector_at(table, row, 0), vector_at(table, row, 3), vector_at(table, row, 6)};
      });
  return lines;
}

/// Gives each line `count(line)` places in an array. Element j of the result is the first of line
/// j, and its last element is their number.
template <class ExecutionSpace, class Count>
Span<std::int64_t, 1> allot_places(const ExecutionSpace& space, Arena& arena, Lines lines,
                                   const Count& count) {
  const auto firsts = arena.take<std::int64_t>(lines.size() + 1);
  Kokkos::parallel_scan(
      "pairfold::dislocation::allot", backends::range(space, firsts.size()),
      KOKKOS_LAMBDA(std::int64_t j, std::int64_t & taken, bool last_pass) {
        if (last_pass) firsts(j) = taken;
        if (j < lines.size()) taken += count(lines(j));
      });
  return firsts;
}

}  // namespace pairfold::dislocation
