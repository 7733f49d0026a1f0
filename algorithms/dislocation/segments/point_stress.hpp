#pragma once

#include "network.hpp"
#include "stress_sum.hpp"

namespace pairfold::dislocation {

/// The stress that a network has in an infinite medium.
template <class ExecutionSpace, class Real>
Approximation stress_at_points(const detail::Call& call, const ExecutionSpace& space,
                               const Network<Real>& network, Span<const Real, 2> points,
                               Span<Real, 2> stress, const DislocationOptions& options) {
  const auto point = KOKKOS_LAMBDA(Index i) { return network.target(vector_at(points, i)); };
  const Real unit = network.stress_unit;
  const auto finish = KOKKOS_LAMBDA(Index i, const Vec<Real, 6>& field) {
    for (int c = 0; c < 6; ++c) stress(i, c) = (c < 3 ? 2 : 1) * unit * field[c];
  };
  return sum_stress(call, space, network.field, computed(points.extent(0), point), network.segments,
                    computed(points.extent(0), finish), options.tolerance, Mean::kept, options);
}

}  // namespace pairfold::dislocation
