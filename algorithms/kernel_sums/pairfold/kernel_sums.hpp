// The commonest formulas, ready made.
#pragma once

#include <pairfold/approximation.hpp>
#include <pairfold/error.hpp>
#include <pairfold/far_field_plan.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>
#include <pairfold/vec.hpp>

namespace pairfold {

/// A function of the distance r.
struct RadialKernel {
  enum class Kind { gaussian, laplace, coulomb };

  Kind kind = Kind::coulomb;
  double width = 1;

  /// exp(-r^2 / (2 sigma^2))
  static constexpr RadialKernel gaussian(double sigma) { return {Kind::gaussian, sigma}; }
  /// exp(-r / length)
  static constexpr RadialKernel laplace(double length) { return {Kind::laplace, length}; }
  /// 1 / r, and 0 where r is 0
  static constexpr RadialKernel coulomb() { return {}; }
};

/// The options of `radial_sum`.
struct RadialSumOptions : SolverOptions {
  /// As for pairfold::approximate_sum. In more than three dimensions, all pairs are summed anyway.
  double tolerance = 0;
  FarFieldPlan* plan = nullptr;
  /// As for pairfold::approximate_sum, in up to three dimensions.
  Period period = {};
};

/// sums[i] = sum_j weights[j] kernel(|targets[i] - sources[j]|)
///
/// @param targets  N x D
/// @param sources  M x D
/// @param weights  M values, or `{}` for ones
/// @param sums     N values
Approximation radial_sum(const Space& space, RadialKernel kernel, Span<const double, 2> targets,
                         Span<const double, 2> sources, Span<const double, 1> weights,
                         Span<double, 1> sums, const RadialSumOptions& options = {});
Approximation radial_sum(const Space& space, RadialKernel kernel, Span<const float, 2> targets,
                         Span<const float, 2> sources, Span<const float, 1> weights,
                         Span<float, 1> sums, const RadialSumOptions& options = {});

/// Each target's K nearest sources, the nearest first; the lower index wins a tie. It is exact, and
/// takes one pass for any K. In few dimensions it skips most pairs.
///
/// @param indices, distances  N x K, where K is at most M
void nearest_neighbours(const Space& space, Span<const double, 2> targets,
                        Span<const double, 2> sources, Span<Index, 2> indices,
                        Span<double, 2> distances, const SolverOptions& options = {});
void nearest_neighbours(const Space& space, Span<const float, 2> targets,
                        Span<const float, 2> sources, Span<Index, 2> indices,
                        Span<float, 2> distances, const SolverOptions& options = {});

}  // namespace pairfold
