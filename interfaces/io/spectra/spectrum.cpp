#include <pairfold/io/spectrum.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "io/formats.hpp"
#include "quantity_label.hpp"
#include "spectrum_formats.hpp"

#include <array>
#include <numeric>
#include <tuple>
#include <utility>

namespace pairfold::io {
namespace {

using detail::Columns;
using Names = std::vector<std::string>;

/// No fraction of the light is this large, and nearly every percentage reaches it somewhere.
constexpr double least_percentage = 2;

// Instruments such as JASCO's put "XUNITS,1/CM" and "YUNITS,ABSORBANCE" among the titles.
void adopt_stated_units(const std::vector<detail::Line>& titles, Table& table) {
  std::array<bool, 2> settled{};  // So that no name is searched again for each title.
  for (const detail::Line& title : titles) {
    if (title.number >= table.line(0)) break;
    constexpr std::string_view marks = " \t,;:=\"";
    std::string_view text = title.text;
    text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
    text = text.substr(0, text.find_last_not_of(marks) + 1);
    const std::size_t end = std::min(text.find_first_of(marks), text.size());
    const std::string label = lower_case(text.substr(0, end));
    if (!is_one_of(label, {"xunits", "yunits"}) || end == text.size()) continue;
    const std::size_t column = label == "xunits" ? 0 : 1;
    if (column >= table.columns() || settled.at(column)) continue;
    const std::string& name = table.names()[column];
    const auto unit = unit_in(name);
    settled.at(column) = column == 0 ? unit && unit->size > 0 : quantity_in(name).has_value();
    if (settled.at(column)) continue;
    table.rename(column, std::string(text.substr(text.find_first_not_of(marks, end))));
  }
}

/// A file's table, with all its columns.
struct SpectrumFile {
  Table table;
  detail::RealIndex n = {};
  bool has_commas = false;
};

// PerkinElmer's rows follow #DATA, and the two lines after #GR are their units.
std::optional<Table> parse_perkin_elmer(const detail::Lines& lines,
                                        const std::filesystem::path& path) {
  const auto& all = lines.content;
  if (all.empty() || !starts_with(all[0].text, "PE ")) return {};
  const auto after = [&](std::string_view mark) {
    const auto found = std::find_if(lines.comments.begin(), lines.comments.end(),
                                    [&](const detail::Line& line) { return line.text == mark; });
    if (found == lines.comments.end()) return all.end();
    return std::find_if(all.begin(), all.end(),
                        [&](const detail::Line& line) { return line.number > found->number; });
  };
  const auto rows = after("DATA");
  const auto units = after("GR");
  if (rows == all.end() || rows - units < 2) return {};
  Table table = detail::parse_text_table({{rows, all.end()}, {}}, path);
  if (table.columns() != 2) return {};
  table.rename(0, std::string(trim(units[0].text)));
  table.rename(1, std::string(trim(units[1].text)));
  return table;
}

SpectrumFile parse_lines(const detail::Lines& lines, std::optional<Quantity> wanted,
                         const std::filesystem::path& path) {
  if (auto page = detail::parse_refractive_index_page(lines, wanted, path)) {
    return {std::move(page->table), std::move(page->n)};
  }
  if (auto table = parse_perkin_elmer(lines, path)) return {std::move(*table)};
  SpectrumFile file{detail::parse_text_table(lines, path)};
  adopt_stated_units(lines.content, file.table);
  adopt_stated_units(lines.comments, file.table);
  const auto row = std::find_if(lines.content.begin(), lines.content.end(), [&](const auto& line) {
    return line.number == file.table.line(0);
  });
  file.has_commas = row->text.find(',') != std::string_view::npos &&
                    row->text.find_first_of(";\t") == std::string_view::npos;
  return file;
}

Columns choose_columns(const SpectrumFile& file, const Names& columns,
                       std::optional<Quantity> wanted, Names& notes) {
  const Table& table = file.table;
  if (table.columns() < 2) throw Error(table.where(0) + ": 1 column, but a spectrum needs x and k");
  if (columns.empty()) {
    if (table.is_text()) detail::refuse_doubtful_columns(table, file.has_commas);
    if (wanted == Quantity::atr) wanted.reset();
    return detail::choose_spectrum_columns(table, wanted, notes);
  }
  Columns chosen = detail::resolve_columns(table, columns);
  if (chosen.size() < 2) fail(table.file(), "choose a column for x and one for k");
  if (std::count(chosen.begin(), chosen.end(), chosen.front()) > 1) {
    fail(table.file(), "x and k are both column " + std::to_string(chosen.front() + 1));
  }
  return chosen;
}

void settle_quantity(Spectrum& spectrum, std::optional<Quantity> wanted) {
  const bool is_atr = wanted == Quantity::atr;
  if (is_atr) wanted.reset();
  spectrum.quantity = wanted;
  const Names& names = spectrum.table.names();
  for (auto name = names.begin() + 1; name != names.end(); ++name) {
    const std::optional<Quantity> stated =
        is_atr ? detail::atr_quantity_in(*name) : quantity_in(*name);
    if (!stated || stated == spectrum.quantity) continue;
    if (wanted)
      return spectrum.notes.push_back(in_quotes(*name) + " is read as " + name_of(*wanted));
    spectrum.quantity = spectrum.quantity ? Quantity::other : *stated;
  }
}

/// Turns percentages into fractions, and thousandths of absorbance into absorbance.
void remove_factors(Spectrum& spectrum) {
  const bool is_fraction =
      spectrum.quantity == Quantity::transmittance || spectrum.quantity == Quantity::reflectance;
  Table& table = spectrum.table;
  bool noted = false;
  for (std::size_t column = 1; column < table.columns(); ++column) {
    const std::string& name = table.names()[column];
    double factor = 1;
    if (spectrum.quantity == Quantity::absorbance) {
      if (has_word(words_in(name), {"mau", "mod", "mabs"})) factor = 1000;
    } else if (is_fraction) {
      double largest = 0;
      for (std::size_t row = 0; row < table.rows(); ++row) {
        largest = std::max(largest, table(row, column));
      }
      if (says_percent(name) || largest >= least_percentage) factor = 100;
      if (factor > 1 && !says_percent(name) && !std::exchange(noted, true)) {
        spectrum.notes.push_back("the " + name_of(*spectrum.quantity) + " reaches " +
                                 format_number(largest, 4) + ", so it is read as a percentage");
      }
    }
    if (factor == 1) continue;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      table.set(row, column, table(row, column) / factor);
    }
    if (is_fraction && !says_percent(name)) continue;
    const std::string number = table.columns() > 2 ? '_' + std::to_string(column) : "";
    table.rename(column, name_of(*spectrum.quantity) + number);
  }
}

/// The transform is surest where little is absorbed, and least sure near the ends of the range.
template <class RealPart>
std::optional<Anchor> anchor_in(const Table& spectrum, RealPart real_part) {
  std::vector<std::size_t> rows(spectrum.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::stable_sort(rows.begin(), rows.end(),
                   [&](std::size_t a, std::size_t b) { return spectrum(a, 0) < spectrum(b, 0); });
  std::optional<Anchor> anchor;
  std::tuple<bool, double, std::size_t> best;
  const std::size_t margin = std::max<std::size_t>(rows.size() / 10, 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t from_end = std::min(i, rows.size() - 1 - i);
    const bool near_end = from_end < margin;
    const std::tuple rank{near_end, near_end ? 0 : std::abs(spectrum(rows[i], 1)),
                          rows.size() - from_end};
    if (anchor && rank >= best) continue;
    if (const double value = real_part(rows[i]); std::isfinite(value)) {
      anchor = Anchor{spectrum(rows[i], 0), value};
      best = rank;
    }
  }
  return anchor;
}

std::optional<Anchor> find_anchor(const SpectrumFile& file, const Columns& chosen,
                                  const Spectrum& spectrum) {
  const Table& table = spectrum.table;
  const auto quantity = spectrum.quantity;
  if (chosen.size() != 2 || (quantity != Quantity::k && quantity != Quantity::eps2)) return {};
  if (const auto real = detail::real_part_beside(file.table, chosen[1], *quantity)) {
    if (*real == chosen[0]) return {};
    return anchor_in(table, [&](std::size_t row) { return file.table(row, *real); });
  }
  if (!file.n || quantity != Quantity::k) return {};
  return anchor_in(table, [&](std::size_t row) { return file.n(table(row, 0)); });
}

/// This comes first, so that noise outside the range cannot make fractions look like percentages.
void keep_range(Table& table, std::size_t x, const std::vector<double>& range) {
  if (range.empty()) return;
  const auto [low, high] = std::minmax(range.front(), range.back());
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table(row, x) >= low && table(row, x) <= high) rows.push_back(row);
  }
  if (rows.empty())
    fail(table.file(), "no x lies from " + format_number(low) + " to " + format_number(high));
  table = table.select_rows(rows);
}

