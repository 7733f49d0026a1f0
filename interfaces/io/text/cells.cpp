#include <pairfold/io/detail/cells.hpp>

#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/number.hpp>

#include <cmath>

namespace pairfold::io::detail {
namespace {

constexpr auto npos = std::string_view::npos;

// A quote left open runs to the end of the line, and stays in the cell to be seen in a message.
std::size_t cell_end(std::string_view line, std::size_t start, char separator) {
  const auto separates = [=](char c) { return separator == ' ' ? is_blank(c) : c == separator; };
  std::size_t end = start;
  while (end < line.size() && is_blank(line[end]) && !separates(line[end])) ++end;
  while (end < line.size() && line[end] == '"') {
    end = std::min(line.find('"', end + 1), line.size() - 1) + 1;
  }
  while (end < line.size() && !separates(line[end])) ++end;
  return end;
}

std::string_view unquote(std::string_view cell) {
  const bool in_quotes = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return in_quotes ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

bool is_damaged_number(std::string_view cell) {
  if (is_spreadsheet_error(cell)) return true;
  if (is_one_of(lower_case(cell), {"na", "n/a", "null", "none", "missing", "?"})) return true;
  if (std::none_of(cell.begin(), cell.end(), is_digit)) return false;

  const bool names_a_column = std::string_view("eEdD").find(cell.front()) != npos;  // E1, d2
  if (!names_a_column && cell.find_first_not_of("0123456789eEdD+-.,;:/()'\"%$* \t") == npos) {
    return true;
  }
  // 1.5kg is a damaged number, but 300K, 1/cm and 2theta are names.
  const std::size_t after_digits = cell.find_first_not_of("+-0123456789");
  return after_digits != npos && (cell[after_digits] == '.' || cell[after_digits] == ',');
}

}  // namespace

void split_cells(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = cell_end(line, start, separator);
    if (end > start || separator != ' ') {
      cells.push_back(unquote(trim(line.substr(start, end - start))));
    }
    start = end + 1;
  }
}

Cells split_cells(std::string_view line, char separator) {
  Cells cells;
  split_cells(line, separator, cells);
  return cells;
}

std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

std::size_t empty_margin(const Cells& cells) {
  std::size_t margin = 0;
  while (margin < cells.size() && cells[margin].empty()) ++margin;
  return margin;
}

bool is_spreadsheet_error(std::string_view cell) {
  if (cell.size() < 3 || cell.front() != '#' || cell[1] < 'A' || cell[1] > 'Z') return false;
  return cell.back() == '!' || cell.back() == '?' || starts_with(cell, "#N/") || cell == "#NV";
}

bool has_thousands_separators(std::string_view cell) {
  constexpr std::string_view no_break_spaces = "\xC2\xA0\xE2\x80\xAF";
  const auto belongs = [=](char c) {
    return is_digit(c) || c == '.' || c == ',' || c == '\'' || no_break_spaces.find(c) != npos;
  };
  const std::string_view digits = cell.substr(starts_with(cell, "-") ? 1 : 0);
  return !digits.empty() && is_digit(digits.front()) && is_digit(digits.back()) &&
         std::all_of(digits.begin(), digits.end(), belongs) && !parse_number(cell);
}

Census take_census(const Cells& cells) {
  Census census;
  for (const std::string_view cell : cells) {
    if (cell.empty()) continue;
    const auto number = parse_number(cell);
    if (number && std::isfinite(*number)) {
      if (census.numeric() + census.words == 0) census.starts_with_number = true;
      ++census.numbers;
    } else if (number || is_damaged_number(cell)) {
      ++census.damaged;
    } else {
      ++census.words;
    }
  }
  return census;
}

}  // namespace pairfold::io::detail
