// The E-step by the far field, for up to three dimensions. It pays while sigma is large.
#pragma once

#include <optional>

#include <pairfold/approximation.hpp>

#include "registration/points/cloud.hpp"

namespace pairfold::registration {

struct FarProblem {
  Cloud fixed;
  Cloud moved;
  double sigma2;
  double log_c;
  double tolerance;  ///< of each sum, relative to that sum
  bool rival_skips;  ///< whether the exact E-step would leave out distant pairs
  bool rival_in_float;
};

struct FarSums {
  Matrix log_s;      ///< one row
  Matrix matched;    ///< one row: P^T 1
  Matrix residuals;  ///< D rows of sum_n P_mn (x_n - z_m), and then a row of P 1
};

/// Nothing, with the sums left unspecified, if the exact E-step would be about as quick.
std::optional<Approximation> sum_far_gaussians(Executor& outer, const FarProblem& problem,
                                               const FarSums& sums);

}  // namespace pairfold::registration
