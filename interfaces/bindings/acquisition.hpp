// An ultrasound acquisition as nested records.
#pragma once

#include <pairfold/beamforming/acquisition.hpp>

#include "operations.hpp"

namespace pairfold::bindings {

Sampling sampling_in(Arguments& given);
Acquisition acquisition_in(Arguments& given);

/// Those that make probes and waves, and that read a recording.
Operations acquisition_operations();

}  // namespace pairfold::bindings
