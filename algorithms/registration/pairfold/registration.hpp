#pragma once

#include <pairfold/approximation.hpp>
#include <pairfold/error.hpp>
#include <pairfold/options.hpp>
#include <pairfold/registration_types.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>

namespace pairfold {

/// Finds the motion that takes one set of points onto another, in any dimension D. Scans may come
/// in any pose, and overlap in part. Rows with a NaN, and a repeated (0, 0, 0), take no part in the
/// fit, whatever `check_finite` says. The call fences, and refuses infinities. With no points or no
/// weight, it returns the start, as not converged.
///
/// @param fixed    x, N x D
/// @param weights  N values that are not negative, or `{}` for ones
/// @param moving   y, M x D
/// @param moved    M x D: T(y), or `{}`. It may be `moving` itself.
Registration register_points(const Space& space, Span<const double, 2> fixed,
                             Span<const double, 1> weights, Span<const double, 2> moving,
                             Span<double, 2> moved, const RegistrationOptions& options = {});
Registration register_points(const Space& space, Span<const float, 2> fixed,
                             Span<const float, 1> weights, Span<const float, 2> moving,
                             Span<float, 2> moved, const RegistrationOptions& options = {});

/// moved = T(points), for any N x D points. The two arrays may be the same. The call fences.
void transform_points(const Space& space, const Transform& transform, Span<const double, 2> points,
                      Span<double, 2> moved, const SolverOptions& options = {});
void transform_points(const Space& space, const Transform& transform, Span<const float, 2> points,
                      Span<float, 2> moved, const SolverOptions& options = {});

/// The options of `cpd_estep`.
struct EStepOptions : SolverOptions {
  /// The share w of the fixed points that match nothing, from 0 up to but not including 1.
  double outliers = 0;
  /// The relative error allowed in each s_n and each element of P 1 and P^T 1. Above 0, and in up
  /// to three dimensions, the far field serves while sigma is large enough for it to pay.
  double tolerance = 0;
};

/// The sums that `cpd_estep` gives beside its arrays.
struct EStepResult {
  /// E = -sum_n ln s_n + (D N / 2) ln sigma2
  double energy = 0;
  /// The same with each fixed point's term times its weight: what weighted EM decreases.
  double weighted_energy = 0;
  /// Its error is relative to each sum, rather than to the largest.
  Approximation approximation = {};
};

/// The expectation step of Coherent Point Drift (Myronenko and Song, 2010), in any dimension D:
///
///     g_mn = exp(-|x_n - y_m|^2 / (2 sigma2))     c = (2 pi sigma2)^(D/2) w/(1 - w) M/N
///     s_n  = sum_m g_mn + c                       P_mn = weight_n g_mn / s_n
///
/// P is never stored, and s_n cannot underflow however far x_n is. The call fences for its result.
///
/// @param fixed    x, N x D
/// @param weights  N values that are not negative (`check_finite` tests that too), or `{}` for ones
/// @param moving   y, M x D
/// @param p1       M values: P 1
/// @param pt1      N values: P^T 1
/// @param px       M x D: P x
EStepResult cpd_estep(const Space& space, Span<const double, 2> fixed,
                      Span<const double, 1> weights, Span<const double, 2> moving, double sigma2,
                      Span<double, 1> p1, Span<double, 1> pt1, Span<double, 2> px,
                      const EStepOptions& options = {});
EStepResult cpd_estep(const Space& space, Span<const float, 2> fixed, Span<const float, 1> weights,
                      Span<const float, 2> moving, double sigma2, Span<float, 1> p1,
                      Span<float, 1> pt1, Span<float, 2> px, const EStepOptions& options = {});

}  // namespace pairfold
