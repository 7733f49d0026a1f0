// Finds poses from matches of which most are wrong.
#pragma once

#include <vector>

#include "surface.hpp"

namespace pairfold::registration {

struct ConsensusRules {
  double scale;    ///< by which the source is taken to be enlarged
  bool may_scale;  ///< whether a pose may correct that
  double spacing;  ///< of the coarser surface, in the target's units
  double radius;   ///< of the descriptors, in spacings
  int most_poses;
};

/// Poses that take the source onto the target, those with the most matches first.
std::vector<Affine> poses_by_consensus(Executor& outer, const Surface& source,
                                       const Surface& target, const ConsensusRules& rules);

}  // namespace pairfold::registration
