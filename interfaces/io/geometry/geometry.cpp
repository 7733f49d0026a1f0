#include <pairfold/io/geometry.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/detail/columns.hpp>
#include <pairfold/io/detail/formats.hpp>
#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/label.hpp>
#include <pairfold/io/detail/lengths.hpp>
#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/paradis.hpp>

namespace pairfold::io {
namespace {

using Names = std::vector<std::string>;
using detail::Columns;

std::optional<Columns> find_all(const Table& table, const Names& names) {
  Columns columns;
  for (const std::string& name : names) {
    const auto column = table.find_column(name);
    if (!column) return std::nullopt;
    columns.push_back(*column);
  }
  return columns;
}

// A header that has only some of the names must at least not contradict the usual order.
Table select_by_position(const Table& table, const Names& names, const Columns& columns) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto found = table.find_column(names[i]);
    if (!found || *found == columns[i]) continue;
    const auto absent = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
      return !table.find_column(name);
    });
    detail::fail(table.file(), "the header has " + names[i] + " in column " +
                                   std::to_string(*found + 1) + ", not " +
                                   std::to_string(columns[i] + 1) + ", and no column " + *absent);
  }
  return table.select(columns);
}

std::string describe_count(const Table& table, const Columns& data) {
  return detail::counted(data.size(), "column") +
         (data.size() < table.columns() ? " beside the row numbers" : "");
}

// Tells DDLab's table from 9 columns with two more at the end.
void require_node_numbers(const Table& table, const Columns& columns) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const double node : {table(row, columns[0]), table(row, columns[1])}) {
      if (node >= 0 && node == std::floor(node)) continue;
      throw Error(table.where(row) + ": " + format_number(node) +
                  " is not a node number; 11 columns are read as n0 n1 bx by bz x1 y1 z1 x2 y2 z2");
    }
  }
}

void refuse_angles(const Table& table, const Columns& columns) {
  for (const std::size_t column : columns) {
    const detail::Label label = detail::parse_label(table.names()[column]);
    if ((label.measure && label.measure->kind == detail::Measure::Kind::angle) ||
        detail::has_word(label.words, {"theta", "phi", "θ", "φ", "angle", "azimuth", "lat", "lon",
                                       "latitude", "longitude"})) {
      detail::fail(table.file(), detail::in_quotes(table.names()[column]) +
                                     " is an angle, but coordinates must be Cartesian");
    }
  }
}

// Other names for the two ends say nothing of their order, but the Burgers vector's do.
Columns with_burgers_last(const Table& table, Columns columns) {
  std::stable_partition(columns.begin(), columns.end(), [&](std::size_t column) {
    return !detail::starts_with(detail::name_key(table.names()[column]), "burg");
  });
  return columns;
}

Table points_in(const Table& table) {
  const Names names = {"x", "y", "z"};
  if (const auto columns = find_all(table, names)) return table.select(*columns);
  const Columns data = detail::data_columns(table, names.size());
  if (data.size() != names.size()) {
    throw Error(table.where(0) + ": " + describe_count(table, data) +
                ", but points need 3, or a header that names x, y and z");
  }
  refuse_angles(table, data);
  return select_by_position(table, names, detail::in_order_of_axes(table, data));
}

Table segments_in(const Table& table) {
  const Names names = segment_names();
  const Names names_from_zero = {"x0", "y0", "z0", "x1", "y1", "z1", "bx", "by", "bz"};
  if (const auto columns = find_all(table, names)) return table.select(*columns);
  if (const auto columns = find_all(table, names_from_zero)) return table.select(*columns);
  // The first of DDLab's columns may count the rows too.
  const Columns data = detail::data_columns(table, table.columns() == 11 ? 11 : 9);
  if (data.size() == 9) return select_by_position(table, names, with_burgers_last(table, data));
  if (data.size() == 11) {
    require_node_numbers(table, data);
    Columns order(data.begin() + 5, data.end());
    order.insert(order.end(), data.begin() + 2, data.begin() + 5);
    return select_by_position(table, names, order);
  }
  throw Error(table.where(0) + ": " + describe_count(table, data) +
              ", but segments need 9 (x1 y1 z1 x2 y2 z2 bx by bz) or DDLab's 11 (n0 n1 bx by bz x1 "
              "y1 z1 x2 y2 z2)");
}

Network network_in(const Table& table) { return {detail::in_one_unit(segments_in(table), 6)}; }

}  // namespace

Table read_points(const std::filesystem::path& path) {
  return detail::in_one_unit(points_in(read_table(path)), 3);
}

Names segment_names() { return {"x1", "y1", "z1", "x2", "y2", "z2", "bx", "by", "bz"}; }

Network read_network(const std::filesystem::path& path, const PeriodicAxes& periodic) {
  std::string bytes = detail::read_bytes(path);
  if (detail::is_npy(bytes, path)) return network_in(detail::parse_npy_table(bytes, path));
  const std::string text = detail::decode_text(std::move(bytes), path);
  if (detail::is_paradis_data(text, path)) return detail::parse_paradis_data(text, path, periodic);
  return network_in(detail::parse_text_table(detail::split_lines(text, path), path));
}

}  // namespace pairfold::io
