// How well a film's grid resolves the traction of a line.
#pragma once

#include "faces.hpp"

namespace pairfold::dislocation {

/// The least distance from a line to either face.
KOKKOS_INLINE_FUNCTION double clearance_of(const Line& line, double h) {
  const double low = detail::smaller(line.start[2], line.end[2]);
  const double high = detail::larger(line.start[2], line.end[2]);
  const double from_top = detail::larger(low - h, h - high);
  const double from_bottom = detail::larger(low + h, -h - high);
  return detail::larger(detail::smaller(from_top, from_bottom), 0.0);
}

/// The grid's step across a line, or 0 if it has no length. Steps along it do not count.
KOKKOS_INLINE_FUNCTION double step_across(const Line& line, const FaceGrid& grid) {
  const Vector l = line.chord();
  if (norm2(l) == 0) return 0;
  return detail::larger(grid.step_x() * std::sqrt(l[1] * l[1] + l[2] * l[2]),
                        grid.step_y() * std::sqrt(l[0] * l[0] + l[2] * l[2])) /
         line.length();
}

/// Sampled at the nodes, the 1 / r traction of a line that the grid cannot resolve aliases into the
/// longest modes, and spoils the whole film. So such a line is spread over a wider core, which
/// changes those modes only in the second order.
inline double widened_core(const Line& line, const FaceGrid& grid, double core) {
  constexpr double least_in_steps = 0.75;  // where the two errors are about equal
  const double least = least_in_steps * step_across(line, grid);
  const double clearance = clearance_of(line, grid.film.half_thickness);
  return std::sqrt(std::max(core * core, least * least - clearance * clearance));
}

/// Adds to a report the line that has the fewest steps between it and a face.
template <class ExecutionSpace>
void find_least_resolved(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                         Lines lines, const FaceGrid& grid, double core, FilmReport& report) {
  const double h = grid.film.half_thickness;
  const auto steps = KOKKOS_LAMBDA(Index j) {
    const double clearance = clearance_of(lines(j), h);
    // Infinite or NaN for a line of no length, which is then passed over.
    return std::sqrt(clearance * clearance + core * core) / step_across(lines(j), grid);
  };
  const auto fewest = arena.take<Indexed<double>>(1);
  detail::fold_within(call, space, computed(lines.size(), steps), fewest, ArgMin{},
                      arena.silent_stage());
  const Indexed<double> worst = arena.download(fewest).front();
  report.least_resolved = worst.index;
  report.steps_to_face = worst.value;
  report.grid_too_coarse = worst.value < 2;
}

}  // namespace pairfold::dislocation
