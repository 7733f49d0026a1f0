#pragma once

#include "registration/scans.hpp"

namespace pairfold::registration {

/// What a warp is fitted to: the points themselves, or some tens of thousands that stand for them.
struct Anchors {
  SortedCloud fixed;
  SortedCloud moving;  ///< scaled to a radius of 1, and with the landmarks among them
  PointTree tree;      ///< of the moving ones
  Matrix fixed_landmarks;
  Span<Index, 1> moving_landmarks;
  double merged_width = 0;  ///< of the cells that they stand for, if any
};

Anchors choose_anchors(Executor& executor, const Scans& scans);

/// A mixture moves points to where the other set has as many. That helps if both were sampled
/// alike, as two poses of one mesh are. If they were not, this gives each piece of surface the same
/// mass.
void even_out_unlike_densities(Executor& outer, const Anchors& anchors);

/// For each anchor, 1 if it lies over the other set, and next to nothing if it is past its edge.
struct SharedPart {
  Span<double, 1> of_fixed;
  Span<double, 1> of_moving;
};

SharedPart shared_part(Executor& executor, Matrix fixed, Matrix moved);

void keep_only(const Executor& executor, const Anchors& anchors, const SharedPart& shared);

}  // namespace pairfold::registration
