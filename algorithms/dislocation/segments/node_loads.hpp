// Loads from the whole stress at a few nodes of each receiver, however that is summed. The pairs
// that are too near for so few nodes are then corrected.
#pragma once

#include <functional>

#include "forces.hpp"

namespace pairfold::dislocation {

/// Writes the loads that the lines put on the receivers, except each one's on itself. `peak_force`
/// is told when they are there, and returns the largest force that they lead to.
Approximation loads_from_nodes(const detail::Call& call, const Space& space, const Solid& solid,
                               const Receivers& receivers, Span<Load, 1> loads, double tolerance,
                               double resolution, const std::function<double()>& peak_force,
                               const Options& options);

}  // namespace pairfold::dislocation
