#include "lengths.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/geometry.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

namespace pairfold::io {
namespace {

bool is_length(const Label& label) {
  return label.measure && label.measure->kind == Measure::Kind::length;
}

bool same_unit(const Label& a, const Label& b) {
  return is_length(a) && is_length(b) ? a.measure->size == b.measure->size : a.unit == b.unit;
}

void convert(Table& table, std::size_t column, const Label& from, const Label& to) {
  if (!same_unit(from, to)) {
    if (!is_length(from) || !is_length(to)) {
      fail(table.file(), "cannot convert " + in_quotes(table.names()[column]) + " from " +
                             in_quotes(from.unit) + " to " + in_quotes(to.unit));
    }
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const double value = rescaled(table(row, column), from.measure->size, to.measure->size);
      if (std::isinf(value)) throw Error(table.where(row) + ": too large in " + to.unit);
      table.set(row, column, value);
    }
  }
  const Label own = parse_label(table.names()[column]);
  if (!same_unit(own, to)) table.rename(column, own.key() + " (" + to.unit + ')');
}

/// Gives the labels without a unit the one that the others share.
void share_unit(const Table& table, std::vector<Label>& labels, std::size_t first,
                std::size_t end) {
  const Label* stated = nullptr;
  bool mixed = false;
  for (std::size_t i = first; i < end; ++i) {
    if (labels[i].unit.empty()) continue;
    mixed = mixed || (stated != nullptr && !same_unit(*stated, labels[i]));
    stated = &labels[i];
  }
  for (std::size_t i = first; i < end && stated != nullptr; ++i) {
    if (!labels[i].unit.empty()) continue;
    if (mixed) {
      fail(table.file(), in_quotes(table.names()[i]) +
                             " has no unit, and the columns beside it differ in theirs");
    }
    labels[i] = *stated;
  }
}

void read_title(const detail::Line& title, detail::TitledTable& file) {
  const auto words = detail::units_in_title(title.text);
  // "Units: b = 0.25 nm" says that the lengths are not in nm.
  if (!words.empty() && is_one_of(words[0], {"b", "a"})) return;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto measure = measure_of(words[i]);
    if (!measure || measure->kind != Measure::Kind::length || words[i] == "a") continue;
    const auto earlier = measure_of(file.unit);
    const bool scaled = i > 0 && (parse_number(words[i - 1]) || starts_with(words[i - 1], "10"));
    if (file.doubt.empty() && (scaled || (earlier && earlier->size != measure->size))) {
      file.doubt = located(file.table.file(), title.number,
                           "the title does not give one plain unit of length; put each "
                           "column's in the header, as in \"x (nm)\"");
    }
    file.unit = words_in(words[i])[0];
  }
}

}  // namespace

std::vector<std::string_view> detail::units_in_title(std::string_view title) {
  std::vector<std::string_view> words;
  const std::size_t colon = title.find_first_of(":=");
  if (colon == std::string_view::npos ||
      !is_one_of(name_key(title.substr(0, colon)),
                 {"unit", "units", "outputunits", "lengthunit", "lengthunits"})) {
    return words;
  }
  for (std::size_t at = colon + 1; at < title.size();) {
    const std::size_t end = std::min(title.find_first_of(",; \t", at), title.size());
    const std::string_view word = title.substr(at, end - at);
    if (!word.empty() && word != "in") words.push_back(word == "SI" ? "m" : word);
    at = end + 1;
  }
  return words;
}

detail::TitledTable detail::parse_titled_table(const Lines& lines,
                                               const std::filesystem::path& path, Holes holes) {
  TitledTable file{parse_text_table(lines, path, holes)};
  for (const auto* titles : {&lines.content, &lines.comments}) {
    for (const Line& title : *titles) read_title(title, file);
  }
  return file;
}

detail::TitledTable detail::decode_titled_table(std::string bytes,
                                                const std::filesystem::path& path, Holes holes) {
  if (is_npy(bytes, path)) return {parse_npy_table(bytes, path, holes)};
  const std::string text = decode_text(std::move(bytes), path);
  return parse_titled_table(split_lines(text, path), path, holes);
}

Table detail::with_title_unit(Table table, std::size_t positions, const TitledTable& file) {
  if (file.unit.empty()) return table;
  for (std::size_t column = 0; column < positions; ++column) {
    if (!parse_label(table.names()[column]).unit.empty()) return table;
  }
  if (!file.doubt.empty()) throw Error(file.doubt);
  for (std::size_t column = 0; column < positions; ++column) {
    const std::string key = parse_label(table.names()[column]).key();
    table.rename(column,
                 (key.empty() ? std::string(1, "xyz"[column % 3]) : key) + " (" + file.unit + ')');
  }
  return table;
}

Table detail::in_one_unit(Table table, std::size_t positions) {
  std::vector<Label> labels;
  for (const std::string& name : table.names()) labels.push_back(parse_label(name));
  share_unit(table, labels, 0, positions);
  share_unit(table, labels, positions, labels.size());
  if (labels[0].unit.empty()) return table;
  if (labels.back().unit.empty()) share_unit(table, labels, 0, labels.size());
  for (std::size_t column = 0; column < labels.size(); ++column) {
    convert(table, column, labels[column], labels[0]);
  }
  return table;
}

std::optional<double> length_unit(const Table& table) {
  const Label label = parse_label(table.names()[0]);
  return is_length(label) ? std::optional(label.measure->size / metre) : std::nullopt;
}

Table in_unit_of(Table table, const Table& reference) {
  const Label from = parse_label(table.names()[0]);
  const Label to = parse_label(reference.names()[0]);
  if (from.unit.empty() || to.unit.empty() || same_unit(from, to)) return table;
  // Brackets that hold no length on either side may be notes, such as "(before)" and "(after)".
  if (!is_length(from) && !is_length(to)) return table;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    // Only a table of mixed quantities has a column in another unit than its first.
    const Label own = parse_label(table.names()[column]);
    if (own.unit.empty() || same_unit(own, from)) convert(table, column, from, to);
  }
  return table;
}

}  // namespace pairfold::io
