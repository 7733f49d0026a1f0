// Columns whose units `Measure` does not know: areas, masses, densities and their ratios.
#pragma once

#include <pairfold/io/table.hpp>

#include <initializer_list>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

/// Names and units are spelt without their marks: "C_D A/m" is "cdam", and "kg/m^3" is "kgm3".
struct UnitSize {
  std::string_view spelling;
  double size;
};

/// The values of the column with one of these names, in the first of these units, which is also
/// that of a column that states none. Empty without such a column. No value may be negative.
std::vector<double> quantity_in(const Table& table, std::initializer_list<std::string_view> names,
                                std::initializer_list<UnitSize> units, const char* usual_unit);

/// A column of lengths, speeds or times in km, km/s or s, by the unit in its name.
enum class Dimension { length, speed, time };
double factor_to_km_and_s(const Table& table, std::size_t column, Dimension dimension);

}  // namespace pairfold::io::detail
