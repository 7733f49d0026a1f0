#include "jcamp_numbers.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <cmath>
#include <optional>

namespace pairfold::io::detail {
namespace {

enum class Form { plain, squeezed, difference, repeat };

/// In the compressed forms, one letter stands for the form, the sign and the first digit.
struct Lead {
  Form form;
  std::string digits;
};

std::optional<Lead> read_lead(char c) {
  const auto digit = [](std::size_t value) { return std::to_string(value); };
  const auto place = [c](std::string_view letters) { return letters.find(c); };
  if (is_digit(c) || place("+-.") != npos) return Lead{Form::plain, {c}};
  if (const auto i = place("@ABCDEFGHI"); i != npos) return Lead{Form::squeezed, digit(i)};
  if (const auto i = place("abcdefghi"); i != npos) return Lead{Form::squeezed, '-' + digit(i + 1)};
  if (const auto i = place("%JKLMNOPQR"); i != npos) return Lead{Form::difference, digit(i)};
  if (const auto i = place("jklmnopqr"); i != npos)
    return Lead{Form::difference, '-' + digit(i + 1)};
  if (const auto i = place("STUVWXYZs"); i != npos) return Lead{Form::repeat, digit(i + 1)};
  return std::nullopt;
}

std::size_t skip_digits(std::string_view text, std::size_t at) {
  return std::min(text.find_first_not_of("0123456789.", at), text.size());
}

// E is also a squeezed 5. It starts an exponent before a sign, or after a y with a decimal point.
std::size_t number_end(std::string_view text, std::size_t start, Form form, bool is_x) {
  const std::size_t end = skip_digits(text, start + 1);
  if (form != Form::plain || end + 1 >= text.size() || (text[end] != 'E' && text[end] != 'e')) {
    return end;
  }
  const bool has_sign = text[end + 1] == '+' || text[end + 1] == '-';
  const bool has_point = text.substr(start, end - start).find('.') != npos;
  return has_sign || (has_point && !is_x) ? skip_digits(text, end + 2) : end;
}

}  // namespace

JcampNumbers decode_jcamp_line(const Line& line, std::size_t most,
                               const std::filesystem::path& path) {
  const std::string_view text = line.text;
  JcampNumbers numbers;
  std::vector<double>& values = numbers.values;
  double difference = 0;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t,;", at)) != npos;) {
    const auto refuse = [&](const std::string& cause) {
      fail(path, line.number, in_quotes(text.substr(at)) + ' ' + cause);
    };
    if (text[at] == '?') {
      values.push_back(NAN);
      numbers.ends_with_difference = false;
      ++at;
      continue;
    }
    const std::optional<Lead> lead = read_lead(text[at]);
    if (!lead) refuse("is not a JCAMP-DX number");
    const std::size_t end = number_end(text, at, lead->form, values.empty());
    const auto number = parse_number(lead->digits + std::string(text.substr(at + 1, end - at - 1)));
    if (!number || !std::isfinite(*number)) refuse("is not a JCAMP-DX number");

    const bool relative = lead->form == Form::difference || lead->form == Form::repeat;
    if (relative && values.size() < 2) refuse("has no y before it on the line");
    if (lead->form == Form::difference && std::isnan(values.back())) {
      refuse("is a difference from a missing value");
    }
    if (lead->form == Form::repeat) {
      if (static_cast<double>(values.size()) + *number - 1 > static_cast<double>(most)) {
        refuse("repeats a value past NPOINTS");
      }
      for (int i = 1; i < *number; ++i) values.push_back(values.back() + difference);
    } else {
      numbers.ends_with_difference = relative;
      difference = relative ? *number : 0;
      values.push_back(relative ? values.back() + *number : *number);
    }
    at = end;
  }
  return numbers;
}

}  // namespace pairfold::io::detail
