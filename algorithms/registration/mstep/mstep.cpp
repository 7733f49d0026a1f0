#include "mstep.hpp"

#include <algorithm>
#include <cmath>

namespace pairfold::registration {
namespace {

double trace(const Dense& a) { return inner(a, identity(a.rows)); }

/// The sums as means, about the centroid of the matched moving points.
struct Centred {
  Dense centroid;
  Dense drift;       // the mean residual
  Dense covariance;  // of the moving points
  Dense pull;        // the covariance of the residuals with them
  double noise;      // a variance that rounding alone could give

  explicit Centred(const NormalEquations& sums) {
    const int d = sums.pull.rows;
    const double share = 1 / sums.gram(d, d);
    const Dense second_moments = share * block(sums.gram, 0, d, 0, d);
    centroid = share * block(sums.gram, 0, d, d, 1);
    drift = share * block(sums.pull, 0, d, d, 1);
    covariance = second_moments - centroid * transposed(centroid);
    pull = share * block(sums.pull, 0, d, 0, d) - drift * transposed(centroid);
    noise = 1e-13 * trace(second_moments);
  }

  /// A change of the linear part, beside the best change of the translation to go with it.
  Dense with_translation(const Dense& change) const {
    return beside(change, drift - change * centroid);
  }
};

}  // namespace

double gain(const NormalEquations& sums, const Dense& change) {
  return inner(change, 2 * sums.pull - change * sums.gram);
}

Dense rigid_step(const NormalEquations& sums, const Dense& current, bool scale) {
  const int d = current.rows;
  const Centred means(sums);
  const Dense linear = block(current, 0, d, 0, d);
  const Dense cross = means.pull + linear * means.covariance;  // of fixed with moving points
  const double spread = trace(means.covariance);
  if (spread <= means.noise || inner(cross, cross) == 0) return means.with_translation(zeros(d, d));

  const double old_scale = std::sqrt(inner(linear, linear) / d);
  const Dense rotation = nearest_rotation(cross, 1 / old_scale * linear);
  // A scale of 0 would lose the rotation, and in one dimension a negative one would reflect.
  const double new_scale = scale ? std::max(inner(cross, rotation) / spread, 1e-100) : old_scale;
  return means.with_translation(new_scale * rotation - linear);
}

Dense affine_step(const NormalEquations& sums) {
  const Centred means(sums);
  return means.with_translation(means.pull * pseudo_inverse(means.covariance, means.noise));
}

}  // namespace pairfold::registration
