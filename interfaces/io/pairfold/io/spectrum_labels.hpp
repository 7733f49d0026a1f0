// What the words in a file say about a spectrum's axis and values.
#pragma once

#include <pairfold/kramers_kronig/terms.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace pairfold::io {

struct Unit {
  /// "cm-1", "1e3 cm-1", "keV"; or "wavelength" if that is all that is known. `unit_in` reads it
  /// back, so a unit can travel as this text.
  std::string name;
  AxisUnit base = AxisUnit::per_cm;
  double size = 1;  ///< In `base`; 0 if it is not known.
};

/// The unit in a label such as "Energy (eV)", "wavelength_um" or "1/CM".
std::optional<Unit> unit_in(std::string_view label);

/// A label that `unit_in` reads back: "wavelength (nm)", or "frequency" if that is all it knows.
std::string axis_label(const Unit& unit);

/// A point of an axis in another unit, which may be of another kind. Throws Error if the two differ
/// and the size of either is not known.
double convert_axis(double x, const Unit& from, const Unit& to);

/// No label gives `atr`. A reader that is asked for it tells how the spectrum is measured.
enum class Quantity { k, n, eps2, eps1, absorbance, transmittance, reflectance, atr, other };

/// The quantity that a label such as "k", "Abs" or "%T" names. `other` is for one that names
/// something else or has a unit that ours cannot have. "y" or a sample's name gives nothing.
std::optional<Quantity> quantity_in(std::string_view label);

bool says_percent(std::string_view label);

std::string name_of(Quantity quantity);

}  // namespace pairfold::io
