#pragma once

#include <cmath>
#include <cstdint>

#include <pairfold/detail/constants.hpp>
#include <pairfold/math.hpp>

namespace pairfold::registration {

/// ln c, which is minus infinity without outliers.
inline double log_outlier_term(std::int64_t dimensions, double sigma2, double outliers,
                               double moving_per_fixed) {
  return static_cast<double>(dimensions) / 2 * std::log(2 * detail::pi * sigma2) +
         std::log(outliers / (1 - outliers) * moving_per_fixed);
}

/// What a fixed point's sum of Gaussians settles, worked in logarithms.
struct Posterior {
  double log_s;
  double matched_share;  // 1 - c / s

  KOKKOS_FUNCTION static Posterior of(double log_gaussians, double log_c) {
    const double lead = log_gaussians - log_c;
    if (log_c == -backends::infinity<double>) return {log_gaussians, 1};
    const double minor = pairfold::exp(-std::abs(lead));
    return {(lead > 0 ? log_gaussians : log_c) + pairfold::log(1 + minor),
            (lead > 0 ? 1 : minor) / (1 + minor)};
  }
};

}  // namespace pairfold::registration
