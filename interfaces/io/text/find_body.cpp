#include "layout.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "cells.hpp"

#include <algorithm>

namespace pairfold::io::detail {
namespace {

// Each line votes with its count of numbers, weighted by their share of its cells.
double votes_for(char separator, const std::vector<Line>& lines) {
  constexpr std::size_t sample_size = 1000;
  double votes = 0;
  for (std::size_t i = 0, sampled = 0; i < lines.size() && sampled < sample_size; ++i) {
    // A depth camera's frame may start with thousands of rows of NaN.
    if (std::none_of(lines[i].text.begin(), lines[i].text.end(), is_digit)) continue;
    ++sampled;
    const Cells cells = split_cells(lines[i].text, separator);
    const Census census = take_census(cells);
    if (cells.size() < 2 || census.numeric() == 0) continue;
    // Spaces would also find the numbers in a title's prose.
    if (separator == ' ' && census.words > 0) continue;
    const auto grouped = std::count_if(cells.begin(), cells.end(), has_thousands_separators);
    const double numbers = static_cast<double>(census.numbers) + static_cast<double>(grouped);
    votes += numbers * numbers / static_cast<double>(census.numeric() + census.words);
  }
  return votes;
}

char find_separator(const std::vector<Line>& lines) {
  const bool has_commas = !lines.empty() && lines.back().text.find(',') != std::string_view::npos;
  char best = has_commas ? ',' : ' ';
  double most_votes = 0;
  for (const char separator : separators) {
    if (const double votes = votes_for(separator, lines); votes > most_votes) {
      best = separator;
      most_votes = votes;
    }
  }
  return best;
}

bool is_plain_row(const Census& census) {
  return census.starts_with_number && (census.numbers >= 2 || census.numeric() >= census.words);
}
bool is_labelled_row(const Census& census) { return census.numbers >= 2; }
bool has_numeric_cell(const Census& census) { return census.numeric() > 0; }

// The first line that is surely a row, by the strictest test that any line passes.
std::size_t find_sure_row(const std::vector<Line>& lines, char separator) {
  for (const auto test : {is_plain_row, is_labelled_row, has_numeric_cell}) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (test(take_census(split_cells(lines[i].text, separator)))) return i;
    }
  }
  return lines.size();
}

bool may_be_row(const Cells& cells, std::size_t width) {
  const Census census = take_census(cells);
  return census.numeric() > census.words || (census.numeric() > 0 && filled_width(cells) == width);
}

// ">>>>>Begin Data<<<<<", "$$EOE", "[EndOfFile]" or "END", and not a row that has lost its numbers.
bool is_marker(const Line& line, char separator) {
  const Cells cells = split_cells(line.text, separator);
  if (filled_width(cells) == 0 || take_census(cells).numeric() > 0) return false;
  const std::string text = lower_case(cells.at(0));
  const Words words = words_in(text);
  if (!words.empty() && (starts_with(words[0], "endof") ||
                         is_one_of(words[0], {"begin", "end", "enddata", "eof", "eod", "stop"}))) {
    return true;
  }
  const bool alone = filled_width(cells) == 1 && text.find_first_of("[<@&/") == 0;
  return alone || (text.size() > 1 && text[0] == text[1] && text.find_first_of("<>$*=-") == 0);
}

// A footer follows a gap or is a marker, opens with a line of words alone, and has no line that
// looks like a row.
std::size_t find_footer(const std::vector<Line>& lines, char separator, std::size_t sure_row) {
  std::size_t footer = lines.size();
  for (std::size_t i = lines.size() - 1; i > sure_row; --i) {
    const Census census = take_census(split_cells(lines[i].text, separator));
    if (is_plain_row(census) || census.numeric() > census.words) break;
    const bool follows_gap = lines[i].number > lines[i - 1].number + 1;
    if ((follows_gap && census.numeric() == 0) || is_marker(lines[i], separator)) footer = i;
  }
  return footer;
}

// Programs for point clouds write the number of rows above them.
void pass_over_count(const std::vector<Line>& lines, Body& body,
                     const std::filesystem::path& path) {
  const Cells cells = split_cells(lines[body.first].text, body.separator);
  if (body.first + 1 == body.end || filled_width(cells) != 1 || !is_whole_number(cells[0]) ||
      filled_width(split_cells(lines[body.first + 1].text, body.separator)) < 2 ||
      cells[0] == "0") {
    return;
  }
  const std::size_t rows = body.end - body.first - 1;
  if (parse_number(cells[0]) != static_cast<double>(rows)) {
    fail(path, lines[body.first].number,
         in_quotes(cells[0]) + " is neither a whole row nor the count of the " +
             counted(rows, "row") + " under it");
  }
  ++body.first;
}

// A header such as "[nm]" or "begin,end" has as many cells as a row.
void pass_over_opening_marker(const std::vector<Line>& lines, Body& body) {
  if (body.top == 0 || !is_marker(lines[body.top - 1], body.separator)) return;
  const auto width = [&](std::size_t i) {
    return filled_width(split_cells(lines[i].text, body.separator));
  };
  const bool has_arrows = lines[body.top - 1].text.find(">>") != std::string_view::npos;
  if (has_arrows || width(body.top - 1) != width(body.first)) --body.top;
}

// Empty cells only line the columns up if each row has as many others, and no name is over them.
bool is_lined_up_by_tabs(const std::vector<Line>& lines, const Body& body) {
  const auto width = [&](std::size_t i, char separator) {
    return filled_width(split_cells(lines[i].text, separator));
  };
  const auto has_gap = [](const Line& line) {
    return trim(line.text).find("\t\t") != std::string_view::npos;
  };
  const auto first = lines.begin() + static_cast<std::ptrdiff_t>(body.first);
  if (std::none_of(first, lines.begin() + static_cast<std::ptrdiff_t>(body.end), has_gap)) {
    return false;
  }
  const std::size_t cells = width(body.first, tabs);
  for (std::size_t i = body.first; i < body.end; ++i) {
    if (width(i, tabs) != cells) return false;
  }
  return body.top == 0 || width(body.top - 1, tabs) <= cells;
}

}  // namespace

Body find_body(const std::vector<Line>& lines, const std::filesystem::path& path) {
  const char separator = find_separator(lines);
  const std::size_t sure_row = find_sure_row(lines, separator);
  if (sure_row == lines.size()) {
    fail(path, "the file has no rows of numbers separated by commas, semicolons, tabs or spaces");
  }
  const std::size_t width = filled_width(split_cells(lines[sure_row].text, separator));
  std::size_t first = sure_row;
  while (first > 0 && may_be_row(split_cells(lines[first - 1].text, separator), width)) --first;
  Body body{separator, first, find_footer(lines, separator, sure_row), first};
  pass_over_count(lines, body, path);
  pass_over_opening_marker(lines, body);
  if (separator == '\t' && is_lined_up_by_tabs(lines, body)) body.separator = tabs;
  return body;
}

}  // namespace pairfold::io::detail
