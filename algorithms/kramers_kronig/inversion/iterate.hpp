// What an inversion holds on the device.
//
// The unknown f is k, and its transform g is n. For a bulk sample they are ln |r| and the phase,
// which stay smooth and bounded in a metal.
#pragma once

#include "experiment.hpp"
#include "fresnel.hpp"
#include "kramers_kronig/ends/problem.hpp"

namespace pairfold::kk {

/// A band that an end of the range cuts.
struct CutBand {
  double width = 0;  // of its tail, on the nodes' scale
  double share = 0;  // how far that takes the default tail's place
};

/// One spectrum's progress, and what has been fitted to it.
struct Spectrum {
  double thickness;
  bool settled;  // no more refits
  bool converged = false;
  bool stopped = false;
  int iterations = 0;
  Vec<double, 3> amounts = {};  // of the baseline's terms, or of a bulk sample's two tails
  BothEnds<CutBand> cut = {};
  double step_length = 0;  // 0 after a change to any of those
  double fringe_score = 0;
  double transparent_share = 0;
  double last_refit = 0;  // how much it changed them

  KOKKOS_FUNCTION bool is_done() const { return stopped && settled; }
  KOKKOS_FUNCTION bool has_failed() const { return stopped && !converged; }
  KOKKOS_FUNCTION bool is_cut() const { return cut.low.share > 0 || cut.high.share > 0; }

  /// After a change to its model.
  KOKKOS_FUNCTION void resume() {
    step_length = 0;
    converged = stopped = false;
  }
};

/// Contiguous rows.
struct Rows {
  double* first;
  std::int64_t width;

  PAIRFOLD_INLINE double& operator()(std::int64_t b, std::int64_t j) const {
    return first[b * width + j];
  }
};

/// What each point has for all spectra.
struct Points {
  double* wavenumber;
  double* from_below;  // the shares of its neighbours in the chord across it; 0 at and past an end
  double* from_above;
  double* medium_n;
  double* medium_k;
  double* back;             // the share of the power that the substrate returns
  BothEnds<double*> tails;  // the phase that a unit of each adds
};

struct Iterate {
  Experiment experiment;
  Points points;
  Spectrum* spectra;
  Rows measured;  // the optical depth
  Rows f;         // with two zeros before and after each row
  Rows g;
  Rows residual;     // of the optical depth
  Rows sensitivity;  // of the optical depth to f
  Rows local;        // the parts of the next direction
  Rows carried;
  Rows direction;

  /// Half of how far f lies above the chord of its neighbours.
  PAIRFOLD_INLINE double bulge(Index b, std::int64_t j) const {
    return (points.from_below[j] * (f(b, j) - f(b, j - 1)) +
            points.from_above[j] * (f(b, j) - f(b, j + 1))) /
           2;
  }

  /// Straight lines cut the top off a band, so the linear rule's f stands a little above the curve
  /// whose transform it gives. Taking that off raises the rule's order from 2 to 3.
  PAIRFOLD_INLINE double curve(Index b, std::int64_t j) const {
    return f(b, j) - bulge(b, j) * (experiment.rule == KramersKronigRule::linear ? 1.0 / 3 : 0.0);
  }

  /// The transform of that curve. What is left of the rule's error goes as f's third difference,
  /// with a weight of 0.039 for a broad band. A little more also serves one of a few points.
  PAIRFOLD_INLINE double transformed(Index b, std::int64_t j) const {
    const double weight = experiment.rule == KramersKronigRule::linear ? 0.05 : 0.0;
    return g(b, j) +
           (bulge(b, j + 1) - bulge(b, j - 1)) * (experiment.is_bulk() ? -weight : weight);
  }

  PAIRFOLD_INLINE Number index(Index b, std::int64_t j) const {
    return {transformed(b, j), curve(b, j)};
  }

  PAIRFOLD_INLINE Vec<double, 3> baseline_terms(std::int64_t j) const {
    const double scale = 2 / (experiment.highest - experiment.lowest);
    const double t = (points.wavenumber[j] - experiment.lowest) * scale - 1;
    return {1, t, t * t};
  }

  PAIRFOLD_INLINE double baseline(Index b, std::int64_t j) const {
    return dot(spectra[b].amounts, baseline_terms(j));
  }

  PAIRFOLD_INLINE double phase(Index b, std::int64_t j) const {
    const Vec<double, 3>& amounts = spectra[b].amounts;
    return transformed(b, j) + amounts[0] * points.tails.low[j] + amounts[1] * points.tails.high[j];
  }
};

struct TabulatePoints {
  Experiment e;
  Points points;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto j = static_cast<Index>(item - 1);
    const Frequencies& x = e.nodes;
    const bool inner = j > 0 && j < x.count - 1;
    const double above = inner ? (x(j) - x(j - 1)) / (x(j + 1) - x(j - 1)) : 0.0;
    points.from_above[j] = above;
    points.from_below[j] = inner ? 1 - above : 0.0;
    if (j < 0 || j == x.count) return;
    points.wavenumber[j] = e.wavenumber(j);
    e.is_bulk() ? tabulate_tails(j) : tabulate_medium(j);
  }

  KOKKOS_FUNCTION void tabulate_medium(Index j) const {
    const Number S{e.medium.n(j, e.wavenumber(j)), e.medium.k(j)};
    const double face = squared_modulus(S - Number{1, 0}) / squared_modulus(S + Number{1, 0});
    const double depth = 8 * detail::pi * S.im * e.wavenumber(j) * e.substrate_thickness;
    points.medium_n[j] = S.re;
    points.medium_k[j] = S.im;
    points.back[j] = e.back_face ? face * (depth > 0 ? pairfold::exp(-depth) : 1.0) : 0.0;
  }

  /// Where a sample is transparent, ln |r| approaches its limit as the square of the frequency
  /// below the bands, and as the inverse square above them.
  KOKKOS_FUNCTION void tabulate_tails(Index j) const {
    const auto phase = [&](bool high) {
      if (!e.fits_tails()) return 0.0;
      const End end{high, e.nodes(high ? e.nodes.count - 1 : 0), 0, 0};
      const double pole = e.nodes(j);
      return (end.power_tail(high ? -2.0 : 2.0, pole, -1) - end.power_tail(0, pole, -1)) /
             detail::pi;
    };
    points.tails.low[j] = phase(false);
    points.tails.high[j] = phase(true);
  }
};

}  // namespace pairfold::kk
