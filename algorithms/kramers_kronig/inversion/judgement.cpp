#include "judgement.hpp"

namespace pairfold::kk {
namespace {

using detail::number_text;

std::string near(const Experiment& e, const Worst& worst) {
  return " near " + point_text(e.unit, worst.wavenumber);
}

const char* likely_cause(const Experiment& e) {
  if (e.is_film()) return "check `thickness`, `substrate` and n, or fit a `baseline`";
  if (!e.is_bulk()) return "check `crystal`, `angle`, `bounces` and n, or fit a `baseline`";
  return e.fits_tails() ? "check `angle`, `polarisation` and `anchor`, and that the sample is thick"
                        : "give an `anchor`, and check that this is a thick sample's reflectance";
}

Verdict judge_iteration(const Experiment& e, const Signs& signs) {
  const Spectrum& s = signs.spectrum;
  if (s.converged && signs.misfit.value > 1) {
    return Verdict::wrong("no causal n and k give the measured spectrum" + near(e, signs.misfit) +
                          "; leave out a range that is only noise, and " + likely_cause(e));
  }
  if (s.converged) return {};
  const bool at_low_end = signs.step.wavenumber < e.lowest + (e.highest - e.lowest) / 50;
  const char* const cause =
      at_low_end && signs.step.value > 0 && !e.is_bulk()
          ? "the end of the range may cut a strong band; leave that band out, or give a steeper "
            "`low_tail`, such as 4"
      : e.geometry == Geometry::atr
          ? "a band there may be too far past the critical angle, or be only noise; leave it out, "
            "use a crystal of higher index, or raise `max_iterations`"
          : "leave out a range that is only noise, or raise `max_iterations`";
  const std::string steps = std::to_string(s.iterations) + (s.iterations == 1 ? " step" : " steps");
  const std::string place = signs.step.value > 0 ? near(e, signs.step) : "";
  return Verdict::wrong("the iteration has not converged" + place + " after " + steps + "; " +
                        cause);
}

Verdict judge_thickness(const Experiment& e, const Spectrum& s) {
  if (!e.fits_thickness()) return {};
  const double fringes = fringe_count(e, s.thickness);
  const std::string best = number_text(1e6 * s.thickness, 4) + " um";
  // Among many thick candidates, one fits a part of a still thicker film's fringes by chance.
  const double score = s.fringe_score / (fringes > 32 ? 2 : 1);
  if (!(score >= 0.06) || fringes < 0.5 || !(s.last_refit < 1e-2)) {
    return Verdict::wrong("the spectrum has no fringes that settle the thickness, of which " +
                          best + " fits best; give `thickness`");
  }
  if (score >= 0.1 && fringes >= 1) return {};
  return Verdict::uncertain("the thickness of " + best + " rests on " +
                            (fringes < 1 ? "less than one fringe" : "faint fringes"));
}

Verdict judge_gain(const Experiment& e, const Signs& signs) {
  if (signs.gain.value <= 0.02) {
    // A thick film's fringes are a tiny k, so they are judged as an optical depth.
    if (signs.excess_light <= 0.005) return {};
    return Verdict::uncertain(
        "k swings below 0, where the film passes more light than a transparent one would; check "
        "`thickness`, `fringes` and n, fit a `baseline`, or leave out a range that is only noise");
  }
  const std::string reason = "k falls to " + number_text(-signs.gain.value, 2) +
                             near(e, signs.gain) + ", which no passive medium gives; " +
                             likely_cause(e);
  const bool is_far = signs.gain.value > 0.05 && signs.k_below > signs.k_above / 4;
  return is_far ? Verdict::wrong(reason) : Verdict::uncertain(reason);
}

Verdict judge_reflection(const Experiment& e, const Signs& signs) {
  if (!e.is_bulk()) return {};
  if (signs.nears_brewster) {
    return Verdict::uncertain(
        "the sample comes near Brewster's angle, where other n and k reflect this light "
        "alike; measure at another `angle` or `polarisation`");
  }
  const KnownReflection& known = e.known;
  const double wavenumber = known.pole * e.wavenumber_scale;
  const bool inside =
      e.fits_tails() && wavenumber >= 0.95 * e.lowest && 0.95 * wavenumber <= e.highest;
  if (!inside || std::abs(signs.n_at_anchor - known.n) <= 0.03 * std::hypot(known.n, known.k)) {
    return {};
  }
  return Verdict::uncertain(
      "the reflectance at the `anchor` gives n = " + number_text(signs.n_at_anchor) + " and not " +
      number_text(known.n) + "; check its scale, or give `anchor_k` if the sample absorbs there");
}

}  // namespace

Verdict judge_spectrum(const Experiment& experiment, const Signs& signs, bool allow_gain) {
  Verdict worst = judge_thickness(experiment, signs.spectrum);
  const auto weigh = [&](Verdict verdict) {
    if (verdict.level > worst.level) worst = std::move(verdict);
  };
  weigh(judge_iteration(experiment, signs));
  weigh(judge_reflection(experiment, signs));
  if (!allow_gain) weigh(judge_gain(experiment, signs));
  return worst;
}

}  // namespace pairfold::kk
