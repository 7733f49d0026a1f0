#include "cli/arguments/option_values.hpp"
#include "cli/commands.hpp"
#include "propagate_output.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/states.hpp>
#include <pairfold/io/write_table.hpp>

#include <algorithm>
#include <memory>

namespace pairfold::cli {
namespace {

struct PropagateArguments {
  Path states, gravity, samples, crossings, plot, output;
  std::optional<double> from;
  double until = 0;
  bool details = false;
  std::optional<Flags> field;
  std::optional<Flags> flags;
};

Record gravity_for(Run& run, const PropagateArguments& arguments) {
  const Flags& field = *arguments.field;
  const char* const operation = arguments.gravity.empty() ? "gravity" : "read_gravity_field";
  field.require_used({operation}, {});
  Record file;
  if (!arguments.gravity.empty()) file.push_back({"path", arguments.gravity.string()});
  return run.perform(operation, field, file);
}

io::States states_for(Run& run, const PropagateArguments& arguments, double mu) {
  io::States states = io::read_states(arguments.states, mu);
  const std::string file = arguments.states.string();
  if (states.converted) run.note(file + ": the states are converted to km and km/s");
  const auto differs = [&](double time) { return time != arguments.from; };
  if (arguments.from && std::any_of(states.times.begin(), states.times.end(), differs)) {
    throw Error("--from contradicts the column of times in " + file);
  }
  return states;
}

/// The first few members, with enough samples for smooth curves.
Record arguments_for_plot(Record problem, const Record& results, double from, double until) {
  constexpr std::int64_t most_drawn = 8;
  for (operations::Field& field : problem) {
    if (field.name != "start" && field.name != "start_times") continue;
    std::int64_t& rows = std::get<Array>(field.value).extents.front();
    rows = std::min(rows, most_drawn);
  }
  const std::vector<double> segments = values_in(results, "segments");
  const double wanted = 100 * *std::max_element(segments.begin(), segments.end());
  const io::EvenAxis times{from, until, static_cast<std::size_t>(std::clamp(wanted, 2e3, 1e5))};
  problem.push_back({"sample_times", operations::array_of(coordinates_of(times))});
  return problem;
}

void run_propagate(PropagateArguments& arguments) {
  Flags& flags = *arguments.flags;
  const bool stops = flags.has("stop_at_event");
  if (flags.has("event_radius") && arguments.crossings.empty() && !stops) {
    throw Error("--event-radius needs --crossings or --stop");
  }
  if (!arguments.samples.empty() && !flags.has("sample_times") && !flags.has("sample_interval")) {
    throw Error("--samples needs --times or --every");
  }
  if (!arguments.crossings.empty()) flags.set("max_crossings", "all");

  Run run("propagate");
  const Record gravity = gravity_for(run, arguments);
  const io::States states = states_for(run, arguments, number_in(gravity, "mu"));
  const double from = states.times.empty() ? arguments.from.value_or(0) : states.times.front();
  Record problem{{"gravity", std::vector<Record>{gravity}},
                 {"interval", operations::array_of<double>({from, arguments.until})},
                 run.rows("start", states.table)};
  if (!states.times.empty()) problem.push_back({"start_times", operations::array_of(states.times)});
  run.name("gravity.mu", "--mu");

  const Record results = run.perform("propagate", flags, problem);
  std::vector<io::Panel> panels;
  if (!arguments.plot.empty()) {
    panels = orbit_panels(run.repeat("propagate", flags,
                                     arguments_for_plot(problem, results, from, arguments.until),
                                     {"sample_times", "sample_interval", "max_crossings"}));
  }
  run.finish([&] {
    const auto write = [&](const Path& path, io::Table table) {
      const Names variables = table.names();
      if (states.converted) label_units(table);
      io::write_table(path, table, variables);
    };
    if (!arguments.plot.empty()) io::write_plot(arguments.plot, panels);
    if (!arguments.samples.empty()) write(arguments.samples, sample_table(results));
    if (!arguments.crossings.empty()) write(arguments.crossings, crossing_table(results));
    write(arguments.output, end_table(results, arguments.details || stops));
  });
}

}  // namespace

void add_propagate(const Command& program) {
  const auto arguments = std::make_shared<PropagateArguments>();
  const Command command =
      program.subcommand("propagate", "Orbits in a gravity field (Chebyshev-Picard integration)");
  command
      .input("STATES", arguments->states,
             "A table of x y z vx vy vz, in km and km/s unless its header has units; or of "
             "Keplerian elements")
      .required();
  command
      .option("--until", "T", store(arguments->until, finite_number),
              "The end time in s, which may be before the start")
      .required();
  command.option("--from", "T", store(arguments->from, finite_number),
                 "The time of the states (default: their column of times, or 0)");
  const Flag file =
      command.input("--gravity", arguments->gravity, "Spherical harmonics in ICGEM's .gfc format");
  const Flags& field = arguments->field.emplace(command, Names{"gravity", "read_gravity_field"});
  field["--zonal"].excludes(file);
  for (const char* flag : {"--degree", "--rotation-rate", "--rotation-angle"})
    field[flag].needs(file);

  const Flags& flags = arguments->flags.emplace(command, Names{"propagate"});
  const Flag samples = command.output("--samples", arguments->samples, io::check_table_path,
                                      "Write the states at --times or --every here");
  for (const char* flag : {"--times", "--every"}) flags[flag].needs(samples);
  command.output("--crossings", arguments->crossings, io::check_table_path,
                 "Write the states at --event-radius here");
  command.flag("--details", arguments->details,
               "Add the columns t, segments and iterations, as --stop does");
  command.plot(arguments->plot, "Draw the first orbits");
  command.result(arguments->output, io::check_table_path, ".csv, .npy or .mat");
  command.footer(
      "Output: x, y, z, vx, vy, vz, status. The status is 0 (finished), 1 (stopped at the "
      "radius),\n"
      "or a failure: 2 unresolved, 3 not converged, 4 not finite, 5 step too small,\n"
      "6 out of segments, 7 impact.\n"
      "Example: pairfold propagate states.csv --until 86400 --gravity EGM2008.gfc --degree 20");
  command.on_run([arguments] { run_propagate(*arguments); });
}

}  // namespace pairfold::cli
