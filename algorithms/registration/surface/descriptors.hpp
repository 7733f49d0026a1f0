// Pairs the points of two surfaces by the shape around them, which no rigid motion changes.
#pragma once

#include "surface.hpp"

namespace pairfold::registration {

/// Histograms of the three angles between a point's normal and its neighbours' (Rusu, Blodow and
/// Beetz, 2009), in rings around it.
struct DescriptorLayout {
  static constexpr int rings = 3;
  static constexpr int tilts = 6;  ///< bins for each of the two angles that have a sign
  static constexpr int twists = 4;
  static constexpr int ring_size = 2 * tilts + twists;
};
using Descriptor = Vec<float, DescriptorLayout::rings * DescriptorLayout::ring_size>;

/// Also turns each normal to the side on which its surroundings are convex.
Span<Descriptor, 1> describe(Executor& executor, const Surface& surface, double radius);

/// For each of `own`, the index of the most similar of `other`.
void match_descriptors(Executor& outer, Span<Descriptor, 1> own, Span<Descriptor, 1> other,
                       Span<Index, 1> matches);

}  // namespace pairfold::registration
