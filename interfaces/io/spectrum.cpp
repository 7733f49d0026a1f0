#include <pairfold/io/spectrum.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/text.hpp>

#include <charconv>

namespace pairfold::io {
namespace {

bool names_axis(const std::string& name) {
  const std::string key = detail::name_key(name);
  for (const char* prefix : {"wave", "freq", "energy", "omega"}) {
    if (detail::starts_with(key, prefix)) return true;
  }
  return key == "x" || names_wavelength(name);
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

std::vector<std::size_t> default_columns(const Table& table) {
  std::vector<std::size_t> axes;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    if (names_axis(table.names()[column])) axes.push_back(column);
  }
  const auto k = table.find_column("k");
  if (k && axes.size() == 1) return {axes.front(), *k};

  // pandas and R write row numbers in a first column without a name.
  const bool numbered =
      table.columns() > 2 && table.names()[0].empty() && !table.names()[1].empty();
  const bool axis_elsewhere = !axes.empty() && axes.front() != 0;
  if ((k && *k != 1) || axis_elsewhere || numbered || detail::name_key(table.names()[1]) == "n") {
    detail::fail(table.file(), "columns 1 and 2 do not look like x and k (" +
                                   describe_names(table) + "); choose with --columns X,Y");
  }
  return {0, 1};
}

}  // namespace

Table read_spectrum(const std::filesystem::path& path, const std::vector<std::string>& columns) {
  const Table table = read_table(path);
  if (table.columns() < 2) throw Error(table.where(0) + ": 1 column, but a spectrum needs x and k");
  if (columns.empty()) return table.select(default_columns(table));

  const std::size_t x = resolve_column(table, columns.at(0));
  const std::size_t k = resolve_column(table, columns.at(1));
  if (x == k) detail::fail(path, "x and k are both column " + std::to_string(x + 1));
  return table.select({x, k});
}

bool names_wavelength(const std::string& name) {
  const std::string lower = detail::lower_case(name);
  const std::string key = detail::name_key(name);
  if (detail::starts_with(key, "wavelength") || detail::starts_with(key, "lambda")) return true;
  for (const std::string unit : {"nm", "um", "\xC2\xB5m", "\xCE\xBCm"}) {
    if (key == unit) return true;
    for (const std::string& mark : {'(' + unit + ')', '[' + unit + ']'}) {
      if (lower.find(mark) != std::string::npos) return true;
    }
  }
  return false;
}

}  // namespace pairfold::io
