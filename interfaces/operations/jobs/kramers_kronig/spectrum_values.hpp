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

}  // namespace pairfold::operations
