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

std::vector<double> monotonic_frequencies(const io::Table& spectrum, const AxisUnit& unit) {
  std::vector<double> frequencies(spectrum.rows());
  const bool rising = spectrum(spectrum.rows() - 1, 0) > spectrum(0, 0);
  for (std::size_t row = 0; row < spectrum.rows(); ++row) {
    const double x = spectrum(row, 0);
    frequencies[row] = unit.frequency(x);
    if (x < 0) refuse(spectrum, row, "is negative");
    if (!std::isfinite(frequencies[row])) refuse(spectrum, row, "is not a possible wavelength");
    if (row > 0 && x == spectrum(row - 1, 0)) refuse(spectrum, row, "repeats the row before");
  }
  for (std::size_t row = 1; row < spectrum.rows(); ++row) {
    if ((spectrum(row, 0) > spectrum(row - 1, 0)) != rising) {
      refuse(spectrum, row, "is out of order; x must only rise or only fall");
    }
  }
  return frequencies;
}

// Blames the step that is furthest from the median, which is where a row is missing or mistyped.
[[noreturn]] void refuse_uneven(const io::Table& spectrum, const std::vector<double>& frequencies,
                                const AxisUnit& unit) {
  std::vector<double> steps(frequencies.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i)
    steps[i] = std::abs(frequencies[i + 1] - frequencies[i]);
  std::vector<double> ordered = steps;
  const auto median = ordered.begin() + static_cast<std::ptrdiff_t>((ordered.size() - 1) / 2);
  std::nth_element(ordered.begin(), median, ordered.end());
  const auto worst = std::max_element(steps.begin(), steps.end(), [&](double a, double b) {
    return std::abs(a - *median) < std::abs(b - *median);
  });
  refuse(spectrum, static_cast<std::size_t>(worst - steps.begin()) + 1,
         "makes a step of " + io::format_number(*worst, 6) + ' ' + unit.frequency_unit() +
             " where the median is " + io::format_number(*median, 6) +
             "; the corrected rule needs a grid that is uniform in frequency");
}

}  // namespace

FrequencyGrid fit_frequency_grid(const io::Table& spectrum, const AxisUnit& unit) {
  if (spectrum.rows() < 2) throw Error(spectrum.where(0) + ": a spectrum needs at least 2 rows");
  const std::vector<double> frequencies = monotonic_frequencies(spectrum, unit);
  const std::size_t last = frequencies.size() - 1;
  const FrequencyGrid grid{frequencies.front(),
                           (frequencies.back() - frequencies.front()) / static_cast<double>(last)};

  const Rounding rounding(spectrum);
  const auto error_at = [&](std::size_t row) {
    return frequencies[row] * rounding.relative_error(spectrum(row, 0));
  };
  for (std::size_t row = 1; row < last; ++row) {
    const auto index = static_cast<double>(row);
    const double offset = std::abs(frequencies[row] - (grid.start + index * grid.step));
    if (offset <= negligible_offset * std::abs(grid.step)) continue;
    // The grid runs through the end rows, so it shares their rounding.
    const double along = index / static_cast<double>(last);
    const double explained = error_at(row) + (1 - along) * error_at(0) + along * error_at(last);
    if (offset > std::min(explained, largest_offset * std::abs(grid.step))) {
      refuse_uneven(spectrum, frequencies, unit);
    }
  }
  return grid;
}

}  // namespace pairfold::cli
