// The plain values that describe a Kramers-Kronig transform. They need no Kokkos.
#pragma once

#include <cstdint>

#include <pairfold/uniform_grid.hpp>

namespace pairfold {

/// The most points on a spectrum's axis, and the most output points.
inline constexpr std::int64_t most_spectrum_points = std::int64_t{1} << 24;

/// Noise and a faint reference take a mirror's measured reflectance past 1, but not this far.
inline constexpr double most_reflectance = 1.1;

/// The unit of a spectrum's axis. Only `extinction` and `invert` need the scale; for the
/// transforms, `per_cm` serves for anything proportional to frequency and `um` for any wavelength.
enum class AxisUnit { per_cm, um, nm, eV, THz };

constexpr bool is_wavelength(AxisUnit unit) { return unit == AxisUnit::um || unit == AxisUnit::nm; }

/// How a spectrum is integrated between its points.
enum class KramersKronigRule {
  linear,    ///< The exact integral of straight lines between the points, on any axis.
  corrected  ///< The trapezoidal rule corrected at the pole, for even steps in frequency.
};

/// How a spectrum goes on beyond one end of its axis.
struct Tail {
  enum class Shape {
    automatic,  ///< A taper for an imaginary part; constant for a real part or a reflectance.
    taper,      ///< A straight line to zero over one more step.
    power       ///< In proportion to frequency^exponent.
  };

  Shape shape = Shape::automatic;
  double exponent = 0;  ///< A multiple of 1/2, from -8 to 8.

  static constexpr Tail taper() { return {Shape::taper, 0}; }
  static constexpr Tail power(double exponent) { return {Shape::power, exponent}; }
};

/// A known value of the real part, at a point x in the axis's unit.
struct Anchor {
  double x = 0;
  double value = 0;
};

/// How a measurement gives the light that reached the detector.
enum class Attenuation {
  absorbance,     ///< -log10 of the transmittance, or of the reflectance.
  transmittance,  ///< As a fraction, not a percentage.
  reflectance     ///< As a fraction too.
};

}  // namespace pairfold
