#include <pairfold/io/point_cloud.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>
#include <pairfold/io/write_table.hpp>
#include "io/columns.hpp"
#include "io/output/output_file.hpp"
#include "lengths.hpp"
#include "ply.hpp"

#include <cstdint>
#include <cstring>

namespace pairfold::io {
namespace {

using detail::Columns;

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

Columns columns_of_numbers(const Table& table) {
  // Up to three columns, or in two rows, a first one that counts may well be a coordinate.
  Columns columns = detail::data_columns(table, table.rows() > 2 ? 3 : table.columns());
  const auto is_text = [&](std::size_t column) { return detail::holds_words(table, column); };
  columns.erase(std::remove_if(columns.begin(), columns.end(), is_text), columns.end());
  if (columns.empty()) fail(table.file(), "the table holds only row numbers");
  return columns;
}

Columns coordinate_columns(const Table& table) {
  Columns named;
  for (const std::string& name : coordinate_names(3)) {
    if (const auto column = table.find_column(name)) named.push_back(*column);
  }
  Columns numbers = columns_of_numbers(table);
  if (named.empty()) return detail::in_order_of_axes(table, numbers);
  if (named.size() == 3 || named.size() >= numbers.size()) return named;
  // Beside x and y, a column may be a height or a serial number.
  const auto other = std::find_if(numbers.begin(), numbers.end(), [&](std::size_t column) {
    return std::find(named.begin(), named.end(), column) == named.end();
  });
  fail(table.file(), "it is unclear whether column " + std::to_string(*other + 1) +
                         " is a coordinate; name three columns x, y and z, or remove it");
}

// Points of any dimension may mix lengths with other things.
bool holds_lengths(const Table& points) {
  const auto is_length = [](const std::string& name) {
    const Label label = parse_label(name);
    return is_one_of(label.key(), {"x", "y", "z"}) ||
           (label.measure && label.measure->kind == Measure::Kind::length);
  };
  return std::all_of(points.names().begin(), points.names().end(), is_length);
}

Table read_ply(const std::filesystem::path& path) {
  std::string bytes = read_bytes(path);
  if (has_utf16_mark(bytes) || bytes.rfind("format ascii", 16) != std::string::npos) {
    bytes = decode_text(std::move(bytes), path);
  }
  return detail::parse_ply(bytes, path);
}

void write_ply(const std::filesystem::path& path, const Table& points) {
  std::string bytes = "ply\nformat binary_little_endian 1.0\nelement vertex " +
                      std::to_string(points.rows()) +
                      "\nproperty double x\nproperty double y\nproperty double z\nend_header\n";
  for (const double value : points.values()) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(bits >> shift);
  }
  detail::OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace

std::vector<std::string> coordinate_names(std::size_t dimensions) {
  std::vector<std::string> names;
  for (std::size_t d = 0; d < dimensions; ++d) {
    names.push_back(dimensions <= 3 ? std::string(1, "xyz"[d]) : 'x' + std::to_string(d + 1));
  }
  return names;
}

Table read_point_cloud(const std::filesystem::path& path) {
  if (extension_of(path) == ".ply") return read_ply(path);
  const detail::TitledTable file = detail::read_titled_table(path);
  Table points = file.table.select(coordinate_columns(file.table));
  const std::size_t dimensions = points.columns();
  if (dimensions <= 3) points = detail::with_title_unit(std::move(points), dimensions, file);
  if (!holds_lengths(points)) return points;
  return detail::in_one_unit(std::move(points), dimensions);
}

void write_point_cloud(const std::filesystem::path& path, const Table& points) {
  check_point_cloud_path(path, points.columns());
  extension_of(path) == ".ply" ? write_ply(path, points) : write_table(path, points);
}

void check_point_cloud_path(const std::filesystem::path& path, std::size_t dimensions) {
  if (path.empty()) return;
  if (!is_one_of(extension_of(path), {".csv", ".npy", ".mat", ".ply"})) {
    fail(path, "the name of the output file must end in .csv, .npy, .mat or .ply");
  }
  if (extension_of(path) == ".ply" && dimensions != 3) {
    fail(path, "a PLY file takes 3 coordinates, but the points have " + std::to_string(dimensions));
  }
  const detail::OutputFile trial(path);
}

}  // namespace pairfold::io
