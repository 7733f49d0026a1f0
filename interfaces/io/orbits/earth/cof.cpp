// GMAT's .cof files have columns of fixed width, so their numbers may touch.
#include "gravity_rows.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <cmath>

namespace pairfold::io::detail {
namespace {

/// The numbers after a keyword, of which the first two are a degree and an order of three digits.
std::optional<Tokens> cof_numbers(std::string_view line, std::string_view keyword) {
  line = trim(line);
  if (lower_case(line.substr(0, keyword.size())) != keyword) return {};
  Tokens numbers;
  for (std::string_view word : leading_words(line.substr(keyword.size()), 8)) {
    std::size_t cut = numbers.empty() && word.size() > 3 ? word.size() - 3 : npos;
    for (std::size_t i = 1; i < word.size() && cut == npos; ++i) {
      if ((word[i] == '-' || word[i] == '+') && is_digit(word[i - 1])) cut = i;
    }
    numbers.push_back(word.substr(0, cut));
    if (cut != npos) numbers.push_back(word.substr(cut));
  }
  return numbers;
}

}  // namespace

std::optional<GravityHeader> cof_header(const std::filesystem::path& path,
                                        const std::vector<Line>& lines) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (starts_with(lower_case(trim(lines[i].text).substr(0, 11)), "end_of_head")) break;
    const std::optional<Tokens> words = cof_numbers(lines[i].text, "potfield");
    if (!words) continue;
    const auto number = [&](std::size_t at) {
      return at < words->size() ? parse_number((*words)[at]).value_or(NAN) : NAN;
    };
    const GravityHeader header{number(3), number(4), number(0), true, i + 1};
    if (!(header.mu > 0 && header.radius > 0 &&
          std::isfinite(header.mu + header.radius + number(0)))) {
      fail(path, lines[i].number,
           "POTFIELD needs a degree, an order, a flag, the GM and the radius");
    }
    if (words->size() > 5 && number(5) != 1) {
      fail(path, lines[i].number, "POTFIELD must end with 1, for normalised coefficients");
    }
    return header;
  }
  return {};
}

Tokens cof_row(const std::filesystem::path& path, const Line& line) {
  std::optional<Tokens> words = cof_numbers(line.text, "recoef");
  if (!words) {
    const std::string start = lower_case(trim(line.text));
    if (starts_with(start, "c") || is_one_of(start, {"end", "99999"})) return {};
    fail(path, line.number,
         "the row " + in_quotes(trim(line.text)) + " does not start with RECOEF");
  }
  if (words->size() == 3 && (*words)[1] == "0") words->emplace_back("0");  // a zonal term has no S
  words->insert(words->begin(), "gfc");
  return *words;
}

}  // namespace pairfold::io::detail
