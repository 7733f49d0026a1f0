#include "commands.hpp"
#include "dislocation_checks.hpp"
#include "solvers.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/geometry.hpp>
#include <pairfold/io/write_table.hpp>

#include <cmath>
#include <utility>

namespace pairfold::cli {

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

}  // namespace pairfold::cli
