// The E-step of a registration, for a batch of placements of the moving points.
#pragma once

#include <vector>

#include <pairfold/registration.hpp>

#include "registration/fit/cloud.hpp"

namespace pairfold::registration {

/// In up to this many dimensions, the E-step skips distant tiles and takes masses on both sides.
inline constexpr int most_near_dimensions = 3;

struct Gaussians {
  double sigma2;
  double log_c;
};

struct Scene {
  Cloud fixed;
  Tables moved;
  Table masses;  ///< of the moved points
  double total_mass;
  std::vector<Gaussians> mixtures;  ///< one for each problem
  double outliers;
  double tolerance;  ///< the share of each s_n that may be left out
  bool in_float;

  /// For each problem and fixed point, the nearest moved point. The search for it starts from the
  /// last one, if `remembered`.
  Span<Index, 2> nearest;
  bool remembered;
};

struct Expectation {
  double energy;  ///< sum_n weight_n (D/2 ln sigma2 - ln s_n)
  double misfit;  ///< sum_mn P_mn |x_n - z_m|^2
};

/// Writes D rows of sum_n P_mn (x_n - z_m) into `pulls`, and then a row of sum_n P_mn.
std::vector<Expectation> expect_near(Executor& executor, const Scene& scene, Tables pulls);
std::vector<Expectation> expect_dense(Executor& executor, const Scene& scene, Tables pulls);

/// The misfit from P^T 1 and the pulls. It loses the digits of |x|^2 / sigma2.
double misfit_from_moments(Executor& outer, Table x, Table z, Table matched, Table pulls);

struct Matches {
  Span<Match, 1> of_fixed;
  Span<Match, 1> of_moving;
};

/// For the first problem, with indices in the scene's order.
void match_near(Executor& executor, const Scene& scene, const Matches& matches);
void match_dense(Executor& executor, const Scene& scene, const Matches& matches);

}  // namespace pairfold::registration
