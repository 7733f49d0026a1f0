#include "commands.hpp"
#include "dislocation_checks.hpp"
#include "option_values.hpp"
#include "solvers.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/write_table.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

namespace pairfold::cli {
namespace {

void run_traction(const TractionArguments& arguments) {
  const Precision precision = arguments.precision;
  io::check_table_path(arguments.output);
  require_medium_in_range(arguments);
  require_in_range(precision, "--size", std::max(arguments.size[0], arguments.size[1]));
  require_in_range(precision, "--half-thickness", arguments.half_thickness);
  const io::Table segments = read_segments_in_range(arguments.segments, precision);
  std::vector<double> virtual_segments;
  if (arguments.virtual_segments) {
    virtual_segments = read_segments_in_range(*arguments.virtual_segments, precision).values();
  }

  const std::vector<double> tractions =
      solve_traction(segments.values(), virtual_segments, arguments);
  if (!std::all_of(tractions.begin(), tractions.end(), [](double t) { return std::isfinite(t); })) {
    throw Error(segments.file().string() + ": the traction is not finite; " +
                non_finite_advice(arguments));
  }

  const auto [nx, ny] = arguments.grid;
  std::vector<double> rows;
  rows.reserve(8 * nx * ny);
  auto point = tractions.begin();
  for (std::size_t j = 0; j < ny; ++j) {
    for (std::size_t i = 0; i < nx; ++i, point += 6) {
      rows.insert(rows.end(), {static_cast<double>(i), static_cast<double>(j)});
      rows.insert(rows.end(), point, point + 6);
    }
  }
  io::write_table(
      arguments.output,
      {{"i", "j", "top_x", "top_y", "top_z", "bottom_x", "bottom_y", "bottom_z"}, std::move(rows)});
}

}  // namespace

void add_traction(const Command& program) {
  const auto arguments = std::make_shared<TractionArguments>();
  const Command command =
      program.subcommand("traction", "Traction of dislocation segments on the faces of a film");
  command.option("--virtual", "FILE", store(arguments->virtual_segments, file_name),
                 "More segments, which continue the lines outside the film");
  command
      .option("--size", "LX,LY", store(arguments->size, film_size),
              "The film spans 0 to LX and 0 to LY")
      .required();
  command
      .option("--grid", "NX,NY", store(arguments->grid, grid_size),
              "Points on each face, at (i LX/NX, j LY/NY)")
      .required();
  command
      .option("--half-thickness", "H", store(arguments->half_thickness, positive_number),
              "The faces are at z = +H and z = -H")
      .required();
  add_dislocation_options(command, *arguments);
  add_common_options(command, *arguments);
  command.footer(
      "Output: i, j, top_x, top_y, top_z, bottom_x, bottom_y, bottom_z, with i fastest\n"
      "and each component's mean removed.\n"
      "Example: pairfold traction segments.csv --size 400,300 --grid 64,48 \\\n"
      "           --half-thickness 50 --mu 1 --nu 0.305 --core 2 -o traction.npy");
  command.on_run([arguments] { run_traction(*arguments); });
}

}  // namespace pairfold::cli
