#include <pairfold/dislocation.hpp>

#include <pairfold/detail/scan.hpp>

#include "network.hpp"

namespace pairfold {
namespace {

template <class ExecutionSpace, class Real>
void sum_stress(const ExecutionSpace& space, Span<const Real, 2> points,
                Span<const Real, 2> segments, const ElasticMedium& medium, Span<Real, 2> stress,
                const SolverOptions& options) {
  const detail::Call call("pairfold::segment_stress");
  const std::int64_t count = points.extent(0);
  dislocation::require_medium(call, medium);
  detail::require_input(call, space, "points", points, {detail::Call::any, 3}, options);
  detail::require_input(call, space, "segments", segments, {detail::Call::any, 9}, options);
  call.require_array(space, "stress", stress, {count, 6});

  detail::Scratch<ExecutionSpace> scratch(space, options);
  const dislocation::Network<Real> network = dislocation::prepare_network(
      call, space, scratch, dislocation::SegmentTables<Real>{segments, {}}, medium);
  const auto point = KOKKOS_LAMBDA(Index i) {
    return network.scaled({points(i, 0), points(i, 1), points(i, 2)});
  };
  const auto finish = KOKKOS_LAMBDA(Index i, const Vec<Real, 6>& field) {
    for (int c = 0; c < 6; ++c) stress(i, c) = (c < 3 ? 2 : 1) * network.stress_unit * field[c];
  };
  detail::reduce_within(call, space, network.field, computed(count, point), network.segments,
                        computed(count, finish), Sum{}, scratch.stage(0, 1));
}

}  // namespace

void segment_stress(const Space& space, Span<const double, 2> points,
                    Span<const double, 2> segments, const ElasticMedium& medium,
                    Span<double, 2> stress, const SolverOptions& options) {
  space.visit([&](const auto& instance) {
    sum_stress(instance, points, segments, medium, stress, options);
  });
}

void segment_stress(const Space& space, Span<const float, 2> points, Span<const float, 2> segments,
                    const ElasticMedium& medium, Span<float, 2> stress,
                    const SolverOptions& options) {
  space.visit([&](const auto& instance) {
    sum_stress(instance, points, segments, medium, stress, options);
  });
}

}  // namespace pairfold
