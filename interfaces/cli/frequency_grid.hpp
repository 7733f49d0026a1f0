// Checks of a table's first column as a spectrum's axis. Each Error names the line.
#pragma once

#include <pairfold/io/spectrum_labels.hpp>
#include <pairfold/io/table.hpp>

#include <optional>
#include <vector>

namespace pairfold::cli {

void check_row_count(const io::Table& points);

/// No x is negative, and no wavelength is 0.
void check_signs(const io::Table& points, const io::Unit& unit);

/// Both of those, and that there are two or more rows, whose x only rises or only falls.
void check_axis(const io::Table& spectrum, const io::Unit& unit);

/// The x with even steps in frequency that the column holds to within the rounding of its digits,
/// if there are any.
std::optional<std::vector<double>> even_axis(const io::Table& spectrum, const io::Unit& unit);

[[noreturn]] void refuse_uneven(const io::Table& spectrum, const io::Unit& unit);

}  // namespace pairfold::cli
