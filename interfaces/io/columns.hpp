// What the readers of points, states and spectra all ask of a table's columns.
#pragma once

#include <pairfold/io/table.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace pairfold::io::detail {

using Columns = std::vector<std::size_t>;

bool has_header(const Table& table);

/// Whether a column holds labels or notes, and not numbers that all have a fault such as "1,234.5".
bool holds_words(const Table& table, std::size_t column);

/// Whether a column holds 0, 1, 2... or 1, 2, 3...
bool counts_rows(const Table& table, std::size_t column);

/// Whether its name and its values both say that a column numbers or names the rows.
bool labels_rows(const Table& table, std::size_t column);

/// All columns but those that label the rows. Without a header, a first column that counts the rows
/// is left out if there are more than `most` columns.
Columns data_columns(const Table& table, std::size_t most);

/// Columns whose names differ only by x, y, z, or by a last digit that counts from 0 or 1.
struct NamedVector {
  std::string pattern;  ///< The names' key with a star for that difference: "start*", "*1".
  Columns columns;      ///< In the order of the axes.
};

/// The vectors of 2 or 3 components among some columns, in the order of their first.
std::vector<NamedVector> vectors_in(const Table& table, const Columns& among, std::size_t size);

/// The same columns in the order of the axes, if they are one such vector.
Columns in_order_of_axes(const Table& table, const Columns& columns);

/// The column for each choice, which is a name or a number from 1. Throws Error.
Columns resolve_columns(const Table& table, const std::vector<std::string>& choices);

/// `the header has "a", "b"`, or `the file has no header`.
std::string describe_names(const Table& table);

}  // namespace pairfold::io::detail
