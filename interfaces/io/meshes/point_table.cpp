// Points in a table: CSV and its relatives, .npy, XYZ and PTS.
#include <pairfold/io/colours.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>
#include "io/columns.hpp"
#include "io/geometry/lengths.hpp"
#include "mesh_formats.hpp"

#include <cmath>

namespace pairfold::io::detail {
namespace {

bool is_all_nan(const Table& table, std::size_t column) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.text_in(column) != nullptr || !std::isnan(table(row, column))) return false;
  }
  return true;
}

Columns columns_of_numbers(const Table& table) {
  // Up to three columns, or in two rows, a first one that counts may well be a coordinate.
  Columns columns = data_columns(table, table.rows() > 2 ? 3 : table.columns());
  const auto is_text = [&](std::size_t column) {
    return holds_words(table, column) || (has_header(table) && is_all_nan(table, column));
  };
  columns.erase(std::remove_if(columns.begin(), columns.end(), is_text), columns.end());
  if (columns.empty()) fail(table.file(), "the table holds only row numbers");
  return columns;
}

/// XYZ and PTS have other things after the coordinates.
Columns first_three(const Table& table, Columns numbers) {
  if (!has_header(table) && numbers[0] > 0) {
    if (format_of(table.file()) == ".pts") return {0, 1, 2};
    fail(table.file(),
         "it is unclear whether column 1 is x or numbers the rows; name three columns x, y and z");
  }
  numbers.resize(std::min<std::size_t>(numbers.size(), 3));
  return numbers;
}

Columns coordinate_columns(const Table& table) {
  Columns named;
  for (const std::string& name : coordinate_names(3)) {
    if (const auto column = table.find_column(name)) named.push_back(*column);
  }
  if (named.size() == 3) return named;
  Columns numbers = columns_of_numbers(table);
  if (named.empty() && is_one_of(format_of(table.file()), {".xyz", ".pts"})) {
    numbers = first_three(table, std::move(numbers));
  }
  if (named.empty()) return in_order_of_axes(table, numbers);
  if (named.size() >= numbers.size()) return named;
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

/// In bytes if its values allow that, since other programs take only those for colours.
Property column_property(const Table& table, std::size_t column) {
  Property property{table.names()[column], uint8};
  for (std::size_t row = 0; row < table.rows(); ++row) property.push_back(table(row, column));
  return property;
}

/// Scanners write a normal that they lack as zeros or NaN.
bool are_unit_vectors(const Property* axes) {
  bool any = false;
  for (std::size_t row = 0; row < axes->size(); ++row) {
    const double length = std::hypot(axes[0][row], axes[1][row], axes[2][row]);
    if (length > 0 && std::abs(length - 1) > 0.02) return false;
    any = any || length > 0;
  }
  return any;
}

/// Without a header, only the values tell normals and colours from other columns.
void name_by_values(Properties& properties, bool is_pts) {
  const auto is_byte = [](const Property& property) { return property.type == uint8; };
  bool has_normals = false;
  bool has_colours = false;
  std::size_t next = 0;
  const auto give = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) properties[next++].name = name;
  };
  if (is_pts && properties.size() % 3 == 1) give({"intensity"});
  while (next < properties.size()) {
    const Property* first = &properties[next];
    const bool three = next + 3 <= properties.size();
    if (three && !has_normals && are_unit_vectors(first)) {
      give({"nx", "ny", "nz"});
      has_normals = true;
    } else if (three && !has_colours && std::all_of(first, first + 3, is_byte)) {
      give({"red", "green", "blue"});
      has_colours = true;
    } else {
      give({("column" + std::to_string(next + 4)).c_str()});
    }
  }
}

void add_other_columns(const Table& table, const Columns& coordinates, Mesh& mesh) {
  std::vector<bool> taken(table.columns());
  for (const std::size_t column : coordinates) taken[column] = true;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    const std::string& name = table.names()[column];
    // A first column without a name only numbers the rows.
    if (taken[column] || (column == 0 && name.empty())) continue;
    if (table.text_in(column) != nullptr) {
      mesh.unread.push_back("the text in the column " + in_quotes(name));
      continue;
    }
    mesh.properties.push_back(column_property(table, column));
    if (name.empty()) mesh.properties.back().name = "column" + std::to_string(column + 1);
  }
  if (!has_header(table)) name_by_values(mesh.properties, format_of(table.file()) == ".pts");
}

}  // namespace

Mesh parse_point_table(std::string bytes, const std::filesystem::path& path) {
  const TitledTable file = decode_titled_table(std::move(bytes), path, Holes::kept);
  const Columns coordinates = coordinate_columns(file.table);
  const std::size_t dimensions = coordinates.size();
  Table points = file.table.select(coordinates);
  if (dimensions <= 3) points = with_title_unit(std::move(points), dimensions, file);
  if (holds_lengths(points)) points = in_one_unit(std::move(points), dimensions);
  Mesh mesh{std::move(points)};
  add_other_columns(file.table, coordinates, mesh);
  return mesh;
}

void format_xyz(MeshOutput& out) {
  std::vector<const Property*> columns;
  std::string header = "# x y z";
  for (const Property& property : out.mesh.properties) {
    if (property.is_list()) continue;
    columns.push_back(&property);
    header += ' ' + as_word(property.name);
  }
  if (!columns.empty()) out.bytes = header + '\n';
  out.hold(columns);
  for (std::size_t row = 0; row < out.mesh.points.rows(); ++row) {
    out.print_point(row);
    for (const Property* column : columns) out.print(*column, row);
    out.bytes += '\n';
  }
}

void format_pts(MeshOutput& out) {
  const Property* intensity = find_property(out.mesh.properties, "intensity");
  const Colours colours = out.colours_in_bits(out.mesh.properties, 8, 3);
  out.hold({intensity});
  out.bytes = std::to_string(out.mesh.points.rows()) + '\n';
  for (std::size_t row = 0; row < out.mesh.points.rows(); ++row) {
    out.print_point(row);
    if (intensity != nullptr) out.print(*intensity, row);
    for (std::size_t c = 0; c < colours.channels.size(); ++c)
      out.print(colours.values[3 * row + c]);
    out.bytes += '\n';
  }
}

}  // namespace pairfold::io::detail
