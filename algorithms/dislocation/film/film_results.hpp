// Stress and forces in a film that has been solved.
#pragma once

#include "dislocation/segments/sum_forces.hpp"
#include "film_solver.hpp"
#include "image_loads.hpp"

namespace pairfold::dislocation {

template <class ExecutionSpace>
DislocationOptions checked_after_solve(const detail::Call& call, FilmSolver<ExecutionSpace>& solver,
                                       const DislocationOptions& options) {
  if (!solver.solved) call.fail("no call of solve has finished");
  return solver.checked(call, options);
}

template <class ExecutionSpace, class Real>
Approximation unbounded_stress(const detail::Call& call, const FilmSolver<ExecutionSpace>& solver,
                               Span<const Real, 2> points, Span<Real, 2> stress,
                               const DislocationOptions& options) {
  Arena arena(solver.space, options);
  const auto network = prepare_network<Real>(call, solver.space, arena, solver.solid());
  return stress_at_points(call, solver.space, network, points, stress, options.tolerance, options);
}

template <class ExecutionSpace, class Real>
Approximation film_stress(FilmSolver<ExecutionSpace>& solver, FilmStress part,
                          Span<const Real, 2> points, Span<Real, 2> stress,
                          const DislocationOptions& given) {
  const detail::Call call("pairfold::FreeFilm::stress");
  const DislocationOptions options = checked_after_solve(call, solver, given);
  const ExecutionSpace& space = solver.space;
  const std::int64_t count = points.extent(0);
  detail::require_input(call, space, "points", points, {any, 3}, options);
  call.require_array(space, "stress", stress, {count, 6});
  if (count == 0) return {};
  detail::require_each(call, space, "points", points.layer(1, 2),
                       InFilm{solver.image.grid.film.half_thickness}, "is outside the film");

  Arena arena(space, options);
  const bool total = part == FilmStress::total;
  const auto places = arena.take<Vector>(count);
  const auto image = arena.take<Tensor>(count);
  detail::for_each(
      "pairfold::FreeFilm::points", space, count,
      KOKKOS_LAMBDA(std::int64_t i) { places(i) = vector_at(points, i); });
  image_at_points(call, space, solver.image, places, image, arena.stage(0, total ? 0.2 : 1));
  Approximation report;
  if (total) {
    report = unbounded_stress(call, solver, points, stress, in_stage(options, arena.stage(0.2, 1)));
  }
  detail::for_each(
      "pairfold::FreeFilm::add", space, count, KOKKOS_LAMBDA(std::int64_t i) {
        for (int c = 0; c < 6; ++c) {
          stress(i, c) = static_cast<Real>(image(i)[c] + (total ? stress(i, c) : 0));
        }
      });
  return report;
}

template <class ExecutionSpace, class Real>
Approximation film_plane(FilmSolver<ExecutionSpace>& solver, FilmStress part, double z,
                         Span<Real, 3> stress, const DislocationOptions& given) {
  const detail::Call call("pairfold::FreeFilm::stress_on_plane");
  const DislocationOptions options = checked_after_solve(call, solver, given);
  const ExecutionSpace& space = solver.space;
  const FaceGrid grid = solver.image.grid;
  call.require("z", z, InFilm{grid.film.half_thickness}(z), "within the film");
  call.require_array(space, "stress", stress, {grid.nx, grid.ny, 6});

  Arena arena(space, options);
  const bool total = part == FilmStress::total;
  const PairedFields image = take_fields(arena, grid);
  image_on_plane(space, solver.fft, solver.image, 0, z, image, options);
  const auto points = arena.take<Real>(total ? grid.nodes() : 0, 3);
  const auto unbounded = arena.take<Real>(points.extent(0), 6);
  detail::for_each(
      "pairfold::FreeFilm::points", space, points.extent(0), KOKKOS_LAMBDA(std::int64_t node) {
        const Vector x = grid.position(node, 0, z);
        for (int d = 0; d < 3; ++d) points(node, d) = static_cast<Real>(x[d]);
      });
  Approximation report;
  if (total)
    report = unbounded_stress<ExecutionSpace, Real>(call, solver, points, unbounded, options);
  detail::for_each(
      "pairfold::FreeFilm::add", space, grid.nodes(), KOKKOS_LAMBDA(std::int64_t node) {
        const Tensor s = image.tensor(node);
        for (int c = 0; c < 6; ++c) {
          stress(node % grid.nx, node / grid.nx, c) =
              static_cast<Real>(s[c] + (total ? unbounded(node, c) : 0));
        }
      });
  if (!total && options.progress) call.report(options.progress, 1);
  return report;
}

struct LineInFilm {
  InFilm in_film;

  KOKKOS_FUNCTION bool operator()(const Line& line) const {
    return in_film(line.start[2]) && in_film(line.end[2]);
  }
};

template <class ExecutionSpace, class Real>
Approximation film_forces(FilmSolver<ExecutionSpace>& solver, const UniformStress& applied,
                          Span<Real, 2> forces, const DislocationOptions& given) {
  const detail::Call call("pairfold::FreeFilm::forces");
  const DislocationOptions options = checked_after_solve(call, solver, given);
  const ExecutionSpace& space = solver.space;
  require_force_terms(call, solver.medium, applied);
  detail::require_each(call, space, "segments", solver.lines.slice(0, 0, solver.real_lines),
                       LineInFilm{{solver.image.grid.film.half_thickness}},
                       "leaves the film; see cut_to_film");

  Arena arena(space, options);
  const Receivers receivers =
      checked_receivers(call, space, arena, solver.lines, solver.real_lines, forces, options);
  const auto loads = arena.take<Load>(receivers.lines.size());
  find_image_loads(call, space, solver.image, receivers.lines, loads, arena.stage(0, 0.2));
  return sum_forces(call, space, solver.solid(), receivers, applied, loads, forces,
                    in_stage(options, arena.stage(0.2, 1)));
}

}  // namespace pairfold::dislocation
