#pragma once

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pairfold::io {

/// Rows of numbers under column names, with enough of their origin to word a message.
class Table {
 public:
  /// A column of labels or notes. Its values are NaN.
  struct Text {
    std::string error;  ///< What reading it as numbers gives. Empty for a column of numbers.
    std::string first;  ///< Its first cell.
    bool varies = false;
    std::vector<std::string> cells = {};  ///< All of them, if the reader was asked to keep them.
  };

  /// What a reader knows of the file behind a table.
  struct Source {
    std::filesystem::path file;
    /// Each row's line, from 1. Empty for a binary file.
    std::vector<std::size_t> lines;
    std::vector<Text> texts;  ///< One for each column, or none.
  };

  /// `values` is row-major, with one column for each name. A name may be empty.
  Table(std::vector<std::string> names, std::vector<double> values, Source source = {});

  std::size_t rows() const { return values_.size() / columns(); }
  std::size_t columns() const { return names_.size(); }
  const std::vector<std::string>& names() const { return names_; }
  void rename(std::size_t column, std::string name) { names_.at(column) = std::move(name); }
  const std::filesystem::path& file() const { return source_.file; }

  /// Both indices start at 0. Throws Error for a column of labels or notes.
  double operator()(std::size_t row, std::size_t column) const {
    const double value = values_[row * columns() + column];
    if (std::isnan(value)) require_numbers(column);
    return value;
  }

  void set(std::size_t row, std::size_t column, double value) {
    values_[row * columns() + column] = value;
  }

  /// Null for a column of numbers.
  const Text* text_in(std::size_t column) const {
    return source_.texts[column].error.empty() ? nullptr : &source_.texts[column];
  }

  /// A column as it was written. Empty unless its reader kept it.
  const std::vector<std::string>& cells(std::size_t column) const {
    return source_.texts[column].cells;
  }

  /// All values, row-major. Throws Error if there is a column of labels or notes.
  const std::vector<double>& values() const;

  /// Whether it comes from a text file.
  bool is_text() const { return !source_.lines.empty(); }

  /// The row's line in a text file, or else its number; both start at 1.
  std::size_t line(std::size_t row) const;

  /// The start of a message about a row: "points.csv, line 7" or "points.npy, row 6".
  std::string where(std::size_t row) const;

  /// The column with this name. Letter case, spaces, underscores and a unit count only
  /// to tell two columns apart. Throws Error if two columns fit equally well.
  std::optional<std::size_t> find_column(std::string_view name) const;

  /// A table of these columns, in this order.
  Table select(const std::vector<std::size_t>& chosen) const;

  /// The same columns, with these rows and their lines.
  Table select_rows(const std::vector<std::size_t>& chosen) const;

 private:
  void require_numbers(std::size_t column) const;

  std::vector<std::string> names_;
  std::vector<double> values_;
  Source source_;
};

/// Reads CSV or one of its relatives, or a 1-D or 2-D .npy file; docs/guides/files.md lists the
/// forms. The result has at least one row, and its numbers are finite. Anything else throws an
/// Error that names the file, the line and the cause.
Table read_table(const std::filesystem::path& path);

}  // namespace pairfold::io
