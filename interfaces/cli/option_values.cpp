#include "option_values.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace pairfold::cli {
namespace {

void expect(bool satisfied, const std::string& expectation) {
  if (!satisfied) throw Error("expected " + expectation);
}

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string::npos) return {};
  return text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

std::array<std::string, 2> split_pair(const std::string& text, char mark, const std::string& form) {
  const std::size_t at = text.find(mark);
  expect(at != std::string::npos && at == text.rfind(mark), form);
  std::array<std::string, 2> pair = {trimmed(text.substr(0, at)), trimmed(text.substr(at + 1))};
  expect(!pair[0].empty() && !pair[1].empty(), form);
  return pair;
}

}  // namespace

double finite_number(const std::string& text) {
  expect(text.find(',') == std::string::npos, "a number without commas");
  const auto value = io::parse_number(text);
  expect(value && std::isfinite(*value), "a finite number");
  return *value;
}

double positive_number(const std::string& text) {
  const double value = finite_number(text);
  expect(value > 0, "a number above 0");
  return value;
}

double non_negative_number(const std::string& text) {
  const double value = finite_number(text);
  expect(value >= 0, "0 or more");
  return value;
}

std::function<int(const std::string&)> whole_number(int least, int most) {
  return [=](const std::string& text) {
    const double value = finite_number(text);
    expect(value >= least && value <= most && value == std::floor(value),
           "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    return static_cast<int>(value);
  };
}

double share(const std::string& text) {
  const double value = finite_number(text);
  if (value < 0 || value >= 1) throw Error("expected at least 0 and below 1");
  return value;
}

double poisson_ratio(const std::string& text) {
  const double value = finite_number(text);
  expect(value > -1 && value <= 0.5, "a Poisson's ratio above -1 and at most 0.5");
  return value;
}

std::array<double, 2> film_size(const std::string& text) {
  const auto [x, y] = split_pair(text, ',', "two lengths, as in 400,300");
  return {positive_number(x), positive_number(y)};
}

std::array<std::size_t, 2> grid_size(const std::string& text) {
  const auto [x, y] = split_pair(text, ',', "two counts, as in 64,48");
  const double nx = finite_number(x);
  const double ny = finite_number(y);
  expect(nx >= 1 && ny >= 1 && nx == std::floor(nx) && ny == std::floor(ny),
         "whole numbers from 1");
  expect(nx * ny <= max_grid_points,
         "at most " + std::to_string(max_grid_points) + " points a face");
  return {static_cast<std::size_t>(nx), static_cast<std::size_t>(ny)};
}

std::vector<std::string> column_list(const std::string& text) {
  std::vector<std::string> columns;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    columns.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  expect(columns.size() >= 2 && std::count(columns.begin(), columns.end(), "") == 0,
         "two or more numbers or names, as in 1,3 or wavenumber,k");
  return columns;
}

Anchor anchor_point(const std::string& text) {
  const auto [x, n] = split_pair(text, '=', "X=N, as in 2500=1.41");
  return {finite_number(x), finite_number(n)};
}

Tail tail_named(const std::string& text) {
  if (text == "taper") return Tail::taper();
  expect(io::parse_number(text).has_value(), "taper, or an exponent such as -3 or 0.5");
  return Tail::power(finite_number(text));
}

double length_in_metres(const std::string& text) {
  const std::size_t unit_start = text.find_last_of("0123456789.") + 1;
  const std::string unit = trimmed(text.substr(unit_start));
  const std::map<std::string, double> metres{{"nm", 1e-9}, {"um", 1e-6}, {"µm", 1e-6}, {"μm", 1e-6},
                                             {"mm", 1e-3}, {"cm", 1e-2}, {"m", 1}};
  expect(metres.count(unit) == 1, "a length in nm, um, mm, cm or m, as in 12.5um");
  return positive_number(text.substr(0, unit_start)) * metres.at(unit);
}

std::string file_name(const std::string& text) {
  expect(!text.empty(), "the name of a file");
  return text;
}

io::Unit axis_unit(const std::string& text) {
  expect(text == "cm-1" || text == "um" || text == "nm" || text == "eV" || text == "THz",
         "cm-1, um, nm, eV or THz");
  return *io::unit_in(text);
}

io::Quantity quantity_named(const std::string& text) {
  auto quantity = io::Quantity::k;
  while (quantity != io::Quantity::other && io::name_of(quantity) != text) {
    quantity = static_cast<io::Quantity>(static_cast<int>(quantity) + 1);
  }
  expect(quantity != io::Quantity::other,
         "k, n, eps2, eps1, absorbance, transmittance or reflectance");
  return quantity;
}

Precision precision_named(const std::string& text) {
  expect(text == "double" || text == "float", "double or float");
  return text == "float" ? Precision::Float : Precision::Double;
}

KramersKronigRule rule_named(const std::string& text) {
  expect(text == "linear" || text == "corrected", "linear or corrected");
  return text == "linear" ? KramersKronigRule::linear : KramersKronigRule::corrected;
}

}  // namespace pairfold::cli
