#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "registration/estep/estep.hpp"
#include "registration/mstep/mstep.hpp"

namespace pairfold::registration {

/// What stays the same from one iteration to the next.
struct Rules {
  const RegistrationOptions& options;
  Motion motion;
  bool in_float;
  double total_weight;
  double total_mass;
  double moving_per_fixed;  ///< M / N in the outlier term
  double radius;            ///< of the fixed points

  /// A warp goes on creeping along a surface long after it fits.
  double stop() const { return options.stop.value_or(motion == Motion::nonrigid ? 1e-4 : 1e-6); }

  /// Here a fit is exact but for rounding.
  double least_sigma2() const { return (in_float ? 1e-12 : 1e-14) * radius * radius; }
};

/// The points that an iteration sees.
struct Level {
  Cloud fixed;
  Cloud moving;
  Matrix fixed_landmarks;   ///< coordinates
  Matrix moving_landmarks;  ///< features
};

/// One placement of the moving points, and how it is faring.
struct Fit {
  enum class State { improving, settled, exact, unmatched };

  HostMatrix coefficients;  ///< C, as in mstep.hpp
  double sigma2 = 0;
  /// Per unit of weight, before the last step. It compares only within a level.
  double energy = std::numeric_limits<double>::infinity();
  State state = State::improving;

  Affine affine() const {
    const int d = coefficients.rows;
    return {block(coefficients, 0, d, 0, d), block(coefficients, 0, d, d, 1)};
  }
};

/// Runs EM iterations on one level, for a batch of fits.
class Iterations {
 public:
  Iterations(Executor& executor, const Rules& rules, const Level& level, std::int64_t problems);

  void step(Executor& executor, std::vector<Fit>& fits);

  /// Moves the points, and describes them to an E-step.
  Scene scene(Executor& executor, const std::vector<Fit>& fits) const;

  const EStep& estep() const { return estep_; }

 private:
  const Rules& rules_;
  Level level_;
  EStep estep_;
};

}  // namespace pairfold::registration
