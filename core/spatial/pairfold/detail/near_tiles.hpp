// Finds the tiles of sources that a tile of targets can reach, for a formula with a cut-off. Each
// team reads its list off a tree of boxes as it goes, so the lists take no memory.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <pairfold/arena.hpp>
#include <pairfold/detail/items.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/detail/tiling.hpp>

namespace pairfold {

/// What a formula's `target_ball` and `source_ball` return. A pair whose balls do not touch may be
/// left out of the fold.
template <class Real, int D>
struct Ball {
  Vec<Real, D> centre;
  Real radius;
};

namespace detail {

template <class Formula, class Target, class = void>
inline constexpr bool has_cutoff = false;
template <class Formula, class Target>
inline constexpr bool has_cutoff<
    Formula, Target,
    std::void_t<decltype(std::declval<const Formula&>().target_ball(std::declval<Target>()))>> =
    true;

/// The box around some balls' centres, and their largest radius.
template <class Real, int D>
struct Bounds {
  Vec<Real, D> low;
  Vec<Real, D> high;
  Real radius;

  PAIRFOLD_INLINE static Bounds empty() {
    const auto far = Vec<Real, D>::from([](int) { return backends::infinity<Real>; });
    return {far, -far, 0};
  }

  PAIRFOLD_INLINE void include(const Bounds& other) {
    unroll<D>([&](int d) {
      low[d] = smaller(low[d], other.low[d]);
      high[d] = larger(high[d], other.high[d]);
    });
    radius = larger(radius, other.radius);
  }

  /// Rounding must not part two balls that just touch.
  static constexpr Real margin = 1 + 16 * std::numeric_limits<Real>::epsilon();

  PAIRFOLD_INLINE bool touches(const Bounds& other) const {
    const auto gap = Vec<Real, D>::from([&](int d) {
      return larger(larger(low[d] - other.high[d], other.low[d] - high[d]), Real{0});
    });
    const Real reach = (radius + other.radius) * margin;
    return !(norm2(gap) > reach * reach);
  }
};

/// A ball with a NaN touches everything, so that the NaN spreads as it would without a cut-off.
template <class Real, int D>
PAIRFOLD_INLINE Bounds<Real, D> bounds_of(const Ball<Real, D>& ball) {
  const bool known = norm2(ball.centre) + ball.radius < backends::infinity<Real>;
  return {ball.centre, ball.centre, known ? ball.radius : backends::infinity<Real>};
}

/// Gives a team all the sources of its split.
struct AllTiles {
  template <class Body>
  PAIRFOLD_INLINE void for_each_run(const Tile& tile, const Body& body) const {
    body(tile.first_source, tile.end_source);
  }
};

/// Boxes around runs of sources, and around runs of those boxes.
template <class Box>
struct BoxTree {
  static constexpr int leaf_sources = 8;
  static constexpr int level_bits = 2;  // a node has four children
  static_assert(block_sources % leaf_sources == 0, "a split starts at a leaf");

  Span<Box, 2> nodes;  // problem, node
  Index leaves = 0;
  int top = 0;  // the root's level; the leaves' is 0

  /// Each level has room for half of the one below, which makes its start a difference.
  KOKKOS_FUNCTION static std::int64_t level_start(std::int64_t leaves, int level) {
    return 2 * (leaves - (leaves >> level) + level);
  }

  /// The box on one level that holds a leaf.
  PAIRFOLD_INLINE const Box& above(Index problem, int level, Index leaf) const {
    return nodes(problem, level_start(leaves, level) + (leaf >> (level * level_bits)));
  }

  /// Moves past the box that holds `leaf`, to the largest one that starts there.
  PAIRFOLD_INLINE void skip(int& level, Index& leaf) const {
    leaf = ((leaf >> (level * level_bits)) + 1) << (level * level_bits);
    while (level < top && (leaf & ((1 << ((level + 1) * level_bits)) - 1)) == 0) ++level;
  }
};

/// Gives a team those sources of its split that its targets can reach.
template <class Box>
struct NearTiles {
  Span<Box, 2> target_tiles;  // problem, tile
  BoxTree<Box> tree;
  Index targets_per_tile;

