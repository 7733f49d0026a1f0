// The traction of a network on a film's faces. Face 0 is the top.
#pragma once

#include "dislocation/segments/point_stress.hpp"

namespace pairfold::dislocation {

KOKKOS_INLINE_FUNCTION int outward(std::int64_t face) { return face == 0 ? 1 : -1; }

/// Nodes are numbered with i fastest.
struct FaceGrid {
  Film film;
  std::int64_t nx;
  std::int64_t ny;

  KOKKOS_FUNCTION std::int64_t nodes() const { return nx * ny; }
  KOKKOS_FUNCTION double step_x() const { return film.size_x / static_cast<double>(nx); }
  KOKKOS_FUNCTION double step_y() const { return film.size_y / static_cast<double>(ny); }

  /// `offset` is in steps, along both axes.
  KOKKOS_FUNCTION Vector position(std::int64_t node, double offset, double z) const {
    const std::int64_t j = node / nx;
    return {(static_cast<double>(node % nx) + offset) * film.size_x / static_cast<double>(nx),
            (static_cast<double>(j) + offset) * film.size_y / static_cast<double>(ny), z};
  }
};

/// A traction at each of nx x ny points on each face.
template <class Real>
struct Tractions {
  Span<Real, 3> top;
  Span<Real, 3> bottom;

  KOKKOS_FUNCTION std::int64_t points() const { return top.extent(0) * top.extent(1); }

  KOKKOS_FUNCTION Real& operator()(std::int64_t face, std::int64_t point, int component) const {
    const std::int64_t i = point % top.extent(0);
    const std::int64_t j = point / top.extent(0);
    return face == 0 ? top(i, j, component) : bottom(i, j, component);
  }
};

/// The points of both faces, the top's first.
template <class Real>
struct OnFaces {
  FaceGrid grid;
  Span<const Index, 2> probes;
  Tractions<Real> tractions;
  Real stress_unit;

  KOKKOS_FUNCTION Vector position(std::int64_t face, std::int64_t at) const {
    const double z = outward(face) * grid.film.half_thickness;
    return probes.size() == 0 ? grid.position(at, 0, z) : grid.position(probes(face, at), 0.5, z);
  }

  /// From the z column of a field.
  template <class Column>
  KOKKOS_FUNCTION void store(std::int64_t face, std::int64_t at, const Column& field) const {
    for (int c = 0; c < 3; ++c)
      tractions(face, at, c) = static_cast<Real>(outward(face) * stress_unit * field[c]);
  }

  KOKKOS_FUNCTION Vector operator()(std::int64_t i) const {
    return position(i / tractions.points(), i % tractions.points());
  }
  KOKKOS_FUNCTION void operator()(std::int64_t i, const Tensor& field) const {
    store(i / tractions.points(), i % tractions.points(), Vector{field[5], field[4], 2 * field[2]});
  }
};

/// At the grid's nodes; or, given 2 x P `probes`, exactly in the middle of the cells that follow
/// those. Each face has its own mean.
template <class ExecutionSpace, class Real>
Approximation sum_tractions(const detail::Call& call, const ExecutionSpace& space,
                            const Network<Real>& network, const FaceGrid& grid,
                            Span<const Index, 2> probes, const Tractions<Real>& tractions,
                            const DislocationOptions& options) {
  Arena arena(space, options);
  const std::int64_t count = tractions.points();
  const OnFaces<Real> faces{grid, probes, tractions, network.stress_unit};
  const double tolerance = probes.size() == 0 ? options.tolerance : 0;
  if (network.solid.lattice.endless) {
    // A probe only has to show what the tolerance leaves.
    const double resolution =
        std::max(resolution_of<Real>, probes.size() == 0 ? 0 : options.tolerance / 100);
    return sum_endless(call, space, network.solid, 2 * count, faces, faces, tolerance, resolution,
                       Measure::traction, arena.stage(0, 1));
  }
  Approximation report = detail::far_field::no_parts;
  for (int face = 0; face < 2; ++face) {
    const auto point = KOKKOS_LAMBDA(Index at) { return network.target(faces.position(face, at)); };
    const auto finish = KOKKOS_LAMBDA(Index at, const Vec<Real, 3>& field) {
      faces.store(face, at, field);
    };
    const Approximation part = sum_stress(
        call, space, FieldOnFace<Real>{network.field}, computed(count, point), network.segments,
        computed(count, finish), tolerance, Mean::removed, arena.part(face, 2));
    detail::far_field::add_part(report, part, 2);
  }
  return report;
}

}  // namespace pairfold::dislocation
