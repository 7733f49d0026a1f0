#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/spectrum.hpp>
#include <pairfold/io/text.hpp>
#include "spectrum_formats.hpp"

namespace pairfold::io {
namespace {

bool is_same_kind(const Unit& a, const Unit& b) {
  return a.base == b.base || (is_wavelength(a.base) && is_wavelength(b.base));
}

std::size_t column_of_points(const Table& table, const Unit& unit) {
  const detail::Columns data = detail::data_columns(table, table.columns());
  const detail::Columns axes = detail::axis_columns(table, data);
  for (const std::size_t column : axes) {
    if (unit_in(table.names()[column]).value_or(Unit{}).name == unit.name) return column;
  }
  if (!axes.empty()) return axes[0];
  // pandas also writes an axis as a first column without a name.
  const bool is_axis =
      table.names()[0].empty() && table.text_in(0) == nullptr && !detail::counts_rows(table, 0);
  return data.empty() || is_axis ? 0 : data[0];
}

}  // namespace

Table read_axis(const std::filesystem::path& path, const Unit& unit) {
  const Table table = read_table(path);
  Table points = table.select({column_of_points(table, unit)});
  const std::string& name = points.names()[0];
  const std::optional<Unit> stated = unit_in(name);
  if (!stated || (stated->size == 0 && is_same_kind(*stated, unit))) return points;
  if (stated->size == 0 || unit.size == 0) {
    fail(path, "cannot convert " + in_quotes(name) + " to the spectrum's " + axis_label(unit) +
                   " without the unit of each");
  }
  for (std::size_t row = 0; row < points.rows(); ++row) {
    const double x = convert_axis(points(row, 0), *stated, unit);
    if (!std::isfinite(x)) {
      throw Error(points.where(row) + ": " + format_number(points(row, 0)) + ' ' + stated->name +
                  " is not finite in " + unit.name);
    }
    points.set(row, 0, x);
  }
  points.rename(0, axis_label(unit));
  return points;
}

}  // namespace pairfold::io
