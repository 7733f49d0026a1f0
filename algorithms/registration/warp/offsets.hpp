#pragma once

#include <pairfold/registration_types.hpp>

#include "registration/points/cloud.hpp"
#include "registration/points/point_tree.hpp"

namespace pairfold::registration {

/// A transform's offsets between its anchors: a plane through those of the 12 nearest, weighted by
/// (1/d - 1/d_13)^2 (Franke and Nielson, 1980). It is continuous, and exact at the anchors.
class OffsetField {
 public:
  OffsetField(Executor& executor, const Transform& transform);

  /// moved += offset(points)
  void add(Executor& outer, Matrix points, Matrix moved) const;

 private:
  HostMatrix origin_;
  Affine into_tree_;
  SortedCloud anchors_;  // whose masses are the offsets
  PointTree tree_;
};

}  // namespace pairfold::registration
