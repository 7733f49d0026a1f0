// Carries weights up the tree, across between cousins, and the field down to the targets.
#pragma once

#include "near_field.hpp"
#include "operators.hpp"

namespace pairfold::detail::far_field {

/// A level with a far field.
struct FarLevel {
  SharedOperators operators;
  Scales scales;
};

struct FarField {
  const Octree& tree;
  const NearLists& lists;
  const NearField& near;
  const Structure& structure;
  const std::vector<FarLevel>& levels;  // from the top, though the first have no far field
};

/// Adds the far field to the sums along the curve, and writes the size of what each box receives
/// from its cousins.
void add_far_field(const Problem& problem, const FarField& field, Span<double, 2> sums,
                   Span<double, 1> received, const Options& options);

}  // namespace pairfold::detail::far_field
