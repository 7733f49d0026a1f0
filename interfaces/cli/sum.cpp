#include "cli/arguments/option_values.hpp"
#include "cli/commands.hpp"
#include "cli/run.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>
#include <pairfold/io/write_table.hpp>

#include <algorithm>
#include <cmath>
#include <list>
#include <memory>
#include <numeric>
#include <sstream>

namespace pairfold::cli {
namespace {

/// "y:3,b=FILE" shares a file's columns among variables. A width of 0 takes the rest.
struct VariableFile {
  std::vector<std::pair<std::string, std::size_t>> widths;
  Path path;
};

struct SumArguments {
  std::string formula;
  std::list<VariableFile> targets, sources;
  Record parameters;
  Path output;
  std::optional<Flags> flags;
};

std::pair<std::string, std::string> split_at_equals(const std::string& text,
                                                    const std::string& form) {
  const std::size_t equals = text.find('=');
  expect(equals != std::string::npos && equals > 0, form);
  return {text.substr(0, equals), text.substr(equals + 1)};
}

VariableFile variable_file(const std::string& text) {
  const std::string form = "NAME=FILE, or the file's columns by name and number, as in y:3,b=FILE";
  const auto [names, file] = split_at_equals(text, form);
  VariableFile result{{}, file_name(file)};
  std::istringstream items(names);
  for (std::string item; std::getline(items, item, ',');) {
    expect(result.widths.empty() || result.widths.back().second > 0, form);
    const std::size_t colon = item.find(':');
    const double width = colon == std::string::npos ? 0 : finite_number(item.substr(colon + 1));
    expect(colon == std::string::npos || (width >= 1 && width <= 1e9 && width == std::rint(width)),
           form);
    result.widths.emplace_back(item.substr(0, colon), static_cast<std::size_t>(width));
  }
  const auto is_named = [](const auto& variable) { return variable.first != "_"; };
  expect(std::any_of(result.widths.begin(), result.widths.end(), is_named), form);
  return result;
}

/// Each variable's columns. A header decides them if it names all, and must not contradict them.
std::vector<std::vector<std::size_t>> columns_of(const VariableFile& file, const io::Table& table) {
  std::size_t needed = 0;
  for (const auto& [name, width] : file.widths) needed += std::max<std::size_t>(width, 1);
  if (file.widths.back().second == 0 ? table.columns() < needed : table.columns() != needed) {
    io::fail(file.path, io::counted(table.columns(), "column") + ", but its variables need " +
                            std::to_string(needed));
  }
  std::vector<std::vector<std::size_t>> in_order;
  std::vector<std::vector<std::size_t>> by_name;
  std::string misplaced;
  std::size_t first = 0;
  for (const auto& [name, width] : file.widths) {
    auto& columns = in_order.emplace_back(width > 0 ? width : table.columns() - first);
    std::iota(columns.begin(), columns.end(), first);
    if (name == "_") {
      by_name.push_back(columns);
    } else if (columns.size() == 1) {
      if (const auto named = table.find_column(name)) {
        by_name.push_back({*named});
        if (*named != first) misplaced = name;
      }
    }
    first += columns.size();
  }
  if (by_name.size() == in_order.size()) return by_name;
  if (!misplaced.empty()) {
    io::fail(file.path,
             "its header has " + misplaced + " in another place than the list of variables has");
  }
  return in_order;
}

/// The tables must outlast the run.
std::vector<Record> read_variables(const std::list<VariableFile>& files, Run& run,
                                   std::list<io::Table>& tables) {
  Record variables;
  for (const VariableFile& file : files) {
    const io::Table whole = io::read_table(file.path);
    const auto columns = columns_of(file, whole);
    for (std::size_t v = 0; v < columns.size(); ++v) {
      const std::string& name = file.widths[v].first;
      if (name == "_") continue;
      variables.push_back(run.rows(name, tables.emplace_back(whole.select(columns[v]))));
    }
  }
  return {variables};
}

io::Table results_table(const Record& results) {
  const Array& values = field_in(results, "values");
  const auto width = static_cast<std::size_t>(values.extents[1]);
  std::vector<std::string> names;
  std::vector<std::vector<double>> groups;
  const auto add = [&](const std::string& name, const Array& array) {
    for (std::size_t c = 1; c <= width; ++c)
      names.push_back(width == 1 ? name : name + '_' + std::to_string(c));
    groups.push_back(operations::doubles_of(array));
  };
  if (operations::is_complex(values.type)) {
    const Array both = operations::converted(values, operations::Type::complex128);
    for (const int part : {0, 1}) {
      add(part == 0 ? "real" : "imaginary", {operations::Type::float64,
                                             static_cast<double*>(both.data) + part,
                                             both.extents,
                                             {2 * both.strides[0], 2}});
    }
  } else {
    add("value", values);
  }
  if (operations::find_field(results, "indices") != nullptr)
    add("index", field_in(results, "indices"));

  std::vector<double> cells;
  for (std::size_t first = 0; first < groups[0].size(); first += width) {
    for (const auto& group : groups)
      cells.insert(cells.end(), &group[first], &group[first] + width);
  }
  return {std::move(names), std::move(cells)};
}

void run_sum(const SumArguments& arguments) {
  std::list<io::Table> tables;
  Run run("sum");
  const Record results = run.perform("reduce", *arguments.flags,
                                     {{"formula", arguments.formula},
                                      {"targets", read_variables(arguments.targets, run, tables)},
                                      {"sources", read_variables(arguments.sources, run, tables)},
                                      {"parameters", std::vector<Record>{arguments.parameters}}});
  run.finish([&] { io::write_table(arguments.output, results_table(results)); });
}

}  // namespace

void add_sum(const Command& program) {
  const auto arguments = std::make_shared<SumArguments>();
  const Command command = program.subcommand("sum", "Sum any formula over all pairs of rows");
  command
      .option(
          "FORMULA", "TEXT", [arguments](const std::string& text) { arguments->formula = text; },
          "In quotes. If it starts with a minus sign, put it in parentheses")
      .required();
  const auto add_files = [&](const std::string& flag, std::list<VariableFile>& files,
                             const std::string& help) {
    const auto read = [&files, note_input = command.input_recorder()](const std::string& text) {
      note_input(files.emplace_back(variable_file(text)).path);
    };
    command.option(flag, "NAME=FILE", read, help).repeatable().required();
  };
  add_files("-i,--targets", arguments->targets,
            "A variable with a row for each target. x:3,q=FILE shares the file's columns among "
            "several, and the name _ passes over some");
  add_files("-j,--sources", arguments->sources, "The same for the sources");
  const auto read_parameter = [arguments](const std::string& text) {
    const auto [name, numbers] = split_at_equals(text, "NAME=NUMBER, or NAME=A,B,...");
    arguments->parameters.push_back(
        {name, operations::array_of(number_list(numbers, "A,B,...", 0))});
  };
  command.option("-p,--parameter", "NAME=A,B,...", read_parameter, "A number or a vector")
      .repeatable();
  arguments->flags.emplace(command, Names{"reduce"});
  command.result(arguments->output, io::check_table_path, ".csv, .npy or .mat");
  command.footer(
      "Output: a row for each target, with its values and, where they are selected, their indices "
      "from 0.\n"
      "Example: pairfold sum 'exp(-sqdist(x, y) / s^2) * b' -i x=grid.csv -j y:3,b=data.csv -p "
      "s=0.1");
  command.on_run([arguments] { run_sum(*arguments); });
}

}  // namespace pairfold::cli
