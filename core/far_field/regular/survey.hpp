// Looks at the points before they are sorted, and chooses the top boxes.
#pragma once

#include <pairfold/detail/curve.hpp>

#include "costs.hpp"

namespace pairfold::detail::far_field {

/// The most top boxes of a periodic sum. Each is about as long as the shortest period.
inline constexpr int most_top_boxes = 512;

struct Survey {
  Box3 bounds;
  /// A sample of each set, with about eight times the root of its number.
  Points targets;
  Points sources;
  bool one_set;  // whether the targets are the sources
};

Survey survey_of(const Problem& problem, const Located& located, const Options& options);

/// The sides of the space that the points and their images fill.
Point size_of(const Problem& problem, const Survey& survey);

/// Top boxes of such a size that halving them comes to leaves of the cheapest size.
Cells choose_cells(const Problem& problem, const Survey& survey, const Costs& costs);

}  // namespace pairfold::detail::far_field
