// Runs a reduction on items in curve order, while its formula, reducer and output go on seeing the
// caller's indices.
#pragma once

#include <cstdint>

#include <pairfold/detail/curve.hpp>
#include <pairfold/detail/pair_kernel.hpp>

namespace pairfold::detail {

template <class T>
struct Numbered {
  T item;
  Index index;
};

template <class Items>
struct Reordered {
  ItemCounts counts;
  Items items;
  Span<CurvePoint, 1> order;

  PAIRFOLD_INLINE auto load(Index problem, Index i) const {
    return Numbered<ItemOf<Items>>{items.load(problem, order(i).index), order(i).index};
  }
  template <class Result>
  PAIRFOLD_INLINE void store(Index problem, Index i, const Result& result) const {
    items.store(problem, order(i).index, result);
  }
};

template <class Formula>
struct NumberedFormula {
  Formula formula;

  template <class Target, class Source>
  PAIRFOLD_INLINE auto operator()(const Numbered<Target>& x, const Numbered<Source>& y,
                                  const PairIndex& pair) const {
    const auto value = evaluate(formula, x.item, y.item, {x.index, y.index, pair.problem});
    return Numbered<std::remove_const_t<decltype(value)>>{value, y.index};
  }
  template <class Target>
  PAIRFOLD_INLINE auto target_ball(const Numbered<Target>& x) const {
    return formula.target_ball(x.item);
  }
  template <class Source>
  PAIRFOLD_INLINE auto source_ball(const Numbered<Source>& y) const {
    return formula.source_ball(y.item);
  }
};

/// Takes a reducer that is already bound to its values.
template <class Reducer>
struct NumberedReducer {
  using State = decltype(std::declval<const Reducer&>().start());
  using Block = decltype(std::declval<const Reducer&>().open(std::declval<const State&>()));
  Reducer reducer;

  PAIRFOLD_INLINE State start() const { return reducer.start(); }
  PAIRFOLD_INLINE Block open(const State& state) const { return reducer.open(state); }
  template <class Value>
  PAIRFOLD_INLINE void add(Block& block, const Numbered<Value>& value, Index /*place*/) const {
    reducer.add(block, value.item, value.index);
  }
  PAIRFOLD_INLINE void close(State& state, const Block& block) const {
    reducer.close(state, block);
  }
  PAIRFOLD_INLINE void merge(State& state, const State& later) const {
    reducer.merge(state, later);
  }
  PAIRFOLD_INLINE auto finish(const State& state) const { return reducer.finish(state); }
};

template <class Box>
inline constexpr int curve_axes = 0;
template <class Real, int D>
inline constexpr int curve_axes<Bounds<Real, D>> = D < 3 ? D : 3;

/// One order serves a whole batch: that of its first problem.
template <class ItemBounds>
struct CentreOfItem {
  static constexpr int axes = curve_axes<decltype(std::declval<const ItemBounds&>()(0, 0))>;
  ItemBounds bounds;

  PAIRFOLD_INLINE Vec<double, 3> operator()(Index i) const {
    const auto centre = bounds(0, i).low;
    Vec<double, 3> position{};
    unroll<axes>([&](int d) { position[d] = centre[d]; });
    return position;
  }
};

template <bool OfTargets, class ExecutionSpace, class Formula, class Items>
Reordered<Items> reordered(const ExecutionSpace& space, Arena& arena, const Formula& formula,
                           const Items& items) {
  using Centre = CentreOfItem<BoundsOfItem<Formula, Items, OfTargets>>;
  const Curve curve =
      order_along_curve(space, arena, Centre{{formula, items}}, items.counts.items, Centre::axes);
  return {items.counts, items, curve.points};
}

template <class Items, class Item>
struct CopyItems {
  Items items;
  Span<Item, 2> copies;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const auto problem = static_cast<Index>(number / copies.extent(1));
    const auto i = static_cast<Index>(number % copies.extent(1));
    copies(problem, i) = items.load(problem, i);
  }
};

/// Sources are read many times, so they are worth a copy that can be read in sequence.
template <class ExecutionSpace, class Items>
auto packed(const ExecutionSpace& space, Arena& arena, const Items& items) {
  using Item = ItemOf<Items>;
  const bool shared = items.counts.problems == ItemCounts::shared;
  const std::int64_t count = items.counts.items;
  const auto copies = arena.take<Item>(shared ? 1 : items.counts.problems, count);
  for_each("pairfold::reduce::pack", space, copies.size(), CopyItems<Items, Item>{items, copies});
  return Elements<Item>{items.counts, {copies.data(), copies.extents(), {shared ? 0 : count, 1}}};
}

}  // namespace pairfold::detail
