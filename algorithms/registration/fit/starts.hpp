#pragma once

#include "em.hpp"

namespace pairfold::registration {

/// Overlays the centroids, fits a rigid motion to a sample of the points from each starting
/// rotation as one batch, and returns the best.
Fit best_of_starts(Executor& executor, const Rules& rules, const Level& sample, double sigma2,
                   int most_iterations);

}  // namespace pairfold::registration
