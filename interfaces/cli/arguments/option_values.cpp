#include "option_values.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace pairfold::cli {
namespace {

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string::npos) return {};
  return text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

}  // namespace

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

void expect(bool satisfied, const std::string& expectation) {
  if (!satisfied) throw Error("expected " + expectation);
}

double finite_number(const std::string& text) {
  expect(text.find(',') == std::string::npos, "a number without commas");
  const auto value = io::parse_number(text);
  expect(value && std::isfinite(*value), "a finite number");
  return *value;
}

std::vector<double> number_list(const std::string& text, const std::string& form,
                                std::size_t count) {
  const std::size_t mark = form.find_first_of(",:=");
  const std::vector<std::string> parts = split(text, mark == std::string::npos ? ',' : form[mark]);
  expect(count == 0 || parts.size() == count, form);
  std::vector<double> numbers(parts.size());
  std::transform(parts.begin(), parts.end(), numbers.begin(), finite_number);
  return numbers;
}

io::EvenAxis even_axis(const std::string& text) {
  if (text.find(':') == std::string::npos) return {finite_number(text), finite_number(text), 1};
  const std::vector<double> parts = number_list(text, "FROM:TO:COUNT", 3);
  const double span = parts[1] - parts[0];
  const double count = parts[2];
  expect(count >= 1 && count <= max_grid_points && count == std::floor(count),
         "a whole COUNT from 1 to " + std::to_string(max_grid_points));
  expect((count == 1) == (span == 0) && std::isfinite(span),
         "two different ends, or equal ones and a COUNT of 1");
  return {parts[0], parts[1], static_cast<std::size_t>(count)};
}

std::vector<double> coordinates_of(const io::EvenAxis& axis) {
  std::vector<double> values(axis.count);
  for (std::size_t i = 0; i < axis.count; ++i) values[i] = axis.at(i);
  return values;
}

std::vector<std::string> column_list(const std::string& text) {
  std::vector<std::string> columns = split(text, ',');
  expect(columns.size() >= 2 && std::count(columns.begin(), columns.end(), "") == 0,
         "two or more numbers or names, as in 1,3 or wavenumber,k");
  return columns;
}

double length_in_metres(const std::string& text) {
  const std::size_t unit_start = text.find_last_of("0123456789.") + 1;
  const std::string unit = trimmed(text.substr(unit_start));
  const std::map<std::string, double> metres{{"nm", 1e-9}, {"um", 1e-6}, {"µm", 1e-6}, {"μm", 1e-6},
                                             {"mm", 1e-3}, {"cm", 1e-2}, {"m", 1}};
  expect(metres.count(unit) == 1, "a length in nm, um, mm, cm or m, as in 12.5um");
  return finite_number(text.substr(0, unit_start)) * metres.at(unit);
}

std::string file_name(const std::string& text) {
  expect(!text.empty(), "the name of a file");
  return text;
}

}  // namespace pairfold::cli
