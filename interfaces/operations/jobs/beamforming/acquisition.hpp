// An ultrasound acquisition as nested records.
#pragma once

#include <pairfold/beamforming/acquisition.hpp>

#include "operations/request.hpp"

namespace pairfold::operations {

const OptionTable<Sampling>& sampling_table();
Acquisition acquisition_in(Arguments& given);

}  // namespace pairfold::operations
