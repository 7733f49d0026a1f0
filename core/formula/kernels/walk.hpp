// Which runs of sources a thread visits: all of its split, those on a list, or those in reach.
#pragma once

#include <pairfold/detail/near_tiles.hpp>

#include "cells.hpp"
#include "formula/pass.hpp"

namespace pairfold::formula {

template <class Real>
struct Routes {
  ListedRuns listed = {};

  Horizon horizon = Horizon::none;
  detail::BoxTree<detail::Bounds<Real, 3>> tree = {};
  Real cutoff = 0;
  /// For each thread's targets, a source near them. Without these, a walk starts at the first.
  Span<Index, 1> starts = {};
};

/// Neighbours are sought outwards along the curve, in stretches that double, so that the nearest
/// come early and the reach soon shrinks.
template <class Shape, class Real>
class Walk {
  using Tree = detail::BoxTree<detail::Bounds<Real, 3>>;
  using Run = detail::far_field::Run;
  static constexpr int lanes = lanes_of<Shape, Real>;
  static constexpr int tile = tile_of<Shape, Real>;

 public:
  /// `positions` and `worst` are the thread's cells.
  PAIRFOLD_INLINE Walk(const Routes<Real>& routes, const detail::Tile& own, int rank,
                       const Real* positions, const Real* worst)
      : routes_(routes), positions_(positions), worst_(worst) {
    if (routes.listed.of_tiles.size() > 0) {
      listed_ = routes.listed.of_tiles(own.first_target / tile);
    } else if (routes.horizon == Horizon::none) {
      run_ = {own.first_source, own.end_source};
    } else if (routes.starts.size() == 0) {
      stretch_ = seen_ = {0, routes.tree.leaves};
    } else {
      start_ = routes.starts((own.first_target + rank) / lanes) / Tree::leaf_sources;
      seen_ = {start_, start_};
    }
    sources_ = own.end_source;
  }

  /// The next block of at most `rows` sources. It is empty at the end.
  PAIRFOLD_INLINE Run next(int rows) {
    while (run_.begin == run_.end && listed_.begin < listed_.end) {
      run_ = routes_.listed.runs(listed_.begin++);
    }
    if (run_.begin == run_.end && routes_.horizon != Horizon::none) find_leaves(rows);
    const Index begin = run_.begin;
    run_.begin += detail::smaller(rows, run_.end - begin);
    return {begin, run_.begin};
  }

 private:
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void find_leaves(int rows) {
    Index& leaf = stretch_.begin;
    while (leaf < stretch_.end || widen()) {
      if (!in_reach(level_, leaf)) {
        routes_.tree.skip(level_, leaf);
      } else if (level_ > 0) {
        --level_;
      } else {
        const Index first = leaf++;
        const Index end = detail::smaller(stretch_.end, first + rows / Tree::leaf_sources);
        while (leaf < end && in_reach(0, leaf)) ++leaf;
        run_ = {first * Tree::leaf_sources, detail::smaller(leaf * Tree::leaf_sources, sources_)};
        return;
      }
    }
  }

  PAIRFOLD_INLINE bool widen() {
    const Index leaves = routes_.tree.leaves;
    const Index width = detail::larger((seen_.end - seen_.begin) / 2, 2);
    if (seen_.end < leaves && (seen_.begin == 0 || seen_.end - start_ <= start_ - seen_.begin)) {
      stretch_ = {seen_.end, detail::smaller(seen_.end + width, leaves)};
      seen_.end = stretch_.end;
    } else {
      stretch_ = {detail::larger(seen_.begin - width, 0), seen_.begin};
      seen_.begin = stretch_.begin;
    }
    level_ = 0;
    return stretch_.begin < stretch_.end;
  }

  /// Whether any of the targets may need a source in a box. One with a NaN does.
  PAIRFOLD_INLINE bool in_reach(int level, Index leaf) const {
    const auto box = routes_.tree.above(0, level, leaf);
    const Horizon horizon = routes_.horizon;
    const Real cutoff = routes_.cutoff;
    int any = box.radius > 0 ? 1 : 0;
    backends::for_each_lane<lanes>([&](int lane) {
      const auto gap = Vec<Real, 3>::from([&](int d) {
        const Real x = positions_[d * tile + lane];
        return detail::larger(detail::larger(box.low[d] - x, x - box.high[d]), Real{0});
      });
      const Real worst = worst_[lane];
      const Real length = horizon == Horizon::cutoff ? cutoff : worst;
      const Real square = horizon == Horizon::worst_square ? worst : length * length;
      any |= norm2(gap) > square * box.margin ? 0 : 1;
    });
    return any != 0;
  }

  const Routes<Real>& routes_;
  const Real* positions_;
  const Real* worst_;
  Run run_{0, 0};
  detail::far_field::RunRange listed_{0, 0};
  Index sources_ = 0;
  // In leaves.
  Run stretch_{0, 0};
  Run seen_{0, 0};
  Index start_ = 0;
  int level_ = 0;
};

}  // namespace pairfold::formula
