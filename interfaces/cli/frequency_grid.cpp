#include "frequency_grid.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <vector>

namespace pairfold::cli {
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
  explicit Rounding(const io::Table& spectrum) {
    for (std::size_t row = 0; row < spectrum.rows(); ++row) {
      if (spectrum(row, 0) == 0) continue;
      const Digits digits = digits_of(spectrum(row, 0));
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

[[noreturn]] void refuse(const io::Table& spectrum, std::size_t row, const std::string& cause) {
  throw Error(spectrum.where(row) + ": x = " + io::format_number(spectrum(row, 0)) + ' ' + cause);
}

/// From x to a frequency, in cm-1 for a wavelength of known size, and also back.
double flip(double value, const io::Unit& unit) {
  if (!is_wavelength(unit.base)) return value;
  return (unit.base == AxisUnit::um ? 1e4 : 1e7) / (unit.size > 0 ? unit.size : 1) / value;
}

std::vector<double> frequencies_of(const io::Table& spectrum, const io::Unit& unit) {
  std::vector<double> frequencies(spectrum.rows());
  for (std::size_t row = 0; row < spectrum.rows(); ++row) {
    frequencies[row] = flip(spectrum(row, 0), unit);
  }
  return frequencies;
}

}  // namespace

void check_row_count(const io::Table& points) {
  if (points.rows() <= most_spectrum_points) return;
  throw Error(points.file().string() + ": the table is over the limit of " +
              std::to_string(most_spectrum_points) + " rows");
}

void check_signs(const io::Table& points, const io::Unit& unit) {
  for (std::size_t row = 0; row < points.rows(); ++row) {
    const double x = points(row, 0);
    if (x < 0) refuse(points, row, "is negative");
    if (!std::isfinite(flip(x, unit))) refuse(points, row, "is not a possible wavelength");
  }
}

void check_axis(const io::Table& spectrum, const io::Unit& unit) {
  if (spectrum.rows() < 2) throw Error(spectrum.where(0) + ": a spectrum needs at least 2 rows");
  check_row_count(spectrum);
  check_signs(spectrum, unit);
  for (std::size_t row = 1; row < spectrum.rows(); ++row) {
    if (spectrum(row, 0) == spectrum(row - 1, 0)) refuse(spectrum, row, "repeats the row before");
  }
  const bool rising = spectrum(spectrum.rows() - 1, 0) > spectrum(0, 0);
  for (std::size_t row = 1; row < spectrum.rows(); ++row) {
    if ((spectrum(row, 0) > spectrum(row - 1, 0)) != rising) {
      refuse(spectrum, row, "is out of order; x must only rise or only fall");
    }
  }
}

std::optional<std::vector<double>> even_axis(const io::Table& spectrum, const io::Unit& unit) {
  const std::vector<double> frequencies = frequencies_of(spectrum, unit);
  const std::size_t last = frequencies.size() - 1;
  const double step = (frequencies.back() - frequencies.front()) / static_cast<double>(last);
  std::optional<Rounding> rounding;
  const auto error_at = [&](std::size_t row) {
    if (!rounding) rounding.emplace(spectrum);
    return frequencies[row] * rounding->relative_error(spectrum(row, 0));
  };

  std::vector<double> x = spectrum.select({0}).values();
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
void refuse_uneven(const io::Table& spectrum, const io::Unit& unit) {
  const std::vector<double> frequencies = frequencies_of(spectrum, unit);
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
  refuse(spectrum, static_cast<std::size_t>(worst - steps.begin()) + 1,
         "makes a step of " + io::format_number(*worst, 6) +
             (unit.size > 0 ? ' ' + step_unit : "") + " where the median is " +
             io::format_number(*median, 6) +
             "; the corrected rule needs a grid that is uniform in frequency");
}

}  // namespace pairfold::cli
