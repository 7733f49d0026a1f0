// The options that say how a sample was measured, and how its spectrum is inverted.
#pragma once

#include <pairfold/kramers_kronig.hpp>

#include "operations/option_table.hpp"

namespace pairfold::operations {

/// A substrate and a crystal are read apart, since a table of one needs the axis.
struct OpticalSampleOptions : InversionOptions, FilmSample {
  bool has_thickness = false;
  bool has_substrate = false;
  bool has_crystal = false;
  std::optional<bool> reflection;
  std::optional<double> angle;
  double s_share = polarisation::unpolarised;
  double bounces = 1;
};

inline const OptionTable<OpticalSampleOptions>& optical_sample_table() {
  using S = OpticalSampleOptions;
  const auto noting = [](bool S::*member) {
    return [member](Arguments& /*given*/, const std::string& /*name*/, S& s) { s.*member = true; };
  };
  const auto on_substrate = [](const S& s) { return s.has_substrate; };
  const auto in_reflection = [](const S& s) { return !s.has_thickness; };
  const char* const medium = "an index, a crystal's name, a file, or a column of n + ik";
  static const auto table =
      OptionTable<S>()
          .custom({"thickness",
                   Option::Type::length,
                   "Of a film that is measured in transmission; fit finds it from the fringes",
                   positive,
                   {"fit"}},
                  [](Arguments& given, const auto& name, S& s) {
                    s.has_thickness = true;
                    if (!given.has_text(name)) s.thickness = given.number(name);
                  })
          .form("LENGTH|fit")
          .only("without `crystal`", [](const S& s) { return !s.has_crystal; })
          .object("substrate", medium,
                  "Under the film: its index, a file of its n and k, diamond, ge, znse or si, or "
                  "none for a free-standing film",
                  noting(&S::has_substrate))
          .own_flag("--substrate")
          .only("with `thickness`", [](const S& s) { return s.has_thickness; })
          .add("reflection", &S::reflection,
               "Allow for the light that a film reflects. A solution against its solvent needs no "
               "such allowance")
          .otherwise("true with `substrate`")
          .only("with `thickness`", [](const S& s) { return s.has_thickness; })
          .add("back_face", &S::back_face, "The substrate's back face returns light to the film")
          .only("with `substrate`", on_substrate)
          .custom(
              {"substrate_thickness", Option::Type::length,
               "Of a substrate that absorbs, for the light that its back face returns", positive},
              [](Arguments& given, const auto& name, S& s) {
                s.substrate_thickness = given.number(name);
              })
          .otherwise("1 mm")
          .only("with `substrate`", on_substrate)
          .add("fringes", &S::fringes, "The film's reflections interfere")
          .otherwise("true if x has four points to a fringe")
          .only("with `substrate`", on_substrate)
          .object("crystal", medium,
                  "For ATR: diamond, ge, znse or si, its index, or a file of its n",
                  noting(&S::has_crystal))
          .own_flag("--crystal")
          .add("angle", &S::angle, {0, 90, true, false}, "Of incidence, in degrees")
          .form("DEGREES")
          .otherwise("45 for ATR, and 0 for a reflectance")
          .only("for ATR and a reflectance", in_reflection)
          .custom({"polarisation",
                   Option::Type::number,
                   "Of the light; a number is the share that is s-polarised",
                   {0, 1},
                   {"s", "p", "unpolarised"}},
                  [](Arguments& given, const auto& name, S& s) {
                    if (!given.has_text(name)) {
                      s.s_share = given.number(name);
                    } else if (given.text(name) != "unpolarised") {
                      s.s_share = given.text(name) == "s" ? polarisation::s : polarisation::p;
                    }
                  })
          .otherwise("unpolarised")
          .only("for ATR and a reflectance", in_reflection)
          .add("bounces", &S::bounces, {0, 100, false}, "The number of reflections on the sample")
          .only("with `crystal`", [](const S& s) { return s.has_crystal; })
          .choice("baseline", &S::baseline, {"none", "constant", "linear", "quadratic"},
                  "Fit this to the absorbance, so that k is 0 where the sample is transparent")
          .only("with `substrate` or `crystal`",
                [](const S& s) { return s.has_substrate || s.has_crystal; })
          .add("anchor_k", &S::anchor_k, non_negative, "k at the `anchor`")
          .only("for a reflectance", [](const S& s) { return !s.has_thickness && !s.has_crystal; })
          .add("step_tolerance", &S::step_tolerance, positive,
               "The iteration ends when a step would change no k by more than this")
          .add("max_iterations", &S::max_iterations, {1, 1e6}, "For each spectrum");
  return table;
}

}  // namespace pairfold::operations
