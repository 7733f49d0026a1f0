#include "cli/arguments/option_values.hpp"
#include "cli/commands.hpp"
#include "cli/run.hpp"
#include "operations/records.hpp"

#include <pairfold/io/number.hpp>
#include <pairfold/io/plot.hpp>
#include <pairfold/io/write_table.hpp>

#include <algorithm>
#include <memory>
#include <numeric>

namespace pairfold::cli {
namespace {

struct KkArguments {
  Path spectrum, at, output, plot, substrate, crystal;
  Names columns;
  std::optional<Flags> flags;
};

/// A row for each x, and a column for each spectrum.
struct Constant {
  std::string name;
  std::vector<double> values;
};

std::vector<Constant> constants_in(const Record& results, const Names& names) {
  std::vector<Constant> constants;
  for (const std::string& name : names) {
    if (operations::find_field(results, name))
      constants.push_back({name, values_in(results, name)});
  }
  return constants;
}

void write_constants(const Path& path, const Record& results, const std::vector<double>& x,
                     std::size_t spectra) {
  std::vector<Constant> constants = constants_in(
      results, {"k", "n", "eps2", "eps1", "phase", "predicted", "residual", "baseline"});
  if (operations::find_field(results, "thickness")) {
    const std::vector<double> metres = values_in(results, "thickness");
    Constant& column = constants.emplace_back(Constant{"thickness_um", {}});
    for (std::size_t i = 0; i < x.size() * spectra; ++i)
      column.values.push_back(1e6 * metres[i % spectra]);
  }
  if (operations::find_field(results, "uncertainty")) {
    constants.push_back({field_in<std::string>(results, "sought") + "_uncertainty",
                         values_in(results, "uncertainty")});
  }
  Names names{"x"};
  for (std::size_t b = 0; b < spectra; ++b) {
    for (const Constant& constant : constants) {
      names.push_back(spectra == 1 ? constant.name : constant.name + '_' + std::to_string(b + 1));
    }
  }
  std::vector<double> rows;
  rows.reserve(names.size() * x.size());
  for (std::size_t row = 0; row < x.size(); ++row) {
    rows.push_back(x[row]);
    for (std::size_t b = 0; b < spectra; ++b) {
      for (const Constant& constant : constants) rows.push_back(constant.values[row * spectra + b]);
    }
  }
  io::Table table(names, std::move(rows));
  table.rename(0, field_in<std::string>(results, "axis_label"));
  io::write_table(path, table, names);
}

std::vector<io::Panel> constant_panels(const Record& results, const std::vector<double>& x,
                                       const io::Table& spectrum, io::Series::Style style) {
  const std::size_t spectra = spectrum.columns() - 1;
  std::vector<std::size_t> rows(x.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::sort(rows.begin(), rows.end(), [&](auto a, auto b) { return x[a] < x[b]; });
  const auto draw = [&](io::Panel& panel, const std::string& label, const auto& value_at,
                        io::Series::Style how) {
    io::Series& series = panel.series.emplace_back(io::Series{label, {}, {}, how});
    for (const std::size_t row : rows) {
      series.x.push_back(x[row]);
      series.y.push_back(value_at(row));
    }
  };
  const bool has_fit = operations::find_field(results, "predicted") != nullptr;
  const Names shown =
      has_fit ? Names{"k", "n", "predicted", "residual"} : Names{"k", "n", "eps2", "eps1", "phase"};
  std::vector<io::Panel> panels;
  for (const Constant& constant : constants_in(results, shown)) {
    io::Panel& panel = panels.emplace_back(io::Panel{spectrum.file().filename().string(),
                                                     field_in<std::string>(results, "axis_label"),
                                                     constant.name,
                                                     {}});
    panel.log_x = x[rows.front()] > 0 && x[rows.back()] > 100 * x[rows.front()];
    const bool is_fit = constant.name == "predicted";
    if (is_fit) panel.y_label = "measured and predicted";
    const std::vector<double> residual =
        is_fit ? values_in(results, "residual") : std::vector<double>{};
    for (std::size_t b = 0; b < spectra; ++b) {
      const std::string& name = spectrum.names()[b + 1];
      const std::string label = name.empty() ? std::to_string(b + 1) : name;
      const auto value = [&](std::size_t row) { return constant.values[row * spectra + b]; };
      if (is_fit) {
        const auto measured = [&](std::size_t row) {
          return value(row) + residual[row * spectra + b];
        };
        draw(panel, spectra > 1 ? "" : "measured", measured, io::Series::Style::dots);
      }
      draw(panel, spectra > 1 ? label : is_fit ? "predicted" : "", value, style);
    }
  }
  return panels;
}

std::optional<io::Quantity> quantity_named(const std::string& name) {
  for (int i = 0; i < static_cast<int>(io::Quantity::other); ++i) {
    if (io::name_of(static_cast<io::Quantity>(i)) == name) return static_cast<io::Quantity>(i);
  }
  return std::nullopt;
}

void run_kk(KkArguments& arguments) {
  Flags& flags = *arguments.flags;
  Run run("kk");
  const auto range = flags.has("range") ? flags.numbers("range") : std::vector<double>{};
  const io::Spectrum spectrum = io::read_spectrum(arguments.spectrum, arguments.columns,
                                                  quantity_named(flags.text("quantity")), range);
  for (const std::string& note : spectrum.notes) run.warn(note);
  std::vector<double> x = spectrum.table.select({0}).values();
  const operations::Field axis{"x", operations::array_of(x)};
  run.name("x", arguments.spectrum.string() + ": x",
           [&](std::size_t row) { return spectrum.table.where(row); });
  operations::Field values = run.rows("values", spectrum.table);
  auto& columns = std::get<Array>(values.value);
  columns.data = static_cast<double*>(columns.data) + 1;
  --columns.extents[1];

  // Without a unit, the operation says so.
  const auto unit = flags.has("unit") ? io::unit_in(flags.text("unit")) : spectrum.unit;
  std::optional<io::Table> points;
  if (!arguments.at.empty() && unit) {
    x = points.emplace(io::read_axis(arguments.at, *unit)).values();
    run.name("output_points", "--at", [&](std::size_t row) { return points->where(row); });
    flags.set("output_points", operations::array_of(x));
  }

  const Record results = run.perform(
      "optical_constants", flags,
      {axis, values, {"stated", std::vector<Record>{operations::statement_of(spectrum)}}});
  run.finish([&] {
    const auto style = points ? io::Series::Style::dots : io::Series::Style::line;
    if (!arguments.plot.empty())
      io::write_plot(arguments.plot, constant_panels(results, x, spectrum.table, style));
    write_constants(arguments.output, results, x, spectrum.table.columns() - 1);
  });
}

}  // namespace

void add_kk(const Command& program) {
  const auto arguments = std::make_shared<KkArguments>();
  const Command command =
      program.subcommand("kk", "Optical constants n and k from a spectrum (Kramers-Kronig)");
  command
      .input("SPECTRUM", arguments->spectrum,
             "A table, or a JCAMP-DX, OPUS, SPA, SPC or refractiveindex.info file")
      .required();
  command.option(
      "--columns", "X,Y[,Y...]", store(arguments->columns, column_list),
      "Columns of x and of each spectrum, by number or name (default: by their labels, or 1,2)");
  Flags& flags = arguments->flags.emplace(command, Names{"optical_constants", "read_spectrum"});
  const auto add_medium = [&](const std::string& name, Path& file) {
    const auto handle = [&flags, &file, name,
                         record = command.input_recorder()](const std::string& text) {
      if (io::parse_number(text)) return flags.set(name, operations::scalar(finite_number(text)));
      flags.set(name, text);
      if (std::error_code error; std::filesystem::exists(text, error)) record(file = text);
    };
    command.option("--" + name, "N|NAME|FILE", handle, flags.help(name));
  };
  add_medium("substrate", arguments->substrate);
  add_medium("crystal", arguments->crystal);
  command.input("--at", arguments->at, flags.help("output_points"));
  command.plot(arguments->plot, "Draw the results, with any predicted spectrum and residual");
  command.result(arguments->output, io::check_table_path, ".csv, .npy or .mat");
  command.footer(
      "Output: x under its unit, k and n, in the input's row order. A film, ATR, and a "
      "reflectance\n"
      "with --angle or --anchor also give the predicted spectrum and the residual.\n"
      "Example: pairfold kk film.jdx --thickness 1.5um --substrate znse --n-inf 1.49 -o n.csv\n"
      "Example: pairfold kk liquid.spa --input atr --crystal diamond --angle 45 --n-inf 1.37");
  command.on_run([arguments] { run_kk(*arguments); });
}

}  // namespace pairfold::cli
