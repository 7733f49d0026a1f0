#include <pairfold/detail/formula_step.hpp>

#include "points.hpp"

namespace pairfold {
namespace {

template <class Real>
struct TakeRoots {
  Span<Real, 2> squares;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Index k) const {
    squares(i, k) = std::sqrt(squares(i, k));
  }
};

template <class ExecutionSpace, class Real>
void find_neighbours(const ExecutionSpace& space, Span<const Real, 2> targets,
                     Span<const Real, 2> sources, Span<Index, 2> indices, Span<Real, 2> distances,
                     const SolverOptions& options) {
  const detail::Call call("pairfold::nearest_neighbours");
  const std::int64_t k = indices.extent(1);
  kernel_sums::require_points(call, space, targets, sources, options);
  call.require_array(space, "indices", indices, {targets.extent(0), detail::Call::any});
  call.require_array(space, "distances", distances, {targets.extent(0), k});
  call.require("the number of neighbours", static_cast<double>(k), k <= sources.extent(0),
               "at most the number of sources");
  if (k == 0) return;
  FormulaOptions least{options, Reduction::k_smallest, FormulaOptions::Over::j,
                       static_cast<int>(k)};
  least.check_finite = false;  // which has been done
  // By their squares, of which two may differ and have the same root.
  formula::reduce_within<Real>(
      call, space, Formula("sqdist(x, y)", kernel_sums::point_variables(targets.extent(1))),
      {targets, sources}, distances, indices, least);
  detail::for_each_cell("pairfold::nearest_neighbours::roots", space, targets.extent(0), k,
                        TakeRoots<Real>{distances});
}

}  // namespace

void nearest_neighbours(const Space& space, Span<const double, 2> targets,
                        Span<const double, 2> sources, Span<Index, 2> indices,
                        Span<double, 2> distances, const SolverOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    find_neighbours(instance, targets, sources, indices, distances, options);
  });
}

void nearest_neighbours(const Space& space, Span<const float, 2> targets,
                        Span<const float, 2> sources, Span<Index, 2> indices,
                        Span<float, 2> distances, const SolverOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    find_neighbours(instance, targets, sources, indices, distances, options);
  });
}

}  // namespace pairfold
