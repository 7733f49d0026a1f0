#pragma once

#include <pairfold/arena.hpp>
#include <pairfold/detail/checks.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/formula.hpp>
#include <pairfold/kernel_sums.hpp>

namespace pairfold::kernel_sums {

/// Squares of lengths up to this, and of their reciprocals, keep their digits.
template <class Real>
inline constexpr double most_length = sizeof(Real) == sizeof(float) ? 1e15 : 1e150;

template <class ExecutionSpace, class Real>
void require_points(const detail::Call& call, const ExecutionSpace& space,
                    Span<const Real, 2> targets, Span<const Real, 2> sources,
                    const SolverOptions& options) {
  constexpr std::int64_t any = detail::Call::any;
  const std::int64_t dimensions = targets.extent(1);
  call.require("the number of dimensions", static_cast<double>(dimensions),
               dimensions >= 1 && dimensions <= 100'000, "from 1 to 100000");
  detail::require_input(call, space, "targets", targets, {any, any}, options);
  detail::require_input(call, space, "sources", sources, {any, dimensions}, options);
  if (!options.check_finite) return;
  const auto moderate = detail::InRange::about_zero(most_length<Real>);
  const char* problem = "is over 1e15 in float or 1e150 in double; change the unit of length";
  detail::require_each(call, space, "targets", targets, moderate, problem);
  detail::require_each(call, space, "sources", sources, moderate, problem);
}

/// For a formula of the targets x and the sources y.
inline std::vector<Variable> point_variables(std::int64_t dimensions) {
  const auto width = static_cast<int>(dimensions);
  return {{"x", Variable::Role::target, width}, {"y", Variable::Role::source, width}};
}

}  // namespace pairfold::kernel_sums
