#include <pairfold/dislocation.hpp>

#include "dislocation/segments/sum_forces.hpp"

namespace pairfold {
namespace dislocation {
namespace {

struct EndAtNode {
  double node;
  Vector force;
};

/// As a sum with a cut-off along the nodes' numbers, it needs no atomics.
struct OwnEnds {
  PAIRFOLD_INLINE static Ball<double, 1> target_ball(double node) { return {{node}, 0.25}; }
  PAIRFOLD_INLINE static Ball<double, 1> source_ball(const EndAtNode& end) {
    return {{end.node}, 0};
  }

  PAIRFOLD_INLINE Vector operator()(double node, const EndAtNode& end) const {
    return Vector::from([&](int d) { return node == end.node ? end.force[d] : 0; });
  }
};

template <class ExecutionSpace, class Real>
void sum_by_node(const ExecutionSpace& space, Span<const Index, 2> links,
                 Span<const Real, 2> forces, Span<Real, 2> sums, const SolverOptions& options) {
  const detail::Call call("pairfold::node_forces");
  detail::require_input(call, space, "forces", forces, {any, 6}, options);
  call.require_array(space, "links", links, {forces.extent(0), 2});
  call.require_array(space, "node_forces", sums, {any, 3});
  const std::int64_t count = sums.extent(0);
  for (int end = 0; end < 2; ++end) {
    detail::require_each(call, space, "links", links.layer(1, end), IsRow{count},
                         "is not the number of a node");
  }

  Arena arena(space, options);
  const auto nodes = arena.take<double>(count);
  const auto ends = arena.take<EndAtNode>(links.size());
  const auto totals = arena.take<Vector>(count);
  detail::for_each(
      "pairfold::node_forces::ends", space, std::max(count, ends.size()),
      KOKKOS_LAMBDA(std::int64_t at) {
        if (at < count) nodes(at) = static_cast<double>(at);
        if (at < ends.size())
          ends(at) = {1.0 * links(at / 2, at % 2), vector_at(forces, at / 2, at % 2 == 0 ? 0 : 3)};
      });
  detail::reduce_along_curve(call, space, OwnEnds{}, detail::as_items(nodes),
                             detail::as_items(ends), detail::as_items(totals), Sum{},
                             arena.stage(0, 1));
  detail::for_each(
      "pairfold::node_forces::store", space, count, KOKKOS_LAMBDA(std::int64_t node) {
        for (int d = 0; d < 3; ++d) sums(node, d) = static_cast<Real>(totals(node)[d]);
      });
}

}  // namespace
}  // namespace dislocation

void node_forces(const Space& space, Span<const Index, 2> links, Span<const double, 2> forces,
                 Span<double, 2> sums, const SolverOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    dislocation::sum_by_node(instance, links, forces, sums, options);
  });
}

void node_forces(const Space& space, Span<const Index, 2> links, Span<const float, 2> forces,
                 Span<float, 2> sums, const SolverOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    dislocation::sum_by_node(instance, links, forces, sums, options);
  });
}

}  // namespace pairfold
