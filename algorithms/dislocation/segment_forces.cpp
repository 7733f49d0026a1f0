#include <pairfold/dislocation.hpp>

#include "checks.hpp"
#include "dislocation/segments/sum_forces.hpp"

namespace pairfold {
namespace dislocation {
namespace {

template <class ExecutionSpace, class Real>
Approximation run_forces(const ExecutionSpace& space, Span<const Real, 2> segments,
                         const ElasticMedium& medium, const UniformStress& applied,
                         Span<Real, 2> forces, const DislocationOptions& options) {
  const detail::Call call("pairfold::segment_forces");
  require_medium(call, medium);
  require_force_terms(call, medium, applied);
  require_segments(call, space, segments, {}, options);

  Arena arena(space, options);
  const Lines lines = take_lines(space, arena, segments);
  const Lattice lattice =
      checked_lattice(call, space, options.periodic, lines, Span<const Real, 2>{});
  const Receivers receivers =
      checked_receivers(call, space, arena, lines, lines.size(), forces, options);
  return sum_forces(call, space, {lines, lattice, medium}, receivers, applied, {}, forces,
                    in_stage(options, arena.stage(0, 1)));
}

}  // namespace
}  // namespace dislocation

Approximation segment_forces(const Space& space, Span<const double, 2> segments,
                             const ElasticMedium& medium, const UniformStress& applied,
                             Span<double, 2> forces, const DislocationOptions& options) {
  return detail::together(space, options, [&](const auto& instance) {
    return dislocation::run_forces(instance, segments, medium, applied, forces, options);
  });
}

Approximation segment_forces(const Space& space, Span<const float, 2> segments,
                             const ElasticMedium& medium, const UniformStress& applied,
                             Span<float, 2> forces, const DislocationOptions& options) {
  return detail::together(space, options, [&](const auto& instance) {
    return dislocation::run_forces(instance, segments, medium, applied, forces, options);
  });
}

}  // namespace pairfold
