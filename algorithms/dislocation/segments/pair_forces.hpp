// The two formulas for the force of one segment on another, the receiver. Both integrate the exact
// stress of the source along the receiver by Gauss quadrature, so that, unlike the closed forms,
// they need no special case for parallel or collinear pairs.
#pragma once

#include <limits>

#include <pairfold/reduce.hpp>

#include "gauss_rule.hpp"
#include "segment_field.hpp"

namespace pairfold::dislocation {

/// sigma b, from a tensor with half of its diagonal.
template <class Real>
PAIRFOLD_INLINE Vec<Real, 3> times_burgers(const Vec<Real, 6>& s, const Vec<Real, 3>& b) {
  return {2 * s[0] * b[0] + s[3] * b[1] + s[5] * b[2], s[3] * b[0] + 2 * s[1] * b[1] + s[4] * b[2],
          s[5] * b[0] + s[4] * b[1] + 2 * s[2] * b[2]};
}

/// A value at u along a segment, shared between its start and its end.
template <class Real>
PAIRFOLD_INLINE Vec<Real, 6> shared_by_ends(Real u, const Vec<Real, 3>& value) {
  return Vec<Real, 6>::from([&](int c) { return (c < 3 ? 1 - u : u) * value[c % 3]; });
}

/// A ball around a receiver. For sources outside it one short rule is enough.
template <class Real>
struct Vicinity {
  static constexpr int radius_in_lengths = 4;
  Vec<Real, 3> centre;
  Real radius;

  /// Two kernels must agree on this to the bit, so it leaves the compiler nothing to fuse.
  PAIRFOLD_INLINE bool may_hold(const Segment<Real>& source) const {
    const Real reach = radius + source.length;
    return norm2(source.start - centre) < reach * reach;
  }
};

/// Its error is about 16^(1 - 2 points) of a pair's force at the edge of the vicinity.
template <class Real>
using FarRule = GaussRule<Real, sizeof(Real) == sizeof(float) ? 3 : 4>;

template <class Real>
struct FarNode {
  Vec<Real, 3> x;
  Vicinity<Real> vicinity;
};

/// The field at a node of the far rule, from sources outside the vicinity.
template <class Real>
struct FarField {
  SegmentField<Real> field;

  PAIRFOLD_INLINE Vec<Real, 6> operator()(const FarNode<Real>& node,
                                          const Segment<Real>& source) const {
    const Real length = node.vicinity.may_hold(source) ? 0 : source.length;
    return field(node.x, {source.start, source.tangent, source.burgers,
                          source.tangent_cross_burgers, length, source.core2});
  }
};

template <class Real>
struct Receiver {
  Vec<Real, 3> start;
  Vec<Real, 3> chord;
  Vec<Real, 3> burgers;
  Vicinity<Real> vicinity;
  Index itself;  // among the sources, or -1
};

/// The integrals of (1 - u) field b and u field b along a receiver, for others in its vicinity.
/// Panels shrink towards the field's singularities, so their number grows as log(length / core).
/// By default it takes as many nodes at once as fill a CPU's vector; more would not fit a GPU's
/// registers.
template <class Real, int Width = 32 / sizeof(Real)>
struct NearLoad {
  using Rule = GaussRule<Real, 8>;
  static constexpr int lanes = Width;
  /// A panel's length over the distance from its start to a singularity: for an error of 1e-10.
  static constexpr Real panel_share = static_cast<Real>(0.6);
  static constexpr Real shortest_panel = 8 * std::numeric_limits<Real>::epsilon();

  SegmentField<Real> field;
  Rule rule;

  /// The distance in the complex plane of u to where the field is singular: at the source's ends
  /// and, for a point beside it, on its line.
  PAIRFOLD_INLINE static Real clearance(Real u, const Vec<Real, 3>& chord,
                                        const Segment<Real>& source) {
    const Vec<Real, 3> to_start = source.start - u * chord;
    const Real s1 = dot(to_start, source.tangent);
    const Real s2 = s1 + source.length;
    const Real p = source.core2 + norm2(s1 * source.tangent - to_start);
    const Real to_ends = (p + detail::smaller(s1 * s1, s2 * s2)) / norm2(chord);
    const Real to_line = p / norm2(cross(chord, source.tangent));
    return std::sqrt(s1 * s2 < 0 ? detail::smaller(to_ends, to_line) : to_ends);
  }

  /// The source is placed from the receiver's start.
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION Vec<Real, 6> integrate(Vec<Real, 3> chord, Vec<Real, 3> burgers,
                                                          Segment<Real> source) const {
    detail::Lanes<Vec<Real, 6>, lanes> sums{};
    for (Real from = 0; from < 1;) {
      const Real step = panel_share * clearance(from, chord, source);
      const Real to = detail::smaller(from + detail::larger(+shortest_panel, step), Real{1});
      PAIRFOLD_KEEP_ROLLED
      for (int first = 0; first < Rule::points; first += lanes) {
        backends::for_each_lane<lanes>([&](int lane) {
          const Real u = from + (to - from) * rule.nodes[first + lane];
          const Real weight = (to - from) * rule.weights[first + lane];
          const Vec<Real, 3> sigma_b = times_burgers(field(u * chord, source), burgers);
          sums.store(lane, detail::lane_of(sums, lane) + shared_by_ends(u, weight * sigma_b));
        });
      }
      from = to;
    }
    Vec<Real, 6> load{};
    detail::unroll<lanes>([&](int lane) { load += detail::lane_of(sums, lane); });
    return load;
  }

  PAIRFOLD_INLINE Vec<Real, 6> operator()(const Receiver<Real>& receiver,
                                          const Segment<Real>& source,
                                          const PairIndex& pair) const {
    if (pair.source == receiver.itself || !receiver.vicinity.may_hold(source)) return {};
    // Small coordinates keep more digits of the distance between the two.
    Segment<Real> nearby = source;
    nearby.start -= receiver.start;
    return integrate(receiver.chord, receiver.burgers, nearby);
  }
};

}  // namespace pairfold::dislocation
