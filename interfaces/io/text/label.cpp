#include <pairfold/io/label.hpp>

#include <pairfold/io/text.hpp>

#include <map>

namespace pairfold::io {
namespace {

using Kind = Measure::Kind;

constexpr double foot = 0.3048e12;

std::map<std::string_view, Measure> list_units() {
  std::map<std::string_view, Measure> units;
  const auto add = [&](const Measure& measure, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) units.emplace(name, measure);
  };
  add({Kind::length, 1}, {"pm"});
  // The letter, the sign that looks the same, and the letter in Latin-1.
  add({Kind::length, 100}, {"a", "ang", "angstrom", "Å", "å", "\xE2\x84\xAB", "\xC5"});
  add({Kind::length, 1e3}, {"nm", "nanometer", "nanometre"});
  add({Kind::length, 1e6}, {"um", "µm", "μm", "\xB5m", "micron", "micrometer", "micrometre"});
  add({Kind::length, 1e9}, {"mm", "millimeter", "millimetre"});
  add({Kind::length, 1e10}, {"cm", "centimeter", "centimetre"});
  add({Kind::length, metre}, {"m", "meter", "metre"});
  add({Kind::length, kilometre}, {"km", "kilometer", "kilometre"});
  add({Kind::length, 149597870700 * metre}, {"au"});
  add({Kind::length, foot / 12}, {"in", "inch", "inches"});
  add({Kind::length, foot}, {"ft", "foot", "feet"});
  add({Kind::length, 5280 * foot}, {"mi", "mile"});
  add({Kind::length, 1852 * metre}, {"nmi"});
  add({Kind::time, 1}, {"ns"});
  add({Kind::time, 1e6}, {"ms", "msec", "millisecond"});
  add({Kind::time, second}, {"s", "sec", "second", "epsec"});
  add({Kind::time, 60 * second}, {"min", "minute", "epmin"});
  add({Kind::time, 3600 * second}, {"h", "hr", "hrs", "hour", "ephr"});
  add({Kind::time, 86400 * second}, {"d", "day", "epday"});
  add({Kind::time, 365.25 * 86400 * second}, {"yr", "year"});
  add({Kind::speed, metre}, {"mps"});
  add({Kind::speed, kilometre}, {"kms", "kmps", "kps"});
  add({Kind::speed, kilometre, 3600}, {"kmh", "kph"});
  add({Kind::speed, foot}, {"fps"});
  add({Kind::angle, 1}, {"deg", "degree", "°", "\xB0"});
  add({Kind::angle, radian}, {"rad", "radian"});
  return units;
}

std::optional<Measure> unit_named(std::string_view word) {
  static const auto units = list_units();
  auto found = units.find(word);
  if (found == units.end() && word.size() > 3 && word.back() == 's') {
    found = units.find(word.substr(0, word.size() - 1));
  }
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

// The marks are gone, so "km/s", "km_s" and "km s-1" are alike.
std::optional<Measure> measure_in(Words::const_iterator first, Words::const_iterator last) {
  if (first == last) return {};
  const auto length = unit_named(*first++);
  if (first == last || !length) return length;
  if (*first == "per" && ++first == last) return {};
  const auto time = unit_named(*first++);
  if (first != last && *first == "1") ++first;
  if (first != last || length->kind != Kind::length || !time || time->kind != Kind::time) return {};
  return Measure{Kind::speed, length->size, time->size / second};
}

bool is_inertial_frame(const std::string& word) {
  return is_one_of(word, {"eci", "j2000", "j2k", "eme2000", "icrf", "gcrf", "gcrs", "teme", "tod",
                          "inertial", "earthmj2000eq"});
}

Words without_frames(Words words) {
  words.erase(std::remove_if(words.begin(), words.end(), is_inertial_frame), words.end());
  return words;
}

void take_suffix(Label& label) {
  constexpr std::size_t longest_unit = 4;
  Words& words = label.words;
  // These two are more often a body's letter and an input.
  if (words.empty() || is_one_of(words.back(), {"a", "in"})) return;
  for (std::size_t count = std::min(words.size() - 1, longest_unit); count > 0; --count) {
    const auto start = words.end() - static_cast<std::ptrdiff_t>(count);
    label.measure = *start == "in" ? std::nullopt : measure_in(start, words.end());
    if (!label.measure) continue;
    for (auto word = start; word != words.end(); ++word) {
      label.unit += (word == start ? "" : "/") + *word;
    }
    words.erase(start, words.end());
    if (words.size() > 1 && words.back() == "in") words.pop_back();
    return;
  }
}

}  // namespace

Words words_in(std::string_view text) {
  const std::string lower = lower_case(text);
  Words words;
  bool in_word = false;
  for (std::size_t i = 0; i < lower.size(); ++i) {
    const std::string_view rest = std::string_view(lower).substr(i);
    const char c = lower[i];
    if (starts_with(rest, "⁻¹")) {
      words.emplace_back("1");
      i += std::string_view("⁻¹").size() - 1;
    } else if (starts_with(rest, "·") || starts_with(rest, "\xC2\xA0")) {
      ++i;
    } else if (starts_with(rest, "−")) {
      i += 2;
    } else if (is_digit(c) || is_letter(c) || c == '\'' || static_cast<unsigned char>(c) > 127) {
      if (!in_word) words.emplace_back();
      words.back() += c;
      in_word = true;
      continue;
    }
    in_word = false;
  }
  return words;
}

bool has_word(const Words& words, std::initializer_list<std::string_view> choices) {
  return std::any_of(words.begin(), words.end(),
                     [&](const std::string& word) { return is_one_of(word, choices); });
}

bool has_stem(const Words& words, std::initializer_list<std::string_view> stems) {
  return std::any_of(words.begin(), words.end(), [&](const std::string& word) {
    return std::any_of(stems.begin(), stems.end(),
                       [&](std::string_view stem) { return starts_with(word, stem); });
  });
}

std::string joined(Words::const_iterator first, Words::const_iterator last) {
  std::string text;
  for (; first != last; ++first) text += *first;
  return text;
}

std::optional<Measure> measure_of(std::string_view text) {
  const Words words = without_frames(words_in(text));
  const bool introduced = words.size() > 1 && words[0] == "in";
  const auto measure = measure_in(words.begin(), words.end());
  return measure || !introduced ? measure : measure_in(words.begin() + 1, words.end());
}

Label parse_label(std::string_view text) {
  const std::size_t bracket = std::min(text.find_first_of("([{<", 1), text.size());
  Label label{without_frames(words_in(text.substr(0, bracket))), {}, {}};
  const Words inside = without_frames(words_in(text.substr(bracket)));
  // The number in r[0] is part of the name.
  if (inside.size() == 1 && is_whole_number(inside[0])) {
    label.words.push_back(inside[0]);
  } else if (inside.empty()) {
    take_suffix(label);
  } else {
    for (const std::string& word : inside) label.unit += (label.unit.empty() ? "" : "/") + word;
    label.measure = measure_of(label.unit);
  }
  return label;
}

}  // namespace pairfold::io
