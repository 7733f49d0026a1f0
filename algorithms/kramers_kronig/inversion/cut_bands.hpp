// The tail of a band that an end of the range cuts.
//
// The default tails carry the last k over hundreds of wavenumbers. For a narrow band that is far
// too much absorption, and in ATR it feeds itself: it lowers n, so that k must rise, and the tail
// with it. Such a band's tail is a straight line to 0, as wide as the band is seen to be. No line
// shape is fitted, since on published tables that did little better.
#pragma once

#include "iterate.hpp"
#include "kramers_kronig/rows.hpp"

namespace pairfold::kk {

/// Sets each spectrum's `cut`, and lets it go on if it has one.
struct FindCutBands {
  Iterate it;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto b = static_cast<Index>(item);
    Spectrum& s = it.spectra[b];
    if (s.has_failed()) return;
    const BothEnds<bool>& is_free = it.experiment.free_tails;
    if (is_free.low) s.cut.low = at_end(b, false);
    if (is_free.high) s.cut.high = at_end(b, true);
    if (!s.is_cut()) return;
    s.settled = !it.experiment.fits();
    s.resume();
  }

  KOKKOS_FUNCTION CutBand at_end(Index b, bool high) const {
    const Frequencies& x = it.experiment.nodes;
    const Index end = high ? x.count - 1 : 0;
    const Index inward = high ? -1 : 1;
    const double height = it.f(b, end);
    // Both shares grow from 0, so that like spectra have like results.
    const double by_height = detail::smaller(height / notable_end_k - 1, 1.0);
    if (!(by_height > 0)) return {};
    // A Lorentzian's tail has the area of a triangle that is this many times as wide as the
    // distance in which k changes by a factor of 2, up to its peak and down from there.
    constexpr double spread = 3;
    const auto width_to = [&](Index j) { return spread * std::abs(x(j) - x(end)); };
    double peak = height;
    double before = 1;
    for (Index j = end + inward; j >= 0 && j < x.count && width_to(j - inward) < x(end);
         j += inward) {
      const double k = detail::larger(it.f(b, j), height / 4);
      peak = detail::larger(peak, k);
      const double change = peak / height * peak / k;
      if (change >= 2) {
        const double along = (2 - before) / (change - before);
        const double width = (1 - along) * width_to(j - inward) + along * width_to(j);
        const double by_width = detail::smaller(2 * (1 - width / x(end)), 1.0);
        return {width, by_height * detail::larger(by_width, 0.0)};
      }
      before = change;
    }
    return {};
  }
};

/// What a cut band's tail adds to n beside the default tail, for a k of 1 at its end.
struct TabulateCutTails {
  Iterate it;
  BothEnds<Rows> shifts;

  KOKKOS_FUNCTION void operator()(Index b, Index j) const {
    const BothEnds<CutBand>& cut = it.spectra[b].cut;
    shifts.low(b, j) = shift(cut.low, false, j);
    shifts.high(b, j) = shift(cut.high, true, j);
  }

  KOKKOS_FUNCTION double shift(const CutBand& band, bool high, Index j) const {
    if (band.share == 0) return 0;
    const Experiment& e = it.experiment;
    const End end{high, e.nodes(high ? e.nodes.count - 1 : 0), 0, 0};
    const auto at = [&](double pole) {
      return end.slope_to(end.node + (high ? band.width : -band.width), pole, 1) -
             end.power_tail(high ? high_tail_power : low_tail_power, pole, 1);
    };
    const double at_anchor = e.anchor_pole >= 0 ? at(e.anchor_pole) : 0.0;
    return band.share * (at(e.nodes(j)) - at_anchor) / detail::pi;
  }
};

struct AddCutTails {
  Iterate it;
  BothEnds<Rows> shifts;

  PAIRFOLD_INLINE void operator()(Run run) const {
    const Index b = run.b;
    if (!it.spectra[b].is_cut()) return;
    const double low = it.f(b, 0);
    const double high = it.f(b, it.experiment.nodes.count - 1);
    run.for_each(
        [&](std::int64_t j) { it.g(b, j) += low * shifts.low(b, j) + high * shifts.high(b, j); });
  }
};

}  // namespace pairfold::kk
