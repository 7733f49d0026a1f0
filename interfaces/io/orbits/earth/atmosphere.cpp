#include <pairfold/io/atmosphere.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>
#include "io/columns.hpp"
#include "io/orbits/quantities.hpp"

namespace pairfold::io {
namespace {

std::vector<double> densities_in(const Table& table,
                                 std::initializer_list<std::string_view> names) {
  return detail::quantity_in(
      table, names,
      {{"kgm3", 1}, {"gcm3", 1e3}, {"gcc", 1e3}, {"gm3", 1e-3}, {"kgkm3", 1e-9}, {"gkm3", 1e-12}},
      "kg/m^3 or g/cm^3");
}

std::vector<double> heights_in(const Table& table) {
  std::vector<double> heights;
  for (std::size_t column = 0; column < table.columns() && heights.empty(); ++column) {
    if (!is_one_of(
            parse_label(table.names()[column]).key(),
            {"h", "z", "height", "alt", "altitude", "geodeticaltitude", "geometricaltitude"}))
      continue;
    const double factor = factor_to_km_and_s(table, column, detail::Dimension::length);
    heights = table.select({column}).values();
    for (double& height : heights) height *= factor;
  }
  return heights;
}

}  // namespace

DensityTable read_atmosphere(const std::filesystem::path& path) {
  Table table = read_table(path);
  if (!detail::has_header(table) && (table.columns() == 2 || table.columns() == 3)) {
    table.rename(0, "height");
    table.rename(1, "density");
    if (table.columns() == 3) table.rename(2, "max");
  }
  DensityTable air{
      heights_in(table),
      densities_in(table, {"density", "rho", "dens", "massdensity", "totalmassdensity", "min",
                           "mindensity", "densitymin", "rhomin", "minimumdensity"}),
      densities_in(table, {"max", "maxdensity", "densitymax", "rhomax", "maximumdensity"})};
  if (air.heights.empty() || air.densities.empty()) {
    fail(path, "an atmosphere needs the columns height and density, or height, min and max, but " +
                   detail::describe_names(table));
  }
  if (table.rows() < 2) fail(path, "an atmosphere needs two heights or more");

  const bool falls = air.heights[1] < air.heights[0];
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto require = [&](bool satisfied, const char* cause) {
      if (!satisfied) throw Error(table.where(row) + ": " + cause);
    };
    const double height = air.heights[row];
    require(std::abs(height) < 5e4,
            "the height is over 50,000 km; for metres, name it \"height (m)\"");
    require(row == 0 || (falls ? height < air.heights[row - 1] : height > air.heights[row - 1]),
            "the heights must be in order, and none may come twice");
    require(air.densities[row] > 0, "a density must be above 0");
    require(air.densities[row] < 2,
            "this is denser than air at sea level; state the density's unit");
    require(air.bulge_densities.empty() || air.bulge_densities[row] >= air.densities[row],
            "the greatest density is below the least");
  }
  for (auto* column : {&air.heights, &air.densities, &air.bulge_densities}) {
    if (falls) std::reverse(column->begin(), column->end());
  }
  return air;
}

}  // namespace pairfold::io
