// What a FreeFilm keeps, and how it finds the image stress.
#pragma once

#include "dislocation/checks.hpp"
#include "film_lines.hpp"
#include "film_report.hpp"
#include "resolution.hpp"

namespace pairfold::dislocation {

template <class ExecutionSpace>
struct FilmSolver {
  ExecutionSpace space;
  ElasticMedium medium;
  bool may_twist;
  ImageField image;
  FilmFft<ExecutionSpace> fft;
  Arena kept;
  Arena kept_cores;
  Workspace workspace;

  bool solved = false;
  Lines lines;  // the virtual ones come last
  std::int64_t real_lines = 0;
  Lattice lattice{};
  Span<const double, 1> widened_cores;  // or none, if the grid resolves every line

  FilmSolver(const ExecutionSpace& instance, const FaceGrid& grid, const ElasticMedium& solid,
             bool twists)
      : space(instance),
        medium(solid),
        may_twist(twists),
        image{grid, solid.nu, {}, {}},
        fft(instance, {3, grid.ny, grid.nx}),
        kept(instance),
        kept_cores(instance) {
    image.modes = kept.take<Mode>(image.mode_count());
  }
  ~FilmSolver() { backends::wait(space); }
  FilmSolver(const FilmSolver&) = delete;
  FilmSolver& operator=(const FilmSolver&) = delete;

  /// A call's options, with this solver's workspace unless they name another.
  DislocationOptions checked(const detail::Call& call, const DislocationOptions& options) {
    require_film_options(call, options);
    return detail::with_workspace(options, workspace);
  }

  /// Keeps the lines, which are in host memory, and the lattice that suits them.
  void keep(const detail::Call& call, const std::vector<Line>& all, std::int64_t real) {
    const Film& film = image.grid.film;
    const auto count = static_cast<std::int64_t>(all.size());
    lattice = checked_lattice(call, periodicity_of(film), count);
    solved = false;
    lines = kept.upload(all.data(), kept.take_briefly<Line>(count));
    real_lines = real;
    std::vector<double> cores;
    cores.reserve(all.size());
    for (const Line& line : all) cores.push_back(widened_core(line, image.grid, medium.core));
    const bool widens = std::any_of(cores.begin(), cores.end(),
                                    [&](double core) { return core > medium.core * (1 + 1e-9); });
    widened_cores =
        kept_cores.upload(cores.data(), kept_cores.take_briefly<double>(widens ? count : 0));
  }

  Solid solid() const { return {lines, lattice, medium}; }
};

/// The tractions as top + i bottom: at the nodes, for the modes, or else exactly at the probes.
template <class Real, class ExecutionSpace>
Approximation paired_tractions(const detail::Call& call, const FilmSolver<ExecutionSpace>& solver,
                               Span<const Index, 2> probes, const PairedFields& paired,
                               const DislocationOptions& options) {
  const ExecutionSpace& space = solver.space;
  const FaceGrid& grid = solver.image.grid;
  Arena arena(space, options);
  Solid solid = solver.solid();
  if (probes.size() == 0) solid.cores = solver.widened_cores;
  const auto network = prepare_network<Real>(call, space, arena, solid);
  const std::int64_t count = paired.values.extent(1);
  const Tractions<Real> tractions{arena.take<Real>(count, 1, 3), arena.take<Real>(count, 1, 3)};
  const Approximation report =
      sum_tractions(call, space, network, grid, probes, tractions, options);
  detail::for_each(
      "pairfold::FreeFilm::pair", space, count, KOKKOS_LAMBDA(std::int64_t i) {
        for (int c = 0; c < 3; ++c) {
          paired.set(c, i, {tractions.top(i, 0, c), tractions.bottom(i, 0, c)});
        }
      });
  return report;
}

template <class ExecutionSpace, class Real>
FilmReport solve_film(FilmSolver<ExecutionSpace>& solver, Span<const Real, 2> segments,
                      Span<const Real, 2> virtual_segments, const DislocationOptions& given) {
  const detail::Call call("pairfold::FreeFilm::solve");
  const DislocationOptions options = solver.checked(call, given);
  const ExecutionSpace& space = solver.space;
  ImageField& image = solver.image;
  const FaceGrid& grid = image.grid;
  require_segments(call, space, segments, virtual_segments, options);

  Arena arena(space, options);
  const Lines given_lines = take_lines(space, arena, segments, virtual_segments);
  std::vector<Line> lines = arena.download(given_lines);
  const std::vector<Line> continued = continuations(lines, segments.extent(0), grid.film);
  lines.insert(lines.end(), continued.begin(), continued.end());
  solver.keep(call, lines, segments.extent(0));

  const auto nodes = static_cast<double>(grid.nodes());
  const double share = nodes / (nodes + static_cast<double>(ProbeBlocks::on(grid).count()));
  const PairedFields tractions = take_fields(arena, grid);
  FilmReport report;
  report.approximation =
      paired_tractions<Real>(call, solver, {}, tractions, in_stage(options, arena.stage(0, share)));

  // A region of its own, so that a profile shows what the film adds to the tractions.
  const detail::Call rest("pairfold::FreeFilm::image");
  const PairedFields spectra = take_fields(arena, grid);
  solver.fft.forward(tractions.values.data(), spectra.values.data());
  cancel_tractions(space, spectra, image);
  image.plate = relieving_stress(call, space, arena, solver.lines, grid.film, solver.medium,
                                 solver.may_twist);

  const Span<const Index, 2> probes = choose_probes(space, arena, grid, tractions);
  const PairedFields probed{arena.take<Complex<double>>(3, probes.extent(1))};
  paired_tractions<Real>(call, solver, probes, probed, in_stage(options, arena.stage(share, 1)));
  measure_tractions(space, solver.fft, image, tractions, spectra, probes, probed, report, options);
  find_least_resolved(call, space, arena, given_lines, grid, solver.medium.core, report);
  report.verdict = judge_film(report, lines, grid);
  solver.solved = true;
  return report;
}

}  // namespace pairfold::dislocation
