// Whether an inversion's result can be trusted.
#pragma once

#include <string>

#include <pairfold/verdict.hpp>

#include "iterate.hpp"
#include "kramers_kronig/bins.hpp"
#include "kramers_kronig/saturation.hpp"

namespace pairfold::kk {

inline constexpr Index judged_bins = 128;

struct ResultBins {
  enum { n, k, residual, depth, step, wavenumber, excess_light, medium, gain, rise, fall };
  using Bin = Vec<double, 11>;
  static constexpr int means = gain;

  Iterate it;
  Rows real;
  Rows imaginary;

  KOKKOS_FUNCTION Bin operator()(Index b, Index j) const {
    const double waves = it.spectra[b].thickness * it.points.wavenumber[j];
    const double response = response_at(b, j);
    return {real(b, j),
            imaginary(b, j),
            it.residual(b, j),
            std::abs(it.measured(b, j)),
            std::abs(it.direction(b, j)),
            it.points.wavenumber[j],
            4 * detail::pi * waves * detail::larger(-imaginary(b, j), 0.0),
            it.experiment.is_bulk() ? 1.0 : it.points.medium_n[j],
            -imaginary(b, j),
            response,
            -response};
  }

  /// How ln R of a bulk sample follows that for s-polarised light. Up to 45 degrees it is about 1.
  KOKKOS_FUNCTION double response_at(Index b, Index j) const {
    const Experiment& e = it.experiment;
    if (!e.may_turn()) return 1;
    return bulk_depth({it.curve(b, j), it.phase(b, j)}, e.cos_twice_angle(), e.s_share).by_re / -2;
  }
};

/// The largest of something, and the wavenumber where it is.
struct Worst {
  double value = 0;
  double wavenumber = 0;

  KOKKOS_FUNCTION void take(double other, double at) {
    if (other > value) *this = {other, at};
  }
};

/// What the host needs of one spectrum for the verdict.
struct Signs {
  Spectrum spectrum;
  Worst step = {};
  Worst misfit = {};          // as a multiple of what is allowed
  Worst gain = {};            // -k
  Worst spike = {};           // the same at a single point
  Worst refracted_gain = {};  // the same where ATR is past the critical angle
  BothEnds<double> end_k = {};
  BothEnds<double> end_dispersion = {};  // the change in n from the outermost bin to the next
  Saturation saturation = {};
  double k_above = 0;
  double k_below = 0;
  double n_at_anchor = 0;
  double excess_light = 0;  // the mean optical depth of a film's k below 0
  bool nears_brewster = false;
};

struct FindSigns {
  Experiment e;
  Span<ResultBins::Bin, 2> bins;
  const Spectrum* spectra;
  const Saturation* saturation;
  Signs* signs;

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    using M = ResultBins;
    Signs found{spectra[b]};
    const double brewster = e.sin_angle / e.cos_angle;
    bool may_rise = false;
    bool may_fall = false;
    for (std::int64_t i = 0; i < bins.extent(1); ++i) {
      const M::Bin bin = bins(b, i);
      const double x = bin[M::wavenumber];
      found.step.take(bin[M::step], x);
      found.misfit.take(std::abs(bin[M::residual]) / (0.02 + 0.02 * bin[M::depth]), x);
      found.gain.take(-bin[M::k], x);
      found.spike.take(bin[M::gain], x);
      if (e.geometry == Geometry::atr && bin[M::n] > bin[M::medium] * e.sin_angle) {
        found.refracted_gain.take(-bin[M::k], x);
      }
      (bin[M::k] > 0 ? found.k_above : found.k_below) += detail::smaller(std::abs(bin[M::k]), 1.0);
      found.excess_light += bin[M::excess_light] / static_cast<double>(bins.extent(1));
      const double apart2 = squared_modulus({bin[M::n] - brewster, bin[M::k]});
      if (e.is_mostly_p() && apart2 < 0.01 * brewster * brewster) found.nears_brewster = true;
      may_rise = may_rise || bin[M::rise] > -0.3;
      may_fall = may_fall || bin[M::fall] > -0.3;
    }
    // Where R turns from rising with |r| to falling, the iteration may take the wrong branch.
    if (may_rise && may_fall) found.nears_brewster = true;
    found.n_at_anchor = bin_at(bins, static_cast<Index>(b), e.known.place, e.nodes.count)[M::n];
    const std::int64_t last = bins.extent(1) - 1;
    found.end_k = {bins(b, 0)[M::k], bins(b, last)[M::k]};
    found.end_dispersion = {bins(b, 1)[M::n] - bins(b, 0)[M::n],
                            bins(b, last - 1)[M::n] - bins(b, last)[M::n]};
    found.saturation = saturation[b];
    signs[b] = found;
  }
};

Verdict judge_spectrum(const Experiment& experiment, const Signs& signs, bool allow_gain);

/// Whether a band reaches an end of the range. Its effect may be too local for the verdict on the
/// unmeasured range as a whole.
Verdict judge_ends(const Experiment& experiment, const Signs& signs);

}  // namespace pairfold::kk
