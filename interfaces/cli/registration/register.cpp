#include "cli/arguments/option_values.hpp"
#include "cli/commands.hpp"
#include "cli/run.hpp"
#include "operations/records.hpp"
#include "register_inputs.hpp"
#include "register_report.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/normals.hpp>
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

constexpr const char* point_files_help = ": a table, or PLY, PCD, OBJ, STL, OFF, LAS, PTS or XYZ";

/// Gives the mesh the `moved` of some results, and turns its normals to match.
void move_mesh(io::Mesh& mesh, const Record& results, const Record& transform, Run& run,
               const Flags& flags) {
  const std::size_t dimensions = mesh.points.columns();
  if (const io::Normals normals = io::normals_of(mesh); !normals.vectors.empty()) {
    const Record given{{"transform", std::vector<Record>{transform}},
                       {"points", operations::view_of_rows(normals.points, dimensions)},
                       {"normals", operations::view_of_rows(normals.vectors, dimensions)}};
    io::set_normals(mesh, values_in(run.perform("transform_normals", flags, given), "normals"));
  }
  mesh.points = {io::coordinate_names(dimensions), values_in(results, "moved")};
}

void write_moved(const Path& path, const io::Mesh& mesh, Run& run) {
  for (const std::string& note : io::write_mesh(path, mesh)) run.note(note);
}

std::vector<Record> transform_for(const Path& path, const io::Table& points) {
  return {operations::record_of(read_transform_for(path, points))};
}

void run_register(RegisterArguments& arguments) {
  Flags& flags = *arguments.flags;
  const io::Table fixed = io::read_point_cloud(arguments.fixed);
  io::Mesh mesh = io::read_mesh(arguments.moving);
  const io::Table moving = mesh.points = io::in_unit_of(std::move(mesh.points), fixed);
  require_dimensions(moving, fixed.file(), fixed.columns());
  io::check_mesh_path(arguments.output, mesh);
  io::check_transform_path(arguments.transform, flags.text("motion") == "nonrigid");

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
  move_mesh(mesh, results, record_in(results, "transform"), run, flags);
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
      io::write_plot(arguments.plot, before_and_after(fixed, moving, mesh.points));
    write_moved(arguments.output, mesh, run);
  });
}

void add_register_command(const Command& program) {
  const auto arguments = std::make_shared<RegisterArguments>();
  const Command command =
      program.subcommand("register", "Move one scan or set of points onto another");
  command.input("--fixed", arguments->fixed, std::string("The points that stay") + point_files_help)
      .required();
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
  command.result(arguments->output, io::check_output_path, io::mesh_extensions());
  command.output("--save-transform", arguments->transform, io::check_output_path,
                 "Write the transform as JSON, or its matrix to .txt, .csv or .npy");
  command.output("--matches", arguments->matches, io::check_table_path,
                 "Write each moving point's best match");
  command.output("--fixed-matches", arguments->fixed_matches, io::check_table_path,
                 "Write each fixed point's best match");
  command.plot(arguments->plot, "Draw the sets before and after");
  command.footer(
      "Output: the moved points, in the input's order, with all that the format can hold.\n"
      "Example: pairfold register --fixed a.ply --moving b.ply -o moved.ply");
  command.on_run([arguments] { run_register(*arguments); });
}

struct TransformArguments {
  Path transform, points, output;
  std::optional<Flags> flags;
};

void run_transform(const TransformArguments& arguments) {
  io::Mesh mesh = io::read_mesh(arguments.points);
  Run run("transform");
  const std::vector<Record> transform = transform_for(arguments.transform, mesh.points);
  io::check_mesh_path(arguments.output, mesh);
  const Record results = run.perform("transform_points", *arguments.flags,
                                     {{"transform", transform}, run.rows("points", mesh.points)});
  move_mesh(mesh, results, transform.front(), run, *arguments.flags);
  run.finish([&] { write_moved(arguments.output, mesh, run); });
}

void add_transform_command(const Command& program) {
  const auto arguments = std::make_shared<TransformArguments>();
  const Command command =
      program.subcommand("transform", "Move points or a mesh by a saved transform or a matrix");
  command
      .input("TRANSFORM", arguments->transform,
             "JSON from register, or a 4 x 4 matrix (3 x 3 in 2-D)")
      .required();
  command.input("--points", arguments->points, std::string("The points") + point_files_help)
      .required();
  arguments->flags.emplace(command, Names{"transform_points"});
  command.result(arguments->output, io::check_output_path, io::mesh_extensions());
  command.footer("Example: pairfold transform warp.json --points all.ply -o moved.ply");
  command.on_run([arguments] { run_transform(*arguments); });
}

}  // namespace

void add_register(const Command& program) {
  add_register_command(program);
  add_transform_command(program);
}

}  // namespace pairfold::cli
