#include "judgement.hpp"

namespace pairfold::kk {
namespace {

using detail::number_text;

constexpr double notable_gain = 0.02;  // more than noise leaves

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
          ? "the end of the range may cut a strong band; leave that band out, or measure further"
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
  // A wrong thickness scores up to this by chance, and the wings of bands pass for a few fringes.
  const double chance = fringes < 8 ? 0.15 : 0.12;
  if (!(s.fringe_score >= chance) || fringes < 0.5 || !(s.last_refit < 1e-2)) {
    return Verdict::wrong("the spectrum has no fringes that settle the thickness, of which " +
                          best + " fits best; give `thickness`");
  }
  const bool is_thin = fringes < 1.1;
  if (s.fringe_score >= chance + 0.05 && !is_thin) return {};
  return Verdict::uncertain("the thickness of " + best + " rests on " +
                            (is_thin ? "one fringe or less" : "faint fringes"));
}

std::string gain_text(const Experiment& e, const Worst& gain) {
  return "k falls to " + number_text(-gain.value, 2) + near(e, gain);
}

Verdict judge_gain(const Experiment& e, const Signs& signs) {
  if (signs.refracted_gain.value > notable_gain) {
    return Verdict::wrong(gain_text(e, signs.refracted_gain) +
                          ", past the critical angle, where other n and k reflect alike; use a "
                          "`crystal` of higher index or a larger `angle`");
  }
  if (signs.gain.value <= notable_gain) {
    // A thick film's fringes are a tiny k, so they are judged as an optical depth.
    if (signs.excess_light <= 0.005) return {};
    return Verdict::uncertain(
        "k swings below 0, where the film passes more light than a transparent one would; check "
        "`thickness`, `fringes` and n, fit a `baseline`, or leave out a range that is only noise");
  }
  const std::string reason =
      gain_text(e, signs.gain) + ", which no passive medium gives; " + likely_cause(e);
  const bool is_far = signs.gain.value > 0.05 && signs.k_below > signs.k_above / 4;
  return is_far ? Verdict::wrong(reason) : Verdict::uncertain(reason);
}

Verdict judge_saturation(const Experiment& e, const Saturation& saturation) {
  if (e.is_bulk() || saturation.absorbance == 0) return {};
  return Verdict::wrong(saturation.text(e.unit) + ", so its k and the n around it are too low; " +
                        (e.is_film() ? "measure a thinner film" : "use fewer bounces") +
                        ", or leave that band out");
}

Verdict judge_reflection(const Experiment& e, const Signs& signs, bool allow_gain) {
  if (!e.is_bulk()) return {};
  if (signs.nears_brewster) {
    const std::string doubt =
        "the sample comes near Brewster's angle, where other n and k reflect this light "
        "alike; measure at another `angle` or `polarisation`";
    // Those others are not passive, if only at a point or two.
    if (allow_gain || signs.spike.value <= notable_gain) return Verdict::uncertain(doubt);
    return Verdict::wrong(gain_text(e, signs.spike) + ": " + doubt);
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
  weigh(judge_saturation(experiment, signs.saturation));
  weigh(judge_iteration(experiment, signs));
  weigh(judge_reflection(experiment, signs, allow_gain));
  if (!allow_gain) weigh(judge_gain(experiment, signs));
  return worst;
}

Verdict judge_ends(const Experiment& e, const Signs& signs) {
  // A reflectance shows a band from further off, by its n.
  const auto is_cut = [&](bool is_free, double k, double dispersion) {
    return is_free && (k > notable_end_k || (e.is_bulk() && std::abs(dispersion) > 0.01));
  };
  const bool low = is_cut(e.free_tails.low, signs.end_k.low, signs.end_dispersion.low);
  if (!low && !is_cut(e.free_tails.high, signs.end_k.high, signs.end_dispersion.high)) return {};
  return Verdict::uncertain(
      "a band reaches the end of the range at " + point_text(e.unit, low ? e.lowest : e.highest) +
      ", so n and k near there depend on the unmeasured range; measure further or set " +
      (low ? "`low_tail`" : "`high_tail`"));
}

}  // namespace pairfold::kk
