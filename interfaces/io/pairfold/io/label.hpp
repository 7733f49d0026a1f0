// A column's label, taken apart into its name and its unit.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::io {

using Words = std::vector<std::string>;

/// In lower case, split at each mark but the apostrophe.
Words words_in(std::string_view text);

bool has_word(const Words& words, std::initializer_list<std::string_view> choices);
bool has_stem(const Words& words, std::initializer_list<std::string_view> stems);

std::string joined(Words::const_iterator first, Words::const_iterator last);

struct Measure {
  enum class Kind { length, speed, time, angle };

  Kind kind;
  /// In picometres, nanoseconds or degrees, so that the usual units are whole numbers.
  double size;
  double per = 1;  ///< The seconds in a speed's unit of time.
};

inline constexpr double metre = 1e12;
inline constexpr double kilometre = 1e15;
inline constexpr double second = 1e9;
inline constexpr double radian = 57.29577951308232;

/// The unit that the whole of a text such as "mm", "km s^-1" or "[deg]" spells.
std::optional<Measure> measure_of(std::string_view text);

/// `value` in a unit of another size. A power of ten between them costs only one rounding.
inline double rescaled(double value, double from, double to) {
  return from >= to ? value * (from / to) : value / (to / from);
}

struct Label {
  Words words;                     ///< Without the unit, and without a frame such as J2000.
  std::string unit;                ///< Its words; empty if there is none.
  std::optional<Measure> measure;  ///< If the unit is a known one.

  std::string key() const { return joined(words.begin(), words.end()); }
};

/// The unit may be in brackets, or end the name: "x (mm)", "x/mm", "vx_km_s", R's "x..mm.".
Label parse_label(std::string_view text);

}  // namespace pairfold::io
