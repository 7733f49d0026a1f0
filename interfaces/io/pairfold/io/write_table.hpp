#pragma once

#include <pairfold/io/table.hpp>

#include <filesystem>
#include <functional>

namespace pairfold::io {

/// A last column of a CSV file, or a cell array in a .mat file. A .npy file has no place for it.
struct TextColumn {
  std::string name;
  std::function<std::string(std::size_t row)> cell;
};

/// Writes a table whole or not at all, in the format that the extension names: .csv (a header and
/// 17 digits), .npy (rows by columns) or .mat (a variable for each column). An empty path sends CSV
/// to standard output. `mat_names`, if given, name the variables of a .mat file. Throws Error.
void write_table(const std::filesystem::path& path, const Table& table,
                 const std::vector<std::string>& mat_names = {},
                 const std::vector<TextColumn>& texts = {});

/// Fills in a value for each column of one row.
using RowMaker = std::function<void(std::size_t row, double* values)>;

/// CSV as `write_table` gives it, for rows that are too many to hold in memory.
void write_csv(const std::filesystem::path& path, const std::vector<std::string>& names,
               std::size_t rows, const RowMaker& make_row,
               const std::vector<TextColumn>& texts = {});

/// Standard output, the empty path, takes CSV too.
bool is_csv_path(const std::filesystem::path& path);

/// Whether `write_table` knows the extension.
bool is_table_path(const std::filesystem::path& path);

/// Throws the Error that `write_table` would for an unknown extension or a place that cannot be
/// written, so that a caller can fail before a long computation.
void check_table_path(const std::filesystem::path& path);

}  // namespace pairfold::io
