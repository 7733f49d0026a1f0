// Finds the neighbours of a point among others that lie along a curve, in up to three dimensions.
#pragma once

#include <cstdint>

#include "registration/algebra/products.hpp"

namespace pairfold::registration {

/// Neighbours are found in float, so the points should be about the origin.
using Point3 = Vec<float, 3>;

/// A matrix's column, with zeros for the dimensions that it lacks.
template <class Real = float>
PAIRFOLD_INLINE Vec<Real, 3> point_at(const Matrix& points, std::int64_t column) {
  return Vec<Real, 3>::from(
      [&](int d) { return static_cast<Real>(d < points.extent(0) ? points(d, column) : 0); });
}

struct Neighbour {
  Index index;  ///< -1 for none
  float distance2;
};

/// Boxes around runs of points, and around runs of those boxes. A node's boxes, or a leaf's points,
/// are tested together in the lanes of a CPU.
class PointTree {
 public:
  static constexpr int leaf_size = 16;
  static constexpr int fan = 8;

  struct Leaf {
    float points[3][leaf_size];
  };
  struct Node {
    float low[3][fan];
    float high[3][fan];
  };

  /// Of at least one point. The tree's arrays are the executor's.
  PointTree(Executor& executor, Matrix points);

  KOKKOS_FUNCTION Index size() const { return size_; }

  PAIRFOLD_INLINE Point3 operator[](Index i) const {
    return Point3::from([&](int d) { return leaves_[i / leaf_size].points[d][i % leaf_size]; });
  }

  /// Calls visit(number) for each leaf whose squared distance from a box is below `reach2`, which
  /// the visits may lower.
  template <class Visit>
  PAIRFOLD_INLINE void for_each_leaf_within(const Point3& low, const Point3& high,
                                            const float& reach2, const Visit& visit) const {
    int level = top_;
    Index number = 0;
    // A byte for each level above: the children that are still to be seen.
    std::uint64_t pending = below(gaps2(low, high, level, number), reach2);
    while (true) {
      if ((pending & 0xFF) == 0) {
        if (level++ == top_) return;
        pending >>= fan;
        number /= fan;
        continue;
      }
      const Index child = number * fan + backends::lowest_bit(pending);
      pending &= pending - 1;
      if (level > 0) {
        number = child;
        pending = pending << fan | below(gaps2(low, high, --level, number), reach2);
      } else {
        visit(child);
      }
    }
  }

  /// The same with visit(Neighbour), for each point near another.
  template <class Visit>
  PAIRFOLD_INLINE void for_each_within(const Point3& x, const float& reach2,
                                       const Visit& visit) const {
    for_each_leaf_within(x, x, reach2, [&](Index leaf) {
      for (auto near = below(distances2(x, leaf), reach2); near != 0; near &= near - 1) {
        const Index i = leaf * leaf_size + backends::lowest_bit(near);
        const float distance2 = norm2((*this)[i] - x);
        if (distance2 < reach2) visit(Neighbour{i, distance2});
      }
    });
  }

  /// The nearest point, if its squared distance is below `reach2`.
  PAIRFOLD_INLINE Neighbour nearest(const Point3& x, float reach2) const {
    const Index near = nearby(x);
    const float distance2 = norm2((*this)[near] - x);
    Neighbour best = distance2 < reach2 ? Neighbour{near, distance2} : Neighbour{-1, reach2};
    for_each_within(x, best.distance2, [&](const Neighbour& found) { best = found; });
    return best;
  }

  /// A point that is not much farther than the nearest.
  PAIRFOLD_INLINE Index nearby(const Point3& x) const {
    Index number = 0;
    for (int level = top_; level >= 0; --level) {
      number = number * fan + least(gaps2(x, x, level, number));
    }
    return number * leaf_size + least(distances2(x, number));
  }

  /// The K nearest, in rising order. Any point `near` will do, but a near one is quicker.
  template <int K>
  PAIRFOLD_INLINE Vec<Neighbour, K> neighbours(const Point3& x, Index near) const {
    const Index first = detail::larger(detail::smaller(near - K / 2, size_ - K), 0);
    float reach2 = size_ < K ? backends::infinity<float> : 0;
    for (Index i = first; i < detail::smaller(first + K, size_); ++i) {
      reach2 = detail::larger(reach2, norm2((*this)[i] - x));
    }
    const Neighbour none{-1, reach2 * 1.0001F + 1e-30F};
    auto found = Vec<Neighbour, K>::from([&](int) { return none; });
    for_each_within(x, found[K - 1].distance2, [&](Neighbour next) {
      detail::unroll<K>([&](int k) {
        const Neighbour kept = found[k];
        const bool nearer = next.distance2 < kept.distance2;
        found[k] = nearer ? next : kept;
        next = nearer ? kept : next;
      });
    });
    return found;
  }

 private:
  /// Each level has room for half of the one below, which makes its start a difference.
  KOKKOS_FUNCTION Index level_start(int level) const {
    return 2 * (lowest_nodes_ - (lowest_nodes_ >> level) + level);
  }

  PAIRFOLD_INLINE Vec<float, fan> gaps2(const Point3& low, const Point3& high, int level,
                                        Index number) const {
    const Node& node = nodes_[level_start(level) + number];
    Vec<float, fan> gaps;
    backends::for_each_lane<fan>([&](int k) {
      gaps[k] = norm2(Point3::from([&](int d) {
        return detail::larger(detail::larger(node.low[d][k] - high[d], low[d] - node.high[d][k]),
                              0.0F);
      }));
    });
    return gaps;
  }

  PAIRFOLD_INLINE Vec<float, leaf_size> distances2(const Point3& x, Index number) const {
    const Leaf& leaf = leaves_[number];
    Vec<float, leaf_size> distances;
    backends::for_each_lane<leaf_size>([&](int k) {
      distances[k] = norm2(Point3::from([&](int d) { return leaf.points[d][k] - x[d]; }));
    });
    return distances;
  }

  /// A bit for each value that is below the limit.
  template <int Count>
  PAIRFOLD_INLINE static std::uint32_t below(const Vec<float, Count>& values, float limit) {
    std::uint32_t bits = 0;
    backends::for_each_lane<Count>(
        [&](int k) { bits |= static_cast<std::uint32_t>(values[k] < limit) << k; });
    return bits;
  }

  template <int Count>
  PAIRFOLD_INLINE static int least(const Vec<float, Count>& values) {
    Neighbour best{0, values[0]};
    detail::unroll<Count>([&](int k) {
      if (values[k] < best.distance2) best = {k, values[k]};
    });
    return best.index;
  }

  Index size_;
  Index lowest_nodes_;
  int top_ = 0;
  Leaf* leaves_;  // padded with points at infinity
  Node* nodes_;
};

}  // namespace pairfold::registration
