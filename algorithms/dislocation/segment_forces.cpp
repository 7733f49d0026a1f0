#include <pairfold/dislocation.hpp>

#include "checks.hpp"
#include "dislocation/segments/forces.hpp"

namespace pairfold {
namespace dislocation {
namespace {

template <class ExecutionSpace, class Real>
void run_forces(const ExecutionSpace& space, Span<const Real, 2> segments,
                const ElasticMedium& medium, const UniformStress& applied, Span<Real, 2> forces,
                const DislocationOptions& options) {
  const detail::Call call("pairfold::segment_forces");
  require_medium(call, medium);
  require_force_terms(call, medium, applied);
  require_segments(call, space, segments, {}, options);
  call.require_array(space, "forces", forces, {segments.extent(0), 6});

  Arena arena(space, options);
  const Lines lines = take_lines(space, arena, segments);
  const Lattice lattice =
      checked_lattice(call, space, options.periodic, lines, Span<const Real, 2>{});
  const auto network = prepare_network<Real>(call, space, arena, lines, lattice, medium);
  const auto loads = arena.take<Load>(lines.size());
  sum_loads(call, space, network, lines, medium, applied, loads, arena.stage(0, 1));
  store_forces(space, lines, loads, forces);
}

}  // namespace
}  // namespace dislocation

void segment_forces(const Space& space, Span<const double, 2> segments, const ElasticMedium& medium,
                    const UniformStress& applied, Span<double, 2> forces,
                    const DislocationOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    dislocation::run_forces(instance, segments, medium, applied, forces, options);
  });
}

void segment_forces(const Space& space, Span<const float, 2> segments, const ElasticMedium& medium,
                    const UniformStress& applied, Span<float, 2> forces,
                    const DislocationOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    dislocation::run_forces(instance, segments, medium, applied, forces, options);
  });
}

}  // namespace pairfold
