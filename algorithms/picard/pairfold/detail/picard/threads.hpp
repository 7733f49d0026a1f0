// The threads that share one member. On a CPU that is one thread, whose SIMD lanes take the nodes.
#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <limits>

#include <pairfold/backends/pack.hpp>
#include <pairfold/detail/picard/tables.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail::picard {

template <class Real>
inline constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
template <class Real>
inline constexpr Real smallest_normal = std::numeric_limits<Real>::min();
template <class Real>
inline constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();

template <class Real>
PAIRFOLD_INLINE bool is_finite(Real x) {
  return std::abs(x) < backends::infinity<Real>;
}

/// Every thread runs the same control flow on its own copy of the scalars. Each loop ends in a
/// barrier, so all threads may then read what it wrote.
template <class Shape, class Team, class Scalar,
          int Width = smaller(backends::pack_width<Shape, Scalar>, TableLayout<Scalar>::padding)>
struct Threads : backends::Packs<Scalar, Width> {
  using Real = Scalar;
  /// The same threads with the widest packs, for loops over whole rows.
  using Wide = Threads<Shape, Team, Real, backends::pack_width<Shape, Real>>;
  static constexpr int width = Width;
  using Packs = backends::Packs<Real, width>;
  using Pack = typename Packs::Pack;

  const Team& team;

  PAIRFOLD_INLINE explicit Threads(const Team& whole) : team(whole) {}

  PAIRFOLD_INLINE bool leads() const { return Shape::rank(team) == 0; }

  PAIRFOLD_INLINE void barrier() const { Shape::barrier(team); }

  /// How many of `count` neighbouring packs one thread takes.
  PAIRFOLD_INLINE static constexpr int run(int count) { return Shape::run(count); }

  /// Calls body(j) from this thread's first position on. It returns how many it has covered.
  template <class Body>
  PAIRFOLD_INLINE void each_run(int count, const Body& body) const {
    PAIRFOLD_KEEP_ROLLED
    for (int j = backends::unhoisted(Shape::rank(team)); j < count;)
      j += body(j) * Shape::size(team);
    barrier();
  }

  template <class Count, class Body>
  PAIRFOLD_INLINE void each(Count count, const Body& body) const {
    PAIRFOLD_KEEP_ROLLED
    for (Count i = backends::unhoisted(Shape::rank(team)); i < count; i += Shape::size(team))
      body(i);
    barrier();
  }

  /// Calls body(j) for the first position j of each pack.
  template <class Body>
  PAIRFOLD_INLINE void each_pack(int count, const Body& body) const {
    each(count / width, [&](int pack) { body(pack * width); });
  }

  /// Calls body_for(row)(j) for each pack of each row.
  template <int Rows, class BodyFor>
  PAIRFOLD_INLINE void each_row(int count, const BodyFor& body_for) const {
    if constexpr (run(Rows) == Rows) {  // one thread has all the rows
      for (int row = 0; row < Rows; ++row) each_pack(count, body_for(row));
    } else {
      each(Rows * count, [&](int item) { body_for(item / count)(item % count); });
    }
  }

  /// Calls body(row, j) for each pack of each row.
  template <int Rows, class Body>
  PAIRFOLD_INLINE void each_pack_of(int count, const Body& body) const {
    each_row<Rows>(count, [&](int row) { return [&body, row](int j) { body(row, j); }; });
  }

  /// The largest value in any lane of any thread.
  PAIRFOLD_INLINE Real largest(Pack pack) const {
    return Shape::largest(team, Packs::largest_lane(pack));
  }

  /// Packs of the Vec<Real, D> that a scalar function gives for each lane.
  template <int D, class Function>
  PAIRFOLD_INLINE static Vec<Pack, D> across_lanes(const Function& function) {
    Real values[D][width];
    backends::for_each_lane<width>([&](int lane) {
      const Vec<Real, D> value = function(lane);
      unroll<D>([&](int d) { values[d][lane] = value[d]; });
    });
    return Vec<Pack, D>::from([&](int d) { return Packs::load(values[d]); });
  }
};

/// Rows of equal length in a team's scratch memory.
template <class Real>
struct Rows {
  Real* data;
  int length;

  PAIRFOLD_INLINE Real* operator[](int row) const {
    return data + row * backends::unhoisted(length);
  }
  PAIRFOLD_INLINE Rows from(int row) const { return {(*this)[row], length}; }

  template <int D>
  PAIRFOLD_INLINE Vec<Real, D> at(int j) const {
    return Vec<Real, D>::from([&](int d) { return (*this)[d][j]; });
  }

  template <class Threads, int D>
  PAIRFOLD_INLINE auto packs_at(int j) const {
    return Vec<typename Threads::Pack, D>::from(
        [&](int d) { return Threads::load((*this)[d] + j); });
  }

  template <class Threads, class Pack, int D>
  PAIRFOLD_INLINE void store(int j, const Vec<Pack, D>& packs) const {
    unroll<D>([&](int d) { Threads::store((*this)[d] + j, packs[d]); });
  }
};

}  // namespace pairfold::detail::picard
