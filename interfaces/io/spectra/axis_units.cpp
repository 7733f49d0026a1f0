#include <pairfold/io/spectrum_labels.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/detail/label.hpp>
#include <pairfold/io/detail/text.hpp>

#include <array>

namespace pairfold::io {
namespace {

using detail::has_stem;
using detail::has_word;
using detail::starts_with;
using detail::Words;

constexpr auto npos = std::string_view::npos;

/// Whether the label has "1/cm", "cm-1", "cm^{-1}" or the like, for this length.
bool has_reciprocal(std::string_view label, const Words& words, const std::string& length) {
  std::string tight = detail::lower_case(label);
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
      return Unit{"wavenumber", AxisUnit::per_cm, 0};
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
      (wavelength && detail::is_one_of(detail::parse_label(label).unit, {"a", "aa", "ang"}))) {
    return Unit{"Å", AxisUnit::nm, 0.1};
  }
  if (wavelength && has_word(words, {"cm"})) return Unit{"cm", AxisUnit::um, 1e4};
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
    if (has_word(words, {detail::lower_case(unit.name)})) return unit;
  }
  if (has_word(words, {"rad"}) && has_word(words, {"s"})) {
    return Unit{"rad/s", AxisUnit::THz, 1e-12 / 6.283185307179586};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Unit> unit_in(std::string_view label) {
  const Words words = detail::words_in(label);
  if (auto unit = stated_unit(label, words)) return unit;
  const std::string key = detail::name_key(label);
  if (starts_with(key, "wavenum") || starts_with(key, "wellenzahl")) {
    // Only with no unit at all is it sure to be in cm-1.
    const std::string unit = detail::parse_label(label).unit;
    return unit.empty() || unit == "cm" ? Unit{"cm-1"} : Unit{"wavenumber", AxisUnit::per_cm, 0};
  }
  if (starts_with(key, "wavelen") || has_stem(words, {"wavelen", "lambda", "wellenl"}) ||
      has_word(words, {"wl", "λ"})) {
    return Unit{"wavelength", AxisUnit::um, 0};
  }
  if (has_stem(words, {"energy", "energie"})) return Unit{"energy", AxisUnit::eV, 0};
  if (has_stem(words, {"freq", "omega"})) return Unit{"frequency", AxisUnit::THz, 0};
  return std::nullopt;
}

std::string axis_label(const Unit& unit) {
  // A bare "wavenumber" would read back as cm-1.
  if (unit.size == 0) return unit.name == "wavenumber" ? "wavenumber (unknown unit)" : unit.name;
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
  // In nm for a wavelength, and else in cm-1. The order is AxisUnit's.
  constexpr std::array sizes{1.0, 1e3, 1.0, 8065.543937349212, 1e12 / 29979245800.0};
  const auto size_of = [&](const Unit& unit) {
    return unit.size * sizes.at(static_cast<std::size_t>(unit.base));
  };
  if (is_wavelength(from.base) == is_wavelength(to.base)) {
    return detail::rescaled(x, size_of(from), size_of(to));
  }
  return 1e7 / (size_of(from) * size_of(to)) / x;
}

}  // namespace pairfold::io
