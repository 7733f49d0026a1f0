#include "commands.hpp"
#include "kk_input.hpp"
#include "kk_output.hpp"
#include "option_values.hpp"
#include "solvers.hpp"
#include "tolerance.hpp"

#include <pairfold/io/spectrum.hpp>
#include <pairfold/io/write_table.hpp>

#include <iostream>
#include <memory>

namespace pairfold::cli {
namespace {

void run_kk(const KkArguments& arguments) {
  io::check_table_path(arguments.output);
  if (!arguments.plot.empty()) io::check_plot_path(arguments.plot);
  const io::Table spectrum =
      io::read_spectrum(arguments.spectrum, arguments.columns, arguments.input);
  KkJob job = prepare_kk(spectrum, arguments);

  KkResult result = solve_kk(job, arguments);
  if (!World::leads()) return;

  const std::string note =
      approximation_note("the integral", arguments.tolerance, result.approximation);
  const KkOutput output(
      arguments, job, job.output_points.empty() ? spectrum.select({0}).values() : job.output_points,
      std::move(result));
  if (!arguments.plot.empty()) io::write_plot(arguments.plot, output.panels(spectrum));
  io::write_table(arguments.output, output.table());

  if (!note.empty()) std::cerr << "pairfold: " << note << '\n';
  job.warnings.push_back(output.range_warning());
  for (const std::string& warning : job.warnings) {
    if (!warning.empty()) std::cerr << "pairfold: warning: " << warning << '\n';
  }
}

void add_input_options(const Command& command, KkArguments& arguments) {
  command
      .option("SPECTRUM", "", store(arguments.spectrum, file_name),
              "A table, a JCAMP-DX file or a refractiveindex.info file")
      .required();
  command.option("--x-unit", "cm-1|um|nm|eV|THz", store(arguments.x_unit, axis_unit),
                 "Unit of x (default: what the file says, or cm-1)");
  command.option("--columns", "X,Y[,Y...]", store(arguments.columns, column_list),
                 "Columns of x and of each spectrum, by number or name (default: 1,2)");
  command.option("--input", "QUANTITY", store(arguments.input, quantity_named),
                 "k, n, eps2, eps1, absorbance, transmittance or reflectance\n"
                 "(default: what the file says, or k)");
  command.option("--thickness", "LENGTH", store(arguments.thickness, length_in_metres),
                 "Of the film, for absorbance or transmittance: 12.5um, 300nm, 0.1mm");
}

void add_integral_options(const Command& command, KkArguments& arguments) {
  command.option("--rule", "linear|corrected", store(arguments.rule, rule_named),
                 "Rule of integration (default: linear, which takes any grid)");
  add_tolerance(command, arguments.tolerance, "the result's range");
  const Option n_inf = command.option("--n-inf", "V", store(arguments.n_inf, finite_number),
                                      "n or eps1 far above the highest frequency (default: 1)");
  command
      .option("--anchor", "X=N", store(arguments.anchor, anchor_point),
              "Shift n or eps1 so that it is N at x = X")
      .excludes(n_inf);
  command.option("--low-tail", "taper|P", store(arguments.low_tail, tail_named),
                 "Below the lowest frequency, the input stops or follows frequency^P");
  command.option("--high-tail", "taper|P", store(arguments.high_tail, tail_named),
                 "Likewise above the highest\n(default: taper; 0 for n, eps1 and reflectance)");
}

void add_output_options(const Command& command, KkArguments& arguments) {
  command.option("--at", "FILE", store(arguments.at, file_name),
                 "Give the result at the x in this table's first column instead");
  command.flag("--uncertainty", arguments.uncertainty,
               "Add a column of how much the unmeasured range could change the result");
  command.option("--plot", "FILE.png", store(arguments.plot, file_name), "Draw k and n");
  add_common_options(command, arguments);
}

}  // namespace

void add_kk(const Command& program) {
  const auto arguments = std::make_shared<KkArguments>();
  const Command command =
      program.subcommand("kk", "Optical constants n and k from a spectrum (Kramers-Kronig)");
  add_input_options(command, *arguments);
  add_integral_options(command, *arguments);
  add_output_options(command, *arguments);
  command.footer(
      "Output: x, k, n, in the input's row order.\n"
      "Example: pairfold kk film.jdx --thickness 12.5um --anchor 4000=1.49 -o n.csv");
  command.on_run([arguments] { run_kk(*arguments); });
}

}  // namespace pairfold::cli
