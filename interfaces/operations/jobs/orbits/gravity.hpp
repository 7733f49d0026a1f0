// A gravity field as a record.
#pragma once

#include <pairfold/orbits.hpp>

#include "operations/request.hpp"

namespace pairfold::operations {

inline constexpr double earth_mu = 398600.4415;  ///< km^3/s^2

Gravity gravity_in(Arguments& given);

/// For a run that is given no field. A real one has the flattening, which outweighs the Moon.
Gravity default_earth(Request& request, bool is_real);

/// Refuses a field that does not go with the Earth's true orientation.
void require_real_earth(const Request& request, const Gravity& gravity);

/// Whether this is the Earth's GM in km^3/s^2.
bool is_earth(double mu);

}  // namespace pairfold::operations
