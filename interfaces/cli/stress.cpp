#include "commands.hpp"
#include "dislocation_checks.hpp"
#include "option_values.hpp"
#include "solvers.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/geometry.hpp>
#include <pairfold/io/write_table.hpp>

#include <cmath>
#include <memory>
#include <utility>

namespace pairfold::cli {
namespace {

void run_stress(const StressArguments& arguments) {
  io::check_table_path(arguments.output);
  require_medium_in_range(arguments);
  const io::Table segments = read_segments_in_range(arguments.segments, arguments.precision);
  const io::Table points = io::read_points(arguments.points);
  require_in_range(arguments.precision, points);

  const std::vector<double> stress = solve_stress(segments.values(), points.values(), arguments);

  std::vector<double> rows;
  rows.reserve(9 * points.rows());
  for (std::size_t point = 0; point < points.rows(); ++point) {
    rows.insert(rows.end(), {points(point, 0), points(point, 1), points(point, 2)});
    for (std::size_t component = 0; component < 6; ++component) {
      rows.push_back(stress[6 * point + component]);
      if (std::isfinite(rows.back())) continue;
      throw Error(points.where(point) + ": the stress at this point is not finite; " +
                  non_finite_advice(arguments));
    }
  }
  io::write_table(arguments.output,
                  {{"x", "y", "z", "sxx", "syy", "szz", "sxy", "syz", "sxz"}, std::move(rows)});
}

}  // namespace

void add_stress(const Command& program) {
  const auto arguments = std::make_shared<StressArguments>();
  const Command command =
      program.subcommand("stress", "Stress of dislocation segments at given points");
  command.option("--points", "FILE", store(arguments->points, file_name), "Table of x y z")
      .required();
  add_dislocation_options(command, *arguments);
  add_common_options(command, *arguments);
  command.footer(
      "Output: x, y, z, sxx, syy, szz, sxy, syz, sxz.\n"
      "Example: pairfold stress segments.csv --points points.csv --mu 54.6e9 --nu 0.324 --core 6");
  command.on_run([arguments] { run_stress(*arguments); });
}

}  // namespace pairfold::cli
