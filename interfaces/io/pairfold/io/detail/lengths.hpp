#pragma once

#include <pairfold/io/table.hpp>

#include <cstddef>

namespace pairfold::io::detail {

/// Converts a table of lengths to the unit of its first column, whose name then states it. The
/// first `positions` columns are coordinates, and the rest a vector such as Burgers'. Throws Error
/// if the header leaves a column's unit in doubt.
Table in_one_unit(Table table, std::size_t positions);

}  // namespace pairfold::io::detail
