// The far field's slots and lists, in the form that the pair kernel takes.
#pragma once

#include <cstdint>

#include <pairfold/detail/far_field/traits.hpp>
#include <pairfold/detail/reordered.hpp>

namespace pairfold::detail::far_field {

/// A proxy has no index. These two differ, so that no formula takes two proxies for one point.
inline constexpr Index proxy_target_index = -1;
inline constexpr Index proxy_source_index = -2;

/// An item carries the caller's index only for a formula that reads it.
template <bool WithIndex, class Item>
PAIRFOLD_INLINE auto numbered_if(const Item& item, [[maybe_unused]] Index index) {
  if constexpr (WithIndex) {
    return Numbered<Item>{item, index};
  } else {
    return item;
  }
}

/// Gives the formula its items' own indices, and hides any cut-off.
template <class Formula>
struct Unwrapped {
  Formula formula;

  template <class Target, class Source>
  PAIRFOLD_INLINE auto operator()(const Target& x, const Source& y) const {
    return formula(x, y);
  }
  template <class Target, class Source>
  PAIRFOLD_INLINE auto operator()(const Numbered<Target>& x, const Numbered<Source>& y) const {
    return formula(x.item, y.item, PairIndex{x.index, y.index, 0});
  }
};

template <class Formula, class Targets, bool WithIndex>
struct SlotTargets {
  Formula formula;
  Targets targets;
  Frame frame;
  Span<Point, 1> points;
  Span<Index, 1> indices;
  bool moved;

  PAIRFOLD_INLINE auto load(Index /*problem*/, Index slot) const {
    const Index i = indices(slot);
    return numbered_if<WithIndex>(
        moved || i == proxy_target_index
            ? proxy_target<ItemOf<Targets>>(formula, frame.out_of(points(slot)))
            : targets.load(0, i),
        i);
  }
};

struct SlotValues {
  Span<double, 2> values;

  template <class Value>
  PAIRFOLD_INLINE void store(Index /*problem*/, Index slot, const Value& value) const {
    write_column(values, slot, value);
  }
};

/// The real sources along the curve, and then their proxies.
template <class Sources, bool WithIndex, bool Linear>
struct CurveSources {
  ItemCounts counts;
  Sources sources;
  Frame frame;
  Span<Index, 1> order;
  Span<Point, 1> points;
  Span<double, 2> weights;
  bool moved;

  PAIRFOLD_INLINE auto load(Index /*problem*/, Index j) const {
    using Source = ItemOf<Sources>;
    if constexpr (Linear) {
      if (moved || j >= order.size()) {
        const Source proxy{narrowed<decltype(Source::point)>(frame.out_of(points(j))),
                           read_column<decltype(Source::weight)>(weights, j)};
        return numbered_if<WithIndex>(proxy, j < order.size() ? order(j) : proxy_source_index);
      }
    }
    return numbered_if<WithIndex>(sources.load(0, order(j)), order(j));
  }
};

/// Gives a team the runs on its list.
struct ListedTiles {
  Span<RunRange, 1> tile_runs;
  Span<Run, 1> runs;
  Index targets_per_tile;

  template <class Body>
  PAIRFOLD_INLINE void for_each_run(const Tile& tile, const Body& body) const {
    const RunRange range = tile_runs(tile.first_target / targets_per_tile);
    for (std::int64_t r = range.begin; r < range.end; ++r) body(runs(r).begin, runs(r).end);
  }
};

/// The targets that are picked, or all of them: one kernel serves the check and the direct sum.
template <class Targets, bool WithIndex>
struct PickedTargets {
  ItemCounts counts;
  Targets targets;
  Span<Index, 1> picks;

  PAIRFOLD_INLINE auto load(Index /*problem*/, Index k) const {
    const Index i = picks.size() > 0 ? picks(k) : k;
    return numbered_if<WithIndex>(targets.load(0, i), i);
  }
};

template <class Output>
struct PickedOutput {
  ItemCounts counts;
  Output out;
  Span<double, 2> values;

  template <class Value>
  PAIRFOLD_INLINE void store(Index /*problem*/, Index k, const Value& value) const {
    if (values.size() > 0) {
      write_column(values, k, value);
    } else {
      out.store(0, k, value);
    }
  }
};

template <class Sources, bool WithIndex>
struct AllSources {
  ItemCounts counts;
  Sources sources;

  PAIRFOLD_INLINE auto load(Index /*problem*/, Index j) const {
    return numbered_if<WithIndex>(sources.load(0, j), j);
  }
};

}  // namespace pairfold::detail::far_field
