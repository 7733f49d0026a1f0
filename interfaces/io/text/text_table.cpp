#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "cells.hpp"
#include "io/formats.hpp"
#include "layout.hpp"

#include <limits>
#include <utility>

namespace pairfold::io::detail {
namespace {

/// Watches a file's numbers for signs that a comma or point in them separates thousands.
class DecimalMarks {
 public:
  void note(std::string_view number, std::size_t line) {
    if (point_.text.empty() && number.find('.') != npos) point_ = {number, line};
    if (const std::size_t comma = number.find(','); comma != npos) {
      if (comma_.text.empty()) comma_ = {number, line};
      comma_is_decimal_ = comma_is_decimal_ || !may_group_thousands(number, comma);
    }
  }

  void check(const std::filesystem::path& path) const {
    if (comma_.text.empty()) return;
    if (!point_.text.empty()) {
      fail(path, comma_.number,
           in_quotes(comma_.text) + " has a comma, but " + in_quotes(point_.text) + " on line " +
               std::to_string(point_.number) +
               " has a point; use one decimal mark and no thousands separators");
    }
    if (!comma_is_decimal_) {
      fail(path, comma_.number,
           "the comma in " + in_quotes(comma_.text) +
               " may mark decimals or thousands; use decimal points and no thousands separators");
    }
  }

 private:
  static bool may_group_thousands(std::string_view number, std::size_t comma) {
    const std::size_t first_digit = number.find_first_of("0123456789");
    return first_digit < comma && comma - first_digit <= 3 && number[first_digit] != '0' &&
           number.size() == comma + 4 && number.find_first_of("eEdD") == npos;
  }

  Line point_{};
  Line comma_{};
  bool comma_is_decimal_ = false;
};

std::string why_not_a_number(std::string_view cell) {
  if (cell.empty()) return "the cell is empty";
  if (parse_number(cell)) return in_quotes(cell) + " is not a finite number";
  if (has_thousands_separators(cell)) {
    return in_quotes(cell) + " is not a number; remove any thousands separators";
  }
  return in_quotes(cell) + " is not a number";
}

/// Turns lines into rows. A named column without any number holds labels or notes, and is an error
/// only for a caller that reads it.
class RowReader {
 public:
  RowReader(Header header, std::size_t margin, char separator, Holes holes,
            NamesLabels names_labels, const std::filesystem::path& path)
      : header_(std::move(header)),
        margin_(margin),
        separator_(separator),
        holes_(holes),
        keeps_text_(names_labels != nullptr) {
    header_.names.erase(header_.names.begin(),
                        header_.names.begin() + static_cast<std::ptrdiff_t>(margin));
    has_number_.resize(columns());
    for (const std::string& name : header_.names)
      is_label_.push_back(keeps_text_ && names_labels(name));
    source_.file = path;
    source_.texts.resize(columns());
    has_row_names_ = columns() > 1 && !header_.names[1].empty();
  }

  std::size_t columns() const { return header_.names.size(); }

  void reserve(std::size_t rows, std::size_t most_values) {
    values_.reserve(std::min(rows * columns(), most_values));
    source_.lines.reserve(rows);
  }

  void read(const Line& line) {
    split_cells(line.text, separator_, cells_);
    check_width(line);
    if (separator_ == ',') refuse_split_thousands(line);
    for (std::size_t column = 0; column < columns(); ++column) {
      values_.push_back(read_cell(cells_[margin_ + column], line.number, column));
    }
    source_.lines.push_back(line.number);
  }

  Table finish() && {
    marks_.check(source_.file);
    if (std::find(has_number_.begin(), has_number_.end(), true) == has_number_.end()) {
      if (source_.texts.front().error.empty())
        fail(source_.file, "the table has no number but NaN");
      throw Error(source_.texts.front().error);
    }
    return {std::move(header_.names), std::move(values_), std::move(source_)};
  }

 private:
  void check_width(const Line& line) const {
    const std::size_t width = margin_ + columns();
    const std::size_t filled = filled_width(cells_);
    const std::size_t skipped = std::min(empty_margin(cells_), margin_);
    if (cells_.size() >= width && filled <= width && skipped == margin_) return;
    fail(source_.file, line.number,
         in_quotes(trim(line.text)) + " has " + counted(filled - skipped, "value") + ", but line " +
             std::to_string(header_.line) + " has " + counted(columns(), "column"));
  }

