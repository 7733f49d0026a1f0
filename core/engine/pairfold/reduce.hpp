#pragma once

#include <Kokkos_Core.hpp>
#include <type_traits>

#include <pairfold/arena.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/detail/near_tiles.hpp>
#include <pairfold/detail/pair_kernel.hpp>
#include <pairfold/detail/reordered.hpp>
#include <pairfold/error.hpp>
#include <pairfold/items.hpp>
#include <pairfold/math.hpp>
#include <pairfold/options.hpp>
#include <pairfold/reducers.hpp>
#include <pairfold/vec.hpp>

namespace pairfold {
namespace detail {

/// The sizes of a reduction whose arguments agree. Throws if they do not.
Tiling checked_sizes(const Call& call, const ItemCounts& targets, const ItemCounts& sources,
                     const ItemCounts& out);

template <class ExecutionSpace, class Targets, class Sources, class Output>
Tiling checked_arguments(const Call& call, const Targets& targets, const Sources& sources,
                         const Output& out) {
  const Tiling sizes = checked_sizes(call, targets.counts, sources.counts, out.counts);
  const auto require_reach = [&](const char* argument, const ItemCounts& counts) {
    call.require_reach(argument, counts.reach.includes<ExecutionSpace>(), ExecutionSpace::name());
  };
  require_reach("targets", targets.counts);
  require_reach("sources", sources.counts);
  require_reach("out", out.counts);
  return sizes;
}

/// The reducer for the values that a formula makes of these items.
template <class Formula, class Targets, class Sources, class Reducer>
auto bound_reducer(const Reducer& reducer) {
  using Target = ItemOf<Targets>;
  using Source = ItemOf<Sources>;
  static_assert(sees_indices<Formula, Target, Source> ||
                    std::is_invocable_v<const Formula&, const Target&, const Source&>,
                "a formula needs a const operator()(target, source) that takes these items, or "
                "one with a PairIndex as its third argument");
  using Value = decltype(evaluate(std::declval<const Formula&>(), std::declval<Target>(),
                                  std::declval<Source>(), {}));
  return detail::bind<Value>(reducer);
}

/// With a cut-off, progress is reported as if a target reached no more sources than this.
inline constexpr Index sources_in_reach = 1 << 16;

template <class Shape, class ExecutionSpace, class Formula, class Targets, class Sources,
          class Output, class Reducer>
void reduce_items(const Call& call, const ExecutionSpace& space, const Formula& formula,
                  const Targets& targets, const Sources& sources, const Output& out,
                  const Reducer& generic_reducer, const Options& options) {
  auto reducer = bound_reducer<Formula, Targets, Sources>(generic_reducer);
  Tiling tiling = checked_arguments<ExecutionSpace>(call, targets, sources, out);
  if (tiling.problems == 0 || tiling.targets == 0) return;

  Arena arena(space, options);
  using Tiles = decltype(tiles_for(space, arena, formula, targets, sources, tiling));
  using Kernel = PairKernel<Shape, Formula, Targets, Sources, Output, decltype(reducer), Tiles>;
  tiling.targets_per_tile = Kernel::lanes * Shape::threads;
  tiling.split_sources<Shape>(sizeof(typename Kernel::State));
  const Tiles tiles = tiles_for(space, arena, formula, targets, sources, tiling);

  const Index visited = std::is_same_v<Tiles, AllTiles>
                            ? tiling.sources_per_split
                            : smaller(tiling.sources_per_split, sources_in_reach);
  launch_pairs<Shape>(call, space, arena,
                      Kernel{formula, targets, sources, out, reducer, tiling, tiles},
                      std::int64_t{tiling.targets_per_tile} * visited, options);
}

/// `reduce` as a step of another call, whose name its kernels and errors carry. It keeps the
/// items' order: with a cut-off, the caller has put them along a curve.
template <class ExecutionSpace, class Formula, class Targets, class Sources, class Output,
          class Reducer>
void reduce_within(const Call& call, const ExecutionSpace& space, const Formula& formula,
                   const Targets& targets, const Sources& sources, const Output& out,
                   const Reducer& reducer, const Options& options) {
  reduce_items<backends::ShapeFor<ExecutionSpace>>(
      call, space, formula, as_items(targets), as_items(sources), as_items(out), reducer, options);
}

/// Puts the items along a curve first, so that a cut-off can skip most tiles.
template <class ExecutionSpace, class Formula, class Targets, class Sources, class Output,
          class Reducer>
void reduce_along_curve(const Call& call, const ExecutionSpace& space, const Formula& formula,
                        const Targets& targets, const Sources& sources, const Output& out,
                        const Reducer& generic_reducer, const Options& options) {
  auto reducer = bound_reducer<Formula, Targets, Sources>(generic_reducer);
  const Tiling sizes = checked_arguments<ExecutionSpace>(call, targets, sources, out);
  if (sizes.problems == 0 || sizes.targets == 0) return;

  Arena arena(space, options);
  const auto near_targets = reordered<true>(space, arena, formula, targets);
  const auto near_sources = reordered<false>(space, arena, formula, sources);
  reduce_within(call, space, NumberedFormula<Formula>{formula}, near_targets,
                packed(space, arena, near_sources),
                Reordered<Output>{out.counts, out, near_targets.order},
                NumberedReducer<decltype(reducer)>{reducer}, arena.stage(0, 1));
}

struct NoTarget {
  KOKKOS_FUNCTION Index operator()(Index i) const { return i; }
};

struct SourceItself {
  template <class Source>
  KOKKOS_FUNCTION Source operator()(Index /*no_target*/, const Source& source) const {
    return source;
  }
};

/// Folds each problem's items into one result that stays on the device. Unlike a Kokkos reduction,
/// it gives the same bits on any number of threads.
template <class ExecutionSpace, class Items, class Output, class Reducer>
void fold_within(const Call& call, const ExecutionSpace& space, const Items& items,
                 const Output& out, const Reducer& reducer, const Options& options) {
  reduce_within(call, space, SourceItself{}, computed(1, NoTarget{}), items, out, reducer, options);
}

}  // namespace detail

/// out[i] = the fold over j of formula(targets[i], sources[j]), in one kernel that stores no pairs.
///
/// The result has the same bits on any number of threads. The call is asynchronous on `space` when
/// it is given a workspace and no progress callback.
///
/// @param formula  a copyable functor with no side effects, whose const KOKKOS_FUNCTION call
///                 operator takes a target, a source and, if it likes, a PairIndex. With
///                 `target_ball` and `source_ball` it has a cut-off: see pairfold::Ball.
/// @param targets, sources, out  Views of any layout, or what <pairfold/items.hpp> makes of them.
///                 `out` has one item per target, and must not overlap the inputs.
/// @param reducer  one from <pairfold/reducers.hpp>, or your own
template <class ExecutionSpace, class Formula, class Targets, class Sources, class Output,
          class Reducer = Sum>
void reduce(const ExecutionSpace& space, const Formula& formula, const Targets& targets,
            const Sources& sources, const Output& out, const Reducer& reducer = {},
            const Options& options = {}) {
  static_assert(Kokkos::is_execution_space<ExecutionSpace>::value,
                "the first argument is an execution space instance");
  static_assert(!std::is_base_of_v<Options, Reducer>, "name the reducer before the options: Sum{}");
  using Target = detail::ItemOf<decltype(detail::as_items(targets))>;
  const detail::Call call("pairfold::reduce");
  detail::together(options, [&] {
    if constexpr (detail::has_cutoff<Formula, Target>) {
      detail::reduce_along_curve(call, space, formula, detail::as_items(targets),
                                 detail::as_items(sources), detail::as_items(out), reducer,
                                 options);
    } else {
      detail::reduce_within(call, space, formula, targets, sources, out, reducer, options);
    }
  });
}

}  // namespace pairfold
