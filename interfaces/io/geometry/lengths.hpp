#pragma once

#include <pairfold/io/table.hpp>
#include "io/formats.hpp"
#include "io/text/lines.hpp"

#include <cstddef>

namespace pairfold::io::detail {

/// The words of a title such as "Units: m, m/s". None for any other line.
std::vector<std::string_view> units_in_title(std::string_view title);

struct TitledTable {
  Table table;
  std::string unit = {};   ///< The length that its titles state, if they state one.
  std::string doubt = {};  ///< The message, if they leave it unclear.
};

TitledTable parse_titled_table(const Lines& lines, const std::filesystem::path& path,
                               Holes holes = Holes::refused);
/// The same from the bytes of a text or .npy file.
TitledTable decode_titled_table(std::string bytes, const std::filesystem::path& path,
                                Holes holes = Holes::refused);

/// Gives the first `positions` columns the unit of the file's title, unless one has its own.
Table with_title_unit(Table table, std::size_t positions, const TitledTable& file);

/// Converts a table of lengths to the unit of its first column, whose name then states it. The
/// first `positions` columns are coordinates, and the rest a vector such as Burgers'. Throws Error
/// if the header leaves a column's unit in doubt.
Table in_one_unit(Table table, std::size_t positions);

}  // namespace pairfold::io::detail
