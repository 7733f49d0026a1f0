#include <pairfold/io/detail/layout.hpp>

#include <pairfold/io/detail/cells.hpp>
#include <pairfold/io/detail/input_file.hpp>

#include <algorithm>

namespace pairfold::io::detail {
namespace {

// Each line votes with its count of numbers, weighted by their share of its cells.
double votes_for(char separator, const std::vector<Line>& lines) {
  constexpr std::size_t sample_size = 1000;
  double votes = 0;
  for (std::size_t i = 0; i < std::min(lines.size(), sample_size); ++i) {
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

// A footer follows a gap, opens with a line of words alone, and has no line that looks like a row.
std::size_t find_footer(const std::vector<Line>& lines, char separator, std::size_t sure_row) {
  std::size_t footer = lines.size();
  for (std::size_t i = lines.size() - 1; i > sure_row; --i) {
    const Census census = take_census(split_cells(lines[i].text, separator));
    if (is_plain_row(census) || census.numeric() > census.words) break;
    const bool follows_gap = lines[i].number > lines[i - 1].number + 1;
    if (follows_gap && census.numeric() == 0) footer = i;
  }
  return footer;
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
  return {separator, first, find_footer(lines, separator, sure_row)};
}

}  // namespace pairfold::io::detail
