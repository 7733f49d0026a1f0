// Which points each iteration sees, and when to stop.
#pragma once

#include "em.hpp"
#include "registration/mstep/gram_factor.hpp"

namespace pairfold::registration {

/// All the points, in the units of the fit and in the order of their curves.
struct Problem {
  Cloud fixed;
  Cloud moving;
  CurveOrder fixed_order;
  CurveOrder moving_order;
  Matrix fixed_landmarks;
  Span<Index, 1> moving_landmarks;
  /// From lengths on the curves to lengths in the fit.
  double fixed_scale = 1;
  double moving_scale = 1;

  /// Stand-ins for the two sets, with the landmarks as they are.
  Level level(Executor& executor, const Cloud& some_fixed, const Cloud& some_moving) const {
    return {some_fixed, some_moving, fixed_landmarks,
            gather(executor, moving.features, moving_landmarks)};
  }
};

struct Outcome {
  int iterations = 0;
  bool converged = false;
};

/// Iterates from coarse to fine. A non-rigid motion has a `factor`, which grows as sigma shrinks,
/// and the moving points' features with it.
Outcome descend(Executor& executor, const Rules& rules, Problem& problem, GramFactor* factor,
                Fit& fit);

}  // namespace pairfold::registration
