#pragma once

#include "fit/frames.hpp"
#include "fitted.hpp"
#include "surface/search.hpp"

namespace pairfold::registration {

/// Two sets in two or three dimensions, each about its own centroid and in the order of its curve.
/// The unit is the fixed one's radius, and the moving one has had the linear part of any start.
struct Scans {
  Frames frames;
  SortedCloud fixed;
  SortedCloud moving;
  PointPairs landmarks;

  Scans(Executor& executor, const Cloud& x, const Cloud& y, const RegistrationOptions& options);

  int dimensions() const { return frames.fixed_origin.rows; }

  /// The pose that the moving points came in, or that their start gives them.
  Affine given() const { return {identity(dimensions()), frames.placement.shift}; }

  ScanPair pair(Freedom freedom) const { return {fixed, moving, freedom, landmarks}; }

  /// The search that the options allow.
  SearchRules search_rules(const RegistrationOptions& options) const;

  Overlap overlap_at(Executor& outer, const Affine& map) const;
};

}  // namespace pairfold::registration
