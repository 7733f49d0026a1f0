#include <pairfold/io/geometry.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/detail/formats.hpp>
#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/paradis.hpp>

#include <numeric>

namespace pairfold::io {
namespace {

using Names = std::vector<std::string>;
using Columns = std::vector<std::size_t>;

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

// Tells DDLab's table from 9 columns with two more at the end.
void require_node_numbers(const Table& table) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const double node : {table(row, 0), table(row, 1)}) {
      if (node >= 0 && node == std::floor(node)) continue;
      throw Error(table.where(row) + ": " + format_number(node) +
                  " is not a node number; 11 columns are read as n0 n1 bx by bz x1 y1 z1 x2 y2 z2");
    }
  }
}

Table read_columns(const std::filesystem::path& path, const Names& names, const std::string& need) {
  const Table table = read_table(path);
  if (const auto columns = find_all(table, names)) return table.select(*columns);
  if (table.columns() != names.size()) {
    throw Error(table.where(0) + ": " + detail::counted(table.columns(), "column") + ", but " +
                need);
  }
  Columns in_order(names.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  return select_by_position(table, names, in_order);
}

Table segments_in(const Table& table) {
  const Names names = segment_names();
  const Names names_from_zero = {"x0", "y0", "z0", "x1", "y1", "z1", "bx", "by", "bz"};
  if (const auto columns = find_all(table, names)) return table.select(*columns);
  if (const auto columns = find_all(table, names_from_zero)) return table.select(*columns);
  if (table.columns() == 9) return select_by_position(table, names, {0, 1, 2, 3, 4, 5, 6, 7, 8});
  if (table.columns() == 11) {
    require_node_numbers(table);
    return select_by_position(table, names, {5, 6, 7, 8, 9, 10, 2, 3, 4});
  }
  throw Error(table.where(0) + ": " + detail::counted(table.columns(), "column") +
              ", but segments need 9 (x1 y1 z1 x2 y2 z2 bx by bz) or DDLab's 11 (n0 n1 bx by bz x1 "
              "y1 z1 x2 y2 z2)");
}

}  // namespace

Table read_points(const std::filesystem::path& path) {
  return read_columns(path, {"x", "y", "z"}, "points need 3, or a header that names x, y and z");
}

States read_states(const std::filesystem::path& path, double /*mu*/) {
  return {read_columns(path, {"x", "y", "z", "vx", "vy", "vz"},
                       "states need 6, or a header that names x, y, z, vx, vy and vz")};
}

std::optional<double> length_unit(const Table& /*table*/) { return {}; }

Table in_unit_of(Table table, const Table& /*reference*/) { return table; }

Names segment_names() { return {"x1", "y1", "z1", "x2", "y2", "z2", "bx", "by", "bz"}; }

Network read_network(const std::filesystem::path& path, const PeriodicAxes& periodic) {
  const std::string bytes = detail::read_bytes(path);
  if (detail::is_npy(bytes, path)) return {segments_in(detail::parse_npy_table(bytes, path))};
  if (detail::is_paradis_data(bytes, path))
    return detail::parse_paradis_data(bytes, path, periodic);
  return {segments_in(detail::parse_text_table(detail::split_lines(bytes, path), path))};
}

}  // namespace pairfold::io
