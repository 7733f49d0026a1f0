// The route for any smooth formula: tight boxes, and the formula itself at their Chebyshev points.
#pragma once

#include <optional>

#include "plan.hpp"

namespace pairfold::detail::far_field {

/// Whether planning, on one core of the host, is cheap beside a direct sum of this many cycles.
bool worth_a_general_plan(const Problem& problem, double direct_cycles);

/// Leaves a plan for these positions, with lists if any are within the budget. It turns the
/// positions into the plan's frame.
void plan_generally(const Problem& problem, const Located& located, std::uint64_t fingerprint,
                    double budget, std::optional<GeneralPlan>& kept, const Options& options);

/// Refines the plan until the sum passes its check. Returns whether it wrote the outputs.
bool sum_generally(const Problem& problem, const Located& located, GeneralPlan& plan, Arena& arena,
                   Account& account);

}  // namespace pairfold::detail::far_field
