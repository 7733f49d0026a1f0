#include "spectrum_axis.hpp"

#include <pairfold/io/number.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <vector>

namespace pairfold::operations {
namespace {

// A row's distance from the even grid, in steps: up to the first it passes, and past the second it
// fails. Between them the rounding of x must explain it.
constexpr double negligible_offset = 1e-3;
constexpr double largest_offset = 0.2;

/// The digits of a number's shortest decimal form: 2450.01 has 6, and the exponent 3.
struct Digits {
  int count = 0;
  int exponent = 0;
};

Digits digits_of(double positive) {
  std::array<char, 32> text{};
  char* const begin = text.data();
  char* const end =
      std::to_chars(begin, begin + text.size(), positive, std::chars_format::scientific).ptr;
  const char* const mark = std::find(begin, end, 'e');
  Digits digits;
  digits.count = std::max(1, static_cast<int>(mark - begin) - 1);
  std::from_chars(mark[1] == '+' ? mark + 2 : mark + 1, end, digits.exponent);
  return digits;
}

/// How far printing may have moved each x, whether it kept decimals or significant digits.
class Rounding {
 public:
  explicit Rounding(const std::vector<double>& axis) {
    for (const double x : axis) {
      if (x == 0) continue;
      const Digits digits = digits_of(x);
      most_digits_ = std::max(most_digits_, digits.count);
      finest_place_ = std::min(finest_place_, digits.exponent - digits.count + 1);
    }
  }

  double relative_error(double x) const {
    if (x == 0) return 0;
    const int place = std::max(finest_place_, digits_of(x).exponent - most_digits_ + 1);
    // Just under a half, so that a slip of one whole unit in exact values fails. Many instruments
    // also hold x in single precision.
    return 0.499 * std::pow(10.0, place) / x + std::numeric_limits<float>::epsilon();
  }

