#include "dislocation_output.hpp"
#include "dislocation_solver.hpp"
#include "option_values.hpp"
#include "tolerance.hpp"

#include <pairfold/io/geometry.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/write_table.hpp>

#include <memory>

namespace pairfold::cli {
namespace dislocations {
namespace {

using Axes = std::array<io::EvenAxis, 3>;

struct StressArguments : Arguments {
  std::filesystem::path points;
  std::array<std::optional<io::EvenAxis>, 3> axes;
  bool image_only = false;
};

std::string axis_name(std::size_t axis) { return {"xyz"[axis]}; }

io::EvenAxis even_axis(const std::string& text) {
  if (text.find(':') == std::string::npos) return {finite_number(text), finite_number(text), 1};
  const std::vector<double> parts = number_list(text, ':', 3, "a number, or FROM:TO:COUNT");
  const double span = parts[1] - parts[0];
  const double count = parts[2];
  if (count < 1 || count > max_grid_points || count != std::floor(count)) {
    throw Error("expected a whole COUNT from 1 to " + std::to_string(max_grid_points));
  }
  if (count > 1 ? span <= 0 || !std::isfinite(span) : span != 0) {
    throw Error("expected TO above FROM, or equal to it for a COUNT of 1");
  }
  return {parts[0], parts[1], static_cast<std::size_t>(count)};
}

Axes checked_axes(const StressArguments& arguments) {
  Axes axes;
  double points = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto& given = arguments.axes.at(axis);
    if (!given && (axis == 2 || !arguments.has_film())) {
      throw Error(arguments.has_film() ? "--points or --z is required"
                                       : "--points is required, or else --x, --y and --z");
    }
    const io::EvenAxis& chosen = axes.at(axis) = given ? *given : grid_axes(arguments).at(axis);
    require_in_range(arguments.precision, "--" + axis_name(axis),
                     std::max(-chosen.first, chosen.last));
    points *= static_cast<double>(chosen.count);
  }
  if (points > max_grid_points) {
    throw Error("the grid has " + io::format_number(points) + " points; the limit is " +
                std::to_string(max_grid_points));
  }
  return axes;
}

std::vector<std::size_t> spanned_axes(const Axes& axes) {
  std::vector<std::size_t> spanned;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axes.at(axis).count > 1) spanned.push_back(axis);
  }
  return spanned;
}

StressRequest request_on(const Axes& axes, bool on_film_grid) {
  StressRequest request;
  for (std::size_t k = 0; k < axes[2].count; ++k) {
    if (on_film_grid) request.planes.push_back(axes[2].at(k));
    for (std::size_t j = 0; j < axes[1].count; ++j) {
      for (std::size_t i = 0; i < axes[0].count; ++i) {
        request.points.insert(request.points.end(), {axes[0].at(i), axes[1].at(j), axes[2].at(k)});
      }
    }
  }
  return request;
}

void write_stress(const StressArguments& arguments, const std::optional<Axes>& axes,
                  const std::vector<double>& points, const std::vector<double>& stress) {
  const Names names{"sxx", "syy", "szz", "sxy", "syz", "sxz"};
  if (!arguments.plot.empty()) {
    const auto spanned = spanned_axes(*axes);
    const auto along = [&](std::size_t axis) { return map_axis(axis_name(axis), axes->at(axis)); };
    const std::size_t normal = 3 - spanned[0] - spanned[1];
    const std::string plane =
        " at " + axis_name(normal) + " = " + io::format_number(axes->at(normal).first, 6);
    Names titles = names;
    for (std::string& title : titles) title += plane;
    io::write_maps(arguments.plot, six_maps(titles, along(spanned[0]), along(spanned[1]), stress));
  }
  if (!io::is_vtk(arguments.output)) {
    return io::write_table(arguments.output, side_by_side({"x", "y", "z"}, points, names, stress));
  }
  // VTK orders a symmetric tensor as pairfold does.
  std::vector<io::VtkArray> arrays{{"stress", 6, stress}};
  for (std::size_t c = 0; c < 6; ++c) arrays.push_back({names[c], 1, columns_of(stress, c, 1)});
  if (axes) return io::write_vtk_grid(arguments.output, *axes, arrays);
  io::write_vtk_cells(arguments.output, io::VtkCell::point, points, arrays);
}

void run_stress(const StressArguments& arguments) {
  if (arguments.image_only && !arguments.has_image_stress()) {
    throw Error("--image-only needs a film (--half-thickness) with its image stress");
  }
  std::optional<Axes> axes;
  if (arguments.points.empty()) axes = checked_axes(arguments);
  if (!arguments.plot.empty() && (!axes || spanned_axes(*axes).size() != 2)) {
    throw Error(
        "--plot needs a plane: ranges for two of --x, --y and --z, and a value for the third");
  }
  Job job = prepare_job(arguments, FilmUse::image_stress);

  std::optional<io::Table> table;
  if (!axes)
    require_in_range(arguments.precision, table.emplace(io::read_points(arguments.points)));
  StressRequest request = axes ? request_on(*axes, !arguments.axes[0] && !arguments.axes[1])
                               : StressRequest{table->values(), {}};
  if (arguments.image_only) request.part = FilmStress::image;
  const auto where = [&](std::size_t point) {
    return table ? table->where(point) : "point " + std::to_string(point + 1) + " of the grid";
  };
  for (std::size_t at = 2; arguments.has_image_stress() && at < request.points.size(); at += 3) {
    if (is_in_film(request.points[at], job.film)) continue;
    throw Error(where(at / 3) + ": z = " + io::format_number(request.points[at]) +
                " is outside the film");
  }

  const std::vector<double> stress = solve_stress(job, arguments, request);
  if (!World::leads()) return;
  require_finite(stress, job, arguments.precision,
                 [&](std::size_t point) { return where(point) + ": the stress at this point"; });
  write_stress(arguments, axes, request.points, stress);
  print_messages(job);
}

}  // namespace
}  // namespace dislocations

void add_stress(const Command& program) {
  const auto arguments = std::make_shared<dislocations::StressArguments>();
  const Command command =
      program.subcommand("stress", "Stress of dislocation segments at points or on a grid");
  const Option points =
      command.option("--points", "FILE", store(arguments->points, file_name), "Table of x y z");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    command
        .option("--" + dislocations::axis_name(axis), "V|FROM:TO:COUNT",
                store(arguments->axes.at(axis), dislocations::even_axis),
                axis < 2 ? "Instead, an axis of a grid (default in a film: its own grid's)"
                         : "The grid's heights")
        .excludes(points);
  }
  add_options(command, *arguments, dislocations::FilmUse::image_stress,
              "Draw the six components on a plane");
  add_tolerance(command, arguments->tolerance, "the largest component");
  command.flag("--image-only", arguments->image_only, "Give only the film's image stress");
  command.footer(
      "Output: x, y, z, sxx, syy, szz, sxy, syz, sxz; on a grid, with x fastest.\n"
      "Example: pairfold stress segments.csv --points points.csv --mu 54.6e9 --nu 0.324 --core 6\n"
      "Example: pairfold stress loop.data --ctrl loop.ctrl --size 400,400 --half-thickness 50 \\\n"
      "           --grid 64,64 --z 0 --plot middle.png -o middle.vtk");
  command.on_run([arguments] { dislocations::run_stress(*arguments); });
}

}  // namespace pairfold::cli
