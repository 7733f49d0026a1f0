// A measurement as the inversion sees it: checked, and on the grid's rising frequencies.
#pragma once

#include <pairfold/detail/call.hpp>
#include <pairfold/kramers_kronig.hpp>

#include "crystals.hpp"
#include "kramers_kronig/ends/problem.hpp"
#include "kramers_kronig/grid.hpp"
#include "kramers_kronig/layout.hpp"

namespace pairfold::kk {

/// A substrate or a crystal.
struct Medium {
  double constant = 1;  // 0 for the crystal
  Crystal crystal = Crystal::diamond;
  TabulatedIndex table = {};

  KOKKOS_FUNCTION double n(Index j, double wavenumber) const {
    if (table.n.size() > 0) return table.n(j);
    return constant > 0 ? constant : crystal_index(crystal, wavenumber);
  }
  KOKKOS_FUNCTION double k(Index j) const { return table.k.size() > 0 ? table.k(j) : 0.0; }
};

/// The powers of the frequency as which k goes beyond the ends by default.
inline constexpr double low_tail_power = 1;
inline constexpr double high_tail_power = -3;

/// With more than this at an end of the range, the absorption goes on beyond it.
inline constexpr double notable_end_k = 0.01;

enum class Geometry { film, film_without_fringes, atr, bulk };

/// What an anchor says of a bulk sample's reflection r of s-polarised light.
struct KnownReflection {
  double place;  // among the nodes; -1 without an anchor
  double pole;
  double n;
  double k;
  double log_amplitude;
  double phase;

  KOKKOS_FUNCTION bool absorbs() const { return k > 0.05; }
};

struct Experiment {
  Geometry geometry = Geometry::bulk;
  Attenuation kind = Attenuation::absorbance;
  Frequencies nodes;
  KramersKronigRule rule = KramersKronigRule::linear;
  bool by_fft = false;
  double wavenumber_scale = 1;  // in 1/m, of frequency 1
  double lowest = 0;            // wavenumber
  double highest = 0;
  AxisUnit unit = AxisUnit::per_cm;

  Medium medium;
  double thickness = 0;  // 0 if it is to be fitted
  bool back_face = false;
  double substrate_thickness = 0;
  double sin_angle = 0;
  double cos_angle = 1;
  double s_share = 1;
  double bounces = 1;

  double background = 1;  // the n of the anchor, or at infinity
  KnownReflection known{-1, 0, 0, 0, 0, 0};
  double anchor_pole = -1;         // of a film or ATR
  BothEnds<bool> free_tails = {};  // which the user has not chosen
  int baseline_terms = 0;

  KOKKOS_FUNCTION bool is_bulk() const { return geometry == Geometry::bulk; }
  KOKKOS_FUNCTION bool is_film() const { return geometry <= Geometry::film_without_fringes; }
  KOKKOS_FUNCTION bool fits_thickness() const { return is_film() && thickness == 0; }
  KOKKOS_FUNCTION bool fits_tails() const { return known.place >= 0; }
  KOKKOS_FUNCTION bool fits() const {
    return fits_thickness() || fits_tails() || baseline_terms > 0;
  }
  KOKKOS_FUNCTION bool is_mostly_p() const { return s_share < 0.25 && sin_angle > 0; }
  KOKKOS_FUNCTION double cos_twice_angle() const {
    return cos_angle * cos_angle - sin_angle * sin_angle;
  }
  /// Whether a reflectance may turn from rising with |r| to falling, as it does at Brewster's
  /// angle.
  KOKKOS_FUNCTION bool may_turn() const {
    return is_bulk() && s_share < 1 && cos_twice_angle() < -1e-9;
  }
  KOKKOS_FUNCTION double wavenumber(Index j) const { return nodes(j) * wavenumber_scale; }
};

/// Across the axis, for a film of this thickness.
inline double fringe_count(const Experiment& e, double thickness) {
  return 2 * e.background * thickness * (e.highest - e.lowest);
}

/// Throws Error for a sample or options that make no experiment.
Experiment checked_experiment(const detail::Call& call, const Space& space, const Grid& grid,
                              const Layout& layout, const OpticalSample& sample, Attenuation kind,
                              const InversionOptions& options);

/// Those of the transform from k to n, or from ln |r| to the phase.
KramersKronigOptions transform_options(const Experiment& experiment,
                                       const InversionOptions& options);

}  // namespace pairfold::kk
