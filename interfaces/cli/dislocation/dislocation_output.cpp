#include "dislocation_output.hpp"

#include <pairfold/io/number.hpp>

#include <algorithm>

namespace pairfold::cli::dislocations {
namespace {

/// The field peaks beside each line, and a scale that reached the peaks would show nothing else.
double colour_limit(std::vector<double> values) {
  for (double& value : values) value = std::abs(value);
  const auto typical = values.begin() + static_cast<std::ptrdiff_t>(values.size() * 99 / 100);
  std::nth_element(values.begin(), typical, values.end());
  return *typical > 0 ? *typical : *std::max_element(typical, values.end());
}

}  // namespace

io::Table side_by_side(Names left_names, const std::vector<double>& left, const Names& names,
                       const std::vector<double>& values) {
  const std::size_t width = left_names.size();
  std::vector<double> rows;
  rows.reserve(left.size() + values.size());
  for (std::size_t row = 0; row < values.size() / 6; ++row) {
    rows.insert(rows.end(), &left[width * row], &left[width * row] + width);
    rows.insert(rows.end(), &values[6 * row], &values[6 * row] + 6);
  }
  left_names.insert(left_names.end(), names.begin(), names.end());
  return {std::move(left_names), std::move(rows)};
}

std::vector<double> columns_of(const std::vector<double>& values, std::size_t first,
                               std::size_t count) {
  std::vector<double> part;
  part.reserve(values.size() / 6 * count);
  for (std::size_t at = first; at < values.size(); at += 6) {
    part.insert(part.end(), &values[at], &values[at] + count);
  }
  return part;
}

std::array<io::EvenAxis, 2> grid_axes(const Flags& flags) {
  const auto along = [&](const char* size, const char* nodes) {
    const double count = flags.number(nodes);
    return io::EvenAxis{0, flags.number(size) * (count - 1) / count,
                        static_cast<std::size_t>(count)};
  };
  return {along("size_x", "nx"), along("size_y", "ny")};
}

std::vector<double> along_x_first(Array on_nodes) {
  std::swap(on_nodes.extents[0], on_nodes.extents[1]);
  std::swap(on_nodes.strides[0], on_nodes.strides[1]);
  return doubles_of(on_nodes);
}

io::Map::Axis map_axis(const std::string& label, const io::EvenAxis& axis) {
  return {label, axis.first, axis.last, axis.count};
}

std::vector<io::Map> six_maps(const Names& titles, const io::Map::Axis& x, const io::Map::Axis& y,
                              const std::vector<double>& values) {
  // A component that is only rounding stays white.
  const double faintest = std::max(1e-4 * colour_limit(values), 1e-300);
  std::vector<io::Map> maps;
  for (std::size_t c = 0; c < 6; ++c) {
    std::vector<double> column = columns_of(values, c, 1);
    const double limit = std::max(colour_limit(column), faintest);
    // Short numbers fit beside the colour bar.
    const double unit = std::pow(1000, std::floor(std::log10(limit) / 3));
    for (double& value : column) value /= unit;
    maps.push_back({titles[c] + (unit == 1 ? "" : ", in units of " + io::format_number(unit, 1)), x,
                    y, std::move(column), "", -limit / unit, limit / unit,
                    io::Map::Colours::diverging});
  }
  return maps;
}

}  // namespace pairfold::cli::dislocations
