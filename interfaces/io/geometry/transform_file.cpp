#include <pairfold/io/transform_file.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "io/arrays/json_file.hpp"
#include "io/formats.hpp"
#include "io/output/output_file.hpp"

#include <cmath>
#include <string>

namespace pairfold::io {
namespace {

using Json = nlohmann::json;

constexpr const char* format_name = "pairfold-transform";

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
  const Json& stated = member(file, "version");
  const double version = stated.is_number() ? stated.get<double>() : 0;
  require(version == 1 || version == 2, "version",
          "1 or 2, which are all that this pairfold reads");
  Transform transform;
  require(
      append(member(file, "translation"), transform.translation) && !transform.translation.empty(),
      "translation", "a list of numbers");
  const std::size_t dimensions = transform.translation.size();
  transform.matrix = table_in(file, "matrix", dimensions, dimensions);
  if (version == 2) {
    const Json& field = member(file, "field");
    const std::size_t anchors = member(field, "anchors").size();
    transform.anchors = table_in(field, "anchors", anchors, dimensions);
    transform.offsets = table_in(field, "offsets", anchors, dimensions);
  }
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

std::string suffix_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

bool is_matrix_path(const std::filesystem::path& path) {
  return is_one_of(suffix_of(path), {".txt", ".csv", ".npy"});
}

bool is_json(std::string_view text, const std::filesystem::path& path) {
  std::size_t first = text.find_first_not_of(" \t\r\n");
  while (first != npos && text.substr(first, 2) == "//") {
    first = text.find_first_not_of(" \t\r\n", text.find('\n', first));
  }
  return suffix_of(path) == ".json" ||
         (first != npos && (text[first] == '{' || text.substr(first, 2) == "/*"));
}

template <class Read>
Transform naming_file(const std::filesystem::path& path, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    fail(path, error.what());
  }
}

Transform matrix_in(const Table& table) {
  const std::vector<double>& values = table.values();
  return naming_file(table.file(), [&] { return from_homogeneous(values, table.columns()); });
}

void write_matrix(const std::filesystem::path& path, const Transform& transform) {
  const std::size_t size = transform.translation.size() + 1;
  std::vector<double> values(size * size);
  for (std::size_t row = 0; row + 1 < size; ++row) {
    std::copy_n(&transform.matrix[row * (size - 1)], size - 1, &values[row * size]);
    values[row * size + size - 1] = transform.translation[row];
  }
  values.back() = 1;
  if (suffix_of(path) == ".npy") return write_npy(path, {size, size}, values);

  const char separator = suffix_of(path) == ".csv" ? ',' : ' ';
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) {
    text += format_number(values[i], 17) + ((i + 1) % size == 0 ? '\n' : separator);
  }
  detail::OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace

Transform from_homogeneous(const std::vector<double>& values, std::size_t columns) {
  if (columns < 2 || values.size() != columns * columns) {
    throw Error("the matrix is " + std::to_string(columns == 0 ? 0 : values.size() / columns) +
                " x " + std::to_string(columns) + ", but a pose is 4 x 4, or 3 x 3 in 2-D");
  }
  const std::size_t d = columns - 1;
  // An inverted matrix has the errors of rounding there.
  const auto is_affine = [&](std::size_t first, std::size_t step) {
    for (std::size_t k = 0; k <= d; ++k) {
      if (!(std::abs(values[first + k * step] - (k == d ? 1 : 0)) <= 1e-9)) return false;
    }
    return true;
  };
  if (!is_affine(d * columns, 1)) {
    std::string found;
    std::string expected;
    for (std::size_t k = 0; k <= d && k < 8; ++k) {
      found += ' ' + format_number(values[d * columns + k]);
      expected += k == d ? " 1" : " 0";
    }
    throw Error("the matrix's last row is" + found + " but must be" + expected +
                (is_affine(d, columns)
                     ? "; it looks transposed, since the translation belongs in the last column"
                     : ""));
  }
  Transform transform;
  for (const double* row = values.data(); row != &values[d * columns]; row += columns) {
    transform.matrix.insert(transform.matrix.end(), row, row + d);
    transform.translation.push_back(row[d]);
  }
  return transform;
}

Transform read_transform(const std::filesystem::path& path) {
  std::string bytes = read_bytes(path);
  if (detail::is_npy(bytes, path)) return matrix_in(detail::parse_npy_table(bytes, path));
  std::string text = decode_text(std::move(bytes), path);
  if (!is_json(text, path))
    return matrix_in(detail::parse_text_table(detail::split_lines(text, path), path));
  const Json file = detail::parse_json_object(std::move(text), path);
  return naming_file(path, [&] { return transform_in(file); });
}

void check_transform_path(const std::filesystem::path& path, bool warp) {
  if (warp && is_matrix_path(path)) fail(path, "a matrix cannot hold a warp; save it as .json");
}

void write_transform(const std::filesystem::path& path, const Transform& transform) {
  check_transform_path(path, has_warp(transform));
  if (is_matrix_path(path)) return write_matrix(path, transform);
  const std::size_t dimensions = transform.translation.size();
  nlohmann::ordered_json json{{"format", format_name},
                              {"version", transform.anchors.empty() ? 1 : 2},
                              {"matrix", rows_of(transform.matrix, dimensions)},
                              {"translation", transform.translation}};
  if (!transform.centres.empty()) {
    json["warp"] = {{"width", transform.width},
                    {"centres", rows_of(transform.centres, dimensions)},
                    {"coefficients", rows_of(transform.coefficients, dimensions)}};
  }
  if (!transform.anchors.empty()) {
    json["field"] = {{"anchors", rows_of(transform.anchors, dimensions)},
                     {"offsets", rows_of(transform.offsets, dimensions)}};
  }
  detail::OutputFile file(path);
  file.write(json.dump(2) + '\n');
  file.commit();
}

}  // namespace pairfold::io
