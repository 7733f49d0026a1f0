#include "option_values.hpp"
#include "propagate.hpp"

#include <pairfold/error.hpp>
#include <pairfold/orbits.hpp>

#include <memory>
#include <sstream>

namespace pairfold::cli {
namespace {

std::vector<double> number_list(const std::string& text) {
  std::vector<double> values;
  std::istringstream items(text + ',');
  for (std::string item; std::getline(items >> std::ws, item, ',');)
    values.push_back(finite_number(item));
  return values;
}

double tolerance_value(const std::string& text) {
  const double value = positive_number(text);
  if (value > 0.01) throw Error("expected at most 0.01");
  return value;
}

void add_field_options(const Command& command, PropagateArguments& arguments) {
  command.option("--mu", "V", store(arguments.mu, positive_number),
                 "GM in km^3/s^2 (default: the file's, or the Earth's)");
  const Option radius = command.option("--radius", "V", store(arguments.radius, positive_number),
                                       "Reference radius of the harmonics, in km");
  const Option zonal =
      command.option("--zonal", "J2,J3,...", store(arguments.zonal, number_list), "Zonal harmonics")
          .needs(radius);
  const Option file = command
                          .option("--gravity", "FILE.gfc", store(arguments.gravity, file_name),
                                  "Spherical harmonics in ICGEM's format")
                          .excludes(zonal);
  command
      .option("--degree", "N", store(arguments.degree, whole_number(0, most_gravity_degree)),
              "Their highest degree and order (default: the file's)")
      .needs(file);
  command
      .option("--rotation-rate", "V", store(arguments.rotation_rate, finite_number),
              "Of the body about z, in rad/s (default: the Earth's)")
      .needs(file);
  command
      .option("--rotation-angle", "V", store(arguments.rotation_angle, finite_number),
              "Of the body at t = 0, in radians (default: 0)")
      .needs(file);
}

void add_method_options(const Command& command, PropagateArguments& arguments) {
  constexpr int most_segments = 100'000'000;
  const Option tolerance =
      command.option("--tolerance", "T", store(arguments.tolerance, tolerance_value),
                     "Relative error of each segment (default: 1e-12)");
  const Option most = command.option("--max-segments", "N",
                                     store(arguments.max_segments, whole_number(1, most_segments)),
                                     "Give up on a state after this many (default: 1000000)");
  const Option segments =
      command
          .option("--segments", "N", store(arguments.segments, whole_number(1, most_segments)),
                  "Use this many equal segments instead of adapting them")
          .excludes(tolerance)
          .excludes(most);
  segments.needs(command
                     .option("--limit", "V", store(arguments.limit, positive_number),
                             "Iterate each until v twice changes by less, in km/s")
                     .needs(segments));
  command.option("--series-degree", "N", store(arguments.series_degree, whole_number(4, 1024)),
                 "Degree of a segment's polynomials (default: 23)");
}

void add_result_options(const Command& command, PropagateArguments& arguments) {
  const Option samples = command.option("--samples", "FILE", store(arguments.samples, file_name),
                                        "Write the states at --times or --every here");
  const Option times = command
                           .option("--times", "T1,T2,...", store(arguments.times, number_list),
                                   "In any order, and also before the start")
                           .needs(samples);
  command
      .option("--every", "DT", store(arguments.every, positive_number),
              "Sample at this interval from the start")
      .needs(samples)
      .excludes(times);
  const Option event =
      command.option("--event-radius", "R", store(arguments.event_radius, positive_number),
                     "Watch for crossings of this distance from the centre");
  command.option("--crossings", "FILE", store(arguments.crossings, file_name), "Write them here")
      .needs(event);
  command.flag("--stop", arguments.stop, "End a state's run at its first; implies --details")
      .needs(event);
  command.flag("--details", arguments.details, "Add the columns t, segments and iterations");
  command.option("--plot", "FILE.png", store(arguments.plot, file_name), "Draw the first orbits");
}

}  // namespace

void add_propagate(const Command& program) {
  const auto arguments = std::make_shared<PropagateArguments>();
  const Command command =
      program.subcommand("propagate", "Orbits in a gravity field (Chebyshev-Picard integration)");
  command
      .option("STATES", "", store(arguments->states, file_name),
              "Table of x y z vx vy vz, in km and km/s")
      .required();
  command
      .option("--until", "T", store(arguments->until, finite_number),
              "The end time in s, which may be before the start")
      .required();
  command.option("--from", "T", store(arguments->from, finite_number),
                 "The time of the states (default: 0)");
  add_field_options(command, *arguments);
  add_method_options(command, *arguments);
  add_result_options(command, *arguments);
  add_common_options(command, *arguments);
  command.footer(
      "Output: x, y, z, vx, vy, vz, status. The status is 0 (finished), 1 (stopped at the "
      "radius),\n"
      "or a failure: 2 unresolved, 3 not converged, 4 not finite, 5 step too small, 6 out of "
      "segments.\n"
      "Example: pairfold propagate states.csv --until 86400 --gravity EGM2008.gfc --degree 20");
  command.on_run([arguments] { run_propagate(*arguments); });
}

}  // namespace pairfold::cli
