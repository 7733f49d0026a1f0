#pragma once

#include "search.hpp"

namespace pairfold::registration {

struct Polished {
  Affine map;
  int iterations = 0;
  bool converged = false;
};

/// Fits points that are spread evenly over the sparser set to all points of the denser one. It has
/// converged when a step gains less than `stop` in log-likelihood per unit of weight.
Polished polish(Executor& outer, const ScanPair& scans, const Alignment& start, int max_iterations,
                double stop);

}  // namespace pairfold::registration
