#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

/// In order of preference. A space stands for any run of spaces and tabs.
inline constexpr std::array<char, 4> separators = {';', '\t', ',', ' '};

/// Stands for any run of tabs, which line up the columns of some files.
inline constexpr char tabs = '\v';

using Cells = std::vector<std::string_view>;

/// Replaces `cells` with the line's, less their quotes and the blanks around them.
void split_cells(std::string_view line, char separator, Cells& cells);
Cells split_cells(std::string_view line, char separator);

/// A text as a cell of a CSV file, with an apostrophe before what a spreadsheet would run as a
/// formula; and back, from a cell that `split_cells` gave.
std::string cell_of_text(const std::string& text);
std::string text_of_cell(std::string_view cell);

/// The number of cells up to the last one that is not empty.
std::size_t filled_width(const Cells& cells);

/// The number of empty cells before the first one that is not.
std::size_t empty_margin(const Cells& cells);

/// #N/A, #DIV/0! and their kin.
bool is_spreadsheet_error(std::string_view cell);

/// Digits with marks between them, such as 1,234.5 or 1'234, that are not one number.
bool has_thousands_separators(std::string_view cell);

/// A unit, or nothing, as a row under the header has them.
bool is_unit(std::string_view cell);

/// How many are names that the commands look for. They tell a header from other lines of words.
std::size_t count_familiar(const Cells& names);

/// What a line's cells hold, which tells data from titles and names.
struct Census {
  std::size_t numbers = 0;
  std::size_t damaged = 0;  ///< Meant as numbers: NaN, n/a, #DIV/0!, 1.2.3, 1.5kg.
  std::size_t words = 0;
  bool starts_with_number = false;

  std::size_t numeric() const { return numbers + damaged; }
};

Census take_census(const Cells& cells);

}  // namespace pairfold::io::detail
