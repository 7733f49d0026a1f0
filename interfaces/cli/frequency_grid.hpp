#pragma once

#include <pairfold/io/table.hpp>

#include <string>

namespace pairfold::cli {

/// A unit of a spectrum's x axis.
struct AxisUnit {
  std::string name;

  bool is_wavelength() const { return name == "um" || name == "nm"; }

  /// In cm-1 for a wavelength. Other units stay, as the transform does not depend on their scale.
  double frequency(double x) const { return is_wavelength() ? (name == "um" ? 1e4 : 1e7) / x : x; }
  std::string frequency_unit() const { return is_wavelength() ? "cm-1" : name; }
};

/// Row i is at the frequency start + i step.
struct FrequencyGrid {
  double start = 0;
  double step = 0;
};

/// The even grid that a table's first column samples, to within the rounding of its digits. If
/// there is none, throws an Error that names the line.
FrequencyGrid fit_frequency_grid(const io::Table& spectrum, const AxisUnit& unit);

}  // namespace pairfold::cli
