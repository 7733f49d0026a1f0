#include "columns.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "io/text/cells.hpp"

#include <array>
#include <unordered_map>

namespace pairfold::io {
namespace {

using detail::Columns;

/// Finds any number of names in one pass over the header for each way to spell them.
class NameIndex {
 public:
  explicit NameIndex(const Table& table) : table_(table) {}

  std::optional<std::size_t> find(std::string_view name) {
    for (std::size_t level = 0; level < columns_.size(); ++level) {
      auto& known = columns_.at(level);
      if (known.empty()) {
        for (std::size_t column = 0; column < table_.columns(); ++column) {
          known[spell(table_.names()[column], level)].push_back(column);
        }
      }
      // The unit that ends a column's name may be left out, but one that is asked for must match.
      const std::string wanted = spell(name, std::min<std::size_t>(level, 2));
      const auto found = known.find(wanted);
      if (wanted.empty() || found == known.end()) continue;
      const Columns& same = found->second;
      if (same.size() == 1) return same[0];
      fail(table_.file(), "columns " + std::to_string(same[0] + 1) + " and " +
                              std::to_string(same[1] + 1) + " are both named " + in_quotes(name));
    }
    return std::nullopt;
  }

 private:
  static std::string spell(std::string_view name, std::size_t level) {
    if (level == 0) return std::string(name);
    if (level == 1) return lower_case(name);
    return level == 2 ? name_key(name) : parse_label(name).key();
  }

  const Table& table_;
  std::array<std::unordered_map<std::string, Columns>, 4> columns_;
};

bool is_name_for_row_numbers(const std::string& name) {
  const std::string key = name_key(name);
  return starts_with(key, "unnamed:") ||
         is_one_of(key, {"index", "idx", "level0", "...1", "row", "rowid", "rowname", "rownames",
                         "row.names", "id", "no.", "nr", "nr.", "#"});
}

}  // namespace

std::optional<std::size_t> Table::find_column(std::string_view name) const {
  return NameIndex(*this).find(name);
}

namespace detail {

bool has_header(const Table& table) {
  const auto& names = table.names();
  return std::any_of(names.begin(), names.end(), [](const auto& name) { return !name.empty(); });
}

bool holds_words(const Table& table, std::size_t column) {
  const Table::Text* text = table.text_in(column);
  if (text == nullptr) return false;
  const std::string_view cell = text->first;
  // 01.02.2024 is a date.
  if (has_thousands_separators(cell)) return std::count(cell.begin(), cell.end(), '.') == 2;
  const std::size_t unit = std::min(cell.find(' '), cell.size());
  return !parse_number(cell.substr(0, unit)) || !measure_of(cell.substr(unit));
}

bool counts_rows(const Table& table, std::size_t column) {
  if (table.text_in(column) != nullptr) return false;
  const double first = table(0, column);
  for (std::size_t row = 1; row < table.rows(); ++row) {
    if (table(row, column) != first + static_cast<double>(row)) return false;
  }
  return first == 0 || first == 1;
}

bool labels_rows(const Table& table, std::size_t column) {
  const std::string& name = table.names()[column];
  if (name.empty() ? column > 0 || !has_header(table) : !is_name_for_row_numbers(name)) {
    return false;
  }
  if (table.text_in(column) != nullptr) return true;
  // Rows that were sorted or filtered keep their old numbers.
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double value = table(row, column);
    if (value < 0 || value != std::floor(value)) return false;
  }
  return true;
}

Columns data_columns(const Table& table, std::size_t most) {
  const bool numbered = table.is_text() && table.columns() > most && table.rows() > 1 &&
                        !has_header(table) && counts_rows(table, 0);
  Columns columns;
  for (std::size_t column = numbered ? 1 : 0; column < table.columns(); ++column) {
    if (!labels_rows(table, column)) columns.push_back(column);
  }
  return columns;
}

std::vector<NamedVector> vectors_in(const Table& table, const Columns& among, std::size_t size) {
  constexpr std::size_t longest_name = 64;
  std::unordered_map<std::string, std::size_t> unused;
  Words keys;
  for (const std::size_t column : among) {
    std::string key = parse_label(table.names()[column]).key();
    if (key.size() <= longest_name && unused.emplace(key, column).second)
      keys.push_back(std::move(key));
  }
  std::vector<NamedVector> vectors;
  const auto take = [&](const std::string& key, std::size_t place) {
    const auto sibling = [&](int step) {
      std::string other = key;
      other[place] = static_cast<char>(key[place] + step);
      return other;
    };
    const int count = static_cast<int>(size);
    // V1, V2 and so on only number the columns.
    if (is_digit(key[place]) &&
        (unused.count(sibling(-1)) + unused.count(sibling(count)) > 0 ||
         is_one_of(key.substr(0, place), {"", "v", "var", "col", "column", "field"}))) {
      return;
    }
    NamedVector vector{key.substr(0, place) + '*' + key.substr(place + 1), {}};
    for (int axis = 0; axis < count; ++axis) {
      const auto found = unused.find(sibling(axis));
      if (found == unused.end()) return;
      vector.columns.push_back(found->second);
    }
    for (int axis = 0; axis < count; ++axis) unused.erase(sibling(axis));
    vectors.push_back(std::move(vector));
  };
  for (const std::string& key : keys) {
    for (std::size_t place = 0; place < key.size(); ++place) {
      if (key[place] == 'x') take(key, place);
    }
  }
  for (const std::string& key : keys) {
    if (ends_with(key, "0") || ends_with(key, "1")) take(key, key.size() - 1);
  }
  std::sort(vectors.begin(), vectors.end(),
            [](const NamedVector& a, const NamedVector& b) { return a.columns < b.columns; });
  return vectors;
}

Columns in_order_of_axes(const Table& table, const Columns& columns) {
  if (columns.size() < 2 || columns.size() > 3) return columns;
  const auto vectors = vectors_in(table, columns, columns.size());
  return vectors.empty() ? columns : vectors[0].columns;
}

Columns resolve_columns(const Table& table, const std::vector<std::string>& choices) {
  NameIndex index(table);
  Columns columns;
  for (const std::string& choice : choices) {
    if (is_whole_number(choice)) {
      const double number = parse_number(choice).value_or(0);
      if (number < 1 || number > static_cast<double>(table.columns())) {
        fail(table.file(), "there is no column " + choice + "; the columns are 1 to " +
                               std::to_string(table.columns()));
      }
      columns.push_back(static_cast<std::size_t>(number) - 1);
    } else if (const auto column = index.find(choice)) {
      columns.push_back(*column);
    } else {
      fail(table.file(), "there is no column " + in_quotes(choice) + "; " + describe_names(table));
    }
  }
  return columns;
}

std::string describe_names(const Table& table) {
  constexpr std::size_t most_shown = 12;
  if (!has_header(table)) return "the file has no header";
  const auto& names = table.names();
  std::string list = "the header has";
  for (std::size_t column = 0; column < std::min(names.size(), most_shown); ++column) {
    list += (column == 0 ? " " : ", ") + in_quotes(names[column]);
  }
  return names.size() > most_shown ? list + " and more" : list;
}

}  // namespace detail
}  // namespace pairfold::io
