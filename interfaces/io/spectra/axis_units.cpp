#include <pairfold/io/spectrum_labels.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>

#include <array>
#include <charconv>
#include <cmath>

namespace pairfold::io {
namespace {

const char* kind_of(AxisUnit base) {
  return is_wavelength(base)     ? "wavelength"
         : base == AxisUnit::eV  ? "energy"
         : base == AxisUnit::THz ? "frequency"
                                 : "wavenumber";
}

Unit of_unknown_size(AxisUnit base) {
  // A bare "wavenumber" would read back as cm-1.
  if (base == AxisUnit::per_cm) return {"wavenumber (unknown unit)", base, 0};
  return {kind_of(base), is_wavelength(base) ? AxisUnit::um : base, 0};
}

/// Whether the label has "1/cm", "cm-1", "cm^{-1}" or the like, for this length.
bool has_reciprocal(std::string_view label, const Words& words, const std::string& length) {
  std::string tight = lower_case(label);
  const auto is_filler = [](char c) { return std::string_view(" ^*{}()").find(c) != npos; };
  tight.erase(std::remove_if(tight.begin(), tight.end(), is_filler), tight.end());
  for (const char* power : {"-1", "−1", "–1", "⁻¹"}) {
    if (tight.find(length + power) != npos) return true;
  }
  // R and MATLAB turn the marks in a name into points or underscores.
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == length + '1') return true;
    if (words[i] != length) continue;
    const bool wavenumber = length == "cm" || has_stem(words, {"wavenum"});
    if (wavenumber && (has_word(words, {"1"}) || has_stem(words, {"inv"}))) return true;
    if (tight.find("1/" + length) != npos || has_word(words, {"per"})) return true;
  }
  return false;
}

std::optional<Unit> reciprocal_length(std::string_view label, const Words& words) {
  const std::array<std::pair<const char*, double>, 7> lengths{
      {{"cm", 1}, {"nm", 1e7}, {"um", 1e4}, {"µm", 1e4}, {"μm", 1e4}, {"mm", 10}, {"m", 0.01}}};
  for (const auto& [length, size] : lengths) {
    if (!has_reciprocal(label, words, length)) continue;
    // Outside spectroscopy's own unit, these may include a factor of 2 pi.
    if (size != 1 && has_word(words, {"q", "k", "rad", "angular"})) {
      return of_unknown_size(AxisUnit::per_cm);
    }
    return Unit{(size == 1e4 ? "um" : length) + std::string("-1"), AxisUnit::per_cm, size};
  }
  return std::nullopt;
}

std::optional<Unit> stated_unit(std::string_view label, const Words& words) {
  if (auto unit = reciprocal_length(label, words)) return unit;
  if (has_word(words, {"nm"}) || has_stem(words, {"nanomet"})) return Unit{"nm", AxisUnit::nm};
  if (has_word(words, {"um", "µm", "μm", "\xB5m"}) || has_stem(words, {"micron", "micromet"})) {
    return Unit{"um", AxisUnit::um};
  }
  const bool wavelength = has_stem(words, {"wavelen", "lambda"});
  if (has_word(words, {"Å", "\xE2\x84\xAB", "\xC5"}) || has_stem(words, {"angstrom"}) ||
      (wavelength && is_one_of(parse_label(label).unit, {"a", "aa", "ang"}))) {
    return Unit{"Å", AxisUnit::nm, 0.1};
  }
  // The name is spelt out because a bare "cm" is more often what is left of cm-1.
  if ((wavelength && (has_word(words, {"cm"}) || has_stem(words, {"centimet"}))) ||
      words == Words{"centimetres"}) {
    return Unit{"centimetres", AxisUnit::um, 1e4};
  }
  // Only the letter case tells these from meV and MHz.
  if (has_word(words, {"mev"}) && label.find("MeV") != npos) return Unit{"MeV", AxisUnit::eV, 1e6};
  if (has_word(words, {"mhz"}) && label.find("mHz") != npos)
    return Unit{"mHz", AxisUnit::THz, 1e-15};
  const std::array<Unit, 13> others{{{"mm", AxisUnit::um, 1e3},
                                     {"m", AxisUnit::um, 1e6},
                                     {"eV", AxisUnit::eV},
                                     {"meV", AxisUnit::eV, 1e-3},
                                     {"keV", AxisUnit::eV, 1e3},
                                     {"Ry", AxisUnit::eV, 13.605693122994},
                                     {"hartree", AxisUnit::eV, 27.211386245988},
                                     {"PHz", AxisUnit::THz, 1e3},
                                     {"THz", AxisUnit::THz},
                                     {"GHz", AxisUnit::THz, 1e-3},
                                     {"MHz", AxisUnit::THz, 1e-6},
                                     {"kHz", AxisUnit::THz, 1e-9},
                                     {"Hz", AxisUnit::THz, 1e-12}}};
  for (const Unit& unit : others) {
    if (has_word(words, {lower_case(unit.name)})) return unit;
  }
  if (has_word(words, {"rad"}) && has_word(words, {"s"})) {
    return Unit{"rad/s", AxisUnit::THz, 1e-12 / 6.283185307179586};
  }
  return std::nullopt;
}

