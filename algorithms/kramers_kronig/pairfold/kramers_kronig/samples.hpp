// The ways in which a sample meets the light. It is isotropic, and its faces are flat.
#pragma once

#include <optional>
#include <variant>

#include <pairfold/span.hpp>

namespace pairfold {

/// Materials whose refractive index the library has a formula for.
enum class Crystal { diamond, ge, znse, si };

/// n and k at each point of a plan's axis, in memory that its space can read. No k means 0.
struct TabulatedIndex {
  Span<const double, 1> n;
  Span<const double, 1> k = {};
};

/// A refractive index: a constant, a crystal's, or a table.
using OpticalMedium = std::variant<double, Crystal, TabulatedIndex>;

/// The share of the light's power that is s-polarised.
namespace polarisation {
inline constexpr double s = 1;
inline constexpr double p = 0;
inline constexpr double unpolarised = 0.5;
}  // namespace polarisation

/// A film in transmission at normal incidence, measured against its bare substrate.
struct FilmSample {
  /// In metres. Without it, each spectrum's is fitted to its fringes.
  std::optional<double> thickness;
  /// 1 for a free-standing film.
  OpticalMedium substrate = 1.0;
  /// Whether the substrate's back face returns light to the film, as a polished plate's does.
  bool back_face = true;
  /// In metres. It matters only to that light, where the substrate absorbs.
  double substrate_thickness = 1e-3;
  /// Whether the film's reflections interfere. By default they do if the axis has four points to a
  /// fringe.
  std::optional<bool> fringes = {};
};

/// A thick sample on a crystal, in attenuated total reflection, measured against the bare crystal.
struct AtrSample {
  OpticalMedium crystal;  ///< It is transparent, so it has no k.
  double angle = 45;      ///< Of incidence inside the crystal, in degrees.
  double s_share = polarisation::unpolarised;
  double bounces = 1;  ///< On the sample. A calibrated number need not be whole.
};

/// The specular reflection from a thick sample in air.
struct BulkSample {
  double angle = 0;  ///< Of incidence, in degrees.
  double s_share = polarisation::unpolarised;
};

using OpticalSample = std::variant<FilmSample, AtrSample, BulkSample>;

}  // namespace pairfold
