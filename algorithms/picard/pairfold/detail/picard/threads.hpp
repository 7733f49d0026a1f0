// The threads of a team, and how their lanes lie over the nodes of its members.
//
// Item j M + m of a row belongs to node j of member m, of M in all. On a CPU the team is one
// thread, and its SIMD lanes take either several nodes of one member or one node of several. On a
// GPU a thread takes one item at a time.
#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <limits>

#include <pairfold/backends/one_copy.hpp>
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

/// One or two times the spacing of the numbers at t.
PAIRFOLD_INLINE double spacing_at(double t) {
  return larger(epsilon<double> * std::abs(t), smallest_normal<double>);
}

/// It rounds alike for numbers and packs: no sum has two products that a compiler could fuse.
template <class Pack, int D>
PAIRFOLD_INLINE Pack ordered_dot(const Vec<Pack, D>& a, const Vec<Pack, D>& b) {
  Pack sum{};
  unroll<D>([&](int d) { sum += a[d] * b[d]; });
  return sum;
}

/// For a loop's only running sum of products. GCC would otherwise fuse those or not by the width of
/// their packs, on some CPUs.
template <class Pack>
PAIRFOLD_INLINE Pack always_fused(Pack sum) {
  return backends::in_register(sum);
}

/// Whether one thread has all the items of a row, in SIMD lanes.
template <class Shape>
inline constexpr bool has_simd_lanes = Shape::run(2) == 2;

/// Each loop ends in a barrier, so all threads may then read what it wrote.
///
/// @tparam Shared  whether the team may have several members, which are a power of two
template <class Shape, class Team, class Scalar, bool Shared,
          int Width =
              Shared ? backends::pack_width<Shape, Scalar>
                     : smaller(backends::pack_width<Shape, Scalar>, TableLayout<Scalar>::padding)>
struct Threads : backends::Packs<Scalar, Width> {
  using Real = Scalar;
  static constexpr int width = Width;
  using Packs = backends::Packs<Real, width>;
  using Pack = typename Packs::Pack;
  /// The same threads for one member.
  using Single = Threads<Shape, Team, Real, false>;
  /// With the widest packs, for loops over whole rows that treat all items alike.
  using Wide = Threads<Shape, Team, Real, false, backends::pack_width<Shape, Real>>;
  /// With packs of one node, for loops that take the nodes in turn.
  using Serial = Threads<Shape, Team, Real, Shared, larger(int{Shared} * Width, 1)>;

  const Team& team;
  int log_members;

  PAIRFOLD_INLINE explicit Threads(const Team& whole, int log2_members = 0)
      : team(whole), log_members(log2_members) {}

  PAIRFOLD_INLINE int members() const {
    if constexpr (!Shared) return 1;
    return has_simd_lanes<Shape> ? width : 1 << log_members;
  }
  PAIRFOLD_INLINE int node_of(int item, int lane = 0) const {
    if constexpr (!Shared) return item + lane;
    return has_simd_lanes<Shape> ? static_cast<int>(static_cast<unsigned>(item) / width)
                                 : item >> log_members;
  }
  PAIRFOLD_INLINE int member_of(int item, int lane = 0) const {
    if constexpr (!Shared) return 0;
    return has_simd_lanes<Shape> ? lane : item & (members() - 1);
  }
  /// From a pack to the next one of the same members.
  PAIRFOLD_INLINE int step() const { return Shared ? members() : width; }

  /// The pack at an item, from an array with a value for each node.
  PAIRFOLD_INLINE Pack of_node(const Real* values, int item) const {
    return Shared ? values[node_of(item)] - Pack{} : Packs::load(values + item);
  }
  /// The same from an array with a value for each member.
  PAIRFOLD_INLINE Pack of_member(const Real* values, int item) const {
    return Shared ? Packs::load(values + member_of(item)) : *values - Pack{};
  }
  /// `fresh` for the members whose `active` is not 0. A team works on a lone member only if it is.
  PAIRFOLD_INLINE static Pack if_active(Pack active, Pack fresh, Pack old) {
    if constexpr (!Shared) return fresh;
    return active != 0 ? fresh : old;
  }
  /// Stores each member's largest lane.
  PAIRFOLD_INLINE static void store_largest(Real* to, Pack pack) {
    if constexpr (Shared) {
      Packs::store(to, pack);
    } else {
      *to = Packs::largest_lane(pack);
    }
  }

  PAIRFOLD_INLINE bool leads() const { return Shape::rank(team) == 0; }

  PAIRFOLD_INLINE void barrier() const { Shape::barrier(team); }

  /// How many of `count` neighbouring packs one thread takes.
  PAIRFOLD_INLINE static constexpr int run(int count) { return Shape::run(count); }

  /// Calls body(j) from this thread's first item on. It returns how many it has covered.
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

  /// Calls body(j) for the first item j of each pack.
  template <class Body>
  PAIRFOLD_INLINE void each_pack(int count, const Body& body) const {
    each(count / width, [&](int pack) { body(pack * width); });
  }

  /// The same with no barrier, for a body that touches only its own items.
  template <class Body>
  PAIRFOLD_INLINE void each_own_pack(int count, const Body& body) const {
    PAIRFOLD_KEEP_ROLLED
    for (int j = Shape::rank(team) * width; j < count; j += stride()) body(j);
  }
  PAIRFOLD_INLINE int stride() const { return Shape::size(team) * width; }

  /// Calls body(row, j) for each pack of each row.
  template <class Body>
  PAIRFOLD_INLINE void each_pack_of(int rows, int count, const Body& body) const {
    if constexpr (has_simd_lanes<Shape>) {
      for (int row = 0; row < rows; ++row) each_pack(count, [&](int j) { body(row, j); });
    } else {
      each(rows * count, [&](int item) { body(item / count, item % count); });
    }
  }

  /// Calls body(row, j) for each pack j at the first node of each row. The body steps on from
  /// there.
  template <class Body>
  PAIRFOLD_INLINE void each_column(int rows, const Body& body) const {
    if constexpr (has_simd_lanes<Shape>) {
      for (int row = 0; row < rows; ++row) body(row, 0);
    } else {
      each(rows * members(), [&](int item) { body(node_of(item), member_of(item)); });
    }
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
