#include <algorithm>
#include <numeric>

#include "dislocation_cell.hpp"
#include "dislocation_options.hpp"
#include "operations/operations.hpp"

namespace pairfold::operations {
namespace {

struct HeldFilm {
  FreeFilm solver;
  Film film;
  FreeFilmSettings settings;
  std::int64_t segments = 0;
};

constexpr const char* no_rings = "0, or the endless lattice of a file's cell that repeats";

FreeFilmSettings grid_in(Request& request) {
  const FreeFilmSettings grid = grid_table().read(request);
  if (grid.nx * grid.ny <= most_film_nodes) return grid;
  request.fail("`nx` and `ny` must give at most " + std::to_string(most_film_nodes) +
               " points a face");
}

/// The sum of b (x) l is a uniform density of dislocations, which the mean of zero cancels.
void note_net_burgers_vector(Request& request) {
  if (request.array("segments", 2).on_device() || request.array("segments", 2).extents[1] != 9)
    return;
  const std::vector<double> rows = request.rows("segments", 9);
  std::array<double, 9> net{};
  double all = 0;
  for (const double* x = rows.data(); x < rows.data() + rows.size(); x += 9) {
    for (std::size_t c = 0; c < 9; ++c) net.at(c) += x[6 + c / 3] * (x[3 + c % 3] - x[c % 3]);
    all += std::hypot(x[6], x[7], x[8]) * std::hypot(x[3] - x[0], x[4] - x[1], x[5] - x[2]);
  }
  const double share =
      std::sqrt(std::inner_product(net.begin(), net.end(), net.begin(), 0.0)) / all;
  if (!(share > 1e-4)) return;
  request.note(
      "the cell has a net Burgers vector, " + io::format_number(100 * share, 3) +
      "% of its lines'; it is summed as if cancelled by opposite lines that are spread evenly");
}

DislocationOptions in_infinite_medium(Request& request, DislocationOptions options) {
  const Periodicity periodic =
      Cell(request).periodicity(request, periodicity_table().read(request));
  if (periodic.images != 0 && std::min({periodic.size_x, periodic.size_y, periodic.size_z}) > 0)
    note_net_burgers_vector(request);
  options.periodic = periodic;
  return options;
}

/// Rows or nodes as the caller's language numbers them, on the device and from 0.
Span<Index, 1> indices_from(Request& request, const char* name, const std::vector<double>& numbers,
                            double count) {
  const double first = request.language() == Language::matlab ? 1 : 0;
  std::vector<Index> indices;
  indices.reserve(numbers.size());
  for (const double number : numbers) {
    if (number != std::floor(number) || !(number >= first && number < count + first)) {
      request.refuse(name, "has " + io::format_number(number) +
                               " but must have whole numbers from " + io::format_number(first) +
                               " to " + io::format_number(count + first - 1));
    }
    indices.push_back(static_cast<Index>(number - first));
  }
  return request.arena().upload(indices);
}

/// What a call for forces adds to its options.
struct ForceTerms {
  UniformStress applied;
  DislocationOptions options;
  std::int64_t rows;

  ForceTerms(Request& request, const DislocationOptions& given, std::int64_t segments)
      : applied{}, options(given), rows(segments) {
    const Loading loading = loading_table().read(request);
    applied = loading.applied;
    options.core_energy = loading.core_energy;
    if (!request.has("subset")) return;
    if (request.array("subset").type == Type::boolean)
      request.refuse("subset", "must be the numbers of rows, not a mask");
    options.subset = indices_from(request, "subset", loading.subset, static_cast<double>(segments));
    rows = options.subset->size();
  }

