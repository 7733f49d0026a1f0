#include "quantities.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>

namespace pairfold::io::detail {
namespace {

std::string without_marks(std::string text) {
  for (const auto& [raised, plain] :
       {std::pair<std::string_view, const char*>("²", "2"), {"³", "3"}, {"⁻", "-"}, {"¹", "1"}}) {
    if (const std::size_t at = text.find(raised); at != npos)
      text.replace(at, raised.size(), plain);
  }
  Words words = words_in(text);
  const auto is_filler = [](const std::string& word) {
    return is_one_of(word, {"per", "in", "over", "1"});
  };
  words.erase(std::remove_if(words.begin(), words.end(), is_filler), words.end());
  return joined(words.begin(), words.end());
}

}  // namespace

std::vector<double> quantity_in(const Table& table, std::initializer_list<std::string_view> names,
                                std::initializer_list<UnitSize> units, const char* usual_unit) {
  std::vector<double> values;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    const std::string& name = table.names()[column];
    const std::string key = without_marks(name);
    double size = is_one_of(key, names) ? 1 : 0;
    for (const UnitSize& unit : units) {
      if (!ends_with(key, unit.spelling)) continue;
      if (is_one_of(key.substr(0, key.size() - unit.spelling.size()), names)) size = unit.size;
    }
    if (size == 0) {
      if (!is_one_of(without_marks(name.substr(0, name.find_first_of("(["))), names)) continue;
      fail(table.file(), "the unit of " + in_quotes(name) + " is not one such as " + usual_unit);
    }
    if (!values.empty()) fail(table.file(), in_quotes(name) + " repeats an earlier column");
    for (std::size_t row = 0; row < table.rows(); ++row) {
      values.push_back(size * table(row, column));
      if (values.back() >= 0 && std::isfinite(values.back())) continue;
      throw Error(table.where(row) + ": " + in_quotes(name) + " is negative or too large");
    }
  }
  return values;
}

double factor_to_km_and_s(const Table& table, std::size_t column, Dimension dimension) {
  const Label label = parse_label(table.names()[column]);
  if (label.unit.empty()) return 1;
  const auto has = [&](Dimension wanted, Measure::Kind kind) {
    return dimension == wanted && label.measure && label.measure->kind == kind;
  };
  if (dimension == Dimension::speed && label.unit == "ms") return metre / kilometre;
  if (has(Dimension::time, Measure::Kind::time)) return label.measure->size / second;
  if (has(Dimension::length, Measure::Kind::length) || has(Dimension::speed, Measure::Kind::speed))
    return label.measure->size / kilometre / label.measure->per;
  constexpr const char* expected[] = {"a length such as km", "a speed such as m/s",
                                      "a time such as s"};
  fail(table.file(), "the unit of " + in_quotes(table.names()[column]) + " is not " +
                         expected[static_cast<int>(dimension)]);
}

}  // namespace pairfold::io::detail
