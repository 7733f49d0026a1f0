#include <pairfold/io/number.hpp>

#include <pairfold/io/text.hpp>

#include <array>
#include <charconv>
#include <limits>

namespace pairfold::io {
namespace {

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
  if (error == std::errc()) return value;

  const bool underflow = text.find('-', 1) != std::string_view::npos;
  const double magnitude = underflow ? 0.0 : std::numeric_limits<double>::infinity();
  return text.front() == '-' ? -magnitude : magnitude;
}

std::string plain_spelling(std::string_view text) {
  constexpr std::string_view typographic_minus = "\xE2\x88\x92";
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const char next = i + 1 < text.size() ? text[i + 1] : '\0';
    if (starts_with(text.substr(i), typographic_minus)) {
      plain += '-';
      i += typographic_minus.size() - 1;
    } else if (c == ',' && is_digit(next)) {
      plain += '.';
    } else if (c == 'd' || c == 'D') {
      plain += 'e';
    } else if (c != '+' || i > 0 || next == '-') {
      plain += c;
    }
  }
  return plain;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (const auto value = parse_plain(text)) return value;
  return parse_plain(plain_spelling(text));
}

std::string format_number(double value, int digits) {
  std::array<char, 32> text{};
  const auto result = std::to_chars(text.data(), text.data() + text.size(), value,
                                    std::chars_format::general, std::min(digits, 17));
  return {text.data(), result.ptr};
}

}  // namespace pairfold::io
