// pandas and R number the rows, and the columns that have no names.
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "cells.hpp"
#include "layout.hpp"

#include <cmath>

namespace pairfold::io::detail {
namespace {

using Names = std::vector<std::string>;

Cells filled_cells(const Line& line, char separator) {
  Cells cells = split_cells(line.text, separator);
  cells.resize(filled_width(cells));
  return cells;
}

bool counts_from(std::size_t number, Cells::const_iterator first, Cells::const_iterator last) {
  return first != last && std::all_of(first, last, [&](std::string_view cell) {
           return cell == std::to_string(number++);
         });
}

bool has_numbered_rows(const std::vector<Line>& lines, const Body& body, std::size_t first) {
  Cells numbers;
  for (std::size_t i = first; i < body.end; ++i) {
    const Cells cells = split_cells(lines[i].text, body.separator);
    numbers.push_back(cells.empty() ? "" : cells[0]);
  }
  return counts_from(0, numbers.begin(), numbers.end()) ||
         counts_from(1, numbers.begin(), numbers.end());
}

bool starts_in_quotes(const Line& line) { return starts_with(trim(line.text), "\""); }
bool ends_in_quotes(const Line& line) { return ends_with(trim(line.text), "\""); }

// V1, V2 or X1, X2.
bool are_numbered_names(const Cells& cells) {
  std::size_t number = 0;
  return std::all_of(cells.begin(), cells.end(), [&](std::string_view cell) {
    return cell.size() > 1 && cell.substr(1) == std::to_string(++number);
  });
}

/// R's write.table, and pandas's to_string, have no name above the row numbers.
std::optional<Names> names_after_row_numbers(const std::vector<Line>& lines, const Body& body,
                                             std::size_t header) {
  const Line& row = lines[header + 1];
  const Cells cells = filled_cells(lines[header], body.separator);
  if (cells.empty() || cells.size() + 1 != filled_cells(row, body.separator).size()) return {};
  const bool numbered = counts_from(0, cells.begin(), cells.end());
  if (header == body.first && !numbered) return {};

  const bool quoted = starts_in_quotes(lines[header]) && starts_in_quotes(row) &&
                      (!ends_in_quotes(row) || count_familiar(cells) >= 2);
  const bool named = numbered || count_familiar(cells) >= 2 || are_numbered_names(cells);
  // Decimal commas would also give a row more cells than names.
  const bool unsplit = body.separator != ',' || row.text.find('.') != std::string_view::npos;
  if (!quoted && !(named && unsplit && has_numbered_rows(lines, body, header + 1))) return {};
  Names names(1);
  names.insert(names.end(), cells.begin(), cells.end());
  return names;
}

/// Whether a line such as ",0,1,2" or "nm,300,310" cannot be a row like the one under it.
bool heads_by_its_first_cell(const Cells& cells, const Cells& row) {
  if (cells.size() != row.size() || cells.empty() || row[0].empty()) return false;
  const auto numbers = std::find_if(cells.begin(), cells.end(), [](std::string_view cell) {
    return take_census({cell}).numeric() > 0;
  });
  if (numbers == cells.begin() || numbers == cells.end()) return false;
  if (counts_from(0, numbers, cells.end())) return cells[0].empty() || cells.size() > 2;
  if (cells[0].empty()) return is_one_of(row[0], {"0", "1"}) && is_whole_number(cells[1]);
  return cells.size() > 2 && (is_unit(cells[0]) || count_familiar({cells[0]}) == 1);
}

/// Whether the first of three rows lies where the other two lead.
bool continues(const Cells& first, const Cells& next, const Cells& third) {
  for (std::size_t column = 0; column < first.size(); ++column) {
    const auto at = [&](const Cells& cells) {
      return column < cells.size() ? parse_number(cells[column]).value_or(NAN) : NAN;
    };
    const double bend = std::abs(at(first) - 2 * at(next) + at(third));
    if (!(bend <= 0.25 * std::abs(at(third) - at(next)) + 0.02 * std::abs(at(next)))) return false;
  }
  return true;
}

/// How the rows under the first line spell their numbers.
struct Spelling {
  bool all_whole = true;
  bool mixed = false;       ///< A column has both 2 and 2.5, which pandas never writes.
  bool point_zero = false;  ///< There is a 2.0, so the writer would not have put 2 in a row.
};

Spelling spelling_of(const std::vector<Line>& lines, const Body& body, std::size_t width) {
  Spelling spelling;
  const Cells first = split_cells(lines[body.first + 1].text, body.separator);
  const auto is_whole = [](std::string_view cell) {
    return cell.find_first_of(".,eEdD") == std::string_view::npos;
  };
  Cells cells;
  for (std::size_t i = body.first + 1; i < body.end; ++i) {
    split_cells(lines[i].text, body.separator, cells);
    for (std::size_t column = 0; column < std::min({width, cells.size(), first.size()}); ++column) {
      const auto value = parse_number(cells[column]);
      if (!value) continue;
      const bool whole = is_whole(cells[column]);
      spelling.all_whole &= whole;
      spelling.mixed |= whole != is_whole(first[column]);
      spelling.point_zero |= !whole && *value == std::floor(*value);
    }
  }
  return spelling;
}

Header take_first_line(const std::vector<Line>& lines, Body& body, Names names) {
  return {std::move(names), lines[body.first++].number};
}

}  // namespace

std::optional<Header> find_header_over_row_numbers(const std::vector<Line>& lines, Body& body) {
  if (body.first + 1 < body.end) {
    const Cells cells = filled_cells(lines[body.first], body.separator);
    if (heads_by_its_first_cell(cells, filled_cells(lines[body.first + 1], body.separator))) {
      return take_first_line(lines, body, {cells.begin(), cells.end()});
    }
    if (auto names = names_after_row_numbers(lines, body, body.first)) {
      return take_first_line(lines, body, std::move(*names));
    }
  }
  if (body.first == 0 || body.top != body.first) return {};
  auto names = names_after_row_numbers(lines, body, body.first - 1);
  if (!names) return {};
  return Header{std::move(*names), lines[body.first - 1].number};
}

std::optional<Header> find_numbered_header(const std::vector<Line>& lines, Body& body,
                                           const std::filesystem::path& path) {
  const std::size_t rows = body.end - body.first - 1;
  if (rows == 0) return {};
  const auto row = [&](std::size_t i) {
    return filled_cells(lines[body.first + i], body.separator);
  };
  const Line& line = lines[body.first];
  const Cells cells = row(0);
  const bool from_zero = counts_from(0, cells.begin(), cells.end());
  const bool quoted = ends_in_quotes(line) && !ends_in_quotes(lines[body.first + 1]);
  if (quoted && (from_zero || counts_from(1, cells.begin(), cells.end()))) {
    return take_first_line(lines, body, {cells.begin(), cells.end()});
  }
  if (!from_zero || (rows >= 2 && continues(cells, row(1), row(2)))) return {};

  const Spelling spelling = spelling_of(lines, body, cells.size());
  if (spelling.all_whole || (spelling.mixed && cells.size() == 1)) return {};
  // Among this many rows of fractions, one that is exactly 0,1 is no accident.
  constexpr std::size_t many = 10;
  if (!spelling.mixed && (spelling.point_zero || (rows >= many && cells.size() > 1))) {
    return take_first_line(lines, body, {cells.begin(), cells.end()});
  }
  fail(path, line.number,
       in_quotes(trim(line.text)) +
           " may be a row, or the column numbers that pandas writes; remove it, or put names "
           "above it");
}

}  // namespace pairfold::io::detail