  void finish(Request& request, const Approximation& report) const {
    request.note("the force", options.tolerance, report);
    if (options.subset) return request.require_finite("a force");
    request.require_finite("the force on this segment", "segments");
  }
};

void stress_of_segments(Request& request) {
  const ElasticMedium medium = medium_table().read(request);
  const DislocationOptions options = in_infinite_medium(request, accuracy_table().read(request));
  request.in_precision_of({"points", "segments"}, [&](auto real) {
    using Real = decltype(real);
    const auto points = request.input<Real, 2>("points");
    const auto segments = request.input<Real, 2>("segments");
    const auto stress = request.output<Real>("stress", points.extent(0), 6);
    request.note(
        "the stress", options.tolerance,
        segment_stress(request.space(), points, segments, medium, stress, request.ready(options)));
    request.require_finite("the stress at this point", "points");
  });
}

void forces_on_segments(Request& request) {
  const ElasticMedium medium = medium_table().read(request);
  const DislocationOptions options = in_infinite_medium(request, accuracy_table().read(request));
  const ForceTerms terms(request, options, request.array("segments", 2).extents[0]);
  request.in_precision_of({"segments"}, [&](auto real) {
    using Real = decltype(real);
    const auto segments = request.input<Real, 2>("segments");
    const auto forces = request.output<Real>("forces", terms.rows, 6);
    terms.finish(request, segment_forces(request.space(), segments, medium, terms.applied, forces,
                                         request.ready(terms.options)));
  });
}

void forces_on_nodes(Request& request) {
  const std::vector<double> numbers = request.rows("links", 2);
  const double last = numbers.empty() ? -1 : *std::max_element(numbers.begin(), numbers.end());
  const double used =
      std::clamp(std::floor(last) + (request.language() == Language::matlab ? 0 : 1), 0.0, 2e9);
  const std::int64_t count =
      node_count_table().read(request).count.value_or(std::isnan(used) ? 0 : used);
  const Span<Index, 1> ends = indices_from(request, "links", numbers, static_cast<double>(count));
  const Span<Index, 2> links(ends.data(), {ends.size() / 2, 2}, ends.reach());
  request.in_precision_of({"forces"}, [&](auto real) {
    using Real = decltype(real);
    const auto forces = request.input<Real, 2>("forces");
    const auto sums = request.output<Real>("sums", count, 3);
    node_forces(request.space(), links, forces, sums, request.ready());
  });
}

double cell_size(const Film& film) { return std::max(film.size_x, film.size_y); }

/// The segments, with the parts that enter a periodic cell on its other side in z.
Array segments_to_cut(Request& request, const Cell& cell, std::vector<std::int64_t>& origins) {
  std::vector<double> rows = request.rows("segments", 9);
  origins = cell.add_reentering_parts(rows);
  return rows_of(std::move(rows), 9);
}

void tractions_on_film(Request& request) {
  static const OptionTable<Film> table = film_table(no_rings);
  const ElasticMedium medium = medium_table().read(request);
  Film film = table.read(request);
  const FreeFilmSettings grid = grid_in(request);
  if (request.has("may_twist")) request.refuse("may_twist", "has no effect on a traction");
  const DislocationOptions options = accuracy_table().read(request);
  const Cell cell(request);
  const bool cuts = cell.periodic[2] && film.images != 0 && !request.has("virtual_segments");
  cell.require_fit(request, film, cuts);
  std::vector<std::int64_t> origins;
  const Array given = cuts ? segments_to_cut(request, cell, origins) : request.array("segments", 2);
  if (film.images == automatic_images)
    film.images = cell.periodic[0] || cell.periodic[1] ? all_images : 0;
  if (film.images == 0 && std::min(cell.box.low[0], cell.box.low[1]) < 0) {
    request.judge(Verdict::uncertain(
        "the file's box starts at " + io::format_number(cell.box.low[0]) + ',' +
        io::format_number(cell.box.low[1]) + " but the film at 0,0; give `shift` or `images`"));
  }
  request.in_precision_of({"segments", "virtual_segments"}, [&](auto real) {
    using Real = decltype(real);
    auto segments = request.input<Real, 2>("segments", given);
    auto outside = request.optional_input<Real, 2>("virtual_segments");
    if (cuts) {
      const auto inside = request.arena().take<Real>(segments.extent(0), 9);
      const auto added = request.arena().take<Real>(2 * segments.extent(0), 9);
      const std::int64_t count = cut_to_film(request.space(), film, segments, cell_size(film),
                                             inside, added, request.ready<DislocationOptions>());
      segments = inside;
      outside = added.slice(0, 0, count);
    }
    const auto top = request.output<Real>("top", grid.nx, grid.ny, 3);
    const auto bottom = request.output<Real>("bottom", grid.nx, grid.ny, 3);
    request.note("the traction", options.tolerance,
                 film_tractions(request.space(), film, segments, outside, medium, top, bottom,
                                request.ready(options)));
    request.require_finite("the traction");
  });
}

/// The scripts keep the first `count` virtual segments. `origins` has each row's in `segments`.
void cut_segments(Request& request) {
  static const OptionTable<Film> table = film_table(nullptr);
  Film film = table.read(request);
  const double length = cutting_table().read(request).length.value_or(cell_size(film));
  const Cell cell(request);
  film.images = 0;  // the sum that follows checks the periods
  cell.require_fit(request, film, true);
  std::vector<std::int64_t> origins;
  const bool in_cell = request.has("cell");
  const Array given =
      in_cell ? segments_to_cut(request, cell, origins) : request.array("segments", 2);
  if (in_cell) request.set("origins", array_of(origins));
  request.in_precision_of({"segments"}, [&](auto real) {
    using Real = decltype(real);
    const auto segments = request.input<Real, 2>("segments", given);
    const auto inside = request.output<Real>("inside", segments.extent(0), 9);
    const auto outside = request.output<Real>("virtual_segments", 2 * segments.extent(0), 9);
    request.set("count", scalar(cut_to_film(request.space(), film, segments, length, inside,
                                            outside, request.ready<DislocationOptions>())));
  });
}

void make_film(Request& request) {
  static const OptionTable<Film> table = film_table(automatic_rings);
  const ElasticMedium medium = medium_table().read(request);
  const Film film = table.read(request);
  const FreeFilmSettings settings = grid_in(request);
  request.keep(HeldFilm{{request.space(), film, medium, settings}, film, settings});
}

void describe_faces(Request& request, const FilmReport& report, std::int64_t segments) {
  request.set("uncorrected_traction", scalar(report.uncorrected_traction));
  request.set("residual_traction", scalar(report.residual_traction));
  request.set("mean_traction", scalar(report.mean_traction));
  request.set("least_resolved", scalar(report.least_resolved));
  request.set("steps_to_face", scalar(report.steps_to_face));
  request.set("grid_too_coarse", scalar(report.grid_too_coarse));
  request.note("the largest traction on the faces, mean aside, is " +
               io::format_number(report.residual_traction, 3) + " with the image stress and " +
               io::format_number(report.uncorrected_traction, 3) + " without" +
               (report.grid_too_coarse
                    ? "; beside an unresolved line, the image stress cannot lower it"
                    : ""));
  Verdict verdict = report.verdict;
  const bool is_virtual = verdict.row >= segments;
  if (is_virtual) verdict.row -= segments;
  request.judge(std::move(verdict), is_virtual ? "virtual_segments" : "segments");
}

void solve_film(Request& request) {
  HeldFilm& held = request.plan<HeldFilm>();
  const DislocationOptions options = accuracy_table().read(request);
  Cell(request).require_fit(request, held.film);
  request.in_precision_of({"segments", "virtual_segments"}, [&](auto real) {
    using Real = decltype(real);
    const auto segments = request.input<Real, 2>("segments");
    const auto outside = request.optional_input<Real, 2>("virtual_segments");
    const FilmReport report = held.solver.solve(segments, outside, request.ready(options));
    held.segments = segments.extent(0);
    request.note("the traction", options.tolerance, report.approximation);
    describe_faces(request, report, held.segments);
  });
}

void stress_in_film(Request& request) {
  HeldFilm& held = request.plan<HeldFilm>();
  const FilmStress part = part_table().read(request).part;
  const DislocationOptions options = accuracy_table().read(request);
  request.in_precision_of({"points"}, [&](auto real) {
    using Real = decltype(real);
    const auto points = request.input<Real, 2>("points");
    const auto stress = request.output<Real>("stress", points.extent(0), 6);
    const Approximation report = held.solver.stress(part, points, stress, request.ready(options));
    if (part == FilmStress::total) request.note("the stress", options.tolerance, report);
    request.require_finite("the stress at this point", "points");
  });
}

void stress_on_film_plane(Request& request) {
  HeldFilm& held = request.plan<HeldFilm>();
  const FilmStress part = part_table().read(request).part;
  const double z = request.number("z");
  const DislocationOptions options = accuracy_table().read(request);
  request.in_precision_of({}, [&](auto real) {
    using Real = decltype(real);
    const auto stress = request.output<Real>("stress", held.settings.nx, held.settings.ny, 6);
    const Approximation report =
        held.solver.stress_on_plane(part, z, stress, request.ready(options));
    const std::string what = "the stress at z = " + io::format_number(z);
    if (part == FilmStress::total) request.note(what, options.tolerance, report);
    request.require_finite(what);
  });
}

void forces_in_film(Request& request) {
  HeldFilm& held = request.plan<HeldFilm>();
  const ForceTerms terms(request, accuracy_table().read(request), held.segments);
  request.in_precision_of({}, [&](auto real) {
    using Real = decltype(real);
    const auto forces = request.output<Real>("forces", terms.rows, 6);
    terms.finish(request, held.solver.forces(terms.applied, forces, request.ready(terms.options)));
  });
}

}  // namespace

Operations dislocation_operations() {
  const auto by_data = precision_table();
  const auto in_double = precision_table("double");
  return {
      {"segment_stress",
       {stress_of_segments,
        options_in(medium_table(), periodicity_table(), accuracy_table(), by_data)}},
      {"segment_forces",
       {forces_on_segments, options_in(medium_table(), loading_table(), periodicity_table(),
                                       accuracy_table(), by_data)}},
      {"node_forces", {forces_on_nodes, options_in(node_count_table(), by_data)}},
      {"film_tractions",
       {tractions_on_film, without(options_in(medium_table(), film_table(no_rings), grid_table(),
                                              accuracy_table(), by_data),
                                   {"may_twist"})}},
      {"cut_to_film",
       {cut_segments,
        options_in(film_table(nullptr), cutting_table(), precision_table().no_flag())}},
      {"FreeFilm",
       {make_film, options_in(medium_table(), film_table(automatic_rings), grid_table())}},
      {"FreeFilm/solve", {solve_film, options_in(accuracy_table(), by_data)}},
      {"FreeFilm/stress", {stress_in_film, options_in(part_table(), accuracy_table(), by_data)}},
      {"FreeFilm/stress_on_plane",
       {stress_on_film_plane, options_in(part_table(), accuracy_table(), in_double)}},
      {"FreeFilm/forces",
       {forces_in_film, options_in(loading_table(), accuracy_table(), in_double)}}};
}

}  // namespace pairfold::operations
