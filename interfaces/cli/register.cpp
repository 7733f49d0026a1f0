#include "commands.hpp"
#include "option_values.hpp"
#include "register_inputs.hpp"
#include "register_report.hpp"
#include "register_solver.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/detail/output_file.hpp>
#include <pairfold/io/point_cloud.hpp>
#include <pairfold/io/transform_file.hpp>
#include <pairfold/io/write_table.hpp>

#include <cmath>
#include <iostream>
#include <memory>

namespace pairfold::cli {
namespace {

using Path = std::filesystem::path;

struct RegisterArguments : CommonArguments {
  Path fixed, moving, weights, landmarks, start;
  Path transform, matches, fixed_matches, plot;
  RegistrationOptions options;
  bool no_normalize = false;
  bool no_scale = false;
};

Motion motion_named(const std::string& text) {
  if (text == "rigid") return Motion::rigid;
  if (text == "affine") return Motion::affine;
  if (text == "nonrigid") return Motion::nonrigid;
  throw Error("expected rigid, affine or nonrigid");
}

double squared_length(const std::string& text) { return std::pow(positive_number(text), 2); }

RegistrationOptions options_for(const RegisterArguments& arguments, const io::Table& fixed,
                                const io::Table& moving) {
  RegistrationOptions options = arguments.options;
  options.normalize = !arguments.no_normalize;
  options.scale = !arguments.no_scale;
  options.float_pairs = arguments.precision == Precision::Float;
  options.matches = !arguments.matches.empty() || !arguments.fixed_matches.empty();
  if (!arguments.landmarks.empty()) {
    options.landmarks = read_landmarks(arguments.landmarks, fixed, moving);
  }
  if (!arguments.start.empty()) options.start = read_transform_for(arguments.start, moving);
  if (!options.start.centres.empty()) {
    throw Error(arguments.start.string() +
                ": a start cannot be non-rigid; apply it first with pairfold transform");
  }
  return options;
}

void check_outputs(const RegisterArguments& arguments, std::size_t dimensions) {
  io::check_point_cloud_path(arguments.output, dimensions);
  io::check_table_path(arguments.matches);
  io::check_table_path(arguments.fixed_matches);
  if (!arguments.transform.empty()) const io::detail::OutputFile trial(arguments.transform);
  if (!arguments.plot.empty()) io::check_plot_path(arguments.plot);
  require_distinct({arguments.output, arguments.transform, arguments.matches,
                    arguments.fixed_matches, arguments.plot});
}

void run_register(const RegisterArguments& arguments) {
  if (arguments.no_scale && arguments.options.motion != Motion::rigid) {
    throw Error("--no-scale goes only with --method rigid");
  }
  const io::Table fixed = io::read_point_cloud(arguments.fixed);
  const io::Table moving = io::read_point_cloud(arguments.moving);
  require_dimensions(moving, fixed.file(), fixed.columns());
  check_outputs(arguments, fixed.columns());
  const std::vector<double> weights =
      arguments.weights.empty() ? std::vector<double>() : read_weights(arguments.weights, fixed);
  const RegistrationOptions options = options_for(arguments, fixed, moving);

  const auto [result, moved] = solve_registration(fixed, weights, moving, options);
  if (!World::leads()) return;

  io::write_point_cloud(arguments.output, moved);
  if (!arguments.transform.empty()) io::write_transform(arguments.transform, result.transform);
  if (!arguments.matches.empty()) {
    io::write_table(arguments.matches, match_table("fixed", result.moving_matches));
  }
  if (!arguments.fixed_matches.empty()) {
    io::write_table(arguments.fixed_matches, match_table("moving", result.fixed_matches));
  }
  if (!arguments.plot.empty())
    io::write_plot(arguments.plot, before_and_after(fixed, moving, moved));
  std::cerr << summary(fixed, moving, options.motion, result);

  if (!result.converged && result.iterations < options.max_iterations) {
    throw NotConverged("every fixed point counts as an outlier; lower --outliers or raise --sigma");
  }
  if (!result.converged && options.stop != 0.0) {
    throw NotConverged("the registration did not converge; raise --iterations or --stop");
  }
}

void add_register_command(const Command& program) {
  const auto arguments = std::make_shared<RegisterArguments>();
  RegistrationOptions& options = arguments->options;
  const Command command = program.subcommand(
      "register", "Move one set of points onto another, by Coherent Point Drift");
  const auto file = [&](const char* name, Path& path, const char* help) {
    return command.option(name, "FILE", store(path, file_name), help);
  };
  file("--fixed", arguments->fixed, "The points that stay: a table or .ply").required();
  file("--moving", arguments->moving, "The points that move").required();
  command.option("--method", "rigid|affine|nonrigid", store(options.motion, motion_named),
                 "The kind of motion (default: rigid)");
  command.option("--outliers", "W", store(options.outliers, share),
                 "Share of the fixed points that match nothing (default: 0)");
  file("--weights", arguments->weights, "A weight for each fixed point");
  command.option("--iterations", "N", store(options.max_iterations, whole_number(0, 10'000'000)),
                 "The most iterations (default: 500)");
  command.option("--stop", "T", store(options.stop, non_negative_number),
                 "Least gain in log-likelihood per point, or 0 (default: 1e-6; non-rigid 1e-4)");
  command.option("--tolerance", "T", store(options.tolerance, share),
                 "Relative error allowed; 1e-4 is far faster on large sets (default: 0)");
  command.flag("--no-normalize", arguments->no_normalize, "Do not centre and scale the sets");
  command.flag("--no-scale", arguments->no_scale, "Rigid: keep the size");
  command.option("--beta", "V", store(options.beta, positive_number),
                 "Non-rigid: width of the warp's Gaussians (default: 2)");
  command.option("--lambda", "V", store(options.lambda, positive_number),
                 "Non-rigid: stiffness (default: 2)");
  command.option("--rotations", "N", store(options.rotations, whole_number(1, 1000)),
                 "Starting rotations to try; 8 suit 2-D and 24 suit 3-D (default: 1)");
  file("--start", arguments->start, "A saved rigid or affine transform to start from");
  command.option("--sigma", "V", store(options.sigma2, squared_length),
                 "The first sigma, in the fixed points' units (default: spans both sets)");
  file("--landmarks", arguments->landmarks, "Known pairs: fixed and moving point, from 0");
  command.option("--landmark-error", "V", store(options.landmark_error, positive_number),
                 "Their standard deviation, in normalised units (default: 0.001)");
  add_common_options(command, *arguments, ".csv, .npy, .mat or .ply");
  file("--save-transform", arguments->transform, "Write the transform as JSON");
  file("--matches", arguments->matches, "Write each moving point's best match");
  file("--fixed-matches", arguments->fixed_matches, "Write each fixed point's best match");
  file("--plot", arguments->plot, "Draw the sets before and after, into a .png");
  command.footer(
      "Output: the moved points, in the input's order.\n"
      "Example: pairfold register --fixed a.ply --moving b.ply --tolerance 1e-4 -o moved.ply");
  command.on_run([arguments] { run_register(*arguments); });
}

struct TransformArguments {
  Path transform, points, output;
};

void run_transform(const TransformArguments& arguments) {
  const io::Table points = io::read_point_cloud(arguments.points);
  const Transform transform = read_transform_for(arguments.transform, points);
  io::check_point_cloud_path(arguments.output, points.columns());
  const io::Table moved = solve_transform(transform, points);
  if (!World::leads()) return;
  for (std::size_t i = 0; i < moved.values().size(); ++i) {
    if (std::isfinite(moved.values()[i])) continue;
    throw Error(points.where(i / points.columns()) + ": the moved point is not finite");
  }
  io::write_point_cloud(arguments.output, moved);
}

void add_transform_command(const Command& program) {
  const auto arguments = std::make_shared<TransformArguments>();
  const Command command =
      program.subcommand("transform", "Apply a transform that register has saved");
  command.option("TRANSFORM", "FILE", store(arguments->transform, file_name), "A JSON file")
      .required();
  command.option("--points", "FILE", store(arguments->points, file_name), "A table or .ply")
      .required();
  command.option("-o,--output", "FILE", store(arguments->output, file_name),
                 "Write a .csv, .npy, .mat or .ply file (default: CSV to standard output)");
  command.footer("Example: pairfold transform warp.json --points all.ply -o moved.ply");
  command.on_run([arguments] { run_transform(*arguments); });
}

}  // namespace

void add_register(const Command& program) {
  add_register_command(program);
  add_transform_command(program);
}

}  // namespace pairfold::cli