  // No program writes the 000 of 1,000 as a number, unless it pads them all to one width.
  void refuse_split_thousands(const Line& line) const {
    for (std::size_t i = margin_ + 1; i < margin_ + columns(); ++i) {
      const std::string_view cell = cells_[i];
      if (cell.size() < 3 || cell[0] != '0' || !is_digit(cell[1])) continue;
      if (!header_.names[i - margin_].empty() && !header_.names[i - margin_ - 1].empty()) continue;
      const std::string_view before = cells_[i - 1].substr(starts_with(cells_[i - 1], "-") ? 1 : 0);
      const std::string_view group = cell.substr(0, cell.find('.'));
      const auto as_wide = [&](std::string_view other) { return other.size() == cell.size(); };
      if (group.size() != 3 || !is_whole_number(group) || !is_whole_number(before) ||
          before.size() > 3 || before.data() + before.size() + 1 != cell.data()) {
        continue;
      }
      if (std::all_of(cells_.begin(), cells_.end(), as_wide)) return;
      fail(source_.file, line.number,
           in_quotes(std::string(cells_[i - 1]) + ',' + std::string(cell)) +
               " looks like one number; remove any thousands separators");
    }
  }

  double read_cell(std::string_view cell, std::size_t line, std::size_t column) {
    Table::Text& text = source_.texts[column];
    std::string& error = text.error;
    const std::string& name = header_.names[column];
    const auto number = parse_number(cell);
    if (holes_ == Holes::kept && number && std::isnan(*number)) return *number;
    const bool valid = number && std::isfinite(*number);
    if (is_label_[column] || (keeps_text_ && !valid)) text.cells.push_back(text_of_cell(cell));
    if (valid) {
      has_number_[column] = !is_label_[column];
      if (!is_label_[column]) marks_.note(cell, line);
    } else if (error.empty()) {
      error = located(source_.file, line,
                      "in column " + (name.empty() ? std::to_string(column + 1) : in_quotes(name)) +
                          ", " + why_not_a_number(cell));
      text.first = cell;
    } else if (cell != text.first) {
      text.varies = true;
    }
    const bool may_be_text = !name.empty() || (column == 0 && has_row_names_);
    if (!error.empty() && (has_number_[column] || !may_be_text)) throw Error(error);
    return valid ? *number : std::numeric_limits<double>::quiet_NaN();
  }

  Header header_;
  std::size_t margin_;
  char separator_;
  Holes holes_;
  bool keeps_text_;
  std::vector<bool> is_label_;
  bool has_row_names_ = false;
  Cells cells_;
  DecimalMarks marks_;
  std::vector<bool> has_number_;
  std::vector<double> values_;
  Table::Source source_;
};

// Its ## labels would pass for comments, and its scaled and packed values for plain columns.
void refuse_jcamp(const Lines& lines, const std::filesystem::path& path) {
  for (const Line& comment : lines.comments) {
    if (starts_with(comment.text, "XYDATA=") || starts_with(comment.text, "XYPOINTS=")) {
      fail(path, comment.number, "this is JCAMP-DX, not a plain table; export it as CSV");
    }
  }
}

// A spreadsheet's table need not start in its first column.
std::size_t find_margin(const Lines& lines, const Body& body, const Header& header) {
  std::size_t margin = empty_margin(Cells(header.names.begin(), header.names.end()));
  for (const std::size_t row : {body.first, body.end - 1}) {
    margin = std::min(margin, empty_margin(split_cells(lines.content[row].text, body.separator)));
  }
  return margin;
}

}  // namespace

Table parse_text_table(const Lines& lines, const std::filesystem::path& path, Holes holes,
                       NamesLabels names_labels) {
  refuse_jcamp(lines, path);
  Body body = find_body(lines.content, path);
  const Header header = find_header(lines, body, path);

  RowReader reader(header, find_margin(lines, body, header), body.separator, holes, names_labels,
                   path);
  const std::size_t rows = body.end - body.first;
  if (rows * reader.columns() > max_values) {
    fail(path, "the table is over the limit of " + counted(max_values, "value"));
  }
  std::size_t bytes = 0;
  for (const Line& line : lines.content) bytes += line.text.size();
  reader.reserve(rows, bytes);
  for (std::size_t i = body.first; i < body.end; ++i) reader.read(lines.content[i]);
  return std::move(reader).finish();
}

}  // namespace pairfold::io::detail
