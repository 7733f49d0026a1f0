#include "quantity_label.hpp"

#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>

#include <array>

namespace pairfold::io {
namespace detail {
namespace {

bool is_reciprocal_power(const Words& words, std::size_t i) {
  return i + 1 < words.size() && is_one_of(words[i + 1], {"1", "2", "3"});
}

bool is_physical_unit(std::string word) {
  if (word.size() > 1 && is_one_of(word.substr(word.size() - 1), {"2", "3"})) word.pop_back();
  return is_one_of(word,
                   {"m",   "cm",  "mm",   "um",  "µm", "μm",  "nm",     "mol",    "ppm", "db",
                    "dbm", "deg", "°",    "rad", "ev", "mev", "kev",    "hz",     "ghz", "thz",
                    "mv",  "ma",  "mw",   "uw",  "µw", "nw",  "ohm",    "cps",    "adu", "mdeg",
                    "sr",  "rfu", "barn", "mb",  "°c", "sec", "degree", "degrees"});
}

/// Whether the label has a unit that no ratio has. One after a number describes a sample.
bool has_dimension(std::string_view label) {
  const Words words = words_in(label);
  const std::size_t bracket = std::min(label.find_first_of("([{/"), label.size());
  const std::size_t outside = words_in(label.substr(0, bracket)).size();
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool after_number = i > 0 && is_whole_number(words[i - 1]) && words[i - 1] != "1";
    const bool after_one = i > 0 && words[i - 1] == "1" && label.find("1/") == npos;
    if (after_number || (after_one && !is_reciprocal_power(words, i))) continue;
    if (is_physical_unit(words[i]) && (i >= outside || words[i].size() > 1 || i > 0)) return true;
    // Single letters are units only alone in brackets, or in a ratio.
    if (i >= outside && is_one_of(words[i], {"v", "w", "j", "l", "g"})) return true;
    if (i >= outside && words[i] == "k" && is_one_of(words[0], {"t", "temp"})) return true;
  }
  return false;
}

bool has_factor(std::string_view label) {
  std::string tight = lower_case(label);
  tight.erase(std::remove_if(tight.begin(), tight.end(), is_blank), tight.end());
  // "1000k" is a multiple of k, but "1000K" is a temperature.
  const std::size_t digits = tight.find_first_not_of('0', 1);
  if ((ends_with(label, "k") || ends_with(label, "n")) &&
      (starts_with(tight, "1e") || (starts_with(tight, "10") && digits + 1 == tight.size()))) {
    return true;
  }
  const std::array marks{"10^", "10⁻", "*1",  "×1",   "0*",   "(x1",
                         "[x1", "(1e", "[1e", "(10-", "kx10", "k/10"};
  return std::any_of(marks.begin(), marks.end(),
                     [&](const char* mark) { return tight.find(mark) != npos; });
}

/// Words that make even an absorbance or a k something else.
bool is_derived(const Words& words) {
  return has_word(words, {"atr", "err", "std", "sd", "stdev", "sigma", "phase", "diffuse", "ln"}) ||
         has_stem(words,
                  {"molar", "uncertain", "error", "derivativ", "kubelka", "residual", "σ"}) ||
         has_word(words, {"sigma1", "sigma2", "sigma'", "sigma''"});
}

bool names_another_quantity(const Words& words) {
  const auto is_abstract_noun = [](const std::string& word) {
    // These describe a sample, or how it was measured.
    if (has_stem({word},
                 {"referen",   "solution", "suspens", "dispers", "emuls",    "dilut",  "fraction",
                  "position",  "section",  "simul",   "calcul",  "deposit",  "orient", "polari",
                  "direction", "version",  "inciden", "iterat",  "acquisit", "repetit"})) {
      return false;
    }
    const std::array endings{"ance", "ence", "ity", "tion", "sion", "ancy", "ency", "ität"};
    return word.size() > 5 && std::any_of(endings.begin(), endings.end(), [&](const char* ending) {
             return ends_with(word, ending);
           });
  };
  const auto is_foreign_script = [](const std::string& word) {
    return std::none_of(word.begin(), word.end(),
                        [](char c) { return is_letter(c) || is_digit(c); });
  };
  return std::any_of(words.begin(), words.end(), is_abstract_noun) ||
         (!words.empty() && std::all_of(words.begin(), words.end(), is_foreign_script)) ||
         has_word(words,
                  {"psi",  "delta", "mu",   "chi",   "beta", "rho",   "eps",   "epsilon", "tan",
                   "loss", "gain",  "dark", "power", "flux", "time",  "pl",    "cd",      "cps",
                   "f1",   "f2",    "km",   "ratio", "unit", "units", "yield", "depth",   "index",
                   "eqe",  "dk",    "dn",   "beam",  "int",  "cts",   "re",    "im",      "real",
                   "imag", "ψ",     "Ψ",    "δ",     "Δ",    "ε",     "α",     "σ",       "χ"}) ||
         has_stem(words,
                  {"coeff",     "signal",    "raman",      "scatter",   "volt",      "current",
                   "cross",     "response",  "dielectric", "amplitude", "magnitude", "background",
                   "interfero", "normali",   "temperat",   "thickness", "angle",     "pixel",
                   "photon",    "imaginary", "extinkt"});
}

/// The real or the imaginary part of the index or the permittivity, spelt out.
std::optional<Quantity> spelt_out_part(const Words& words) {
  const bool imaginary = has_word(words, {"im", "imag", "imaginary"});
  const bool real = has_word(words, {"re", "real"});
  if (has_word(words, {"eps", "epsilon", "ε", "e", "permittivity", "dielectric"})) {
    if (imaginary || real) return imaginary ? Quantity::eps2 : Quantity::eps1;
  }
  const std::string key = joined(words.begin(), words.end());
  const auto has = [&](const char* part) { return key.find(part) != npos; };
  if (has("extinctioncoef") || has("extinktionskoef") || has("absorptionindex")) return Quantity::k;
  if (has("refractiveind") || has("indexofrefraction") || has("brechungsindex") ||
      is_one_of(key, {"ri", "rindex", "refindex", "refrindex", "ior"}) ||
      (has_word(words, {"n", "index", "ri", "rindex"}) && (imaginary || real))) {
    return imaginary || has_word(words, {"k"}) ? Quantity::k : Quantity::n;
  }
  return {};
}

std::optional<Quantity> part_with_symbol(std::string_view symbol) {
  if (is_one_of(symbol, {"k", "kappa", "κ", "n''", "n″", "n′′"})) return Quantity::k;
  if (is_one_of(symbol, {"n", "n'", "n′", "ri", "rindex"})) return Quantity::n;
  for (const std::string_view stem : {"epsilon", "eps", "e", "ε"}) {
    if (!starts_with(symbol, stem)) continue;
    const std::string_view mark = symbol.substr(stem.size());
    if (is_one_of(mark, {"2", "₂", "''", "″", "′′"})) return Quantity::eps2;
    if (is_one_of(mark, {"1", "₁", "'", "′"})) return Quantity::eps1;
    if (stem != "e" && is_one_of(mark, {"i", "im", "imag"})) return Quantity::eps2;
    if (stem != "e" && is_one_of(mark, {"re", "real"})) return Quantity::eps1;
  }
  return {};
}

/// A symbol, with a tag before or after it: k, eps_2, k_o, ko, n_1, Au_k.
QuantityLabel symbol_in(std::string_view label, const Words& words) {
  for (std::size_t count = std::min<std::size_t>(words.size(), 2); count > 0; --count) {
    const auto rest = words.begin() + static_cast<std::ptrdiff_t>(count);
    const auto part = part_with_symbol(joined(words.begin(), rest));
    if (!part) continue;
    // These are samples: "n-Si", "n=3", "N 2", "E1 annealed".
    const bool subscript = words.size() == 2 && label.find('_') != npos;
    const bool capital = label[0] >= 'A' && label[0] <= 'Z' && words[0].size() < 3 && !subscript;
    const bool sample = capital || starts_with(label, "n-") || label.find('=') != npos;
    if (rest == words.end() || !sample) return {part, joined(rest, words.end())};
  }
  if (words.empty()) return {};
  const std::string& last = words.back();
  // A capital K after a name or a number is a sample's, or kelvins.
  if (label.find(last) != npos || last.size() > 1) {
    const auto part = is_one_of(last, {"e1", "e2"}) ? std::nullopt : part_with_symbol(last);
    if (part) return {part, joined(words.begin(), words.end() - 1)};
  }
  const std::string_view tag = std::string_view(words[0]).substr(1);
  const bool is_axis = is_one_of(tag, {"o", "e", "x", "y", "z", "xx", "yy", "zz", "1", "2", "3"});
  if (words.size() == 1 && is_axis && (label[0] == 'k' || label[0] == 'n')) {
    return {label[0] == 'k' ? Quantity::k : Quantity::n, std::string(tag)};
  }
  return {};
}

std::optional<Quantity> measurement_in(std::string_view label, const Words& name,
                                       const Words& all) {
  if (has_stem(all, {"absorban"}) || has_word(all, {"abs", "mau"}) || has_word(name, {"od"}) ||
      joined(name.begin(), name.end()) == "opticaldensity") {
    return Quantity::absorbance;
  }
  if (has_stem(all, {"log", "absorpt", "alpha", "intens", "count", "arbitrary", "coeff"})) {
    return Quantity::other;
  }
  if (has_stem(all, {"transmi"}) || has_word(name, {"trans"})) return Quantity::transmittance;
  if (has_stem(all, {"reflect", "reflex"}) || has_word(all, {"refl"})) return Quantity::reflectance;
  if (is_one_of(lower_case(trim(label)), {"1-r", "1-t", "1-r-t", "1-t-r"})) return Quantity::other;
  if (label.find("%T") != npos) return Quantity::transmittance;
  if (label.find("%R") != npos) return Quantity::reflectance;

  // T_film is a transmittance, but "T 300" and "A 1" name samples.
  if (name.empty()) return {};
  const bool subscript = label.size() > 2 && label[1] == '_' && name.size() > 1 &&
                         (name[1].size() == 1 || !is_digit(name[1][0]));
  if (name.size() > 1 && !subscript && name[1] != "percent") return {};
  if (name[0] == "a") return Quantity::absorbance;
  if (is_one_of(name[0], {"t", "tr", "ts", "tp"})) return Quantity::transmittance;
  if (is_one_of(name[0], {"r", "rs", "rp"})) return Quantity::reflectance;
  return {};
}

}  // namespace

QuantityLabel read_quantity_label(std::string_view label) {
  label = trim(label);
  // A double quote after a symbol stands for two primes, and CSV doubles it again.
  std::string primed;
  if (const std::size_t quote = label.find('"');
      quote != npos && part_with_symbol(lower_case(label.substr(0, quote)) + "''")) {
    primed = std::string(label.substr(0, quote)) + "''";
    primed += label.substr(std::min(label.find_first_not_of('"', quote), label.size()));
    label = primed;
  }
  const Words all = words_in(label);
  const std::size_t bracket = std::min(label.find_first_of("([", 1), label.size());
  const Words name = words_in(label.substr(0, bracket));
  if (is_derived(all)) return {Quantity::other};

  QuantityLabel found{spelt_out_part(all)};
  if (!found.quantity) found = symbol_in(label.substr(0, bracket), name);
  const auto measured = measurement_in(label, name, all);
  // "Absorbance 300 k" is no k, but "k (from transmittance)" is.
  if (measured && (!found.quantity || !found.tag.empty())) found = {measured};
  if (found.quantity == Quantity::other) return found;

  const bool is_fraction =
      found.quantity == Quantity::transmittance || found.quantity == Quantity::reflectance;
  const bool bare_percent =
      says_percent(label) && !is_fraction && std::none_of(label.begin(), label.end(), is_digit);
  if (!found.quantity && names_another_quantity(all)) return {Quantity::other};
  if (has_dimension(label) || has_factor(label) || bare_percent) {
    return {Quantity::other, {}, found.quantity && name.size() > 1};
  }
  const bool arbitrary = has_word(all, {"arb"}) || parse_label(label).unit == "a/u";
  if (!found.quantity && arbitrary) return {Quantity::other};
  return found;
}

std::optional<Quantity> atr_quantity_in(std::string_view label) {
  Words words = words_in(label);
  words.erase(std::remove(words.begin(), words.end(), "atr"), words.end());
  const std::string key = joined(words.begin(), words.end());
  if (key.empty()) return {};
  const bool negated = starts_with(trim(label), "-") && is_one_of(key, {"logr", "log10r"});
  if (negated || is_one_of(key, {"log1r", "log101r"})) return Quantity::absorbance;
  std::string rest(label);
  if (has_word(words_in(label), {"atr"})) {
    const std::size_t at = lower_case(label).find("atr");
    if (at != npos) rest.erase(at, 3);
  }
  return quantity_in(rest);
}

}  // namespace detail

std::optional<Quantity> quantity_in(std::string_view label) {
  return detail::read_quantity_label(label).quantity;
}

bool says_percent(std::string_view label) {
  return label.find('%') != std::string_view::npos || has_stem(words_in(label), {"percent", "pct"});
}

std::string name_of(Quantity quantity) {
  constexpr std::array names{"k",           "n",   "eps2", "eps1", "absorbance", "transmittance",
                             "reflectance", "atr", "other"};
  return names.at(static_cast<std::size_t>(quantity));
}

}  // namespace pairfold::io
