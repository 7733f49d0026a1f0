#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pairfold::io {

/// The number that the whole of `text` spells, in any locale. It may have a plus or a typographic
/// minus, a decimal point or comma, and an E or D exponent. NaN, infinity and overflow give a value
/// that is not finite.
std::optional<double> parse_number(std::string_view text);

/// A number for a message, to at most this many significant digits.
std::string format_number(double value, int digits = 10);

}  // namespace pairfold::io
