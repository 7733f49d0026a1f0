#include <pairfold/io/spectrum.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/detail/formats.hpp>
#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/spectrum_formats.hpp>
#include <pairfold/io/detail/text.hpp>

#include <array>
#include <charconv>

namespace pairfold::io {
namespace {

using Columns = std::vector<std::size_t>;

bool names_axis(const std::string& name) { return detail::name_key(name) == "x" || unit_in(name); }

template <class Test>
Columns columns_where(const Table& table, Test test) {
  Columns columns;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    if (test(table.names()[column])) columns.push_back(column);
  }
  return columns;
}

std::string describe_names(const Table& table) {
  constexpr std::size_t most_shown = 12;
  const auto& names = table.names();
  if (std::all_of(names.begin(), names.end(), [](const auto& name) { return name.empty(); })) {
    return "the file has no header";
  }
  std::string list = "the header has";
  for (std::size_t column = 0; column < std::min(names.size(), most_shown); ++column) {
    list += (column == 0 ? " " : ", ") + detail::in_quotes(names[column]);
  }
  return names.size() > most_shown ? list + " and more" : list;
}

std::size_t resolve_column(const Table& table, const std::string& choice) {
  std::size_t number = 0;
  const char* const end = choice.data() + choice.size();
  if (const auto [stop, error] = std::from_chars(choice.data(), end, number);
      error == std::errc() && stop == end) {
    if (number >= 1 && number <= table.columns()) return number - 1;
    detail::fail(table.file(), "there is no column " + choice + "; the columns are 1 to " +
                                   std::to_string(table.columns()));
  }
  if (const auto column = table.find_column(choice)) return *column;
  detail::fail(table.file(),
               "there is no column " + detail::in_quotes(choice) + "; " + describe_names(table));
}

Columns default_columns(const Table& table, std::optional<Quantity> wanted) {
  const auto holding = [&](Quantity quantity) {
    return columns_where(table, [&](const auto& name) { return quantity_in(name) == quantity; });
  };
  Columns values = holding(wanted.value_or(Quantity::k));
  if (values.empty() && !wanted) values = holding(Quantity::eps2);
  const Columns axes =
      columns_where(table, [](const auto& name) { return names_axis(name) && !quantity_in(name); });
  if (values.size() == 1 && axes.size() == 1) return {axes.front(), values.front()};

  // pandas and R write row numbers in a first column without a name.
  const bool more = table.columns() > 2;
  const bool numbered = more && table.names()[0].empty() && !table.names()[1].empty();
  const bool axis_elsewhere = !axes.empty() && axes.front() != 0;
  const bool values_elsewhere = !values.empty() && values.front() != 1;
  const bool n_before_k = more && !wanted && quantity_in(table.names()[1]) == Quantity::n;
  if (values_elsewhere || axis_elsewhere || numbered || n_before_k) {
    detail::fail(table.file(), "columns 1 and 2 do not look like x and " +
                                   name_of(wanted.value_or(Quantity::k)) + " (" +
                                   describe_names(table) + "); choose with --columns X,Y");
  }
  return {0, 1};
}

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
    const std::string label = detail::lower_case(text.substr(0, end));
    if (!detail::is_one_of(label, {"xunits", "yunits"}) || end == text.size()) continue;
    const std::size_t column = label == "xunits" ? 0 : 1;
    if (column >= table.columns() || settled.at(column)) continue;
    const std::string& name = table.names()[column];
    const auto unit = unit_in(name);
    settled.at(column) = column == 0 ? unit && unit->size > 0 : quantity_in(name).has_value();
    if (settled.at(column)) continue;
    table.rename(column, std::string(text.substr(text.find_first_not_of(marks, end))));
  }
}

Table read_any_format(const std::filesystem::path& path, std::optional<Quantity> wanted) {
  const std::string bytes = detail::read_bytes(path);
  if (detail::is_npy(bytes, path)) return detail::parse_npy_table(bytes, path);
  if (detail::is_jcamp(bytes)) return detail::parse_jcamp(bytes, path);
  const detail::Lines lines = detail::split_lines(bytes, path);
  if (auto page = detail::parse_refractive_index_page(lines, wanted, path)) return std::move(*page);
  Table table = detail::parse_text_table(lines, path);
  adopt_stated_units(lines.content, table);
  adopt_stated_units(lines.comments, table);
  return table;
}

Table read_columns(const std::filesystem::path& path, const std::vector<std::string>& columns,
                   std::optional<Quantity> wanted) {
  if (!wanted && columns.size() == 2) wanted = quantity_in(columns[1]);
  const Table table = read_any_format(path, wanted);
  if (table.columns() < 2) throw Error(table.where(0) + ": 1 column, but a spectrum needs x and k");
  if (columns.empty()) return table.select(default_columns(table, wanted));

  Columns chosen;
  for (const std::string& choice : columns) {
    chosen.push_back(resolve_column(table, choice));
    if (chosen.size() > 1 && chosen.back() == chosen.front()) {
      detail::fail(path, "x and k are both column " + std::to_string(chosen.front() + 1));
    }
  }
  return table.select(chosen);
}

}  // namespace

Spectrum read_spectrum(const std::filesystem::path& path, const std::vector<std::string>& columns,
                       std::optional<Quantity> wanted) {
  const Table table = read_columns(path, columns, wanted);
  return {table, unit_in(table.names()[0]), wanted ? wanted : quantity_in(table.names()[1])};
}

Table read_axis(const std::filesystem::path& path, const Unit& /*unit*/) {
  return read_table(path).select({0});
}

}  // namespace pairfold::io
