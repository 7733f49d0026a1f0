#include <pairfold/dislocation.hpp>

#include <pairfold/detail/on_space.hpp>

#include "dislocation/film/film_results.hpp"

namespace pairfold {

struct FreeFilm::State : detail::OnSpace<dislocation::FilmSolver> {
  using OnSpace::OnSpace;
};

FreeFilm::FreeFilm(const Space& space, const Film& film, const ElasticMedium& medium,
                   const FreeFilmSettings& settings) {
  const detail::Call call("pairfold::FreeFilm");
  dislocation::require_film(call, film);
  dislocation::require_medium(call, medium);
  dislocation::checked_lattice(call, dislocation::periodicity_of(film), 0);
  // The longest bending mode loses digits as the cube of this.
  const double slenderness = std::max(film.size_x, film.size_y) / film.half_thickness;
  call.require("the size over the half thickness", slenderness, slenderness <= 1e4,
               "at most 10,000");
  const auto nx = static_cast<double>(settings.nx);
  const auto ny = static_cast<double>(settings.ny);
  call.require("nx", nx, nx >= 1, "at least 1");
  call.require("ny", ny, ny >= 1, "at least 1");
  call.require("nx ny", nx * ny, nx * ny <= most_film_nodes,
               ("at most " + std::to_string(most_film_nodes)).c_str());

  state_ = std::make_unique<State>(space, dislocation::FaceGrid{film, settings.nx, settings.ny},
                                   medium, settings.may_twist);
}

FreeFilm::~FreeFilm() = default;
FreeFilm::FreeFilm(FreeFilm&&) noexcept = default;
FreeFilm& FreeFilm::operator=(FreeFilm&&) noexcept = default;

FilmReport FreeFilm::solve(Span<const double, 2> segments, Span<const double, 2> virtual_segments,
                           const DislocationOptions& options) {
  return state_->visit(options, [&](auto& solver) {
    return dislocation::solve_film(solver, segments, virtual_segments, options);
  });
}

FilmReport FreeFilm::solve(Span<const float, 2> segments, Span<const float, 2> virtual_segments,
                           const DislocationOptions& options) {
  return state_->visit(options, [&](auto& solver) {
    return dislocation::solve_film(solver, segments, virtual_segments, options);
  });
}

Approximation FreeFilm::stress(FilmStress part, Span<const double, 2> points,
                               Span<double, 2> stress, const DislocationOptions& options) {
  return state_->visit(options, [&](auto& solver) {
    return dislocation::film_stress(solver, part, points, stress, options);
  });
}

Approximation FreeFilm::stress(FilmStress part, Span<const float, 2> points, Span<float, 2> stress,
                               const DislocationOptions& options) {
  return state_->visit(options, [&](auto& solver) {
    return dislocation::film_stress(solver, part, points, stress, options);
  });
}

Approximation FreeFilm::stress_on_plane(FilmStress part, double z, Span<double, 3> stress,
                                        const DislocationOptions& options) {
  return state_->visit(options, [&](auto& solver) {
    return dislocation::film_plane(solver, part, z, stress, options);
  });
}

Approximation FreeFilm::stress_on_plane(FilmStress part, double z, Span<float, 3> stress,
                                        const DislocationOptions& options) {
  return state_->visit(options, [&](auto& solver) {
    return dislocation::film_plane(solver, part, z, stress, options);
  });
}

Approximation FreeFilm::forces(const UniformStress& applied, Span<double, 2> forces,
                               const DislocationOptions& options) {
  return state_->visit(options, [&](auto& solver) {
    return dislocation::film_forces(solver, applied, forces, options);
  });
}

Approximation FreeFilm::forces(const UniformStress& applied, Span<float, 2> forces,
                               const DislocationOptions& options) {
  return state_->visit(options, [&](auto& solver) {
    return dislocation::film_forces(solver, applied, forces, options);
  });
}

}  // namespace pairfold
