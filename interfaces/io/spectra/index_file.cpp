// The refractive index of a substrate or a crystal, from a file.
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/spectrum.hpp>
#include "io/formats.hpp"
#include "spectrum_formats.hpp"

#include <map>
#include <numeric>

namespace pairfold::io {
namespace detail {

RealIndex interpolated(const Table& table, std::size_t x_column, std::size_t column) {
  std::map<double, double> points;
  for (std::size_t row = 0; row < table.rows(); ++row)
    points[table(row, x_column)] = table(row, column);
  return [points = std::move(points)](double at) -> double {
    const auto above = points.lower_bound(at);
    // A change of unit may round an end of the axis past the table's.
    const auto end = above == points.end() ? std::prev(above) : above;
    if (std::abs(end->first - at) <= 1e-9 * std::abs(end->first)) return end->second;
    if (above == points.end() || above == points.begin()) return NAN;
    const auto [x, n] = *std::prev(above);
    return n + (above->second - n) * (at - x) / (above->first - x);
  };
}

}  // namespace detail

namespace {

detail::Dispersion dispersion_in(const Table& table, const Unit& otherwise) {
  detail::Columns all(table.columns());
  std::iota(all.begin(), all.end(), 0);
  const detail::Columns axes = detail::axis_columns(table, all);
  const std::size_t x = axes.empty() ? 0 : axes[0];
  const auto column_of = [&](Quantity quantity, std::size_t place) -> detail::RealIndex {
    for (const std::size_t column : all) {
      const bool holds = detail::has_header(table) ? quantity_in(table.names()[column]) == quantity
                                                   : column == place;
      if (holds) return detail::interpolated(table, x, column);
    }
    return {};
  };
  return {column_of(Quantity::n, 1), column_of(Quantity::k, 2),
          unit_in(table.names()[x]).value_or(otherwise)};
}

detail::Dispersion read_dispersion(const std::filesystem::path& path, const Unit& unit) {
  const std::string bytes = read_bytes(path);
  if (detail::is_npy(bytes, path)) return dispersion_in(detail::parse_npy_table(bytes, path), unit);
  const std::string text = decode_text(bytes, path);
  const detail::Lines lines = detail::split_lines(text, path);
  if (auto page = detail::parse_page_dispersion(lines, path)) return std::move(*page);
  return dispersion_in(detail::parse_text_table(lines, path), unit);
}

}  // namespace

std::vector<std::complex<double>> read_index(const std::filesystem::path& path,
                                             const std::vector<double>& x, const Unit& unit) {
  const detail::Dispersion given = read_dispersion(path, unit);
  if (!given.n) fail(path, "the file has no column of n");
  if (given.unit.size == 0)
    fail(path, "the axis needs its unit in the header, as in \"wavelength (um)\"");
  std::vector<std::complex<double>> index;
  index.reserve(x.size());
  for (const double point : x) {
    const double at = convert_axis(point, unit, given.unit);
    const double n = given.n(at);
    const double k = given.k ? given.k(at) : 0;
    if (!(n > 0) || std::isinf(n) || k < -1e-3 || std::isinf(k)) {
      fail(path, "the file has no n above 0, with a k of at least 0, at " +
                     format_number(point, 6) + ' ' + unit.name +
                     "; it must cover the spectrum's range");
    }
    // A page lists k only where it matters.
    index.emplace_back(n, k > 0 ? k : 0);
  }
  return index;
}

}  // namespace pairfold::io
