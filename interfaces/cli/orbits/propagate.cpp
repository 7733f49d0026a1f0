#include "cli/arguments/option_values.hpp"
#include "cli/commands.hpp"
#include "operations/jobs/orbits/orbit_records.hpp"
#include "propagate_input.hpp"
#include "propagate_output.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/outputs.hpp>
#include <pairfold/io/text.hpp>
#include <pairfold/io/write_table.hpp>

#include <algorithm>
#include <memory>

namespace pairfold::cli {
namespace {

struct PropagateArguments {
  Path states, gravity, eop, atmosphere, burn_file, covariance, samples, crossings, plot, output;
  std::optional<double> from;
  TimeOrDate until;
  std::vector<Record> burns;
  bool details = false;
  std::optional<Flags> field;
  std::optional<Flags> flags;
};

void check_states_path(const Path& path) {
  if (io::is_oem_path(path)) return io::check_output_path(path);
  if (path.empty() || io::is_table_path(path)) return io::check_table_path(path);
  io::fail(path, "the name of the output file must end in .csv, .npy, .mat or .oem");
}

/// The names of OEM files depend on the members, so they are checked once those are known.
void check_oem_paths(const PropagateArguments& arguments, const io::States& states) {
  std::vector<Path> outputs{arguments.crossings, arguments.plot};
  for (const Path& path : {arguments.samples, arguments.output}) {
    if (!io::is_oem_path(path)) {
      outputs.push_back(path);
      continue;
    }
    if (!states.epoch) io::fail(path, "an OEM has dates, so the run needs --epoch");
    for (const Path& each : io::oem_paths(path, states.table.rows())) {
      io::check_output_path(each);
      outputs.push_back(each);
    }
  }
  io::require_separate(outputs, {arguments.states, arguments.gravity, arguments.eop,
                                 arguments.atmosphere, arguments.burn_file, arguments.covariance});
}

/// The operation reads most of these files itself, as it does for Python and MATLAB.
void set_file_options(const PropagateArguments& arguments, Flags& flags) {
  for (const auto& [name, path] :
       {std::pair("eop", arguments.eop), std::pair("atmosphere", arguments.atmosphere),
        std::pair("burns", arguments.burn_file)}) {
    if (!path.empty()) flags.set(name, path.string());
  }
  if (!arguments.burns.empty()) flags.set("burns", arguments.burns);
  if (!arguments.covariance.empty()) {
    flags.set("covariance",
              operations::array_of(io::read_covariance(arguments.covariance), {6, 6}));
  }
}

/// Keeps the first members of whatever has a row for each.
void keep_members(Record& record, std::int64_t members, std::int64_t kept) {
  for (operations::Field& field : record) {
    if (field.name == "stated")
      keep_members(std::get<std::vector<Record>>(field.value)[0], members, kept);
    if (!io::is_one_of(field.name, {"start", "times", "drag", "radiation"})) continue;
    std::int64_t& rows = std::get<Array>(field.value).extents.front();
    if (rows == members) rows = kept;
  }
}

/// The first few members, with enough samples for smooth curves.
Record arguments_for_plot(Record problem, const Flags& flags, const Record& results, double from,
                          double until) {
  constexpr std::int64_t most_drawn = 8;
  for (const char* name : {"drag", "radiation"}) {
    if (flags.has(name)) problem.push_back({name, operations::array_of(flags.numbers(name))});
  }
  const std::vector<double> segments = values_in(results, "segments");
  const auto members = static_cast<std::int64_t>(segments.size());
  keep_members(problem, members, std::min(members, most_drawn));
  const double wanted = 100 * *std::max_element(segments.begin(), segments.end());
  const io::EvenAxis times{from, until, static_cast<std::size_t>(std::clamp(wanted, 2e3, 1e5))};
  problem.push_back({"sample_times", operations::array_of(coordinates_of(times))});
  return problem;
}

Record problem_of(Run& run, const OrbitInputs& inputs, double from, double until) {
  Record problem{{"interval", operations::array_of<double>({from, until})},
                 run.rows("start", inputs.states.table),
                 {"stated", std::vector<Record>{operations::statement_of(inputs.states)}}};
  if (inputs.gravity) problem.push_back({"gravity", std::vector<Record>{*inputs.gravity}});
  return problem;
}

void name_arguments(Run& run, const PropagateArguments& arguments) {
  run.name("epoch", "--epoch");
  run.name("gravity", "--gravity");
  run.name("gravity.mu", "--mu");
  run.name("burns.time", "--burn");
  for (const std::string name : {"drag", "radiation", "covariance"}) {
    run.name("stated." + name, arguments.states.string() + ": the " + name);
  }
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
  if (flags.has("epoch") && !io::parse_date(flags.text("epoch"))) {
    throw Error("--epoch " + io::in_quotes(flags.text("epoch")) +
                ": expected a date such as 2023-05-16T20:00:00");
  }
  if (flags.has("transitions") && io::is_oem_path(arguments.output) &&
      (arguments.samples.empty() || io::is_oem_path(arguments.samples))) {
    throw Error("--transitions needs a table to go to, since an OEM has no place for them");
  }
  set_file_options(arguments, flags);

  Run run("propagate");
  name_arguments(run, arguments);
  OrbitInputs inputs = read_orbit_inputs(run, arguments.states, arguments.gravity, *arguments.field,
                                         flags.text("epoch"));
  const io::States& states = inputs.states;
  const auto differs = [&](double time) { return time != arguments.from; };
  if (arguments.from && std::any_of(states.times.begin(), states.times.end(), differs)) {
    throw Error("--from contradicts the column of times in " + arguments.states.string());
  }
  check_oem_paths(arguments, states);
  const double from = states.times.empty() ? arguments.from.value_or(0) : states.times.front();
  const double until = arguments.until.after(states.epoch, "--until");

  const Record results = run.perform("propagate", flags, problem_of(run, inputs, from, until));
  std::vector<io::Panel> panels;
  if (!arguments.plot.empty()) {
    inputs.states.covariances.clear();
    panels = orbit_panels(run.repeat(
        "propagate", flags,
        arguments_for_plot(problem_of(run, inputs, from, until), flags, results, from, until),
        {"sample_times", "sample_interval", "max_crossings", "drag", "radiation", "transitions",
         "covariance"}));
  }
  const OrbitWriter writer(run, results, states.converted);
  run.finish([&] {
    if (!arguments.plot.empty()) io::write_plot(arguments.plot, panels);
    if (!arguments.samples.empty()) writer.write_samples(arguments.samples);
    if (!arguments.crossings.empty()) writer.write_crossings(arguments.crossings);
    writer.write_ends(arguments.output, arguments.details || stops);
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
             "Keplerian elements; or a CCSDS OPM or OEM")
      .required();
  command
      .option("--until", "T|DATE", store(arguments->until, time_or_date),
              "The end, in s or as a date. It may be before the start")
      .required();
  command.option("--from", "T", store(arguments->from, finite_number),
                 "The time of the states (default: their column of times, or 0)");
  const Flag file = command.input("--gravity", arguments->gravity,
                                  "Spherical harmonics in ICGEM's .gfc or GMAT's .cof format");
  const Flags& field = arguments->field.emplace(command, Names{"gravity", "read_gravity_field"});
  field["--zonal"].excludes(file);
  for (const char* flag : {"--degree", "--rotation-rate", "--rotation-angle"})
    field[flag].needs(file);

  const Flags& flags = arguments->flags.emplace(command, Names{"propagate"});
  command.input("--eop", arguments->eop, flags.help("eop"));
  command.input("--atmosphere", arguments->atmosphere, flags.help("atmosphere"));
  const Flag burns =
      command.input("--burns", arguments->burn_file, "A table of burns, which every member makes");
  command
      .option(
          "--burn", burn_form,
          [raw = arguments.get()](const std::string& text) {
            raw->burns.push_back(burn_record(text));
          },
          "A burn at a time or a date, in km/s, in the frame inertial, rtn or vnb. It may be "
          "repeated")
      .repeatable()
      .excludes(burns);
  command.input("--covariance", arguments->covariance,
                "A 6 x 6 covariance of the start, to be carried along");
  const Flag samples = command.output("--samples", arguments->samples, check_states_path,
                                      "Write the states at --times or --every here");
  for (const char* flag : {"--times", "--every"}) flags[flag].needs(samples);
  command.output("--crossings", arguments->crossings, io::check_table_path,
                 "Write the states at --event-radius here");
  command.flag("--details", arguments->details,
               "Add the columns t, segments and iterations, as --stop does");
  command.plot(arguments->plot, "Draw the first orbits");
  command.result(arguments->output, check_states_path, ".csv, .npy, .mat or .oem");
  command.footer(
      "Output: x, y, z, vx, vy, vz, status. The status is 0 (finished), 1 (stopped at the "
      "radius),\n"
      "or a failure: 2 unresolved, 3 not converged, 4 not finite, 5 step too small,\n"
      "6 out of segments, 7 impact. Matrices and the input's ids follow it.\n"
      "Example: pairfold propagate states.csv --until 86400 --gravity EGM2008.gfc --degree 20\n"
      "Example: pairfold propagate states.csv --epoch 2024-03-01 --until 2024-03-02 --drag 0.01");
  command.on_run([arguments] { run_propagate(*arguments); });
}

}  // namespace pairfold::cli
