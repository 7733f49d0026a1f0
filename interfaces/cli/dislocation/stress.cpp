#include "cli/arguments/option_values.hpp"
#include "cli/commands.hpp"
#include "dislocation_output.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/geometry.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/write_table.hpp>

#include <memory>

namespace pairfold::cli {
namespace dislocations {
namespace {

using Axes = std::array<io::EvenAxis, 3>;

struct StressArguments : Arguments {
  Path points;
  std::array<std::optional<io::EvenAxis>, 3> axes;
};

std::string axis_name(std::size_t axis) { return {"xyz"[axis]}; }

io::EvenAxis rising_axis(const std::string& text) {
  const io::EvenAxis axis = even_axis(text);
  expect(axis.last >= axis.first, "TO above FROM, or equal to it for a COUNT of 1");
  return axis;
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
    axes.at(axis) = given ? *given : grid_axes(*arguments.flags).at(axis);
    points *= static_cast<double>(axes.at(axis).count);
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

std::vector<double> points_on(const Axes& axes) {
  std::vector<double> points;
  for (std::size_t k = 0; k < axes[2].count; ++k) {
    for (std::size_t j = 0; j < axes[1].count; ++j) {
      for (std::size_t i = 0; i < axes[0].count; ++i) {
        points.insert(points.end(), {axes[0].at(i), axes[1].at(j), axes[2].at(k)});
      }
    }
  }
  return points;
}

/// On the film's own grid, whose image stress comes by FFT.
std::vector<double> stress_on_planes(Run& run, const Flags& flags, const operations::Field& film,
                                     const io::EvenAxis& heights) {
  std::vector<double> stress;
  const double share = 0.5 / static_cast<double>(heights.count);
  double done = 0.5;
  for (const double z : coordinates_of(heights)) {
    run.stage(done, done + share);
    done += share;
    const Record results =
        run.perform("FreeFilm/stress_on_plane", flags, {film, {"z", operations::scalar(z)}});
    const std::vector<double> plane = along_x_first(field_in(results, "stress"));
    stress.insert(stress.end(), plane.begin(), plane.end());
  }
  return stress;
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

void run_stress(StressArguments& arguments) {
  const Flags& flags = *arguments.flags;
  if (flags.has("part") && !arguments.has_image_stress()) {
    throw Error("--image-only needs a film (--half-thickness) with its image stress");
  }
  std::optional<Axes> axes;
  if (arguments.points.empty()) axes = checked_axes(arguments);
  if (!arguments.plot.empty() && (!axes || spanned_axes(*axes).size() != 2)) {
    throw Error(
        "--plot needs a plane: ranges for two of --x, --y and --z, and a value for the third");
  }
  if (!arguments.has_image_stress())
    flags.require_used({"segment_stress", "cut_to_film"}, {"nx", "ny"});
  Run run("stress");
  Network network(run, arguments);

  std::optional<io::Table> table;
  if (!axes) table = io::in_unit_of(io::read_points(arguments.points), network.file());
  const std::vector<double> points = axes ? points_on(*axes) : table->values();
  const auto where = [&](std::size_t point) {
    return table ? table->where(point) : "point " + std::to_string(point + 1) + " of the grid";
  };
  for (std::size_t at = 2; arguments.has_image_stress() && at < points.size(); at += 3) {
    if (is_in_film(flags, points[at])) continue;
    throw Error(where(at / 3) + ": z = " + io::format_number(points[at]) + " is outside the film");
  }
  run.name("points", "the points", where);

  const bool in_film = arguments.has_image_stress();
  Record given = in_film ? Record{network.solved_film(run, flags)} : network.in_medium(run);
  std::vector<double> stress;
  if (in_film && axes && !arguments.axes[0] && !arguments.axes[1]) {
    stress = stress_on_planes(run, flags, given.front(), axes->at(2));
  } else {
    given.push_back({"points", operations::view_of_rows(points, 3)});
    stress = values_in(run.perform(in_film ? "FreeFilm/stress" : "segment_stress", flags, given),
                       "stress");
  }
  run.finish([&] { write_stress(arguments, axes, points, stress); });
}

}  // namespace
}  // namespace dislocations

void add_stress(const Command& program) {
  const auto arguments = std::make_shared<dislocations::StressArguments>();
  const Command command =
      program.subcommand("stress", "Stress of dislocation segments at points or on a grid");
  const Flag points = command.input("--points", arguments->points, "A table of x y z");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    command
        .option("--" + dislocations::axis_name(axis), "V|FROM:TO:COUNT",
                store(arguments->axes.at(axis), dislocations::rising_axis),
                axis < 2 ? "Instead, an axis of a grid (default in a film: its own grid's)"
                         : "The grid's heights")
        .excludes(points);
  }
  add_options(command, *arguments, {"segment_stress", "FreeFilm", "FreeFilm/stress"},
              "Draw the six components on a plane");
  make_film_optional(command, *arguments);
  command.flag(
      "--image-only", [&flags = *arguments->flags] { flags.set("part", "image"); },
      "Give only the film's image stress");
  command.footer(
      "Output: x, y, z, sxx, syy, szz, sxy, syz, sxz; on a grid, with x fastest.\n"
      "Example: pairfold stress segments.csv --points points.csv --mu 54.6e9 --nu 0.324 --core 6\n"
      "Example: pairfold stress loop.data --ctrl loop.ctrl --size 400,400 --half-thickness 50 \\\n"
      "           --grid 64,64 --z 0 --plot middle.png -o middle.vtk");
  command.on_run([arguments] { dislocations::run_stress(*arguments); });
}

}  // namespace pairfold::cli
