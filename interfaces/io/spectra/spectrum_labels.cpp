#include <pairfold/io/spectrum_labels.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/detail/text.hpp>

#include <array>
#include <vector>

namespace pairfold::io {
namespace {

using detail::is_one_of;
using detail::starts_with;
using Words = std::vector<std::string>;

constexpr auto npos = std::string_view::npos;

Words words_of(std::string_view label) {
  const std::string lower = detail::lower_case(label);
  Words words;
  for (std::size_t start = 0; start < lower.size();) {
    const std::size_t end = std::min(lower.find_first_of(" \t_()[],;:=/%.", start), lower.size());
    if (end > start) words.push_back(lower.substr(start, end - start));
    start = end + 1;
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

/// Whether the label has "1/cm", "cm-1", "cm^{-1}" or the like, for this length.
bool has_reciprocal(std::string_view label, const Words& words, const std::string& length) {
  std::string tight = detail::lower_case(label);
  const auto is_filler = [](char c) { return std::string_view(" ^*{}").find(c) != npos; };
  tight.erase(std::remove_if(tight.begin(), tight.end(), is_filler), tight.end());
  for (const char* power : {"-1", "−1", "–1", "⁻¹"}) {
    if (tight.find(length + power) != npos) return true;
  }
  return has_word(words, {length}) &&
         (tight.find("1/" + length) != npos || has_word(words, {"per"}));
}

std::optional<Unit> stated_unit(std::string_view label, const Words& words) {
  if (has_reciprocal(label, words, "cm")) return Unit{"cm-1"};
  for (const char* length : {"nm", "um", "µm", "μm", "mm", "m"}) {
    if (has_reciprocal(label, words, length)) return Unit{"wavenumber", AxisUnit::per_cm, 0};
  }
  if (has_word(words, {"nm"}) || has_stem(words, {"nanomet"})) return Unit{"nm", AxisUnit::nm};
  if (has_word(words, {"um", "µm", "μm", "\xB5m"}) || has_stem(words, {"micron", "micromet"})) {
    return Unit{"um", AxisUnit::um};
  }
  if (has_word(words, {"Å"}) || has_stem(words, {"angstrom"})) return Unit{"Å", AxisUnit::nm, 0.1};
  const std::array<Unit, 9> others{{{"mm", AxisUnit::um, 1e3},
                                    {"m", AxisUnit::um, 1e6},
                                    {"eV", AxisUnit::eV},
                                    {"meV", AxisUnit::eV, 1e-3},
                                    {"keV", AxisUnit::eV, 1e3},
                                    {"THz", AxisUnit::THz},
                                    {"GHz", AxisUnit::THz, 1e-3},
                                    {"MHz", AxisUnit::THz, 1e-6},
                                    {"Hz", AxisUnit::THz, 1e-12}}};
  for (const Unit& unit : others) {
    if (has_word(words, {detail::lower_case(unit.name)})) return unit;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Unit> unit_in(std::string_view label) {
  const Words words = words_of(label);
  if (auto unit = stated_unit(label, words)) return unit;
  const std::string key = detail::name_key(label);
  if (starts_with(key, "wavenum")) return Unit{"cm-1"};
  if (starts_with(key, "wavelen") || has_stem(words, {"wavelen", "lambda"}) ||
      has_word(words, {"wl", "λ"})) {
    return Unit{"wavelength", AxisUnit::um, 0};
  }
  if (has_stem(words, {"energy"})) return Unit{"energy", AxisUnit::eV, 0};
  if (has_stem(words, {"freq", "omega"})) return Unit{"frequency", AxisUnit::THz, 0};
  return std::nullopt;
}

std::string axis_label(const Unit& unit) {
  if (unit.size == 0) return unit.name;
  const char* kind = is_wavelength(unit.base)     ? "wavelength"
                     : unit.base == AxisUnit::eV  ? "energy"
                     : unit.base == AxisUnit::THz ? "frequency"
                                                  : "wavenumber";
  return kind + (" (" + unit.name + ')');
}

double convert_axis(double x, const Unit& from, const Unit& to) {
  if (from.base == to.base && from.size == to.size) return x;
  if (from.size == 0 || to.size == 0) {
    throw Error("cannot convert " + axis_label(from) + " to " + axis_label(to) +
                " without the unit of each");
  }
  // In cm for a wavelength, and else in cm-1. The order is AxisUnit's.
  constexpr std::array sizes{1.0, 1e-4, 1e-7, 8065.543937349212, 1e12 / 29979245800.0};
  const auto size_of = [&](const Unit& unit) {
    return unit.size * sizes.at(static_cast<std::size_t>(unit.base));
  };
  const double plain = x * size_of(from);
  return (is_wavelength(from.base) == is_wavelength(to.base) ? plain : 1 / plain) / size_of(to);
}

std::optional<Quantity> quantity_in(std::string_view label) {
  const std::string key = detail::name_key(label);
  const Words words = words_of(label);
  if (is_one_of(key, {"k", "kappa", "κ", "extinctioncoefficient"})) return Quantity::k;
  if (is_one_of(key, {"n", "refractiveindex"})) return Quantity::n;
  for (const std::string stem : {"e", "eps", "epsilon", "ε"}) {
    if (is_one_of(key, {stem + "2", stem + "₂", stem + "''"})) return Quantity::eps2;
    if (is_one_of(key, {stem + "1", stem + "₁", stem + "'"})) return Quantity::eps1;
  }
  if (has_stem(words, {"absorbance"}) || has_word(words, {"abs"}) ||
      is_one_of(key, {"a", "od", "opticaldensity"})) {
    return Quantity::absorbance;
  }
  if (has_stem(words, {"log", "kubelka", "absorpt", "alpha", "intensity", "counts", "arbitrary"})) {
    return Quantity::other;
  }
  if (has_stem(words, {"transmi"}) || is_one_of(key, {"t", "%t", "t%"})) {
    return Quantity::transmittance;
  }
  if (has_stem(words, {"reflect"}) || is_one_of(key, {"r", "%r", "r%"})) {
    return Quantity::reflectance;
  }
  return std::nullopt;
}

bool says_percent(std::string_view label) {
  return label.find('%') != npos || has_stem(words_of(label), {"percent"});
}

std::string name_of(Quantity quantity) {
  constexpr std::array names{"k",           "n",    "eps2", "eps1", "absorbance", "transmittance",
                             "reflectance", "other"};
  return names.at(static_cast<std::size_t>(quantity));
}

}  // namespace pairfold::io
