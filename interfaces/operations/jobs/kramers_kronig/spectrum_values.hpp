// Measured values as instruments give them, with their noise.
#pragma once

#include <vector>

#include "operations/request.hpp"
#include "spectrum_axis.hpp"

namespace pairfold::operations {

/// Checks spectra that are the columns of `values`, and raises a transmittance or a reflectance
/// that noise has taken to 0.
void clean_values(Request& request, const Axis& axis, io::Quantity quantity,
                  std::vector<double>& values);

/// How ATR spectra without a label are measured: where a sample is transparent, an absorbance is
/// near 0 and a reflectance near 1 or 100. Percentages become fractions.
io::Quantity recognise_atr(Request& request, const char* name, std::vector<double>& values);

}  // namespace pairfold::operations
