#include <pairfold/io/gravity_field.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "io/text/lines.hpp"

#include <cmath>

namespace pairfold::io {
namespace {

using detail::Line;
using Path = std::filesystem::path;
using Tokens = std::vector<std::string_view>;

Tokens leading_words(std::string_view text, std::size_t most) {
  Tokens words;
  while (!(text = trim(text)).empty() && words.size() < most) {
    words.push_back(text.substr(0, text.find_first_of(" \t")));
    text.remove_prefix(words.back().size());
  }
  return words;
}

struct Header {
  double mu = 0;
  double radius = 0;
  std::optional<double> max_degree;
  bool normalised = true;
  std::size_t lines = 0;
};

// Free text may come before the keywords and begin with one, so the last that has a value counts.
Header read_header(const Path& path, const std::vector<Line>& lines) {
  Header header;
  for (const Line& line : lines) {
    ++header.lines;
    const Tokens words = leading_words(line.text, 2);
    if (words.empty()) continue;
    const std::string key = lower_case(words.front());
    const std::string word = lower_case(words.back());
    const std::optional<double> value = parse_number(word);
    if (starts_with(key, "end_of_head")) {
      for (const auto& [name, given] :
           {std::pair("earth_gravity_constant", header.mu), {"radius", header.radius}}) {
        if (!(given > 0 && std::isfinite(given))) {
          fail(path, line.number, "the header ends without a positive " + std::string(name));
        }
      }
      return header;
    }
    if (value && is_one_of(key, {"earth_gravity_constant", "gravity_constant"})) header.mu = *value;
    if (value && key == "radius") header.radius = *value;
    if (value && key == "max_degree") header.max_degree = value;
    if (key == "norm") header.normalised = !starts_with(word, "un");
    if (key == "product_type" && word != "gravity_field") {
      fail(path, line.number, "the product is " + in_quotes(word) + ", not a gravity_field");
    }
  }
  fail(path, "no end_of_head line, so this is not an ICGEM .gfc file");
}

int chosen_degree(const Path& path, const Header& header, std::optional<int> degree, int limit) {
  if (!degree && !header.max_degree) fail(path, "the header has no max_degree; choose a degree");
  const double chosen = degree ? *degree : *header.max_degree;
  if (chosen > header.max_degree.value_or(chosen)) {
    fail(path, "degree " + format_number(chosen) + " is above the file's max_degree of " +
                   format_number(*header.max_degree));
  }
  if (!(chosen >= 0 && chosen <= limit)) {
    fail(path, "degree " + format_number(chosen) + " is outside the limits of 0 to " +
                   std::to_string(limit) + "; choose another");
  }
  return static_cast<int>(chosen);
}

/// Divides by sqrt((2 - [m = 0]) (2n + 1) (n - m)! / (n + m)!), in steps that cannot overflow.
double normalise(double value, int n, int m) {
  value /= std::sqrt((m > 0 ? 2 : 1) * (2.0 * n + 1));
  for (int k = n - m + 1; k <= n + m; ++k) value *= std::sqrt(k);
  return value;
}

}  // namespace

GravityField read_gravity_field(const Path& path, std::optional<int> degree, int max_degree) {
  const std::string text = read_text(path);
  const std::vector<Line> lines = detail::split_lines(text, path).content;
  const Header header = read_header(path, lines);
  const int last = chosen_degree(path, header, degree, max_degree);
  const auto count = static_cast<std::size_t>((last + 1) * (last + 2) / 2);
  GravityField field{header.mu / 1e9, header.radius / 1e3, std::vector<double>(count),
                     std::vector<double>(count)};
  field.c[0] = 1;

  std::vector<std::size_t> line_of(count);
  double highest = 0;
  for (std::size_t i = header.lines; i < lines.size(); ++i) {
    const auto refuse = [&](const std::string& cause) { fail(path, lines[i].number, cause); };
    const Tokens words = leading_words(lines[i].text, 5);
    if (words.empty()) continue;
    const std::string key = lower_case(words[0]);
    if (is_one_of(key, {"trnd", "dot", "acos", "asin"})) {
      ++field.variation_rows;
      continue;
    }
    if (key != "gfc" && key != "gfct")
      refuse("a row starts with " + in_quotes(words[0]) + ", not gfc");
    if (words.size() < 5) refuse("a row needs a degree, an order, C and S");
    const auto number = [&](std::size_t column) {
      const std::optional<double> value = parse_number(words[column]);
      if (!value || !std::isfinite(*value))
        refuse(in_quotes(words[column]) + " is not a finite number");
      return *value;
    };
    const double row_degree = number(1);
    const double row_order = number(2);
    if (row_order < 0 || row_order > row_degree || std::trunc(row_degree) != row_degree ||
        std::trunc(row_order) != row_order) {
      refuse("the degree and order must be whole numbers, with 0 <= order <= degree");
    }
    highest = std::max(highest, row_degree);
    if (row_degree > last) continue;
    const auto n = static_cast<int>(row_degree);
    const auto m = static_cast<int>(row_order);
    const auto at = static_cast<std::size_t>(n) * (n + 1) / 2 + m;
    if (line_of[at] > 0) {
      refuse("this term is also on line " + std::to_string(line_of[at]) +
             (key == "gfct" ? "; a model with several epochs is not supported" : ""));
    }
    line_of[at] = lines[i].number;
    field.c[at] = header.normalised ? number(3) : normalise(number(3), n, m);
    field.s[at] = header.normalised ? number(4) : normalise(number(4), n, m);
    if (!std::isfinite(field.c[at]) || !std::isfinite(field.s[at])) {
      refuse("the term overflows when it is normalised; check the header's norm");
    }
    if (n == 0 && field.c[0] != 1) refuse("C of degree 0 must be 1");
  }
  if (highest < last && last > 1) {
    fail(path, lines.back().number,
         "the rows end at degree " + format_number(highest) + ", below " + std::to_string(last) +
             "; the file may be cut short");
  }
  for (std::size_t at = 3; at < count; ++at) field.absent_terms += line_of[at] == 0 ? 1 : 0;
  return field;
}

}  // namespace pairfold::io
