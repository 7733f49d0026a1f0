#include "mstep.hpp"

#include <algorithm>
#include <cmath>

namespace pairfold::registration {
namespace {

/// The sums as means, about the centroid of the matched moving points.
struct Centred {
  HostMatrix centroid;
  HostMatrix drift;       // the mean residual
  HostMatrix covariance;  // of the moving points
  HostMatrix moments;     // the covariance of the residuals with them
  double noise;           // a variance that rounding alone could give

  explicit Centred(const NormalEquations& sums) {
    const int d = sums.rhs.rows;
    const double share = 1 / sums.gram(d, d);
    const HostMatrix second_moments = share * block(sums.gram, 0, d, 0, d);
    centroid = share * block(sums.gram, 0, d, d, 1);
    drift = share * block(sums.rhs, 0, d, d, 1);
    covariance = second_moments - centroid * transposed(centroid);
    moments = share * block(sums.rhs, 0, d, 0, d) - drift * transposed(centroid);
    noise = 1e-13 * trace(second_moments);
  }

  /// A change of the linear part, beside the best change of the translation to go with it.
  HostMatrix with_translation(const HostMatrix& change) const {
    return beside(change, drift - change * centroid);
  }
};

}  // namespace

double gain(const NormalEquations& sums, const HostMatrix& change) {
  return inner(change, 2 * sums.rhs - change * sums.gram);
}

HostMatrix rigid_step(const NormalEquations& sums, const HostMatrix& current, bool scale) {
  const int d = current.rows;
  const Centred means(sums);
  const HostMatrix linear = block(current, 0, d, 0, d);
  const HostMatrix cross =
      means.moments + linear * means.covariance;  // of fixed with moving points
  const double spread = trace(means.covariance);
  if (spread <= means.noise || inner(cross, cross) == 0) return means.with_translation(zeros(d, d));

  const double old_scale = scale_of(linear);
  const HostMatrix rotation = nearest_rotation(cross, 1 / old_scale * linear);
  // A scale of 0 would lose the rotation, and in one dimension a negative one would reflect.
  const double new_scale = scale ? std::max(inner(cross, rotation) / spread, 1e-100) : old_scale;
  return means.with_translation(new_scale * rotation - linear);
}

HostMatrix affine_step(const NormalEquations& sums) {
  const Centred means(sums);
  return means.with_translation(means.moments * pseudo_inverse(means.covariance, means.noise));
}

}  // namespace pairfold::registration
