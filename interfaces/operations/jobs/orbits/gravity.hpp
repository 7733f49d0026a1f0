// A gravity field as a record.
#pragma once

#include <pairfold/orbits.hpp>

#include "operations/request.hpp"

namespace pairfold::operations {

Gravity gravity_in(Arguments& given);

/// Whether this is the Earth's GM in km^3/s^2.
bool is_earth(double mu);

}  // namespace pairfold::operations