  /// Calls body(begin, end) for each run of neighbouring leaves in reach, in order. The walk needs
  /// no stack, and is the same for all threads of a team.
  template <class Body>
  PAIRFOLD_INLINE void for_each_run(const Tile& tile, const Body& body) const {
    constexpr int leaf_sources = BoxTree<Box>::leaf_sources;
    const Box targets = target_tiles(tile.problem, tile.first_target / targets_per_tile);
    const auto end = static_cast<Index>(divide_up(tile.end_source, leaf_sources));
    const auto in_reach = [&](int level, Index leaf) {
      return targets.touches(tree.above(tile.problem, level, leaf));
    };
    int level = tree.top;
    for (Index leaf = tile.first_source / leaf_sources; leaf < end;) {
      if (in_reach(level, leaf)) {
        if (level > 0) {
          --level;
          continue;
        }
        const Index first = leaf++;
        while (leaf < end && in_reach(0, leaf)) ++leaf;
        body(first * leaf_sources, smaller(leaf * leaf_sources, tile.end_source));
      }
      tree.skip(level, leaf);
    }
  }
};

template <class Formula, class Items, bool OfTargets>
struct BoundsOfItem {
  Formula formula;
  Items items;

  PAIRFOLD_INLINE auto operator()(Index problem, Index i) const {
    if constexpr (OfTargets) {
      return bounds_of(formula.target_ball(items.load(problem, i)));
    } else {
      return bounds_of(formula.source_ball(items.load(problem, i)));
    }
  }
};

template <class Box, class Parts>
struct BoundGroups {
  Parts parts;
  std::int64_t count;
  std::int64_t group;
  Span<Box, 2> out;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const auto problem = static_cast<Index>(number / out.extent(1));
    const std::int64_t at = number % out.extent(1);
    Box box = Box::empty();
    for (std::int64_t i = at * group; i < smaller((at + 1) * group, count); ++i) {
      box.include(parts(problem, static_cast<Index>(i)));
    }
    out(problem, at) = box;
  }
};

/// out(problem, k) encloses the k-th `group` of the `count` boxes parts(problem, i).
template <class ExecutionSpace, class Box, class Parts>
void bound_groups(const ExecutionSpace& space, const Parts& parts, std::int64_t count,
                  std::int64_t group, Span<Box, 2> out) {
  for_each("pairfold::reduce::bounds", space, out.size(),
           BoundGroups<Box, Parts>{parts, count, group, out});
}

/// The tree over the `count` boxes source(problem, j) of each problem.
template <class ExecutionSpace, class SourceBounds>
auto box_tree(const ExecutionSpace& space, Arena& arena, const SourceBounds& source, Index problems,
              Index count) {
  using Box = decltype(source(0, 0));
  using Tree = BoxTree<Box>;
  const auto leaves = static_cast<Index>(divide_up(count, Tree::leaf_sources));
  const auto nodes_on = [&](int level) {
    return divide_up(leaves, std::int64_t{1} << (level * Tree::level_bits));
  };
  int top = 0;
  while (nodes_on(top) > 1) ++top;
  const Tree tree{arena.take<Box>(problems, Tree::level_start(leaves, top + 1)), leaves, top};
  const auto row = [&](int level) {
    return tree.nodes.slice(1, Tree::level_start(leaves, level), nodes_on(level));
  };
  bound_groups(space, source, count, Tree::leaf_sources, row(0));
  for (int level = 0; level < top; ++level) {
    bound_groups(space, row(level), nodes_on(level), 1 << Tree::level_bits, row(level + 1));
  }
  return tree;
}

/// The tiles of a reduction, as its formula's cut-off allows. They are tight if neighbours in the
/// arrays are neighbours in space, and right in any case.
template <class ExecutionSpace, class Formula, class Targets, class Sources>
auto tiles_for([[maybe_unused]] const ExecutionSpace& space, [[maybe_unused]] Arena& arena,
               [[maybe_unused]] const Formula& formula, [[maybe_unused]] const Targets& targets,
               [[maybe_unused]] const Sources& sources, [[maybe_unused]] const Tiling& tiling) {
  if constexpr (has_cutoff<Formula, ItemOf<Targets>>) {
    const BoundsOfItem<Formula, Targets, true> target{formula, targets};
    const BoundsOfItem<Formula, Sources, false> source{formula, sources};
    using Box = decltype(target(0, 0));
    const auto target_tiles = arena.take<Box>(tiling.problems, tiling.target_tiles());
    bound_groups(space, target, tiling.targets, tiling.targets_per_tile, target_tiles);
    return NearTiles<Box>{target_tiles,
                          box_tree(space, arena, source, tiling.problems, tiling.sources),
                          tiling.targets_per_tile};
  } else {
    return AllTiles{};
  }
}

}  // namespace detail
}  // namespace pairfold
