#include "paradis_words.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <cmath>
#include <limits>
#include <utility>

namespace pairfold::io::detail {
namespace {

std::size_t word_length(std::string_view text) {
  if (text.front() == '"' || text.front() == '\'') {
    return std::min(text.find(text.front(), 1), text.size() - 1) + 1;
  }
  return std::clamp<std::size_t>(text.find_first_of(" \t=[],#"), 1, text.size());
}

// ParaDiS's own examples end some numbers with a semicolon.
std::optional<double> finite_value(std::string_view word) {
  if (word.size() > 1 && word.back() == ';') word.remove_suffix(1);
  const auto value = parse_number(word);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace

ParadisWords::ParadisWords(std::string_view text, std::filesystem::path path)
    : path_(std::move(path)) {
  for_each_line(text, path_, [&](const Line& line) { lines_.push_back(line); });
  advance();
}

void ParadisWords::advance() {
  rest_.text = trim(rest_.text);
  while (rest_.text.empty() || rest_.text.front() == '#') {
    if (next_line_ == lines_.size()) {
      ahead_ = {};
      return;
    }
    rest_ = {trim(lines_[next_line_].text), lines_[next_line_].number};
    ++next_line_;
  }
  ahead_ = {rest_.text.substr(0, word_length(rest_.text)), rest_.number};
  rest_.text.remove_prefix(ahead_.text.size());
}

Line ParadisWords::take(const char* what) {
  if (peek().empty()) fail(path_, line_, std::string("the file ends early; expected ") + what);
  const Line word = ahead_;
  line_ = word.number;
  advance();
  return word;
}

void ParadisWords::refuse(const Line& word, const char* what) const {
  fail(path_, word.number, "expected " + (what + (", not " + in_quotes(word.text))));
}

void ParadisWords::expect(std::string_view word, const char* what) {
  if (const Line found = take(what); found.text != word) refuse(found, what);
}

double ParadisWords::number(const char* what) {
  const Line word = take(what);
  const auto value = finite_value(word.text);
  if (!value) refuse(word, what);
  return *value;
}

std::int32_t ParadisWords::whole_number(const char* what) {
  const Line word = ahead_;
  const double value = number(what);
  if (value < 0 || value > std::numeric_limits<std::int32_t>::max() || value != std::floor(value)) {
    refuse(word, what);
  }
  return static_cast<std::int32_t>(value);
}

ParadisSettings::ParadisSettings(ParadisWords& words) : path_(words.path()) {
  while (!is_one_of(lower_case(words.peek()), {"", "domaindecomposition", "nodaldata"})) {
    const Line name = words.take("a name");
    if (words.peek() != "=") words.refuse(name, "a setting, as in name = value");
    words.take("=");
    Setting& setting = settings_[lower_case(name.text)] = {name.number, {}};
    const std::string_view first = words.take("a value").text;
    if (first != "[") {
      setting.values.push_back(first);
      continue;
    }
    for (Line word = words.take("]"); word.text != "]"; word = words.take("]")) {
      if (word.text == "=") fail(path_, name.number, "this list has no closing ]");
      if (word.text != ",") setting.values.push_back(word.text);
    }
  }
}

std::optional<std::vector<double>> ParadisSettings::numbers(const std::string& name,
                                                            std::size_t count) const {
  const auto found = settings_.find(lower_case(name));
  if (found == settings_.end()) return std::nullopt;
  std::vector<double> values;
  for (const std::string_view word : found->second.values) {
    const auto value = finite_value(word);
    if (!value) refuse(name, "has " + in_quotes(word) + ", which is not a finite number");
    values.push_back(*value);
  }
  if (values.size() != count) {
    refuse(name, "has " + counted(values.size(), "value") + ", not " + std::to_string(count));
  }
  return values;
}

std::optional<double> ParadisSettings::number(const std::string& name) const {
  const auto values = numbers(name, 1);
  return values ? std::optional(values->front()) : std::nullopt;
}

bool ParadisSettings::has_text(const std::string& name) const {
  const auto found = settings_.find(lower_case(name));
  return found != settings_.end() && !found->second.values.empty() &&
         found->second.values[0].find_first_not_of("\"' ") != std::string_view::npos;
}

void ParadisSettings::refuse(const std::string& name, const std::string& cause) const {
  fail(path_, settings_.at(lower_case(name)).line, name + ' ' + cause);
}

}  // namespace pairfold::io::detail
