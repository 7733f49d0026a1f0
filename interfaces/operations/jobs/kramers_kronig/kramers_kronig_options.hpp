// The options of the Kramers-Kronig operations.
#pragma once

#include <pairfold/io/spectrum_labels.hpp>
#include <pairfold/kramers_kronig.hpp>

#include "operations/option_table.hpp"

namespace pairfold::operations {

struct AxisSettings : KramersKronigSettings {
  std::optional<io::Unit> axis_unit;
  std::vector<double> points;
};

inline io::Unit unit_in(Arguments& given, const std::string& name) {
  const std::optional<io::Unit> unit = io::unit_in(given.text(name));
  if (unit) return *unit;
  given.refuse(
      name, "is \"" + given.text(name) + "\" but must be a unit such as cm-1, um, nm, eV or THz");
}

inline const OptionTable<AxisSettings>& axis_table() {
  using S = AxisSettings;
  const auto is_linear = [](const S& s) { return s.rule == KramersKronigRule::linear; };
  static const auto table =
      OptionTable<S>()
          .custom(
              {"unit", Option::Type::text,
               "Of x: cm-1 or per_cm, um, nm, eV, THz, another that files use, or only "
               "wavelength or frequency"},
              [](Arguments& given, const auto& name, S& s) { s.axis_unit = unit_in(given, name); })
          .flag("--x-unit")
          .form("UNIT")
          .otherwise("the file's; there is no other")
          .choice("rule", &S::rule, {"linear", "corrected"},
                  "Of integration. The corrected rule needs even steps in frequency")
          .list("output_points", &S::points, "Where the integral is wanted, in any order")
          .own_flag("--at")
          .form("FILE")
          .otherwise("the spectrum's own x")
          .only("with `rule` linear", is_linear)
          .add("allow_fft", &S::allow_fft, "Sum even steps in frequency by FFT")
          .add("tolerance", &S::tolerance, share,
               "The error allowed, as a share of the result's range; quick on a long uneven axis")
          .only("with `rule` linear", [=](const S& s) { return is_linear(s) || s.tolerance == 0; });
  return table;
}

struct TransformOptions : KramersKronigOptions {
  bool uncertainty = false;
};

inline const OptionTable<TransformOptions>& transform_table() {
  using O = TransformOptions;
  const auto tail = [](Tail O::*member) {
    return [member](Arguments& given, const std::string& name, O& o) {
      if (!given.has_text(name)) {
        o.*member = Tail::power(given.number(name));
      } else if (given.text(name) == "taper") {
        o.*member = Tail::taper();
      }
    };
  };
  const char* const automatic_tail =
      "taper; 0 for n, eps1 and a reflectance; 1 below and -3 above for a film and ATR";
  static const auto table =
      OptionTable<O>()
          .add("at_infinity", &O::at_infinity, any_number,
               "n or eps1 far above the highest frequency")
          .flag("--n-inf")
          .only("without `anchor`", [](const O& o) { return !o.anchor; })
          .custom({"anchor",
                   Option::Type::numbers,
                   "x and the value that n or eps1 has there. For a reflectance, a point where the "
                   "sample is transparent",
                   any_number,
                   {},
                   2},
                  [](Arguments& given, const auto& name, O& o) {
                    const std::vector<double> pair = given.numbers(name);
                    o.anchor = Anchor{pair[0], pair[1]};
                  })
          .form("X=N")
          .otherwise("the n that the file lists, if it does")
          .custom(
              {"low_tail",
               Option::Type::number,
               "Below the lowest frequency, the input tapers or follows this power of frequency",
               {-8, 8},
               {"automatic", "taper"}},
              tail(&O::low_tail))
          .otherwise(automatic_tail)
          .custom({"high_tail",
                   Option::Type::number,
                   "The same above the highest frequency",
                   {-8, 8},
                   {"automatic", "taper"}},
                  tail(&O::high_tail))
          .otherwise(automatic_tail)
          .add("allow_gain", &O::allow_gain,
               "Accept a k far below 0, as a difference of spectra or an amplifier has")
          .add("uncertainty", &O::uncertainty,
               "Also give how far the unmeasured range could move the result");
  return table;
}

struct Measurement {
  std::optional<io::Quantity> quantity;
};

inline const OptionTable<Measurement>& measurement_table() {
  static const auto table =
      OptionTable<Measurement>()
          .choice("quantity", &Measurement::quantity,
                  {"k", "n", "eps2", "eps1", "absorbance", "transmittance", "reflectance", "atr"},
                  "What the values are. For atr, their label says how they are measured")
          .flag("--input")
          .form("QUANTITY")
          .otherwise("the file's, or k");
  return table;
}

inline const OptionTable<std::vector<double>>& range_table() {
  static const auto table =
      OptionTable<std::vector<double>>()
          .custom({"range",
                   Option::Type::numbers,
                   "Read only the rows with x between these",
                   any_number,
                   {},
                   2},
                  [](Arguments& given, const auto& name, std::vector<double>& range) {
                    range = given.numbers(name);
                  })
          .form("FROM:TO")
          .otherwise("all rows");
  return table;
}

}  // namespace pairfold::operations
