#include <pairfold/dislocation.hpp>

#include "checks.hpp"
#include "dislocation/segments/lines.hpp"

namespace pairfold {
namespace dislocation {
namespace {

/// Each end is treated alone. Since every end on a face is continued, the Burgers vector stays
/// conserved where lines meet there, touch the face or run along it.
struct Cutter {
  double half_thickness;
  double virtual_length;

  KOKKOS_FUNCTION bool reaches_face(double height) const {
    return height >= half_thickness * (1 - film_face_margin);
  }

  KOKKOS_FUNCTION Vector drawn_in(const Vector& x, const Vector& towards) const {
    if (InFilm{half_thickness}(x[2])) return x;
    const double z = x[2] > 0 ? half_thickness : -half_thickness;
    const Vector on_face = x + (z - x[2]) / (towards[2] - x[2]) * (towards - x);
    return {on_face[0], on_face[1], z};
  }

  KOKKOS_FUNCTION Line inside(const Line& line) const {
    const InFilm in_film{half_thickness};
    if (in_film(line.start[2]) && in_film(line.end[2])) return line;
    const double side = line.start[2] > 0 ? 1 : -1;
    if (reaches_face(side * line.start[2]) && reaches_face(side * line.end[2])) {
      const Vector on_face{line.start[0], line.start[1], side * half_thickness};
      return {on_face, on_face, line.burgers};
    }
    return {drawn_in(line.start, line.end), drawn_in(line.end, line.start), line.burgers};
  }

  KOKKOS_FUNCTION bool ends_on_face(const Line& line) const {
    return line.length() > 0 && reaches_face(std::abs(line.end[2]));
  }

  /// The image stress makes up for any path outside the film, but not for its loose end. The normal
  /// takes that end farthest away, and keeps it within the cell.
  KOKKOS_FUNCTION Line continued(const Line& line) const {
    const Vector normal{0, 0, line.end[2] > 0 ? 1.0 : -1.0};
    return {line.end, line.end + virtual_length * normal, line.burgers};
  }

  /// The number of virtual segments that a line needs.
  KOKKOS_FUNCTION int operator()(const Line& line) const {
    const Line kept = inside(line);
    return (ends_on_face(kept.reversed()) ? 1 : 0) + (ends_on_face(kept) ? 1 : 0);
  }
};

template <class Real>
KOKKOS_FUNCTION void store_line(const Span<Real, 2>& table, std::int64_t row, const Line& line) {
  for (int d = 0; d < 3; ++d) {
    table(row, d) = static_cast<Real>(line.start[d]);
    table(row, d + 3) = static_cast<Real>(line.end[d]);
    table(row, d + 6) = static_cast<Real>(line.burgers[d]);
  }
}

template <class ExecutionSpace, class Real>
std::int64_t run_cut(const ExecutionSpace& space, const Film& film, Span<const Real, 2> segments,
                     double length, Span<Real, 2> inside, Span<Real, 2> virtual_segments,
                     const DislocationOptions& options) {
  const detail::Call call("pairfold::cut_to_film");
  const std::int64_t count = segments.extent(0);
  require_film(call, film);
  require_film_options(call, options);
  call.require("length", length, length > 0, "above 0");
  require_segments(call, space, segments, {}, options);
  call.require_array(space, "inside", inside, {count, 9});
  call.require_array(space, "virtual_segments", virtual_segments, {2 * count, 9});

  Arena arena(space, options);
  const Cutter cutter{film.half_thickness, length};
  const Lines lines = take_lines(space, arena, segments);
  const auto firsts = allot_places(space, arena, lines, cutter);
  detail::for_each(
      "pairfold::cut_to_film", space, count, KOKKOS_LAMBDA(std::int64_t j) {
        const Line kept = cutter.inside(lines(j));
        store_line(inside, j, kept);
        std::int64_t row = firsts(j);
        if (cutter.ends_on_face(kept.reversed())) {
          store_line(virtual_segments, row++, cutter.continued(kept.reversed()).reversed());
        }
        if (cutter.ends_on_face(kept)) store_line(virtual_segments, row, cutter.continued(kept));
      });
  const std::int64_t made = arena.download(firsts.slice(0, count, 1)).front();
  if (options.progress) call.report(options.progress, 1);
  return made;
}

}  // namespace
}  // namespace dislocation

std::int64_t cut_to_film(const Space& space, const Film& film, Span<const double, 2> segments,
                         double length, Span<double, 2> inside, Span<double, 2> virtual_segments,
                         const DislocationOptions& options) {
  return detail::together(space, options, [&](const auto& instance) {
    return dislocation::run_cut(instance, film, segments, length, inside, virtual_segments,
                                options);
  });
}

std::int64_t cut_to_film(const Space& space, const Film& film, Span<const float, 2> segments,
                         double length, Span<float, 2> inside, Span<float, 2> virtual_segments,
                         const DislocationOptions& options) {
  return detail::together(space, options, [&](const auto& instance) {
    return dislocation::run_cut(instance, film, segments, length, inside, virtual_segments,
                                options);
  });
}

}  // namespace pairfold
