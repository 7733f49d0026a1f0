#include "cli/arguments/option_values.hpp"
#include "cli/commands.hpp"
#include "cli/run.hpp"
#include "operations/records.hpp"
#include "register_inputs.hpp"
#include "register_report.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/outputs.hpp>
#include <pairfold/io/point_cloud.hpp>
#include <pairfold/io/transform_file.hpp>
#include <pairfold/io/write_table.hpp>

#include <memory>

namespace pairfold::cli {
namespace {

struct RegisterArguments {
  Path fixed, moving, weights, landmarks, start;
  Path output, transform, matches, fixed_matches, plot;
  std::optional<Flags> flags;
};

io::Table moved_points(const Record& results, std::size_t dimensions) {
  return {io::coordinate_names(dimensions), values_in(results, "moved")};
}

std::vector<Record> transform_for(const Path& path, const io::Table& points) {
  return {operations::record_of(read_transform_for(path, points))};
}

void run_register(RegisterArguments& arguments) {
  Flags& flags = *arguments.flags;
  const io::Table fixed = io::read_point_cloud(arguments.fixed);
  const io::Table moving = io::in_unit_of(io::read_point_cloud(arguments.moving), fixed);
  require_dimensions(moving, fixed.file(), fixed.columns());
  io::check_point_cloud_path(arguments.output, fixed.columns());

  Run run("register");
  Record sets{run.rows("fixed", fixed), run.rows("moving", moving)};
  std::optional<io::Table> weights;
  if (!arguments.weights.empty()) weights = read_weights(arguments.weights, fixed);
  if (weights) sets.push_back(run.column("weights", *weights));
  if (!arguments.landmarks.empty()) {
    flags.set("landmarks",
              operations::rows_of(read_landmarks(arguments.landmarks, fixed, moving), 2));
  }
  if (!arguments.start.empty()) flags.set("start", transform_for(arguments.start, moving));
  if (!arguments.matches.empty() || !arguments.fixed_matches.empty()) {
    flags.set("matches", operations::scalar(true));
  }

  const Record results = run.perform("register_points", flags, sets);
  const Transform transform = operations::transform_in(record_in(results, "transform"));
  const io::Table moved = moved_points(results, fixed.columns());
  for (const std::string& line : summary(fixed, moving, flags.text("motion"), transform, results))
    run.note(line);
  run.finish([&] {
    if (!arguments.transform.empty()) io::write_transform(arguments.transform, transform);
    if (!arguments.matches.empty()) {
      io::write_table(arguments.matches,
                      match_table("fixed", record_in(results, "moving_matches")));
    }
    if (!arguments.fixed_matches.empty()) {
      io::write_table(arguments.fixed_matches,
                      match_table("moving", record_in(results, "fixed_matches")));
    }
    if (!arguments.plot.empty())
      io::write_plot(arguments.plot, before_and_after(fixed, moving, moved));
    io::write_point_cloud(arguments.output, moved);
  });
}

void add_register_command(const Command& program) {
  const auto arguments = std::make_shared<RegisterArguments>();
  const Command command = program.subcommand(
      "register", "Move one set of points onto another, by Coherent Point Drift");
  command.input("--fixed", arguments->fixed, "The points that stay: a table or .ply").required();
  command.input("--moving", arguments->moving, "The points that move").required();
  command.input("--weights", arguments->weights, "A weight for each fixed point");
  Flags& flags = arguments->flags.emplace(command, Names{"register_points"});
  const auto set_sigma = [&flags](const std::string& text) {
    const double sigma = finite_number(text);
    expect(sigma > 0, "a number above 0");
    flags.set("sigma2", operations::scalar(sigma * sigma));
  };
  const auto set_precision = [&flags](const std::string& text) {
    expect(text == "double" || text == "float", "double or float");
    flags.set("float_pairs", operations::scalar(text == "float"));
  };
  command.option("--sigma", "V", set_sigma, flags.help("sigma2"));
  command.option("--precision", "double|float", set_precision, flags.help("float_pairs"));
  command.input("--start", arguments->start, flags.help("start"));
  command.input("--landmarks", arguments->landmarks, flags.help("landmarks") + ", from 0");
  command.result(arguments->output, io::check_output_path, ".csv, .npy, .mat or .ply");
  command.output("--save-transform", arguments->transform, io::check_output_path,
                 "Write the transform as JSON");
  command.output("--matches", arguments->matches, io::check_table_path,
                 "Write each moving point's best match");
  command.output("--fixed-matches", arguments->fixed_matches, io::check_table_path,
                 "Write each fixed point's best match");
  command.plot(arguments->plot, "Draw the sets before and after");
  command.footer(
      "Output: the moved points, in the input's order.\n"
      "Example: pairfold register --fixed a.ply --moving b.ply --tolerance 1e-4 -o moved.ply");
  command.on_run([arguments] { run_register(*arguments); });
}

struct TransformArguments {
  Path transform, points, output;
  std::optional<Flags> flags;
};

void run_transform(const TransformArguments& arguments) {
  const io::Table points = io::read_point_cloud(arguments.points);
  Run run("transform");
  const Record given{{"transform", transform_for(arguments.transform, points)},
                     run.rows("points", points)};
  io::check_point_cloud_path(arguments.output, points.columns());
  const Record results = run.perform("transform_points", *arguments.flags, given);
  run.finish(
      [&] { io::write_point_cloud(arguments.output, moved_points(results, points.columns())); });
}

void add_transform_command(const Command& program) {
  const auto arguments = std::make_shared<TransformArguments>();
  const Command command =
      program.subcommand("transform", "Apply a transform that register has saved");
  command.input("TRANSFORM", arguments->transform, "A JSON file").required();
  command.input("--points", arguments->points, "A table or .ply").required();
  arguments->flags.emplace(command, Names{"transform_points"});
  command.result(arguments->output, io::check_output_path, ".csv, .npy, .mat or .ply");
  command.footer("Example: pairfold transform warp.json --points all.ply -o moved.ply");
  command.on_run([arguments] { run_transform(*arguments); });
}

}  // namespace

void add_register(const Command& program) {
  add_register_command(program);
  add_transform_command(program);
}

}  // namespace pairfold::cli
