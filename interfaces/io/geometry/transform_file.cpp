#include <pairfold/io/transform_file.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include "io/arrays/json_file.hpp"
#include "io/output/output_file.hpp"

#include <cmath>
#include <string>

namespace pairfold::io {
namespace {

using Json = nlohmann::json;

constexpr const char* format_name = "pairfold-transform";
constexpr int format_version = 1;

nlohmann::ordered_json rows_of(const std::vector<double>& values, std::size_t columns) {
  auto rows = nlohmann::ordered_json::array();
  for (const double* row = values.data(); row != values.data() + values.size(); row += columns) {
    rows.push_back(std::vector<double>(row, row + columns));
  }
  return rows;
}

void require(bool satisfied, const std::string& name, const std::string& form) {
  if (!satisfied) throw Error('"' + name + "\" must be " + form);
}

const Json& member(const Json& object, const std::string& name) {
  if (!object.contains(name)) throw Error("there is no \"" + name + '"');
  return object[name];
}

bool is_finite(const Json& value) {
  return value.is_number() && std::isfinite(value.get<double>());
}

/// Appends a list of numbers, and says whether it was one.
bool append(const Json& list, std::vector<double>& values) {
  if (!list.is_array()) return false;
  for (const Json& number : list) {
    if (!is_finite(number)) return false;
    values.push_back(number.get<double>());
  }
  return true;
}

std::vector<double> table_in(const Json& object, const std::string& name, std::size_t rows,
                             std::size_t columns) {
  const Json& table = member(object, name);
  const std::string form =
      std::to_string(rows) + " rows of " + std::to_string(columns) + " numbers";
  require(table.is_array() && table.size() == rows, name, form);
  std::vector<double> values;
  for (const Json& row : table) require(row.size() == columns && append(row, values), name, form);
  return values;
}

Transform transform_in(const Json& file) {
  require(member(file, "format") == format_name, "format", '"' + std::string(format_name) + '"');
  require(member(file, "version") == format_version, "version",
          std::to_string(format_version) + ", the only one that this pairfold reads");
  Transform transform;
  require(
      append(member(file, "translation"), transform.translation) && !transform.translation.empty(),
      "translation", "a list of numbers");
  const std::size_t dimensions = transform.translation.size();
  transform.matrix = table_in(file, "matrix", dimensions, dimensions);
  if (!file.contains("warp")) return transform;

  const Json& warp = file["warp"];
  const Json& width = member(warp, "width");
  require(is_finite(width) && width.get<double>() > 0, "width", "a number above 0");
  transform.width = width.get<double>();
  const std::size_t terms = member(warp, "centres").size();
  transform.centres = table_in(warp, "centres", terms, dimensions);
  transform.coefficients = table_in(warp, "coefficients", terms, dimensions);
  return transform;
}

}  // namespace

Transform read_transform(const std::filesystem::path& path) {
  const Json file = detail::read_json_object(path);
  try {
    return transform_in(file);
  } catch (const Error& error) {
    fail(path, error.what());
  }
}

void write_transform(const std::filesystem::path& path, const Transform& transform) {
  const std::size_t dimensions = transform.translation.size();
  nlohmann::ordered_json json{{"format", format_name},
                              {"version", format_version},
                              {"matrix", rows_of(transform.matrix, dimensions)},
                              {"translation", transform.translation}};
  if (!transform.centres.empty()) {
    json["warp"] = {{"width", transform.width},
                    {"centres", rows_of(transform.centres, dimensions)},
                    {"coefficients", rows_of(transform.coefficients, dimensions)}};
  }
  detail::OutputFile file(path);
  file.write(json.dump(2) + '\n');
  file.commit();
}

}  // namespace pairfold::io
