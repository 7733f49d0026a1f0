#pragma once

#include "mstep.hpp"
#include "registration/points/cloud.hpp"

namespace pairfold::registration {

/// The mean features of runs of the moving points, or none.
struct MergedFeatures {
  Span<Index, 1> starts;
  Matrix features;
  Matrix spread;  ///< what merging takes from the sum of P f f^T, if P 1 is in step with the masses
  Matrices gram;  ///< that sum, as it was last found
};

/// `weight` is that of the fixed points, for each unit of these points' mass.
MergedFeatures merge_features(Executor& executor, const Cloud& cloud, Span<Index, 1> starts,
                              double weight);

/// The sums of P [f r] [f r]^T, for a point's features f and its mean residual r. Those of f f^T
/// take nearly all the time, and only steer the steps without changing where they end. So they are
/// taken over the merged features, if there are any, and then only `afresh` when told to.
void find_warp_sums(Executor& outer, Matrix features, const MergedFeatures& merged,
                    Matrices residuals, bool afresh, Matrices sums);

/// The change of [s R | t | W] that lowers sum_mn P_mn |x_n - z_m|^2 + stiffness |W|^2 most. With
/// G = L L^T and W the coefficients of L, the usual system of M equations becomes one of L's rank,
/// which is solved on the device. What that leaves for the pose is a rigid step, so the two are
/// found together, as Bayesian CPD (Hirose, 2021) finds them in turn.
HostMatrix warp_step(Executor& outer, Matrix sums, const HostMatrix& current, double stiffness,
                     bool pose);

/// What a change of the coefficients does to the points.
Step measured_step(Executor& outer, const HostMatrix& change, Matrix features, Matrix residuals);

}  // namespace pairfold::registration
