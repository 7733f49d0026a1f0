#include <pairfold/io/table.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>

#include <utility>

namespace pairfold::io {

Table::Table(std::vector<std::string> names, std::vector<double> values, Source source)
    : names_(std::move(names)), values_(std::move(values)), source_(std::move(source)) {
  if (names_.empty() || values_.size() % names_.size() != 0) {
    throw Error("pairfold::io::Table: " + std::to_string(values_.size()) +
                " values do not fill rows of " + counted(names_.size(), "column"));
  }
  source_.texts.resize(names_.size());
}

const std::vector<double>& Table::values() const {
  for (std::size_t column = 0; column < columns(); ++column) require_numbers(column);
  return values_;
}

std::size_t Table::line(std::size_t row) const {
  return source_.lines.empty() ? row + 1 : source_.lines[row];
}

std::string Table::where(std::size_t row) const {
  return file().string() + (source_.lines.empty() ? ", row " : ", line ") +
         std::to_string(line(row));
}

Table Table::select(const std::vector<std::size_t>& chosen) const {
  if (rows() * chosen.size() > max_values) {
    fail(file(), "the chosen columns are over the limit of " + counted(max_values, "value"));
  }
  std::vector<std::string> names;
  names.reserve(chosen.size());
  for (const std::size_t column : chosen) names.push_back(names_.at(column));
  std::vector<double> values;
  values.reserve(rows() * chosen.size());
  for (std::size_t row = 0; row < rows(); ++row) {
    for (const std::size_t column : chosen) values.push_back((*this)(row, column));
  }
  return {std::move(names), std::move(values), {source_.file, source_.lines, {}}};
}

Table Table::select_rows(const std::vector<std::size_t>& chosen) const {
  Source source{source_.file, {}, source_.texts};
  for (Text& text : source.texts) text.cells.clear();
  std::vector<double> values;
  for (const std::size_t row : chosen) {
    const double* first = &values_.at(row * columns());
    values.insert(values.end(), first, first + columns());
    if (is_text()) source.lines.push_back(line(row));
  }
  return {names_, std::move(values), std::move(source)};
}

void Table::require_numbers(std::size_t column) const {
  if (const Text* text = text_in(column)) throw Error(text->error);
}

}  // namespace pairfold::io
