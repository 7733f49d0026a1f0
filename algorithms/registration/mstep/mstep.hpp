// The M-steps. Every motion is linear in some features f of a moving point: z = C f. The features
// are the point's coordinates and a 1, then for a non-rigid motion its row of the Gram matrix's
// factor. A step sees only sums over the points, and returns the change of C.
#pragma once

#include "registration/algebra/host_matrix.hpp"

namespace pairfold::registration {

/// Sums over the moving points, for the features whose coefficients are free. They hold residuals
/// rather than positions, so nothing cancels as sigma shrinks.
struct NormalEquations {
  HostMatrix gram;  ///< sum_mn P_mn f_m f_m^T
  HostMatrix rhs;   ///< sum_mn P_mn (x_n - z_m) f_m^T
};

struct Step {
  HostMatrix change;
  double gain;         ///< how far it lowers sum_mn P_mn |x_n - z_m|^2
  double matched;      ///< sum_mn P_mn
  double length2 = 0;  ///< the mean square of what a warp's step moves the points by
};

/// How far a change of the coefficients lowers sum_mn P_mn |x_n - z_m|^2.
double gain(const NormalEquations& sums, const HostMatrix& change);

/// `current` is [s R | t]. Without `scale`, s stays as it is.
HostMatrix rigid_step(const NormalEquations& sums, const HostMatrix& current, bool scale);

/// Along directions in which the moving points have no extent, the map stays as it is.
HostMatrix affine_step(const NormalEquations& sums);

}  // namespace pairfold::registration
