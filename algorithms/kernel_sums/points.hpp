// The caller's points as vectors of a fixed length, with zeros past their own.
#pragma once

#include <pairfold/arena.hpp>
#include <pairfold/detail/checks.hpp>
#include <pairfold/detail/launch.hpp>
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
               dimensions >= 1 && dimensions <= most_point_dimensions, "from 1 to 16");
  detail::require_input(call, space, "targets", targets, {any, any}, options);
  detail::require_input(call, space, "sources", sources, {any, dimensions}, options);
  if (!options.check_finite) return;
  const auto moderate = detail::InRange::about_zero(most_length<Real>);
  const char* problem = "is over 1e15 in float or 1e150 in double; change the unit of length";
  detail::require_each(call, space, "targets", targets, moderate, problem);
  detail::require_each(call, space, "sources", sources, moderate, problem);
}

template <class Real, int D>
struct Pad {
  Span<const Real, 2> points;
  Span<Vec<Real, D>, 1> padded;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    padded(i) = Vec<Real, D>::from([&](int d) { return d < points.extent(1) ? points(i, d) : 0; });
  }
};

template <int D, class ExecutionSpace, class Real>
Span<Vec<Real, D>, 1> padded(const ExecutionSpace& space, Arena& arena,
                             Span<const Real, 2> points) {
  const auto vectors = arena.take<Vec<Real, D>>(points.extent(0));
  detail::for_each("pairfold::kernel_sums::pad", space, vectors.size(),
                   Pad<Real, D>{points, vectors});
  return vectors;
}

}  // namespace pairfold::kernel_sums