/// An angular frequency "in THz" may or may not have been divided by 2 pi.
bool may_be_angular(const Words& words) {
  return has_word(words, {"angular", "omega", "ω", "rad", "kreisfrequenz"}) &&
         !has_word(words, {"2pi", "2π", "pi", "π"});
}

std::optional<Unit> plain_unit_in(std::string_view label) {
  const Words words = words_in(label);
  if (auto unit = stated_unit(label, words)) {
    const bool in_doubt = (ends_with(unit->name, "Hz") && may_be_angular(words)) ||
                          has_stem(words, {"hundred", "thousand", "million"});
    return in_doubt ? of_unknown_size(unit->base) : unit;
  }
  const std::string key = name_key(label);
  if (starts_with(key, "wavenum") || starts_with(key, "wellenzahl")) {
    // Only with no unit at all is it sure to be in cm-1.
    const std::string unit = parse_label(label).unit;
    return unit.empty() || unit == "cm" ? Unit{"cm-1"} : of_unknown_size(AxisUnit::per_cm);
  }
  if (starts_with(key, "wavelen") || has_stem(words, {"wavelen", "lambda", "wellenl"}) ||
      has_word(words, {"wl", "λ"})) {
    return of_unknown_size(AxisUnit::um);
  }
  if (has_stem(words, {"energy", "energie"})) return of_unknown_size(AxisUnit::eV);
  if (has_stem(words, {"freq", "omega"})) return of_unknown_size(AxisUnit::THz);
  return std::nullopt;
}

/// One spelling for products and powers: "×10⁻⁶" and "\times 10^{-6}" become "*10^-6".
std::string in_plain_marks(std::string_view label) {
  constexpr std::pair<std::string_view, std::string_view> marks[] = {
      {"**", "^"}, {"×", "*"},  {"·", "*"},  {"\\times", "*"}, {"\\cdot", "*"},   {"−", "-"},
      {"–", "-"},  {"$", ""},   {"^{", "^"}, {"^(", "^"},      {"\xC2\xA0", " "}, {"⁻", "^-"},
      {"⁰", "^0"}, {"¹", "^1"}, {"²", "^2"}, {"³", "^3"},      {"⁴", "^4"},       {"⁵", "^5"},
      {"⁶", "^6"}, {"⁷", "^7"}, {"⁸", "^8"}, {"⁹", "^9"}};
  std::string text;
  bool raised = false;
  while (!label.empty()) {
    const auto* mark = std::find_if(std::begin(marks), std::end(marks),
                                    [&](const auto& m) { return starts_with(label, m.first); });
    const bool found = mark != std::end(marks);
    const std::string_view plain = found ? mark->second : label.substr(0, 1);
    const bool superscript = plain.size() == 2;
    text += plain.substr(raised && superscript ? 1 : 0);
    raised = superscript;
    label.remove_prefix(found ? mark->first.size() : 1);
  }
  return text;
}

struct Number {
  std::size_t end;
  double exponent;  ///< Its logarithm to base 10.
  bool is_power;    ///< Whether it is written as 1e3 or 10^3, which only a factor is.
};

Number number_at(std::string_view text, std::size_t start) {
  const char* const last = text.data() + text.size();
  double value = 0;
  const char* stop = std::from_chars(text.data() + start, last, value).ptr;
  const auto end = static_cast<std::size_t>(stop - text.data());
  if (value == 10 && last - stop > 1 && (*stop == '^' || *stop == '-')) {
    int exponent = 0;
    const bool marked = *stop == '^';
    const auto power =
        std::from_chars(stop + (marked ? (stop[1] == '+' ? 2 : 1) : 0), last, exponent);
    // 10-6 has lost its superscript, but 10-20 is a range.
    if (power.ec == std::errc() && (marked || exponent >= -10)) {
      const bool closed =
          marked && last - power.ptr > 1 && (*power.ptr == '}' || *power.ptr == ')');
      return {static_cast<std::size_t>(power.ptr - text.data()) + (closed ? 1 : 0),
              static_cast<double>(exponent), true};
    }
  }
  return {end, std::log10(value), text.substr(start, end - start).find_first_of("eE") != npos};
}

