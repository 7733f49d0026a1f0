#include "beamform_plot.hpp"

#include <algorithm>
#include <cmath>

namespace pairfold::cli {
namespace {

/// Depth grows downwards, and a map's rows go upwards.
std::vector<double> map_rows(const ImageGrid& grid, const Array& image, double fill) {
  const std::vector<double> values = doubles_of(grid.on_raster(image, fill));
  std::vector<double> rows(grid.z.count * grid.x.count);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::size_t row = k / grid.x.count;
    const std::size_t depth = grid.z.first < grid.z.last ? grid.z.count - 1 - row : row;
    rows[k] = values[(depth * grid.x.count + k % grid.x.count) * grid.y.count + grid.y.count / 2];
  }
  return rows;
}

/// Of the values above 0, or 0 if there are none.
double positive_quantile(std::vector<double> values, double share) {
  values.erase(std::remove_if(values.begin(), values.end(), [](double v) { return !(v > 0); }),
               values.end());
  if (values.empty()) return 0;
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace

io::Map b_mode_map(const std::string& title, const ImageGrid& grid, const Array& decibels,
                   double dynamic_range) {
  const io::EvenAxis& x = grid.x;
  const io::EvenAxis& z = grid.z;
  io::Map map;
  map.title = title;
  map.x = {"x (mm)", 1e3 * x.first, 1e3 * x.last, x.count};
  map.y = {"z (mm)", 1e3 * std::max(z.first, z.last), 1e3 * std::min(z.first, z.last), z.count};
  map.values = map_rows(grid, decibels, -dynamic_range);
  map.value_label = "dB";
  map.low = -dynamic_range;
  map.high = 0;
  return map;
}

void overlay_flow(io::Map& map, const ImageGrid& grid, const Array& power, const Array* velocity,
                  std::optional<double> flow_range) {
  for (const double decibels : map.values) map.backdrop.push_back(1 - decibels / map.low);
  const std::vector<double> powers = map_rows(grid, power, 0);
  const double strongest = positive_quantile(powers, 0.999);
  // Most of a picture has no flow, so its weaker half shows the noise, which 8 dB more clears.
  // The grating lobes of a flow begin some 15 dB below it.
  const double least = flow_range ? strongest * std::pow(10, -*flow_range / 10)
                                  : std::max(strongest / 32, 6.3 * positive_quantile(powers, 0.25));
  map.values = velocity != nullptr ? map_rows(grid, *velocity, 0) : powers;
  std::vector<double> speeds;
  for (std::size_t k = 0; k < powers.size(); ++k) {
    double& value = map.values[k];
    if (!(powers[k] > least)) value = NAN;
    if (velocity == nullptr) value = 10 * std::log10(value / strongest);
    speeds.push_back(std::abs(value));
  }
  if (velocity != nullptr) {
    const double fastest = positive_quantile(speeds, 0.99);
    map.high = fastest > 0 ? fastest : 1;
    map.low = -map.high;
    map.value_label = "m/s towards the probe";
    map.colours = io::Map::Colours::flow;
  } else {
    map.low = least < strongest && least > 0 ? 10 * std::log10(least / strongest) : -1;
    map.value_label = "Doppler power (dB)";
    map.colours = io::Map::Colours::heat;
  }
}

}  // namespace pairfold::cli
