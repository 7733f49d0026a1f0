// Peach-Koehler forces. A line's load is the integrals of (1 - u) sigma b and u sigma b along it;
// the force on each end is its half of the load crossed with the chord.
#pragma once

#include "network.hpp"
#include "pair_forces.hpp"

namespace pairfold::dislocation {

using Load = Vec<double, 6>;

/// The load of a whole tensor at u.
KOKKOS_INLINE_FUNCTION Load load_at(double u, const Tensor& stress, const Vector& burgers) {
  const Tensor halved = Tensor::from([&](int c) { return (c < 3 ? 0.5 : 1) * stress[c]; });
  return shared_by_ends(u, times_burgers(halved, burgers));
}

/// A line's load on itself (Arsenlis and others, 2007). Quadrature would magnify the rounding of
/// its nodes by (length / core)^2.
KOKKOS_INLINE_FUNCTION Load self_load(const Line& line, const ElasticMedium& medium) {
  const double length = line.length();
  if (length == 0) return {};
  const Vector t = line.chord() / length;
  const double spread = std::sqrt(length * length + medium.core * medium.core);
  const double ratio = length / (spread + medium.core);
  const double size = medium.nu / (1 - medium.nu) * (std::asinh(length / medium.core) - 2 * ratio) -
                      ratio * ratio * length / (2 * spread);
  const Vector end =
      medium.mu / (4 * detail::pi) * size * dot(line.burgers, t) / length * cross(t, line.burgers);
  return {-end[0], -end[1], -end[2], end[0], end[1], end[2]};
}

/// The loads that a network and an applied stress put on the receivers, its first lines.
template <class ExecutionSpace, class Real>
void sum_loads(const detail::Call& call, const ExecutionSpace& space, const Network<Real>& network,
               Lines receivers, const ElasticMedium& medium, const UniformStress& applied,
               Span<Load, 1> loads, const Options& options) {
  using Rule = FarRule<Real>;
  Arena arena(space, options);
  const std::int64_t count = receivers.size();
  const auto scaled = arena.take<Receiver<Real>>(count);
  const auto near = arena.take<Vec<Real, 6>>(count);
  const auto far = arena.take<Vec<Real, 6>>(count * Rule::points);
  const Rule rule = Rule::make();

  detail::for_each(
      "pairfold::dislocation::receivers", space, count, KOKKOS_LAMBDA(std::int64_t i) {
        const Line line = network.lattice.at_home(receivers(i));
        const double radius = Vicinity<Real>::radius_in_lengths * network.scale(0) * line.length();
        scaled(i) = {network.scaled(line.start),
                     network.scaled(line.chord()),
                     network.scaled(line.burgers),
                     {network.scaled(line.at(0.5)), static_cast<Real>(radius)}};
      });
  const auto node = KOKKOS_LAMBDA(Index at) {
    const Receiver<Real>& receiver = scaled(at / Rule::points);
    return FarNode<Real>{receiver.start + rule.nodes[at % Rule::points] * receiver.chord,
                         receiver.vicinity};
  };
  detail::reduce_within(call, space, FarField<Real>{network.field}, computed(far.size(), node),
                        network.segments, far, Sum{}, arena.stage(0, 0.9));
  const NearLoad<Real> graded{network.field, NearLoad<Real>::Rule::make(), network.first_at_home()};
  detail::reduce_within(call, space, graded, scaled, network.segments, near, Sum{},
                        arena.stage(0.9, 1));

  const Tensor uniform{applied[0], applied[1], applied[2], applied[3], applied[4], applied[5]};
  detail::for_each(
      "pairfold::dislocation::loads", space, count, KOKKOS_LAMBDA(std::int64_t i) {
        Vec<Real, 6> load = near(i);
        for (int n = 0; n < Rule::points; ++n) {
          const Vec<Real, 3> sigma_b = times_burgers(far(i * Rule::points + n), scaled(i).burgers);
          load += shared_by_ends(rule.nodes[n], rule.weights[n] * sigma_b);
        }
        loads(i) = network.stress_unit / network.scale(0) * converted<double>(load) +
                   self_load(receivers(i), medium) + load_at(0.5, uniform, receivers(i).burgers);
      });
}

template <class ExecutionSpace, class Real>
void store_forces(const ExecutionSpace& space, Lines receivers, Span<const Load, 1> loads,
                  Span<Real, 2> forces) {
  detail::for_each(
      "pairfold::dislocation::forces", space, receivers.size(), KOKKOS_LAMBDA(std::int64_t i) {
        for (int first = 0; first < 6; first += 3) {
          const Vector share{loads(i)[first], loads(i)[first + 1], loads(i)[first + 2]};
          const Vector force = cross(share, receivers(i).chord());
          for (int d = 0; d < 3; ++d) forces(i, first + d) = static_cast<Real>(force[d]);
        }
      });
}

}  // namespace pairfold::dislocation
