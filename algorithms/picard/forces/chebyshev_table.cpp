#include <pairfold/orbit_forces.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include <pairfold/detail/call.hpp>
#include <pairfold/detail/constants.hpp>

namespace pairfold {
namespace {

/// Appends the series through one component's values at tau_j = -cos(j pi / degree).
void append_series(std::vector<double>& coefficients,
                   const std::vector<std::vector<double>>& values, int component) {
  const int degree = static_cast<int>(values.size()) - 1;
  const auto weight = [&](int j) { return j == 0 || j == degree ? 0.5 : 1.0; };
  // Without its offset, a large value such as an angle leaves less rounding in the higher terms.
  const double offset = values[degree / 2][component];
  for (int k = 0; k <= degree; ++k) {
    double sum = 0;
    for (int j = 0; j <= degree; ++j) {
      const int phase = k * (degree - j) % (2 * degree);
      sum += weight(j) * (values[j][component] - offset) * std::cos(detail::pi * phase / degree);
    }
    coefficients.push_back(2 * weight(k) * sum / degree + (k == 0 ? offset : 0));
  }
}

}  // namespace

ChebyshevTable ChebyshevTable::fit(Interval interval, double longest_piece, int degree,
                                   const std::function<std::vector<double>(double)>& function) {
  const detail::Call call("pairfold::ChebyshevTable::fit");
  const double length = interval.to - interval.from;
  call.require("the interval's length", length, length > 0, "above 0");
  call.require("longest_piece", longest_piece, longest_piece > 0, "above 0");
  call.require("degree", degree, degree >= 1 && degree <= 64, "from 1 to 64");
  const double pieces = std::max(std::ceil(length / longest_piece), 1.0);
  call.require("the number of pieces", pieces, pieces <= 1e6, "at most 1e6");
  if (!function) call.fail("function is empty");

  std::vector<std::vector<double>> values(degree + 1);
  values.back() = function(interval.from);
  ChebyshevTable table{interval, static_cast<int>(values.back().size()), degree};
  call.require("the number of components", table.components, table.components > 0, "at least 1");
  for (int piece = 0; piece < pieces; ++piece) {
    values.front() = std::move(values.back());
    for (int j = 1; j <= degree; ++j) {
      const double position = piece + (1 - std::cos(detail::pi * j / degree)) / 2;
      values[j] = function(std::min(interval.from + length / pieces * position, interval.to));
      const auto count = static_cast<double>(values[j].size());
      call.require("the number of components", count, count == table.components,
                   "the same at all times");
    }
    for (int c = 0; c < table.components; ++c) append_series(table.coefficients, values, c);
  }
  for (const double c : table.coefficients) call.require("a value of the function", c, true, "");
  return table;
}

}  // namespace pairfold
