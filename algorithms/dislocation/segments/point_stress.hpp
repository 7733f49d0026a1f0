#pragma once

#include "dislocation/ewald/endless_stress.hpp"
#include "network.hpp"
#include "stress_sum.hpp"

namespace pairfold::dislocation {

/// Calls finish(i, field) with the field of an endless lattice at each point(i).
template <class ExecutionSpace, class PointAt, class Finish>
Approximation sum_endless(const detail::Call& call, const ExecutionSpace& space, const Solid& solid,
                          std::int64_t count, const PointAt& point, const Finish& finish,
                          double tolerance, double resolution, Measure measure,
                          const Options& options) {
  Arena arena(space, options);
  const auto places = arena.take<Vector>(count);
  const auto fields = arena.take<Tensor>(count);
  detail::for_each(
      "pairfold::dislocation::places", space, count,
      KOKKOS_LAMBDA(std::int64_t i) { places(i) = point(i); });
  const Approximation report =
      endless_stress(call, space, {solid.lines, solid.lattice.size, solid.medium, solid.cores},
                     places, fields, tolerance, resolution, measure, arena.stage(0, 1));
  detail::for_each(
      "pairfold::dislocation::finish", space, count,
      KOKKOS_LAMBDA(std::int64_t i) { finish(i, fields(i)); });
  return report;
}

template <class Real>
struct RowOfTable {
  Span<const Real, 2> table;

  KOKKOS_FUNCTION Vector operator()(std::int64_t i) const { return vector_at(table, i); }
};

template <class Real>
struct StoreStress {
  Span<Real, 2> stress;
  Real unit;

  template <class Field>
  KOKKOS_FUNCTION void operator()(std::int64_t i, const Field& field) const {
    for (int c = 0; c < 6; ++c) stress(i, c) = static_cast<Real>((c < 3 ? 2 : 1) * unit * field[c]);
  }
};

/// The stress that a network has in an infinite medium.
template <class ExecutionSpace, class Real>
Approximation stress_at_points(const detail::Call& call, const ExecutionSpace& space,
                               const Network<Real>& network, Span<const Real, 2> points,
                               Span<Real, 2> stress, double tolerance, const Options& options,
                               double resolution = resolution_of<Real>) {
  const std::int64_t count = points.extent(0);
  const StoreStress<Real> finish{stress, network.stress_unit};
  if (network.solid.lattice.endless) {
    return sum_endless(call, space, network.solid, count, RowOfTable<Real>{points}, finish,
                       tolerance, resolution, Measure::stress, options);
  }
  const auto point = KOKKOS_LAMBDA(Index i) { return network.target(vector_at(points, i)); };
  // The field has half of the diagonal, and so half of the tolerance.
  return sum_stress(call, space, network.field, computed(count, point), network.segments,
                    computed(count, finish), tolerance / 2, Mean::kept, options);
}

}  // namespace pairfold::dislocation
