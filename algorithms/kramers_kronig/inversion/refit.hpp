// A thickness, a baseline and a reflectance's tails.
//
// No residual can tell these, since k is free to take up any error in them. They are what leaves k,
// or the phase, at 0 where the sample is transparent. The wings of bands reach there too. A
// Lorentzian's is half its width times the slope of n, so that slope is one more shape.
#pragma once

#include "envelope.hpp"
#include "iterate.hpp"
#include "kramers_kronig/bins.hpp"

namespace pairfold::kk {

/// The relative change in thickness that gives its derivative.
inline constexpr double thickness_probe = 1e-7;

struct WindowMeans {
  // The first three are the shapes that a Spectrum has amounts of.
  enum { by_thickness = 3, wing, excess, dispersion, wavenumber };
  using Bin = Vec<double, 8>;
  static constexpr int means = 8;

  Iterate it;
  Rows probed;  // the residual with the thickness stretched by the probe

  KOKKOS_FUNCTION Bin operator()(Index b, Index j) const {
    const Experiment& e = it.experiment;
    const Points& p = it.points;
    if (e.is_bulk()) {
      return {-p.tails.low[j], -p.tails.high[j], 0, 0, 1, it.g(b, j), it.f(b, j), p.wavenumber[j]};
    }
    // A thickness is fitted beside a sloping baseline even if none is wanted.
    const int terms = detail::larger(e.baseline_terms, e.fits_thickness() ? 2 : 0);
    const Vec<double, 3> shapes = it.baseline_terms(j);
    const double absorbed = it.sensitivity(b, j) * it.curve(b, j);
    // k falls as the thickness grows, which keeps the absorption.
    const double thicker =
        e.fits_thickness() ? (it.residual(b, j) - probed(b, j)) / thickness_probe - absorbed : 0.0;
    return {shapes[0],
            terms > 1 ? shapes[1] : 0.0,
            terms > 2 ? shapes[2] : 0.0,
            thicker,
            it.sensitivity(b, j),
            absorbed + it.residual(b, j) + it.baseline(b, j),
            it.g(b, j),
            p.wavenumber[j]};
  }
};

/// One spectrum's bins, as `fit_envelope` reads them.
struct Windows {
  using Bin = WindowMeans::Bin;
  Bin* bins;
  Index count;

  KOKKOS_FUNCTION double value(Index i) const { return bins[i][WindowMeans::excess]; }
  KOKKOS_FUNCTION Shapes shapes(Index i) const {
    return Shapes::from([&](int shape) { return bins[i][shape]; });
  }

  /// Of the dispersion, against the wavenumber.
  KOKKOS_FUNCTION double slope(Index from, Index to) const {
    return (bins[to][WindowMeans::dispersion] - bins[from][WindowMeans::dispersion]) /
           (bins[to][WindowMeans::wavenumber] - bins[from][WindowMeans::wavenumber]);
  }

  /// Their amount is then the bands' half width, as a share of the range.
  KOKKOS_FUNCTION void shape_wings(double range) const {
    const Index reach = detail::larger(count / 128, 1);
    for (Index i = 0; i < count; ++i) {
      bins[i][WindowMeans::wing] *=
          range * slope(detail::larger(i - reach, 0), detail::smaller(i + reach, count - 1));
    }
  }
};

struct Refit {
  Experiment e;
  Span<WindowMeans::Bin, 2> bins;
  Spectrum* spectra;
  double tolerance;
  bool is_last;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto b = static_cast<Index>(item);
    Spectrum& s = spectra[b];
    if (s.settled) return;
    const Windows windows{&bins(b, 0), static_cast<Index>(bins.extent(1))};
    windows.shape_wings(e.highest - e.lowest);
    const Envelope fit = e.is_bulk() ? fit_tails(b, windows) : fit_baseline(windows);
    const auto amounts = Vec<double, 3>::from(
        [&](int i) { return e.is_bulk() || i < e.baseline_terms ? fit.amounts[i] : 0.0; });
    const double thicker =
        detail::smaller(detail::larger(fit.amounts[WindowMeans::by_thickness], -0.2), 0.2);
    s.transparent_share = fit.share;
    s.last_refit = std::sqrt(norm2(amounts - s.amounts) + thicker * thicker);
    const bool is_still = s.last_refit <= tolerance;
    s.settled = is_last || s.has_failed() || (is_still && s.converged);
    if (s.has_failed() || is_still) return;
    s.amounts = amounts;
    s.thickness *= 1 + thicker;
    s.resume();
  }

  KOKKOS_FUNCTION static Envelope fit_baseline(const Windows& windows) {
    double squares = 0;
    for (Index i = 0; i < windows.count; ++i) squares += windows.value(i) * windows.value(i);
    return fit_envelope(windows, {}, {}, {}, std::sqrt(squares / windows.count) + 1e-12);
  }

  /// The anchor gives one equation for the two tails, which share it as their ends' trends do. If
  /// the sample is transparent there, its windows give more.
  KOKKOS_FUNCTION Envelope fit_tails(Index b, const Windows& windows) const {
    const double weight = windows.count / 16.0;
    const Index last = windows.count - 1;
    const Index reach = windows.count / 20;
    const auto firm = [&](double deviation) { return weight / (deviation * deviation); };
    const Shapes firmness{firm(std::abs(e.lowest * windows.slope(0, reach)) + 0.01),
                          firm(std::abs(e.highest * windows.slope(last - reach, last)) + 0.01), 0,
                          0, firm(0.012)};

    const WindowMeans::Bin there = bin_at(bins, b, e.known.place, e.nodes.count);
    const double below = e.known.pole / e.nodes(0);
    const double above = e.nodes(e.nodes.count - 1) / e.known.pole;
    // Outside the axis, the anchor gives that tail's own height.
    const double rise = e.known.log_amplitude - there[WindowMeans::dispersion];
    NormalEquations known;
    if (below < 0.95) {
      known.add({1 - below * below, 0, 0, 0, 0}, rise, weight);
    } else if (above < 0.95) {
      known.add({0, 1 - above * above, 0, 0, 0}, rise, weight);
    } else {
      known.add({there[0], there[1], 0, 0, 0}, there[WindowMeans::excess] - e.known.phase, weight);
    }
    const Shapes amounts = known.solve(firmness * 1e-8);
    if (e.known.absorbs()) return {amounts, 0};
    return fit_envelope(windows, known, firmness, amounts, 0.01);
  }
};

}  // namespace pairfold::kk
