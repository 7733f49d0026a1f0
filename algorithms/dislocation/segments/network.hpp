// Turns lines into the sources of a stress sum.
#pragma once

#include <pairfold/detail/constants.hpp>
#include <pairfold/reduce.hpp>

#include "lattice.hpp"
#include "segment_field.hpp"

namespace pairfold::dislocation {

/// Lines in a medium, and how they repeat.
struct Solid {
  Lines lines;
  Lattice lattice;
  ElasticMedium medium;
  Span<const double, 1> cores = {};  // of each line, if they are not all the medium's
};

/// With its lengths times `scale`.
template <class Real>
KOKKOS_FUNCTION Segment<Real> segment_of(const Line& given, double core, double scale) {
  // Distances are measured from one end: the one nearer the origin has the finer rounding.
  const Line line = norm2(given.end) < norm2(given.start) ? given.reversed() : given;
  const Vector along = scale * line.chord();
  const double length = std::sqrt(norm2(along));
  const Vector tangent = length > 0 ? along / length : along;
  return {converted<Real>(scale * line.start),
          converted<Real>(tangent),
          converted<Real>(scale * line.burgers),
          converted<Real>(scale * cross(tangent, line.burgers)),
          static_cast<Real>(length),
          static_cast<Real>(scale * core * scale * core)};
}

/// Segments and their rings of images, in a unit of length that suits them. The integrals hold
/// fifth powers of a distance, so in float they would underflow in metres and overflow in atomic
/// spacings.
template <class Real>
struct Network {
  Span<Segment<Real>, 1> segments;
  Span<double, 1> scale;  // one power of two, which stays on the device
  Solid solid;
  SegmentField<Real> field;
  Real stress_unit;  // mu / (4 pi)

  /// Segments come cell by cell.
  KOKKOS_FUNCTION Index first_at_home() const {
    return static_cast<Index>(solid.lines.size() * (solid.lattice.cells() / 2));
  }

  KOKKOS_FUNCTION Vec<Real, 3> scaled(const Vector& v) const {
    return converted<Real>(scale(0) * v);
  }
  KOKKOS_FUNCTION Vec<Real, 3> target(const Vector& point) const {
    return scaled(point + homeward(point, solid.lattice.size));
  }
};

template <class ExecutionSpace>
void choose_scale(const detail::Call& call, const ExecutionSpace& space, Lines lines, double core,
                  Span<double, 1> scale, const Options& options) {
  const auto length2 = KOKKOS_LAMBDA(Index j) { return norm2(lines(j).chord()); };
  const auto choose = KOKKOS_LAMBDA(Index, double longest2) {
    int exponent = 0;
    frexp(longest2 > core * core ? std::sqrt(longest2) : core, &exponent);
    scale(0) = ldexp(1.0, -exponent);
  };
  detail::fold_within(call, space, computed(lines.size(), length2), computed(1, choose), Max{},
                      options);
}

template <class Real, class ExecutionSpace>
Network<Real> prepare_network(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                              const Solid& solid) {
  const Lines lines = solid.lines;
  const ElasticMedium& medium = solid.medium;
  const Network<Real> network{
      arena.take<Segment<Real>>(lines.size() * solid.lattice.cells()),
      arena.take<double>(1),
      solid,
      {static_cast<Real>(1 / (1 - medium.nu)), static_cast<Real>(medium.nu)},
      static_cast<Real>(medium.mu / (4 * detail::pi))};
  const double core = medium.core;
  choose_scale(call, space, lines, core, network.scale, arena.silent_stage());

  detail::for_each(
      "pairfold::dislocation::prepare", space, network.segments.size(),
      KOKKOS_LAMBDA(std::int64_t j) {
        const std::int64_t row = j % lines.size();
        const Span<const double, 1>& cores = network.solid.cores;
        network.segments(j) =
            segment_of<Real>(network.solid.lattice.image(lines(row), j / lines.size()),
                             cores.size() > 0 ? cores(row) : core, network.scale(0));
      });
  return network;
}

}  // namespace pairfold::dislocation
