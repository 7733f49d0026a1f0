// The matrices that carry a level's far field.
//
// A box's sources become weights at its Chebyshev points. Seen from a distance, a few of those
// points stand for the rest: its skeleton (Martinsson and Rokhlin, 2007). The field in a box
// likewise follows from its values at a skeleton. Between two skeletons the translation is the
// kernel itself, kept as a product of two thin matrices for each offset of the boxes.
#pragma once

#include <memory>
#include <vector>

#include "matrix.hpp"
#include "structure.hpp"

namespace pairfold::detail::far_field {

/// A place is a component of the weights, or a channel, at a Chebyshev point. The point runs
/// fastest.
struct Skeleton {
  std::vector<int> places;
  /// The share that each of these has in every place.
  Dense shares;

  int size() const { return shares.rows; }
};

/// A source's weights times `narrow` times `widen` are values for the target.
struct Translation {
  Cell offset;  // from the target's box to the source's
  Dense narrow;
  Dense widen;
};

struct Operators {
  double error;
  std::vector<double> signature;
  Point half;  // a box's half sides, over the longest
  Vec<int, 3> orders;
  Skeleton sources;
  Skeleton targets;
  std::vector<Translation> translations;

  bool serve(const Cells& cells, const Scales& scales, double allowed) const;
};

using SharedOperators = std::shared_ptr<const Operators>;

/// Null if the kernel is not finite at a distance.
SharedOperators make_operators(Sampler& sampler, const Structure& structure, const Cells& cells,
                               int level, const Scales& scales, double error);

/// Whether two levels' scaled kernels are the same, as far as an error cares.
bool alike(const std::vector<double>& signature, const std::vector<double>& other, double error);

/// For each octant, the shares of the parent's skeleton in the child's: child by parent.
std::vector<Dense> shares_of_parent(const Operators& child, const Operators& parent,
                                    Skeleton Operators::*side);

}  // namespace pairfold::detail::far_field
