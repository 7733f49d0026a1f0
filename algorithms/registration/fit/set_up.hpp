#pragma once

#include <vector>

#include "frames.hpp"
#include "schedule.hpp"

namespace pairfold::registration {

/// Puts the points in the order of their curves, and the fixed ones in the units of the fit.
Problem arrange(Executor& executor, const Cloud& fixed, const Cloud& moving, const Frames& frames,
                const std::vector<Landmark>& landmarks);

/// Fills in the moving points' features, turned to the best starting rotation if there are several.
Fit first_fit(Executor& executor, const Rules& rules, Matrix sorted_points, Frames& frames,
              Problem& problem);

}  // namespace pairfold::registration
