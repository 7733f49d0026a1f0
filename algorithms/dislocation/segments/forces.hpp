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

/// Minus the derivative, by the line's end, of its core's energy: `energy` times its length times
/// bs^2 + be^2 / (1 - nu), for the screw and edge parts of its Burgers vector.
KOKKOS_INLINE_FUNCTION Vector core_force(const Line& line, double energy, double nu) {
  if (energy == 0 || line.length() == 0) return {};
  const Vector t = line.chord() / line.length();
  const double screw = dot(line.burgers, t);
  const Vector edge = line.burgers - screw * t;
  return energy * (2 * nu / (1 - nu) * screw * edge - (screw * screw + norm2(edge) / (1 - nu)) * t);
}

/// The lines that get forces.
struct Receivers {
  Lines lines;
  Span<const Index, 1> rows;  // among all lines; with none, they are the first

  KOKKOS_FUNCTION Index row(std::int64_t i) const {
    return rows.size() > 0 ? rows(i) : static_cast<Index>(i);
  }
};

/// `row` is that of the line at home, or -1 for an image.
template <class Real>
KOKKOS_FUNCTION Receiver<Real> receiver_of(const Network<Real>& network, const Line& line,
                                           Index row) {
  const double radius = Vicinity<Real>::radius_in_lengths * network.scale(0) * line.length();
  return {network.scaled(line.start),
          network.scaled(line.chord()),
          network.scaled(line.burgers),
          {network.scaled(line.at(0.5)), static_cast<Real>(radius)},
          row < 0 ? -1 : network.first_at_home() + row};
}

/// The loads that a network puts on the receivers, except each one's on itself, from all pairs.
template <class ExecutionSpace, class Real>
void sum_loads(const detail::Call& call, const ExecutionSpace& space, const Network<Real>& network,
               const Receivers& receivers, Span<Load, 1> loads, const Options& options) {
  using Rule = FarRule<Real>;
  Arena arena(space, options);
  const std::int64_t count = loads.size();
  const auto scaled = arena.take<Receiver<Real>>(count);
  const auto near = arena.take<Vec<Real, 6>>(count);
  const auto far = arena.take<Vec<Real, 6>>(count * Rule::points);
  const Rule rule = Rule::make();

  detail::for_each(
      "pairfold::dislocation::receivers", space, count, KOKKOS_LAMBDA(std::int64_t i) {
        scaled(i) = receiver_of(network, network.solid.lattice.at_home(receivers.lines(i)),
                                receivers.row(i));
      });
  const auto node = KOKKOS_LAMBDA(Index at) {
    const Receiver<Real>& receiver = scaled(at / Rule::points);
    return FarNode<Real>{receiver.start + rule.nodes[at % Rule::points] * receiver.chord,
                         receiver.vicinity};
  };
  detail::reduce_within(call, space, FarField<Real>{network.field}, computed(far.size(), node),
                        network.segments, far, Sum{}, arena.stage(0, 0.9));
  const NearLoad<Real> graded{network.field, NearLoad<Real>::Rule::make()};
  detail::reduce_within(call, space, graded, scaled, network.segments, near, Sum{},
                        arena.stage(0.9, 1));

  detail::for_each(
      "pairfold::dislocation::loads", space, count, KOKKOS_LAMBDA(std::int64_t i) {
        Vec<Real, 6> load = near(i);
        for (int n = 0; n < Rule::points; ++n) {
          const Vec<Real, 3> sigma_b = times_burgers(far(i * Rule::points + n), scaled(i).burgers);
          load += shared_by_ends(rule.nodes[n], rule.weights[n] * sigma_b);
        }
        loads(i) = network.stress_unit / network.scale(0) * converted<double>(load);
      });
}

}  // namespace pairfold::dislocation
