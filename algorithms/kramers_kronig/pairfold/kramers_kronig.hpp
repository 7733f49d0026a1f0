#pragma once

#include <pairfold/error.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>

namespace pairfold {

/// Frequencies start + i step, in any unit proportional to frequency. The step may be negative; no
/// frequency may be.
struct UniformGrid {
  double start = 0;
  double step = 1;
};

struct KramersKronigOptions : SolverOptions {
  /// The refractive index far above the highest frequency.
  double n_inf = 1;
};

/// The refractive index n from the extinction coefficient k, by the corrected trapezoidal rule
///
///     n_i = n_inf + (h/pi) [2 sum_{j != i} x_j k_j / (x_j^2 - x_i^2) + k_i / (2 x_i) + k'_i]
///
/// with h = |step| and k' from central differences, one-sided at the ends. At x = 0, k must be 0
/// (`check_finite` tests that too) and k/(2x) becomes k'/2. `k` and `n` have one value per
/// frequency, none or from 2 to 2^24, and may be the same array.
void kramers_kronig(const Space& space, UniformGrid grid, Span<const double, 1> k,
                    Span<double, 1> n, const KramersKronigOptions& options = {});
void kramers_kronig(const Space& space, UniformGrid grid, Span<const float, 1> k, Span<float, 1> n,
                    const KramersKronigOptions& options = {});

}  // namespace pairfold