Spectrum interpret(Table table, Names notes, std::optional<Quantity> wanted) {
  Spectrum spectrum{std::move(table)};
  spectrum.unit = unit_in(spectrum.table.names()[0]);
  spectrum.notes = std::move(notes);
  settle_quantity(spectrum, wanted);
  remove_factors(spectrum);
  return spectrum;
}

}  // namespace

Spectrum read_spectrum(const std::filesystem::path& path, const Names& columns,
                       std::optional<Quantity> wanted, const std::vector<double>& range) {
  Names notes;
  std::string bytes = read_bytes(path);
  const auto from_blocks = [&](const std::vector<detail::SpectrumBlock>& blocks) {
    Table table = detail::join_blocks(blocks, columns, wanted, notes);
    keep_range(table, 0, range);
    return interpret(std::move(table), std::move(notes), wanted);
  };
  if (detail::is_opus(bytes)) return from_blocks(detail::parse_opus(bytes, path));
  if (detail::is_spa(bytes)) return from_blocks(detail::parse_spa(bytes, path));
  if (detail::is_spc(bytes)) return from_blocks(detail::parse_spc(bytes, path));
  const bool is_npy = detail::is_npy(bytes, path);
  if (!is_npy) bytes = decode_text(std::move(bytes), path);
  if (!is_npy && detail::is_jcamp(bytes)) return from_blocks(detail::parse_jcamp(bytes, path));
  // A page has a table for each quantity, so a column's name chooses among them too.
  const auto sought = !wanted && columns.size() == 2 ? quantity_in(columns[1]) : wanted;
  SpectrumFile file = is_npy ? SpectrumFile{detail::parse_npy_table(bytes, path)}
                             : parse_lines(detail::split_lines(bytes, path), sought, path);
  const Columns chosen = choose_columns(file, columns, wanted, notes);
  keep_range(file.table, chosen[0], range);
  Spectrum spectrum = interpret(file.table.select(chosen), std::move(notes), wanted);
  spectrum.anchor = find_anchor(file, chosen, spectrum);
  return spectrum;
}

}  // namespace pairfold::io