 private:
  int most_digits_ = 0;
  int finest_place_ = 0;
};

[[noreturn]] void refuse_point(const Arguments& given, const Axis& axis, std::size_t point,
                               const std::string& cause) {
  given.refuse_row("x", axis.row(point), "x = " + io::format_number(axis.x[point]) + ' ' + cause);
}

/// From x to a frequency, in cm-1 for a wavelength of known size, and also back.
double flip(double value, const io::Unit& unit) {
  if (!is_wavelength(unit.base)) return value;
  return (unit.base == AxisUnit::um ? 1e4 : 1e7) / (unit.size > 0 ? unit.size : 1) / value;
}

std::vector<double> frequencies_of(std::vector<double> x, const io::Unit& unit) {
  for (double& value : x) value = flip(value, unit);
  return x;
}

/// Whether a row stands alone among neighbours that are far from it on the axis.
bool is_stray(const Axis& axis, std::size_t row) {
  const std::vector<std::size_t>& points = axis.point_of_row;
  if (row == 0 || row + 1 == points.size()) return false;
  const auto near = [&](std::size_t a, std::size_t b) {
    return std::max(points[a], points[b]) - std::min(points[a], points[b]) <= 2;
  };
  return near(row - 1, row + 1) && !near(row, row - 1) && !near(row, row + 1);
}

/// Marks the points that the file steps over and comes back for later, as with stacked scans.
std::vector<bool> interleaved_points(const Axis& axis) {
  constexpr std::size_t most_scans = 16;
  std::vector<bool> marks(axis.x.size());
  for (std::size_t row = 1; row < axis.point_of_row.size(); ++row) {
    const auto [low, high] = std::minmax(axis.point_of_row[row - 1], axis.point_of_row[row]);
    if (high - low > most_scans) continue;
    for (std::size_t point = low + 1; point < high; ++point) {
      const std::size_t own = axis.row_of_point[point];
      if (own + 3 < row || own > row + 2) marks[point] = true;
    }
  }
  return marks;
}

/// Whether a point goes on as its neighbours on the axis do. `value(point)` is one spectrum's.
bool fits_its_place(const std::vector<double>& x, std::size_t point, double slack,
                    const std::function<double(std::size_t)>& value) {
  const std::size_t last = x.size() - 1;
  const std::size_t a = point == 0 ? 1 : point - 1;
  const std::size_t b = point == 0 ? 2 : point == last ? last - 2 : point + 1;
  const bool at_end = point == 0 || point == last;
  if (at_end && std::abs(x[point] - x[a]) > 4 * std::abs(x[a] - x[b])) return false;
  return std::abs(value(point) - (value(a) + value(b)) / 2) <=
         slack + 2 * std::abs(value(a) - value(b));
}

}  // namespace

void check_points(const Arguments& given, const std::string& name, const std::vector<double>& x,
                  const io::Unit& unit) {
  if (x.size() > most_spectrum_points) {
    given.refuse(name, "is over the limit of " + std::to_string(most_spectrum_points) + " rows");
  }
  for (std::size_t row = 0; row < x.size(); ++row) {
    if (x[row] >= 0 && std::isfinite(x[row]) && std::isfinite(flip(x[row], unit))) continue;
    const char* fault = !std::isfinite(x[row]) ? " is not finite"
                        : x[row] < 0           ? " is negative"
                                               : " is not a possible wavelength";
    given.refuse_row(name, static_cast<std::int64_t>(row),
                     "x = " + io::format_number(x[row]) + fault);
  }
}

Axis axis_of(std::vector<double> x) {
  if (std::adjacent_find(x.begin(), x.end(), std::greater_equal<>()) == x.end() ||
      std::adjacent_find(x.begin(), x.end(), std::less_equal<>()) == x.end()) {
    return {std::move(x)};
  }
  std::vector<std::size_t> rows(x.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::stable_sort(rows.begin(), rows.end(), [&](auto a, auto b) { return x[a] < x[b]; });
  Axis axis{{}, std::vector<std::size_t>(x.size())};
  for (const std::size_t row : rows) {
    if (axis.x.empty() || x[row] != axis.x.back()) {
      axis.x.push_back(x[row]);
      axis.row_of_point.push_back(row);
    }
    axis.point_of_row[row] = axis.x.size() - 1;
  }
  return axis;
}

std::vector<double> on_axis(const Arguments& given, const Axis& axis, std::vector<double> values) {
  if (!axis.reordered()) return values;
  const std::size_t rows = axis.point_of_row.size();
  const std::size_t columns = values.size() / rows;
  const std::vector<bool> interleaved = interleaved_points(axis);
  std::vector<double> merged(axis.x.size() * columns);
  for (std::size_t c = 0; c < columns; ++c) {
    const auto in_row = [&](std::size_t row) { return values[row * columns + c]; };
    const auto first_at = [&](std::size_t point) { return in_row(axis.row_of_point[point]); };
    double low = in_row(0);
    double high = low;
    for (std::size_t row = 0; row < rows; ++row) {
      low = std::min(low, in_row(row));
      high = std::max(high, in_row(row));
    }
    const double noise = 0.1 * (high - low);
    std::vector<int> counts(axis.x.size());
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t point = axis.point_of_row[row];
      const auto refuse = [&](const std::string& cause) {
        given.refuse_row("x", static_cast<std::int64_t>(row),
                         "x = " + io::format_number(axis.x[point]) + cause);
      };
      if (std::abs(in_row(row) - first_at(point)) > noise) {
        refuse(" repeats " + given.where("x", axis.row(point)) +
               " with another value; the file may hold several spectra");
      }
      if (is_stray(axis, row) && !fits_its_place(axis.x, point, noise, first_at)) {
        refuse(" is out of order, and does not fit where it would belong; it may be mistyped");
      }
      if (interleaved[point] && !fits_its_place(axis.x, point, noise, first_at)) {
        refuse(" lies next to " + given.where("x", axis.row(point + 1)) +
               ", whose value is far off; the file may hold several spectra");
      }
      double& mean = merged[point * columns + c];
      mean += (in_row(row) - mean) / ++counts[point];
    }
  }
  return merged;
}

std::optional<std::vector<double>> even_axis(const Axis& axis, const io::Unit& unit) {
  const std::vector<double> frequencies = frequencies_of(axis.x, unit);
  const std::size_t last = frequencies.size() - 1;
  const double step = (frequencies.back() - frequencies.front()) / static_cast<double>(last);
  std::optional<Rounding> rounding;
  const auto error_at = [&](std::size_t row) {
    if (!rounding) rounding.emplace(axis.x);
    return frequencies[row] * rounding->relative_error(axis.x[row]);
  };

  std::vector<double> x = axis.x;
  for (std::size_t row = 1; row < last; ++row) {
    const double along = static_cast<double>(row) / static_cast<double>(last);
    const double even = (1 - along) * frequencies.front() + along * frequencies.back();
    x[row] = flip(even, unit);
    const double offset = std::abs(frequencies[row] - even);
    if (offset <= negligible_offset * std::abs(step)) continue;
    // The grid runs through the end rows, so it shares their rounding.
    const double explained = error_at(row) + (1 - along) * error_at(0) + along * error_at(last);
    if (offset > std::min(explained, largest_offset * std::abs(step))) return std::nullopt;
  }
  return x;
}

// Blames the step that is furthest from the median, which is where a row is missing or mistyped.
void refuse_uneven(const Arguments& given, const Axis& axis, const io::Unit& unit) {
  const std::vector<double> frequencies = frequencies_of(axis.x, unit);
  std::vector<double> steps(frequencies.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i)
    steps[i] = std::abs(frequencies[i + 1] - frequencies[i]);
  std::vector<double> ordered = steps;
  const auto median = ordered.begin() + static_cast<std::ptrdiff_t>((ordered.size() - 1) / 2);
  std::nth_element(ordered.begin(), median, ordered.end());
  const auto worst = std::max_element(steps.begin(), steps.end(), [&](double a, double b) {
    return std::abs(a - *median) < std::abs(b - *median);
  });
  const std::string step_unit = is_wavelength(unit.base) ? "cm-1" : unit.name;
  refuse_point(given, axis, static_cast<std::size_t>(worst - steps.begin()) + 1,
               "makes a step of " + io::format_number(*worst, 6) +
                   (unit.size > 0 ? ' ' + step_unit : "") + " where the median is " +
                   io::format_number(*median, 6) +
                   "; the corrected rule needs a grid that is uniform in frequency");
}

}  // namespace pairfold::operations
