// Whether a spectrum's deepest bands have saturated the instrument. Where too little light arrives,
// stray light or a clip makes a band's top flat, and noise makes it ragged.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <pairfold/kramers_kronig/terms.hpp>
#include <pairfold/verdict.hpp>

#include "bins.hpp"
#include "grid.hpp"
#include "optics.hpp"

namespace pairfold::kk {

struct Saturation {
  double absorbance = 0;  // at which the band levels off; 0 if none does
  double wavenumber = 0;

  std::string text(AxisUnit unit) const {
    return "the band near " + point_text(unit, wavenumber) +
           " saturates the instrument at an absorbance of about " +
           detail::number_text(absorbance, 2);
  }
};

/// Spectra as the user gave them.
template <class Real>
struct Attenuations {
  using Bin = Vec<double, 1>;
  static constexpr int means = 0;

  Span<const Real, 2> given;
  Attenuation kind;

  /// A depth, which rises with the absorbance, and takes no logarithm.
  KOKKOS_FUNCTION Bin operator()(Index b, Index j) const {
    const double value = given(b, j);
    return {kind == Attenuation::absorbance ? value : -value};
  }

  KOKKOS_FUNCTION double depth_of(double absorbance) const {
    return kind == Attenuation::absorbance ? absorbance : -std::exp(-ln10 * absorbance);
  }

  KOKKOS_FUNCTION double absorbance(Index b, Index j) const {
    const double value = given(b, j);
    return kind == Attenuation::absorbance ? value : -std::log(value) / ln10;
  }
};

template <class Real>
struct FindSaturation {
  static constexpr double least = 1.3;  // any spectrometer measures 5% of its light

  Attenuations<Real> spectra;
  Frequencies nodes;
  double wavenumber_scale;
  Span<Vec<double, 1>, 2> bins;
  Saturation* found;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto b = static_cast<Index>(item);
    std::int64_t deepest = 0;
    for (std::int64_t i = 1; i < bins.extent(1); ++i) {
      if (bins(b, i)[0] > bins(b, deepest)[0]) deepest = i;
    }
    const double top = spectra.absorbance(b, peak_in(b, deepest));
    found[b] = {};
    if (!(top > least)) return;
    // Several bands may reach the ceiling, of which some only touch it.
    const double as_deep = spectra.depth_of(0.97 * top);
    Run band{b, 0, 0};
    Run dark{b, 0, 0};
    for (std::int64_t i = 0; i < bins.extent(1) && found[b].absorbance == 0; ++i) {
      if (!(bins(b, i)[0] >= as_deep)) continue;
      const Index peak = peak_in(b, i);
      if (band.holds(peak)) continue;
      band = around(b, peak, top / 2);
      found[b] = {is_flat(band, top) ? top : 0, nodes(peak) * wavenumber_scale};
      if (found[b].absorbance > 0 || dark.holds(peak)) continue;
      dark = around(b, peak, detail::smaller(top / 2, least));
      found[b].absorbance = noise_floor(dark);
    }
  }

  KOKKOS_FUNCTION Index peak_in(Index b, std::int64_t bin) const {
    Index j = bin_start(bin, bins.extent(1), nodes.count);
    while (spectra(b, j)[0] < bins(b, bin)[0]) ++j;
    return j;
  }

  /// The points above a level, and one more on each side.
  KOKKOS_FUNCTION Run around(Index b, Index peak, double level) const {
    Run band{b, peak, peak + 1};
    while (band.first > 0 && spectra.absorbance(b, band.first) > level) --band.first;
    while (band.end < nodes.count && spectra.absorbance(b, band.end - 1) > level) ++band.end;
    return band;
  }

  /// A Lorentzian is within 3% of its top over 18% of its width, and published bands over up to
  /// 32%.
  KOKKOS_FUNCTION bool is_flat(Run band, double top) const {
    double width = 0;
    double near_top = 0;
    double at_top = 0;
    bool has_flank = false;
    for (Index j = band.first; j + 1 < band.end; ++j) {
      const double here = spectra.absorbance(band.b, j);
      const double next = spectra.absorbance(band.b, j + 1);
      const double high = detail::larger(here, next);
      const double low = detail::smaller(here, next);
      const auto share_above = [&](double level) {
        return low > level ? 1.0 : high > level ? (high - level) / (high - low) : 0.0;
      };
      width += share_above(top / 2);
      near_top += share_above(0.97 * top);
      at_top += low == top ? 1 : 0;
      has_flank = has_flank || low <= top / 2;
    }
    // A peak may fall between two points, and printing may round a few more alike.
    const bool is_clipped = at_top >= 2 && at_top > 0.15 * width;
    return has_flank && (is_clipped || (near_top > 2.5 && near_top > 0.33 * width));
  }

  /// The absorbance in a deep dip between two peaks that lie closer than bands of a liquid or a
  /// solid do, or 0 if there is none.
  KOKKOS_FUNCTION double noise_floor(Run band) const {
    constexpr double swing = 0.2;
    const Index close = detail::larger(nodes.count / 400, 2);
    for (Index dip = band.first + 1; dip + 1 < band.end; ++dip) {
      const auto absorbance = [&](Index j) { return spectra.absorbance(band.b, j); };
      const double floor = absorbance(dip);
      if (floor < least || floor > absorbance(dip - 1) || floor >= absorbance(dip + 1)) continue;
      Index before = dip;
      Index after = dip;
      while (before > band.first && absorbance(before - 1) >= absorbance(before)) --before;
      while (after + 1 < band.end && absorbance(after + 1) > absorbance(after)) ++after;
      const double lower_peak = detail::smaller(absorbance(before), absorbance(after));
      if (after - before <= close && lower_peak > floor + swing) return floor;
    }
    return 0;
  }
};

/// One for each spectrum, on the device.
template <class ExecutionSpace, class Real>
Span<Saturation, 1> find_saturation(const ExecutionSpace& space, Arena& arena, Attenuation kind,
                                    Span<const Real, 2> measured, Frequencies nodes,
                                    double wavenumber_scale) {
  const std::int64_t batch = measured.extent(0);
  const Attenuations<Real> spectra{measured, kind};
  const auto found = arena.take<Saturation>(batch);
  const auto bins = in_bins(space, arena, batch, nodes.count,
                            static_cast<Index>(1 + std::sqrt(nodes.count)), spectra);
  detail::for_each("pairfold::kramers_kronig::saturation", space, batch,
                   FindSaturation<Real>{spectra, nodes, wavenumber_scale, bins, found.data()});
  return found;
}

/// For Beer and Lambert's law alone, by which k is right outside that band.
inline Verdict judge_saturation(const std::vector<Saturation>& found, AxisUnit unit) {
  for (std::size_t b = 0; b < found.size(); ++b) {
    if (found[b].absorbance == 0) continue;
    return Verdict::uncertain(
        found[b].text(unit) + ", so k is too low there; measure a thinner sample",
        static_cast<std::int64_t>(b));
  }
  return {};
}

}  // namespace pairfold::kk
