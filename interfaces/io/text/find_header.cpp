#include "layout.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>
#include "cells.hpp"

#include <optional>

namespace pairfold::io::detail {
namespace {

using Names = std::vector<std::string>;

bool in_brackets(std::string_view cell) { return starts_with(cell, "(") || starts_with(cell, "["); }

Cells cells_of(const Names& names) { return {names.begin(), names.end()}; }

std::size_t familiar(const Names& names) { return count_familiar(cells_of(names)); }

bool takes_no_unit(const std::string& name) {
  return is_one_of(name_key(name), {"id", "index", "name", "state", "status", "e", "ecc", "n"});
}

// East Asian keyboards type brackets of their own.
std::string with_plain_brackets(std::string_view cell) {
  std::string name;
  while (!cell.empty()) {
    const bool wide = starts_with(cell, "（") || starts_with(cell, "［");
    const bool closes = starts_with(cell, "）") || starts_with(cell, "］");
    name += wide ? '(' : closes ? ')' : cell[0];
    cell.remove_prefix(wide || closes ? 3 : 1);
  }
  return name;
}

Names split_names(std::string_view line, char separator) {
  Cells cells = split_cells(line, separator);
  cells.resize(filled_width(cells));
  Names names;
  for (const std::string_view cell : cells) {
    if (separator == ' ' && in_brackets(cell) && !names.empty()) {
      names.back().append(" ").append(cell);
    } else {
      names.push_back(with_plain_brackets(cell));
    }
  }
  return names;
}

class HeaderFinder {
 public:
  HeaderFinder(const Line& first_row, char separator)
      : row_(split_cells(first_row.text, separator)),
        width_(filled_width(row_)),
        separator_(separator) {}

  std::size_t width() const { return width_; }

  /// The line's names, if there is one for each cell of the first row.
  std::optional<Names> names_in(const Line& line) const {
    Names names = split_names(line.text, separator_);
    if (names.size() >= width() && names.size() <= row_.size()) return names;
    if (separator_ == '\t' && (names = split_names(line.text, tabs)).size() == width()) {
      return names;
    }
    // NumPy's savetxt, for one, writes a header as given, whatever separates the numbers.
    for (const char separator : separators) {
      names = split_names(line.text, separator);
      if (names.size() == width() && familiar(names) > 0) return names;
    }
    return std::nullopt;
  }

  /// The line's units, if that is all that it has.
  std::optional<Cells> units_in(const Line& line) const {
    for (const char separator : {separator_, ',', ' '}) {
      const Cells cells = split_cells(line.text, separator);
      const auto known = [&](std::string_view cell) {
        return is_unit(cell) || (width() > 2 && measure_of(cell));
      };
      if (filled_width(cells) > 0 && std::all_of(cells.begin(), cells.end(), known)) return cells;
    }
    return std::nullopt;
  }

  /// Puts each unit in brackets after its name.
  static Names with_units(Names names, const Cells& units) {
    // Blanks cannot show which columns lack a unit, so the names must, or else the last ones do.
    const std::size_t bare = std::count_if(names.begin(), names.end(), takes_no_unit);
    const bool skips = units.size() + bare == names.size();
    auto unit = units.begin();
    for (std::string& name : names) {
      if (unit == units.end()) break;
      if (skips && takes_no_unit(name)) continue;
      const std::string text(*unit++);
      if (text.empty() || name.empty()) continue;
      const std::string stated = parse_label(name).unit;
      if (!stated.empty() && stated == parse_label("x (" + text).unit) continue;
      name += in_brackets(text) ? ' ' + text : " (" + text + ')';
    }
    return names;
  }

 private:
  Cells row_;
  std::size_t width_;
  char separator_;
};

std::optional<Header> header_among_titles(const Lines& lines, const Body& body,
                                          const HeaderFinder& finder,
                                          const std::filesystem::path& path) {
  if (body.top == 0) return {};
  const Line& nearest = lines.content[body.top - 1];
  const Names words = split_names(nearest.text, body.separator);
  if (body.top > 1) {
    const Line& above = lines.content[body.top - 2];
    if (const auto names = finder.names_in(above)) {
      if (const auto units = finder.units_in(nearest)) {
        return Header{HeaderFinder::with_units(*names, *units), above.number};
      }
      if (familiar(*names) >= 2 && familiar(words) == 0) {
        fail(path, nearest.number,
             in_quotes(nearest.text) +
                 " is not a row of numbers; if it holds units, put each in brackets");
      }
    }
  }
  if (const auto names = finder.names_in(nearest)) return Header{*names, nearest.number};

  // Too few names may mean that decimal commas or thousands separators have split the numbers.
  const std::size_t first_row = lines.content[body.first].number;
  const bool adjacent = nearest.number + 1 == first_row;
  if ((adjacent && body.separator != ' ' && words.size() >= 2) || familiar(words) >= 2) {
    fail(path, first_row,
         counted(finder.width(), "value") + ", but the header on line " +
             std::to_string(nearest.number) + " has " + counted(words.size(), "name"));
  }
  return {};
}

bool is_prose(const Names& words) {
  return std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return is_one_of(lower_case(word), {"the", "of", "for", "from", "with", "and", "at", "to"});
  });
}

// NumPy and gnuplot keep the header in a comment.
std::optional<Header> header_among_comments(const std::vector<Line>& comments, std::size_t top_line,
                                            const HeaderFinder& finder) {
  for (auto comment = comments.rbegin(); comment != comments.rend(); ++comment) {
    if (comment->number > top_line) continue;
    const auto above = std::next(comment);
    const bool adjacent = comment->number + 1 == top_line;
    if (adjacent && above != comments.rend() && above->number + 1 == comment->number &&
        finder.units_in(*comment)) {
      if (const auto names = finder.names_in(*above)) return Header{*names, above->number};
    }
    const auto names = finder.names_in(*comment);
    if (!names || take_census(cells_of(*names)).numeric() > 0 || is_prose(*names)) continue;
    if (adjacent || familiar(*names) >= 2) return Header{*names, comment->number};
  }
  return {};
}

}  // namespace

Header find_header(const Lines& lines, Body& body, const std::filesystem::path& path) {
  if (auto header = find_header_over_row_numbers(lines.content, body)) return std::move(*header);
  const HeaderFinder finder(lines.content[body.first], body.separator);
  const std::size_t top_line = lines.content[body.top].number;

  std::optional<Header> header = header_among_titles(lines, body, finder, path);
  if (!header) header = header_among_comments(lines.comments, top_line, finder);
  if (!header) header = find_numbered_header(lines.content, body, path);
  if (!header) return {Names(finder.width()), lines.content[body.first].number};

  // The row of units may be a comment.
  for (const Line& comment : lines.comments) {
    if (comment.number != header->line + 1 || comment.number > top_line) continue;
    if (const auto units = finder.units_in(comment)) {
      header->names = HeaderFinder::with_units(std::move(header->names), *units);
    }
  }
  return std::move(*header);
}

}  // namespace pairfold::io::detail
