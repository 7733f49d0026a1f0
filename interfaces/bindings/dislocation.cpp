#include <pairfold/dislocation.hpp>

#include "operations.hpp"

namespace pairfold::bindings {
namespace {

struct HeldFilm {
  FreeFilm film;
  FreeFilmSettings settings;
  std::int64_t segments = 0;
};

ElasticMedium medium_in(Request& request) {
  return {request.number("mu"), request.number("nu"), request.number("core")};
}

Film film_in(Request& request, int images = 0) {
  Film film{request.number("size_x"), request.number("size_y"), request.number("half_thickness"),
            images};
  request.read("images", film.images);
  return film;
}

FreeFilmSettings grid_in(Request& request) {
  const std::int64_t nx = request.whole("nx", 1, most_film_nodes);
  return {nx, request.whole("ny", 1, most_film_nodes / nx)};
}

DislocationOptions periodic_options(Request& request) {
  DislocationOptions options;
  request.read("size_x", options.periodic.size_x);
  request.read("size_y", options.periodic.size_y);
  request.read("images", options.periodic.images);
  return options;
}

DislocationOptions with_tolerance(Request& request, DislocationOptions options = {}) {
  request.read("tolerance", options.tolerance);
  return options;
}

UniformStress applied_in(Request& request) {
  UniformStress applied{};
  request.read("applied", applied);
  return applied;
}

FilmStress part_in(Request& request) {
  FilmStress part = FilmStress::total;
  request.read("part", part, {{"total", FilmStress::total}, {"image", FilmStress::image}});
  return part;
}

void stress_of_segments(Request& request) {
  const ElasticMedium medium = medium_in(request);
  const DislocationOptions options = with_tolerance(request, periodic_options(request));
  request.in_precision_of({"points", "segments"}, [&](auto real) {
    using Real = decltype(real);
    const auto points = request.input<Real, 2>("points");
    const auto segments = request.input<Real, 2>("segments");
    segment_stress(Device{}, points, segments, medium,
                   request.output<Real>("stress", points.extent(0), 6), request.ready(options));
  });
}

void forces_on_segments(Request& request) {
  const ElasticMedium medium = medium_in(request);
  const UniformStress applied = applied_in(request);
  const DislocationOptions options = periodic_options(request);
  request.in_precision_of({"segments"}, [&](auto real) {
    using Real = decltype(real);
    const auto segments = request.input<Real, 2>("segments");
    segment_forces(Device{}, segments, medium, applied,
                   request.output<Real>("forces", segments.extent(0), 6), request.ready(options));
  });
}

void tractions_on_film(Request& request) {
  const ElasticMedium medium = medium_in(request);
  const Film film = film_in(request);
  const FreeFilmSettings grid = grid_in(request);
  const DislocationOptions options = with_tolerance(request);
  request.in_precision_of({"segments", "virtual_segments"}, [&](auto real) {
    using Real = decltype(real);
    const auto segments = request.input<Real, 2>("segments");
    const auto outside = request.optional_input<Real, 2>("virtual_segments");
    const auto top = request.output<Real>("top", grid.nx, grid.ny, 3);
    const auto bottom = request.output<Real>("bottom", grid.nx, grid.ny, 3);
    film_tractions(Device{}, film, segments, outside, medium, top, bottom, request.ready(options));
  });
}

/// The scripts keep the first `count` virtual segments.
void cut_segments(Request& request) {
  const Film film = film_in(request);
  const double length = request.number("length");
  request.in_precision_of({"segments"}, [&](auto real) {
    using Real = decltype(real);
    const auto segments = request.input<Real, 2>("segments");
    const auto inside = request.output<Real>("inside", segments.extent(0), 9);
    const auto outside = request.output<Real>("virtual_segments", 2 * segments.extent(0), 9);
    request.set("count", scalar(cut_to_film(Device{}, film, segments, length, inside, outside,
                                            request.ready<DislocationOptions>())));
  });
}

void make_film(Request& request) {
  const ElasticMedium medium = medium_in(request);
  const Film film = film_in(request, 4);
  FreeFilmSettings settings = grid_in(request);
  request.read("may_twist", settings.may_twist);
  request.keep(HeldFilm{{Device{}, film, medium, settings}, settings});
}

void solve_film(Request& request) {
  HeldFilm& held = request.plan<HeldFilm>();
  const DislocationOptions options = with_tolerance(request);
  request.in_precision_of({"segments", "virtual_segments"}, [&](auto real) {
    using Real = decltype(real);
    const auto segments = request.input<Real, 2>("segments");
    const auto outside = request.optional_input<Real, 2>("virtual_segments");
    const FilmReport report = held.film.solve(segments, outside, request.ready(options));
    held.segments = segments.extent(0);
    request.set("uncorrected_traction", scalar(report.uncorrected_traction));
    request.set("residual_traction", scalar(report.residual_traction));
    request.set("mean_traction", scalar(report.mean_traction));
    request.set("least_resolved", scalar(report.least_resolved));
    request.set("steps_to_face", scalar(report.steps_to_face));
    request.set("grid_too_coarse", scalar(report.grid_too_coarse));
  });
}

void stress_in_film(Request& request) {
  HeldFilm& held = request.plan<HeldFilm>();
  const FilmStress part = part_in(request);
  const DislocationOptions options = with_tolerance(request);
  request.in_precision_of({"points"}, [&](auto real) {
    using Real = decltype(real);
    const auto points = request.input<Real, 2>("points");
    held.film.stress(part, points, request.output<Real>("stress", points.extent(0), 6),
                     request.ready(options));
  });
}

void stress_on_film_plane(Request& request) {
  HeldFilm& held = request.plan<HeldFilm>();
  const FilmStress part = part_in(request);
  const double z = request.number("z");
  const DislocationOptions options = with_tolerance(request);
  held.film.stress_on_plane(part, z,
                            request.output<double>("stress", held.settings.nx, held.settings.ny, 6),
                            request.ready(options));
}

void forces_in_film(Request& request) {
  HeldFilm& held = request.plan<HeldFilm>();
  const UniformStress applied = applied_in(request);
  held.film.forces(applied, request.output<double>("forces", held.segments, 6),
                   request.ready<DislocationOptions>());
}

}  // namespace

Operations dislocation_operations() {
  return {{"segment_stress", stress_of_segments},
          {"segment_forces", forces_on_segments},
          {"film_tractions", tractions_on_film},
          {"cut_to_film", cut_segments},
          {"FreeFilm", make_film},
          {"FreeFilm/solve", solve_film},
          {"FreeFilm/stress", stress_in_film},
          {"FreeFilm/stress_on_plane", stress_on_film_plane},
          {"FreeFilm/forces", forces_in_film}};
}

}  // namespace pairfold::bindings
