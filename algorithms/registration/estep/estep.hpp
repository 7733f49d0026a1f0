// The E-step of a registration, for a batch of placements of the moving points.
#pragma once

#include <vector>

#include <pairfold/registration.hpp>

#include "registration/points/cloud.hpp"

namespace pairfold::registration {

/// In up to this many dimensions, the E-step skips distant tiles and takes masses on both sides.
inline constexpr int most_near_dimensions = 3;

struct Gaussians {
  double sigma2;
  double log_c;
};

struct Scene {
  Cloud fixed;
  Matrices moved;
  Matrix masses;  ///< of the moved points
  double total_mass;
  std::vector<Gaussians> mixtures;  ///< one for each problem
  double tolerance;                 ///< the share of each s_n that may be left out
  bool in_float;
};

struct Expectation {
  double energy;  ///< sum_n weight_n (D/2 ln sigma2 - ln s_n)
  double misfit;  ///< sum_mn P_mn |x_n - z_m|^2
};

struct Matches {
  Span<Match, 1> of_fixed;
  Span<Match, 1> of_moving;
};

/// For each problem and fixed point, the nearest moved point. The search for it starts from the
/// last one, if `remembered`.
struct Nearest {
  Span<Index, 2> indices;
  bool remembered = false;
};

/// The E-steps on one pair of clouds, each by the route that suits it.
class EStep {
 public:
  /// Its arrays are the executor's. With `exact`, the far field is never tried.
  EStep(Executor& executor, std::int64_t problems, std::int64_t fixed_count, bool exact)
      : nearest_{executor.take<Index>(problems, fixed_count)},
        tries_far_field_(!exact && problems == 1) {}

  /// Writes D rows of sum_n P_mn (x_n - z_m) into `residuals`, and then a row of sum_n P_mn.
  std::vector<Expectation> expect(Executor& executor, const Scene& scene, Matrices residuals);

  /// The same by the far field, or nothing if that does not pay.
  std::vector<Expectation> expect_if_far(Executor& executor, const Scene& scene,
                                         Matrices residuals);

  /// Whether the next E-step will try the far field.
  bool tries_far_field(const Cloud& fixed, const Cloud& moving, double tolerance) const;

  /// For the first problem, with indices in the scene's order.
  void match(Executor& executor, const Scene& scene, const Matches& matches) const;

 private:
  Nearest nearest_;
  bool tries_far_field_;
};

}  // namespace pairfold::registration
