#pragma once

#include "parameters.hpp"

#include <pairfold/beamforming/acquisition.hpp>

namespace pairfold::io {

/// What the parameters say of data with this shape, which starts with its samples and channels.
Acquisition acquisition_from(const Parameters& parameters, const std::vector<std::size_t>& shape);

}  // namespace pairfold::io
