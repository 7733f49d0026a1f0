// What the regular route will take, in cycles of a CPU core. The ranks are fitted to those of 1 /
// r.
#pragma once

#include <cmath>

#include "structure.hpp"

namespace pairfold::detail::far_field {

/// The error to allow in the operators unless the outputs turn out small beside their terms.
inline double first_operator_error(const Problem& problem) {
  return std::min(problem.terms.tolerance / 2, 0.003);
}

/// The fewest targets at which a result is checked.
inline constexpr Index least_sample = 96;

struct Costs {
  /// Sorting, the two interpolations and the check.
  static constexpr double per_point = 500;

  double per_pair;
  double per_translation;
  double per_box;
  /// Of one level's operators, on the host.
  double setup;

  Costs(const Problem& problem, const Structure& structure, int axes, double error);

  /// A box translates from this many boxes for each that touches it.
  static double far_per_near(int axes) { return (1 << axes) - 1; }

  /// The points in a leaf at which its pairs and its translations take the least time.
  double best_leaf;
  /// The time for each target with such leaves.
  double best_per_target;
};

}  // namespace pairfold::detail::far_field
