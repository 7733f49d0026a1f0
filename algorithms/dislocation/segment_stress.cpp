#include <pairfold/dislocation.hpp>

#include "checks.hpp"
#include "dislocation/segments/point_stress.hpp"

namespace pairfold {
namespace dislocation {
namespace {

template <class ExecutionSpace, class Real>
Approximation run_stress(const ExecutionSpace& space, Span<const Real, 2> points,
                         Span<const Real, 2> segments, const ElasticMedium& medium,
                         Span<Real, 2> stress, const DislocationOptions& options) {
  const detail::Call call("pairfold::segment_stress");
  require_medium(call, medium);
  call.require_tolerance(options.tolerance);
  detail::require_input(call, space, "points", points, {any, 3}, options);
  require_segments(call, space, segments, {}, options);
  call.require_array(space, "stress", stress, {points.extent(0), 6});

  Arena arena(space, options);
  const Lines lines = take_lines(space, arena, segments);
  const Lattice lattice = checked_lattice(call, space, options.periodic, lines, points);
  const auto network = prepare_network<Real>(call, space, arena, {lines, lattice, medium});
  return stress_at_points(call, space, network, points, stress, options.tolerance,
                          arena.stage(0, 1));
}

}  // namespace
}  // namespace dislocation

Approximation segment_stress(const Space& space, Span<const double, 2> points,
                             Span<const double, 2> segments, const ElasticMedium& medium,
                             Span<double, 2> stress, const DislocationOptions& options) {
  return detail::together(space, options, [&](const auto& instance) {
    return dislocation::run_stress(instance, points, segments, medium, stress, options);
  });
}

Approximation segment_stress(const Space& space, Span<const float, 2> points,
                             Span<const float, 2> segments, const ElasticMedium& medium,
                             Span<float, 2> stress, const DislocationOptions& options) {
  return detail::together(space, options, [&](const auto& instance) {
    return dislocation::run_stress(instance, points, segments, medium, stress, options);
  });
}

}  // namespace pairfold
