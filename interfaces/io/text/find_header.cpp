#include <pairfold/io/detail/layout.hpp>

#include <pairfold/io/detail/cells.hpp>
#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/text.hpp>

#include <optional>

namespace pairfold::io::detail {
namespace {

using Names = std::vector<std::string>;

bool in_brackets(std::string_view cell) { return starts_with(cell, "(") || starts_with(cell, "["); }

bool is_unit(std::string_view cell) {
  return cell.empty() || in_brackets(cell) ||
         is_one_of(lower_case(cell),
                   {"-",  "%",         "a.u.",      "au",   "arb.", "b",    "m",     "cm",   "mm",
                    "um", "\xC2\xB5m", "\xCE\xBCm", "nm",   "km",   "cm-1", "cm^-1", "1/cm", "ev",
                    "hz", "thz",       "s",         "km/s", "m/s",  "pa",   "mpa",   "gpa"});
}

// The names that the commands look for. They tell a header from other lines of words.
bool is_familiar(std::string_view name) {
  return is_one_of(name_key(name), {"x", "y", "z", "x1", "y1", "z1", "x2", "y2", "z2", "bx", "by",
                                    "bz", "k", "n", "wavenumber", "wavelength"});
}

std::ptrdiff_t count_familiar(const Names& names) {
  return std::count_if(names.begin(), names.end(), is_familiar);
}

Names split_names(std::string_view line, char separator) {
  Cells cells = split_cells(line, separator);
  cells.resize(filled_width(cells));
  Names names;
  for (const std::string_view cell : cells) {
    if (separator == ' ' && in_brackets(cell) && !names.empty()) {
      names.back().append(" ").append(cell);
    } else {
      names.emplace_back(cell);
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
    // NumPy's savetxt, for one, writes a header as given, whatever separates the numbers.
    for (const char separator : separators) {
      names = split_names(line.text, separator);
      if (names.size() == width() && count_familiar(names) > 0) return names;
    }
    return std::nullopt;
  }

  bool holds_units(const Line& line) const {
    const Cells cells = split_cells(line.text, separator_);
    return std::all_of(cells.begin(), cells.end(), is_unit);
  }

  /// Puts each unit in brackets after its name.
  Names with_units(Names names, const Line& line) const {
    const Cells units = split_cells(line.text, separator_);
    // Blanks cannot show which column lacks a unit, so they go to the first columns.
    for (std::size_t i = 0; i < std::min(names.size(), units.size()); ++i) {
      const std::string unit(units[i]);
      if (unit.empty() || names[i].empty()) continue;
      names[i] += in_brackets(unit) ? ' ' + unit : " (" + unit + ')';
    }
    return names;
  }

 private:
  Cells row_;
  std::size_t width_;
  char separator_;
};

}  // namespace

Header find_header(const Lines& lines, const Body& body, const std::filesystem::path& path) {
  const Line& first_row = lines.content[body.first];
  const HeaderFinder finder(first_row, body.separator);

  if (body.first > 0) {
    const Line& nearest = lines.content[body.first - 1];
    const Names words = split_names(nearest.text, body.separator);
    if (body.first > 1) {
      const Line& above = lines.content[body.first - 2];
      if (const auto names = finder.names_in(above)) {
        if (finder.holds_units(nearest)) return {finder.with_units(*names, nearest), above.number};
        if (count_familiar(*names) >= 2 && count_familiar(words) == 0) {
          fail(path, nearest.number,
               in_quotes(nearest.text) +
                   " is not a row of numbers; if it holds units, put each in brackets");
        }
      }
    }
    if (const auto names = finder.names_in(nearest)) return {*names, nearest.number};

    // Too few names may mean that decimal commas or thousands separators have split the numbers.
    const bool adjacent = nearest.number + 1 == first_row.number;
    if ((adjacent && body.separator != ' ' && words.size() >= 2) || count_familiar(words) >= 2) {
      fail(path, first_row.number,
           counted(finder.width(), "value") + ", but the header on line " +
               std::to_string(nearest.number) + " has " + counted(words.size(), "name"));
    }
  }

  // NumPy and gnuplot keep the header in a comment.
  for (auto comment = lines.comments.rbegin(); comment != lines.comments.rend(); ++comment) {
    if (comment->number > first_row.number) continue;
    const auto names = finder.names_in(*comment);
    if (!names || take_census(Cells(names->begin(), names->end())).numeric() > 0) continue;
    if (comment->number + 1 == first_row.number || count_familiar(*names) >= 2) {
      return {*names, comment->number};
    }
  }
  return {Names(finder.width()), first_row.number};
}

}  // namespace pairfold::io::detail
