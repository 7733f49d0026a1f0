// Chebyshev-Picard integration of an equation that is given as text while a program runs.
#pragma once

#include <vector>

#include <pairfold/formula.hpp>
#include <pairfold/trajectories.hpp>

namespace pairfold {

inline constexpr int most_formula_dimensions = 1000;

/// Solves x' = f(t, x), or x'' = f(t, x, v) if `order` is 2. A member that fails says so in its
/// outcome.
///
/// @param force       Its first variables are t, x and, in second order, v, with the role of a
///                    target. It is real, and as wide as x. Its `i` is the member's number.
/// @param parameters  for each further variable: one row, or for a target a row for each member
/// @param start       N x (order D)
void integrate_formula(const Space& space, const Formula& force, int order,
                       const std::vector<Span<const double, 2>>& parameters, Interval interval,
                       Span<const double, 2> start, const Trajectories<double>& out,
                       const PicardOptions& options = {});

}  // namespace pairfold