/// Whether the text holds a unit and nothing else, up to a bracket.
bool is_only_a_unit(std::string_view text) {
  const Words words = words_in(text.substr(0, text.find_first_of("()[]")));
  return !words.empty() && std::all_of(words.begin(), words.end(), [](const std::string& word) {
    const std::string label = "wavelength (" + word + ')';
    return is_one_of(word, {"1", "per", "rad", "s", "x"}) || stated_unit(label, words_in(label));
  });
}

/// The unit, if the number that starts here is a factor and not a part of some name.
std::optional<Unit> unit_with_factor(const std::string& text, std::size_t start,
                                     const Number& number) {
  const std::string head = text.substr(0, start);
  const std::string after = text.substr(number.end);
  std::string before = lower_case(head.substr(0, head.find_last_not_of(" _") + 1));
  const bool times = ends_with(before, "*") || (before.size() > 1 && before.back() == 'x' &&
                                                !is_letter(before[before.size() - 2]));
  if (times) before = trim(before.substr(0, before.size() - 1));
  const auto follows = [&](std::string_view mark) { return ends_with(before, mark); };
  const bool divided = starts_with(trim(after), "/");
  const bool in_unit = (before.empty() || follows("(") || follows("[") || follows("/") ||
                        follows(",") || follows(" in") || follows(" of")) &&
                       is_only_a_unit(after) && !stated_unit(before, words_in(before));
  const double exponent = std::round(number.exponent);
  const bool is_round = std::abs(number.exponent - exponent) < 1e-12 && std::abs(exponent) <= 22;
  const bool multiplies = times || divided || follows("/") || starts_with(trim(after), "*");
  if (!in_unit && !number.is_power && !(is_round && multiplies)) return std::nullopt;

  const auto unit = plain_unit_in(head + (divided ? " 1" : " ") + std::string(trim(after)));
  if (!unit) return std::nullopt;
  // Anywhere but before the unit, it may multiply the numbers as well as the unit.
  if (!in_unit || !is_round || unit->size == 0) return of_unknown_size(unit->base);
  const double power = std::pow(10.0, std::abs(exponent));
  return Unit{"1e" + std::to_string(static_cast<int>(exponent)) + ' ' + unit->name, unit->base,
              exponent > 0 ? unit->size * power : unit->size / power};
}

}  // namespace

std::optional<Unit> unit_in(std::string_view label) {
  constexpr std::size_t longest = 200;  // Each number costs a pass over the text.
  const std::string text = in_plain_marks(label.substr(0, longest));
  std::optional<Unit> scaled;
  for (std::size_t at = 0; at < text.size();) {
    const char previous = at > 0 ? text[at - 1] : ' ';
    const bool point = text[at] == '.' && (previous == '(' || previous == '[' || previous == ' ');
    if (!is_digit(text[point ? at + 1 : at])) {
      ++at;
      continue;
    }
    const Number number = number_at(text, at);
    const bool in_name = previous == '-' || previous == '^' ||
                         (is_letter(previous) && previous != 'x' && previous != 'X');
    if (!in_name && number.exponent != 0) {
      if (auto unit = unit_with_factor(text, at, number)) {
        scaled = scaled ? of_unknown_size(unit->base) : *unit;
      }
    }
    at = number.end;
  }
  return scaled ? scaled : plain_unit_in(label);
}

std::string axis_label(const Unit& unit) {
  return unit.size == 0 ? unit.name : kind_of(unit.base) + (" (" + unit.name + ')');
}

double convert_axis(double x, const Unit& from, const Unit& to) {
  if (from.base == to.base && from.size == to.size) return x;
  if (from.size == 0 || to.size == 0) {
    throw Error("cannot convert " + axis_label(from) + " to " + axis_label(to) +
                " without the unit of each");
  }
  // In nm for a wavelength, and else in cm-1. The order is AxisUnit's.
  constexpr std::array sizes{1.0, 1e3, 1.0, 8065.543937349212, 1e12 / 29979245800.0};
  const auto size_of = [&](const Unit& unit) {
    return unit.size * sizes.at(static_cast<std::size_t>(unit.base));
  };
  if (is_wavelength(from.base) == is_wavelength(to.base)) {
    return rescaled(x, size_of(from), size_of(to));
  }
  return 1e7 / (size_of(from) * size_of(to)) / x;
}

}  // namespace pairfold::io
