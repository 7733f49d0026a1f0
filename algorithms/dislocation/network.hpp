// Turns the caller's tables of segments into the sources of a stress sum.
#pragma once

#include <pairfold/detail/constants.hpp>
#include <pairfold/dislocation.hpp>
#include <pairfold/reduce.hpp>

#include "segment_field.hpp"

namespace pairfold::dislocation {

inline void require_medium(const detail::Call& call, const ElasticMedium& medium) {
  call.require("mu", medium.mu, medium.mu > 0, "above 0");
  call.require("nu", medium.nu, medium.nu > -1 && medium.nu <= 0.5, "above -1 and at most 0.5");
  call.require("core", medium.core, medium.core >= 0, "at least 0");
}

/// Two tables of start, end and Burgers vector, read as one.
template <class Real>
struct SegmentTables {
  Span<const Real, 2> first;
  Span<const Real, 2> second;

  std::int64_t count() const { return first.extent(0) + second.extent(0); }

  KOKKOS_FUNCTION Vec<double, 3> vector(std::int64_t row, int column) const {
    const std::int64_t later = row - first.extent(0);
    return Vec<double, 3>::from(
        [&](int d) { return later < 0 ? first(row, column + d) : second(later, column + d); });
  }
  KOKKOS_FUNCTION Vec<double, 3> start(std::int64_t row) const { return vector(row, 0); }
  KOKKOS_FUNCTION Vec<double, 3> end(std::int64_t row) const { return vector(row, 3); }
  KOKKOS_FUNCTION Vec<double, 3> chord(std::int64_t row) const { return end(row) - start(row); }
  KOKKOS_FUNCTION Vec<double, 3> burgers(std::int64_t row) const { return vector(row, 6); }
};

template <class Real>
KOKKOS_FUNCTION Vec<Real, 3> rounded(const Vec<double, 3>& v) {
  return Vec<Real, 3>::from([&](int d) { return static_cast<Real>(v[d]); });
}

/// Segments in a unit of length that suits them. The integrals hold fifth powers of a distance, so
/// in float they would underflow in metres and overflow in atomic spacings.
template <class Real>
struct Network {
  Span<Segment<Real>, 1> segments;
  Span<double, 1> scale;  // one power of two, which stays on the device
  SegmentField<Real> field;
  Real stress_unit;  // mu / (4 pi)

  KOKKOS_FUNCTION Vec<Real, 3> scaled(const Vec<double, 3>& point) const {
    return rounded<Real>(scale(0) * point);
  }
};

template <class ExecutionSpace, class Real>
Network<Real> prepare_network(const detail::Call& call, const ExecutionSpace& space,
                              detail::Scratch<ExecutionSpace>& scratch,
                              const SegmentTables<Real>& tables, const ElasticMedium& medium) {
  const Network<Real> network{
      scratch.template take<Segment<Real>>(tables.count()),
      scratch.template take<double>(1),
      {static_cast<Real>(1 / (1 - medium.nu)), static_cast<Real>(medium.nu)},
      static_cast<Real>(medium.mu / (4 * detail::pi))};
  const double core = medium.core;

  const auto length2 = KOKKOS_LAMBDA(Index j) { return norm2(tables.chord(j)); };
  const auto choose_scale = KOKKOS_LAMBDA(Index, double longest2) {
    int exponent = 0;
    frexp(longest2 > core * core ? std::sqrt(longest2) : core, &exponent);
    network.scale(0) = ldexp(1.0, -exponent);
  };
  detail::fold_within(call, space, computed(tables.count(), length2), computed(1, choose_scale),
                      Max{}, scratch.silent_stage());

  detail::for_each(
      "pairfold::dislocation::prepare", space, tables.count(), KOKKOS_LAMBDA(std::int64_t j) {
        const double scale = network.scale(0);
        // Distances are measured from one end: the one nearer the origin has the finer rounding.
        const bool turn = norm2(tables.end(j)) < norm2(tables.start(j));
        const double direction = turn ? -scale : scale;
        const Vec<double, 3> along = direction * tables.chord(j);
        const double length = std::sqrt(norm2(along));
        const Vec<double, 3> tangent = length > 0 ? along / length : along;
        const Vec<double, 3> burgers = direction * tables.burgers(j);
        network.segments(j) = {network.scaled(turn ? tables.end(j) : tables.start(j)),
                               rounded<Real>(tangent),
                               rounded<Real>(burgers),
                               rounded<Real>(cross(tangent, burgers)),
                               static_cast<Real>(length),
                               static_cast<Real>(scale * core * scale * core)};
      });
  return network;
}

}  // namespace pairfold::dislocation
