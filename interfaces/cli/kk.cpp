#include "commands.hpp"
#include "frequency_grid.hpp"
#include "option_values.hpp"
#include "solvers.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/spectrum.hpp>
#include <pairfold/io/write_table.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

namespace pairfold::cli {
namespace {

constexpr std::size_t max_rows = std::size_t{1} << 24;

AxisUnit choose_unit(const io::Table& spectrum, const std::string& given) {
  if (!given.empty()) return {given};
  if (io::names_wavelength(spectrum.names().front())) {
    throw Error(spectrum.file().string() +
                ": the header says that x is a wavelength; give --x-unit um or --x-unit nm");
  }
  return {"cm-1"};
}

void check_size(const io::Table& spectrum) {
  if (spectrum.rows() <= max_rows) return;
  throw Error(spectrum.file().string() + ": the spectrum is over the limit of " +
              std::to_string(max_rows) + " rows");
}

void check_zero_frequency(const io::Table& spectrum) {
  for (const std::size_t row : {std::size_t{0}, spectrum.rows() - 1}) {
    if (spectrum(row, 0) != 0 || spectrum(row, 1) == 0) continue;
    throw Error(spectrum.where(row) + ": k must be 0 at x = 0, but is " +
                io::format_number(spectrum(row, 1)));
  }
}

/// A place between a row and the next.
struct Between {
  std::size_t row = 0;
  double fraction = 0;

  double interpolate(const std::vector<double>& values) const {
    return (1 - fraction) * values[row] + fraction * values[row + 1];
  }
};

Between locate_anchor(const io::Table& spectrum, const AxisUnit& unit, double x) {
  for (std::size_t row = 0; row + 1 < spectrum.rows(); ++row) {
    const double here = spectrum(row, 0);
    const double next = spectrum(row + 1, 0);
    if (x < std::min(here, next) || x > std::max(here, next)) continue;
    const double start = unit.frequency(here);
    return {row, (unit.frequency(x) - start) / (unit.frequency(next) - start)};
  }
  throw Error("--anchor: x = " + io::format_number(x) + " is outside " + spectrum.file().string() +
              ", which runs from " + io::format_number(spectrum(0, 0)) + " to " +
              io::format_number(spectrum(spectrum.rows() - 1, 0)) + ' ' + unit.name);
}

void run_kk(const KkArguments& arguments) {
  io::check_table_path(arguments.output);
  const io::Table spectrum = io::read_spectrum(arguments.spectrum, arguments.columns);
  check_size(spectrum);
  const AxisUnit unit = choose_unit(spectrum, arguments.x_unit);
  const FrequencyGrid grid = fit_frequency_grid(spectrum, unit);
  check_zero_frequency(spectrum);
  const io::Table k = spectrum.select({1});
  require_in_range(arguments.precision, k);
  const auto& anchor = arguments.anchor;
  const Between anchor_place = anchor ? locate_anchor(spectrum, unit, anchor->x) : Between();

  const std::vector<double> change = solve_kk(grid, k.values(), arguments.precision);
  const double n_inf = anchor ? anchor->n - anchor_place.interpolate(change) : arguments.n_inf;

  std::vector<double> rows;
  rows.reserve(3 * spectrum.rows());
  for (std::size_t row = 0; row < spectrum.rows(); ++row) {
    const double n = n_inf + change[row];
    if (!std::isfinite(n)) throw Error(spectrum.where(row) + ": n is not finite; k is too large");
    rows.insert(rows.end(), {spectrum(row, 0), spectrum(row, 1), n});
  }
  io::write_table(arguments.output, {{"x", "k", "n"}, std::move(rows)});
}

}  // namespace

void add_kk(const Command& program) {
  const auto arguments = std::make_shared<KkArguments>();
  const Command command =
      program.subcommand("kk", "Refractive index n from extinction coefficient k (Kramers-Kronig)");
  command
      .option("SPECTRUM", "", store(arguments->spectrum, file_name),
              "Table of x and k, evenly spaced in frequency")
      .required();
  command.option("--x-unit", "cm-1|um|nm|eV|THz", store(arguments->x_unit, axis_unit),
                 "Unit of x (default: cm-1)");
  command.option("--columns", "X,Y", store(arguments->columns, column_pair),
                 "Columns of x and k, by number or name (default: 1,2)");
  command.option("--rule", "corrected", check_rule, "Rule of integration (default: corrected)");
  const Option n_inf = command.option("--n-inf", "V", store(arguments->n_inf, finite_number),
                                      "n far above the highest frequency (default: 1)");
  command
      .option("--anchor", "X=N", store(arguments->anchor, anchor_point),
              "Shift n so that it is N at x = X")
      .excludes(n_inf);
  add_common_options(command, *arguments);
  command.footer(
      "Output: x, k, n, in the input's row order.\n"
      "Example: pairfold kk spectrum.csv --anchor 2500=1.41 -o n.csv");
  command.on_run([arguments] { run_kk(*arguments); });
}

}  // namespace pairfold::cli
