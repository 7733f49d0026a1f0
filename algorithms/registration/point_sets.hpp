#pragma once

#include <cstdint>

#include <pairfold/detail/checks.hpp>

namespace pairfold::registration {

template <class Real>
struct EStepArrays {
  Span<const Real, 2> fixed;
  Span<const Real, 1> weights;
  Span<const Real, 2> moving;
  Span<Real, 1> p1;
  Span<Real, 1> pt1;
  Span<Real, 2> px;

  KOKKOS_FUNCTION Real weight(std::int64_t n) const { return weights.size() > 0 ? weights(n) : 1; }
};

/// Checks the inputs that the E-step and the whole registration share.
template <class ExecutionSpace, class Real>
void require_point_sets(const detail::Call& call, const ExecutionSpace& space,
                        Span<const Real, 2> fixed, Span<const Real, 1> weights,
                        Span<const Real, 2> moving, const SolverOptions& options) {
  constexpr std::int64_t any = detail::Call::any;
  const auto [count, dimensions] = fixed.extents();
  call.require("the number of dimensions", static_cast<double>(dimensions), dimensions > 0,
               "at least 1");
  detail::require_input(call, space, "fixed", fixed, {any, any}, options);
  detail::require_input(call, space, "moving", moving, {any, dimensions}, options);
  if (!detail::left_out(weights)) {
    detail::require_input(call, space, "weights", weights, {count}, options);
  }
  if (options.check_finite) {
    detail::require_each(call, space, "weights", weights, detail::InRange{0}, "is negative");
  }
}

}  // namespace pairfold::registration
