#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "registration/estep/rigid_route.hpp"
#include "registration/mstep/warp_step.hpp"

namespace pairfold::registration {

/// What stays the same from one iteration to the next.
struct Rules {
  const RegistrationOptions& options;  ///< with those that the motion needs all set
  Motion motion;
  bool in_float;
  double total_weight;
  double total_mass;
  double moving_per_fixed;  ///< M / N in the outlier term, or M over the outliers' volume
  double radius;            ///< of the fixed points

  bool warp_has_pose = false;

  /// A warp goes on creeping along a surface long after it fits.
  double stop() const { return options.stop.value_or(motion == Motion::nonrigid ? 1e-4 : 1e-6); }

  /// Here a fit is exact but for rounding.
  double least_sigma2() const { return (in_float ? 1e-12 : 1e-14) * radius * radius; }
};

/// The volume of a cube with this root-mean-square radius, over which outliers are spread.
inline double outlier_volume(double radius, int dimensions) {
  return std::pow(std::sqrt(12.0 / dimensions) * radius, dimensions);
}

/// The points that an iteration sees.
struct Level {
  Cloud fixed;
  Cloud moving;
  Matrix fixed_landmarks;   ///< coordinates
  Matrix moving_landmarks;  ///< features
  MergedFeatures merged = {};
};

/// One placement of the moving points, and how it is faring.
struct Fit {
  enum class State { improving, settled, exact, unmatched };

  HostMatrix coefficients;  ///< C, as in mstep.hpp
  double sigma2 = 0;
  /// Per unit of weight, before the last step. It compares only within a level.
  double energy = std::numeric_limits<double>::infinity();
  State state = State::improving;
  double step2 = 0;  ///< the mean squared length of a warp's last step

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
  std::vector<Gaussians> mixtures_of(const std::vector<Fit>& fits) const;
  double tolerance() const;
  bool takes_rigid_route(const std::vector<Fit>& fits) const;

  const Rules& rules_;
  Level level_;
  EStep estep_;
  std::optional<RigidRoute> rigid_;
  int steps_ = 0;
};

}  // namespace pairfold::registration
