#include "command_line.hpp"

#include "commands.hpp"
#include "option_values.hpp"

#include <pairfold/build_info.hpp>
#include <pairfold/error.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <functional>
#include <memory>

namespace pairfold::cli {
namespace {

using Handler = std::function<void(const std::string&)>;

template <class Value, class Parse>
Handler store(Value& value, Parse parse) {
  return [&value, parse](const std::string& text) { value = parse(text); };
}

CLI::Option* add_option(CLI::App& command, const std::string& name, const std::string& form,
                        const Handler& handle, const std::string& help) {
  const auto callback = [name, handle](const CLI::results_t& texts) {
    try {
      handle(texts.front());
    } catch (const Error& error) {
      throw Error(name.substr(name.find(',') + 1) + " \"" + texts.front() + "\": " + error.what());
    }
    return true;
  };
  return command.add_option(name, callback, help)->type_name(form);
}

void add_common_options(CLI::App& command, CommonArguments& arguments) {
  add_option(command, "-o,--output", "FILE", store(arguments.output, file_name),
             "Write a .csv, .npy or .mat file (default: CSV to standard output)");
  add_option(command, "--precision", "double|float", store(arguments.precision, precision_named),
             "Precision of the computation (default: double)");
}

void add_dislocation_options(CLI::App& command, DislocationArguments& arguments) {
  add_option(command, "SEGMENTS", "", store(arguments.segments, file_name),
             "Table of x1 y1 z1 x2 y2 z2 bx by bz, or DDLab's\nn0 n1 bx by bz x1 y1 z1 x2 y2 z2")
      ->required();
  add_option(command, "--mu", "V", store(arguments.mu, positive_number),
             "Shear modulus; the result has its unit")
      ->required();
  add_option(command, "--nu", "V", store(arguments.nu, poisson_ratio), "Poisson's ratio")
      ->required();
  add_option(command, "--core", "V", store(arguments.core, non_negative_number),
             "Core radius, in the unit of the positions and Burgers vectors")
      ->required();
}

void add_info(CLI::App& app) {
  app.add_subcommand("info", "Show how pairfold was built and what it runs on")->callback(run_info);
}

void add_demo(CLI::App& app) {
  const auto folder = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("demo", "Run each sum at a realistic size, beside a plain loop");
  command.add_option("--out", *folder, "Write each result as CSV into this folder")
      ->type_name("DIR");
  command.callback([folder] { run_demo(*folder); });
}

void add_kk(CLI::App& app) {
  const auto arguments = std::make_shared<KkArguments>();
  CLI::App& command = *app.add_subcommand(
      "kk", "Refractive index n from extinction coefficient k (Kramers-Kronig)");
  add_option(command, "SPECTRUM", "", store(arguments->spectrum, file_name),
             "Table of x and k, evenly spaced in frequency")
      ->required();
  add_option(command, "--x-unit", "cm-1|um|nm|eV|THz", store(arguments->x_unit, axis_unit),
             "Unit of x (default: cm-1)");
  add_option(command, "--columns", "X,Y", store(arguments->columns, column_pair),
             "Columns of x and k, by number or name (default: 1,2)");
  add_option(command, "--rule", "corrected", check_rule,
             "Rule of integration (default: corrected)");
  CLI::Option* const n_inf =
      add_option(command, "--n-inf", "V", store(arguments->n_inf, finite_number),
                 "n far above the highest frequency (default: 1)");
  add_option(command, "--anchor", "X=N", store(arguments->anchor, anchor_point),
             "Shift n so that it is N at x = X")
      ->excludes(n_inf);
  add_common_options(command, *arguments);
  command.footer(
      "Output: x, k, n, in the input's row order.\n"
      "Example: pairfold kk spectrum.csv --anchor 2500=1.41 -o n.csv");
  command.callback([arguments] { run_kk(*arguments); });
}

void add_stress(CLI::App& app) {
  const auto arguments = std::make_shared<StressArguments>();
  CLI::App& command =
      *app.add_subcommand("stress", "Stress of dislocation segments at given points");
  add_option(command, "--points", "FILE", store(arguments->points, file_name), "Table of x y z")
      ->required();
  add_dislocation_options(command, *arguments);
  add_common_options(command, *arguments);
  command.footer(
      "Output: x, y, z, sxx, syy, szz, sxy, syz, sxz.\n"
      "Example: pairfold stress segments.csv --points points.csv --mu 54.6e9 --nu 0.324 --core 6");
  command.callback([arguments] { run_stress(*arguments); });
}

void add_traction(CLI::App& app) {
  const auto arguments = std::make_shared<TractionArguments>();
  CLI::App& command =
      *app.add_subcommand("traction", "Traction of dislocation segments on the faces of a film");
  add_option(command, "--virtual", "FILE", store(arguments->virtual_segments, file_name),
             "More segments, which continue the lines outside the film");
  add_option(command, "--size", "LX,LY", store(arguments->size, film_size),
             "The film spans 0 to LX and 0 to LY")
      ->required();
  add_option(command, "--grid", "NX,NY", store(arguments->grid, grid_size),
             "Points on each face, at (i LX/NX, j LY/NY)")
      ->required();
  add_option(command, "--half-thickness", "H", store(arguments->half_thickness, positive_number),
             "The faces are at z = +H and z = -H")
      ->required();
  add_dislocation_options(command, *arguments);
  add_common_options(command, *arguments);
  command.footer(
      "Output: i, j, top_x, top_y, top_z, bottom_x, bottom_y, bottom_z, with i fastest\n"
      "and each component's mean removed.\n"
      "Example: pairfold traction segments.csv --size 400,300 --grid 64,48 \\\n"
      "           --half-thickness 50 --mu 1 --nu 0.305 --core 2 -o traction.npy");
  command.callback([arguments] { run_traction(*arguments); });
}

std::string command_names(const CLI::App& app) {
  std::string names;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += (names.empty() ? "" : ", ") + command->get_name();
  }
  return names;
}

// A mistyped word explains more than the missing option or command that CLI11 reports first.
std::string explain(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = app.remaining(true);
  const std::string cause =
      unknown.empty() ? error.what() : "unexpected argument \"" + unknown.front() + '"';
  if (app.get_subcommands().empty()) {
    return (unknown.empty() ? "no command given" : cause) + "; the commands are " +
           command_names(app) + " (see pairfold --help)";
  }
  return cause + " (see pairfold " + app.get_subcommands().front()->get_name() + " --help)";
}

}  // namespace

void run_command_line(int argc, const char* const* argv) {
  CLI::App app("Sums over all pairs of targets and sources, on every core or a GPU.", "pairfold");
  app.set_version_flag("--version", "pairfold " + version());
  app.require_subcommand(1);
  add_info(app);
  add_demo(app);
  add_kk(app);
  add_stress(app);
  add_traction(app);
  // Set last, or the commands would inherit it.
  app.footer("Tables are CSV, its relatives or .npy. Run pairfold COMMAND --help for the options.");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(explain(app, error));
  }
}

}  // namespace pairfold::cli
