#include <pairfold/io/detail/lengths.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/label.hpp>
#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/geometry.hpp>

namespace pairfold::io {
namespace {

using detail::in_quotes;
using detail::Label;

bool is_length(const Label& label) {
  return label.measure && label.measure->kind == detail::Measure::Kind::length;
}

bool same_unit(const Label& a, const Label& b) {
  return is_length(a) && is_length(b) ? a.measure->size == b.measure->size : a.unit == b.unit;
}

void convert(Table& table, std::size_t column, const Label& from, const Label& to) {
  if (!same_unit(from, to)) {
    if (!is_length(from) || !is_length(to)) {
      detail::fail(table.file(), "cannot convert " + in_quotes(table.names()[column]) + " from " +
                                     in_quotes(from.unit) + " to " + in_quotes(to.unit));
    }
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const double value =
          detail::rescaled(table(row, column), from.measure->size, to.measure->size);
      if (!std::isfinite(value)) throw Error(table.where(row) + ": too large in " + to.unit);
      table.set(row, column, value);
    }
  }
  const Label own = detail::parse_label(table.names()[column]);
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
      detail::fail(table.file(), in_quotes(table.names()[i]) +
                                     " has no unit, and the columns beside it differ in theirs");
    }
    labels[i] = *stated;
  }
}

}  // namespace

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
  const Label label = detail::parse_label(table.names()[0]);
  return is_length(label) ? std::optional(label.measure->size / detail::metre) : std::nullopt;
}

Table in_unit_of(Table table, const Table& reference) {
  const Label from = detail::parse_label(table.names()[0]);
  const Label to = detail::parse_label(reference.names()[0]);
  if (from.unit.empty() || to.unit.empty() || same_unit(from, to)) return table;
  // Brackets that hold no length on either side may be notes, such as "(before)" and "(after)".
  if (!is_length(from) && !is_length(to)) return table;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    // Only a table of mixed quantities has a column in another unit than its first.
    const Label own = detail::parse_label(table.names()[column]);
    if (own.unit.empty() || same_unit(own, from)) convert(table, column, from, to);
  }
  return table;
}

}  // namespace pairfold::io
