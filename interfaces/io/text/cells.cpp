#include "cells.hpp"

#include <pairfold/io/label.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <cmath>

namespace pairfold::io::detail {
namespace {

/// The length of the date and hour that start a text, if blanks divide them. In the patterns a 9 is
/// any digit, and an A any letter.
std::size_t date_length(std::string_view text) {
  const auto fits = [](char pattern, char c) {
    return pattern == '9' ? is_digit(c) : pattern == 'A' ? is_letter(c) : pattern == c;
  };
  for (const std::string_view pattern :
       {"9 AAA 9999 99:", "99 AAA 9999 99:", "9999-99-99 99:", "99-AAA-9999 99:"}) {
    if (text.size() >= pattern.size() &&
        std::equal(pattern.begin(), pattern.end(), text.begin(), fits)) {
      return pattern.size();
    }
  }
  return 0;
}

// A quote left open runs to the end of the line, and stays in the cell to be seen in a message.
std::size_t cell_end(std::string_view line, std::size_t start, char separator) {
  const auto separates = [=](char c) { return separator == ' ' ? is_blank(c) : c == separator; };
  std::size_t end = start + (separator == ' ' ? date_length(line.substr(start)) : 0);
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

bool looks_like_formula(std::string_view text) {
  return text.find_first_of("=+-@") == 0 && !parse_number(text);
}

}  // namespace

std::string cell_of_text(const std::string& text) {
  std::string cell = looks_like_formula(text) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return text.find_first_of(",;\t\"\r\n") == npos ? cell : '"' + cell + '"';
}

std::string text_of_cell(std::string_view cell) {
  if (starts_with(cell, "'") && looks_like_formula(cell.substr(1))) cell.remove_prefix(1);
  std::string text;
  for (; !cell.empty(); cell.remove_prefix(starts_with(cell, "\"\"") ? 2 : 1)) text += cell[0];
  return text;
}

void split_cells(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = cell_end(line, start, separator == tabs ? '\t' : separator);
    const std::string_view cell = trim(line.substr(start, end - start));
    if (!cell.empty() || (separator != ' ' && separator != tabs)) cells.push_back(unquote(cell));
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

bool is_unit(std::string_view cell) {
  const std::string lower = lower_case(cell);
  // Alone, these letters are more often names.
  if (is_one_of(lower, {"a", "d", "h", "in"})) return false;
  return cell.empty() || starts_with(cell, "(") || starts_with(cell, "[") || measure_of(cell) ||
         is_one_of(lower, {"-",    "%",   "a.u.", "arb.", "b",   "cm-1", "cm^-1", "cm⁻¹",
                           "1/cm", "ev",  "mev",  "kev",  "hz",  "mhz",  "ghz",   "thz",
                           "pa",   "mpa", "gpa",  "kg",   "utc", "jd",   "mjd"});
}

std::size_t count_familiar(const Cells& names) {
  return std::count_if(names.begin(), names.end(), [](std::string_view name) {
    return is_one_of(
        parse_label(name).key(),
        {"x",  "y",  "z",  "vx", "vy", "vz", "x1",         "y1",         "z1",   "x2",  "y2",
         "z2", "bx", "by", "bz", "k",  "n",  "wavenumber", "wavelength", "raan", "argp"});
  });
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
