// The forces of a call: all that acts on each receiver, by the route that suits the sum.
#pragma once

#include "dislocation/checks.hpp"
#include "node_loads.hpp"
#include "point_stress.hpp"

namespace pairfold::dislocation {

struct IsRow {
  std::int64_t rows;

  KOKKOS_FUNCTION bool operator()(Index row) const { return row >= 0 && row < rows; }
};

/// The lines that get forces: `options.subset` of the first `count`, or all of those.
template <class ExecutionSpace, class Real>
Receivers checked_receivers(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                            Lines lines, std::int64_t count, Span<Real, 2> forces,
                            const DislocationOptions& options) {
  call.require_tolerance(options.tolerance);
  call.require("core_energy", options.core_energy, options.core_energy >= 0, "at least 0");
  const Span<const Index, 1> rows = options.subset.value_or(Span<const Index, 1>{});
  call.require_array(space, "forces", forces, {options.subset ? rows.size() : count, 6});
  if (!options.subset) return {lines.slice(0, 0, count), {}};
  call.require_array(space, "subset", rows, {any});
  detail::require_each(call, space, "subset", rows, IsRow{count}, "is not a row of the segments");
  const auto chosen = arena.take<Line>(rows.size());
  detail::for_each(
      "pairfold::dislocation::subset", space, rows.size(),
      KOKKOS_LAMBDA(std::int64_t i) { chosen(i) = lines(rows(i)); });
  return {chosen, rows};
}

/// The forces on a receiver's two ends, from the others' load and from what it has by itself.
struct EndForces {
  Lines receivers;
  Span<const Load, 1> loads;
  Span<const Load, 1> more;  // or none
  ElasticMedium medium;
  Tensor applied;
  double core_energy;

  KOKKOS_FUNCTION Vec<double, 6> of(std::int64_t i) const {
    const Line line = receivers(i);
    const Load load = loads(i) + (more.size() > 0 ? more(i) : Load{}) + self_load(line, medium) +
                      load_at(0.5, applied, line.burgers);
    const Vector tension = core_force(line, core_energy, medium.nu);
    const Vector start = cross({load[0], load[1], load[2]}, line.chord()) - tension;
    const Vector end = cross({load[3], load[4], load[5]}, line.chord()) + tension;
    return {start[0], start[1], start[2], end[0], end[1], end[2]};
  }

  /// The largest component.
  KOKKOS_FUNCTION double operator()(std::int64_t i) const {
    const Vec<double, 6> forces = of(i);
    double largest = 0;
    for (int c = 0; c < 6; ++c) largest = detail::larger(largest, std::abs(forces[c]));
    return largest;
  }
};

/// `more` has the loads of any other stress.
template <class ExecutionSpace, class Real>
Approximation sum_forces(const detail::Call& call, const ExecutionSpace& space, const Solid& solid,
                         const Receivers& receivers, const UniformStress& applied,
                         Span<const Load, 1> more, Span<Real, 2> forces,
                         const DislocationOptions& options) {
  const std::int64_t count = receivers.lines.size();
  Arena arena(space, options);
  const auto loads = arena.take<Load>(count);
  const EndForces ends{receivers.lines,
                       loads,
                       more,
                       solid.medium,
                       Tensor::from([&](int c) { return applied[c]; }),
                       options.core_energy};
  Approximation report;
  if (count > 0 && (solid.lattice.endless || options.tolerance > 0)) {
    const auto peak = [&] {
      return options.tolerance > 0 ? detail::largest_of(space, count, ends) : 0;
    };
    report = loads_from_nodes(call, space, solid, receivers, loads, options.tolerance,
                              resolution_of<Real>, peak, arena.stage(0, 1));
  } else {
    sum_loads(call, space, prepare_network<Real>(call, space, arena, solid), receivers, loads,
              arena.stage(0, 1));
  }
  detail::for_each(
      "pairfold::dislocation::forces", space, count, KOKKOS_LAMBDA(std::int64_t i) {
        const Vec<double, 6> both = ends.of(i);
        for (int c = 0; c < 6; ++c) forces(i, c) = static_cast<Real>(both[c]);
      });
  return report;
}

}  // namespace pairfold::dislocation
