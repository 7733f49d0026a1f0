// The pair kernel. A team owns a tile of targets and streams sources past it; a lane owns one
// target and its accumulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <pairfold/backends/shape.hpp>
#include <pairfold/detail/items.hpp>
#include <pairfold/detail/lanes.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/detail/merge.hpp>
#include <pairfold/detail/tiling.hpp>

namespace pairfold {

/// Where a pair is. A formula that takes one as its third argument is given it.
struct PairIndex {
  Index target;
  Index source;
  Index problem;  ///< 0 outside a batch
};

namespace detail {

template <class Formula, class Target, class Source>
inline constexpr bool sees_indices =
    std::is_invocable_v<const Formula&, const Target&, const Source&, const PairIndex&>;

template <class Formula, class Target, class Source>
PAIRFOLD_INLINE auto evaluate(const Formula& formula, const Target& target, const Source& source,
                              [[maybe_unused]] const PairIndex& index) {
  if constexpr (sees_indices<Formula, Target, Source>) {
    return formula(target, source, index);
  } else {
    return formula(target, source);
  }
}

/// `Tiles` says which runs of its sources a team visits: see near_tiles.hpp.
template <class Shape, class Formula, class Targets, class Sources, class Output, class Reducer,
          class Tiles>
struct PairKernel {
  using Target = ItemOf<Targets>;
  using Source = ItemOf<Sources>;
  using State = decltype(std::declval<const Reducer&>().start());
  using Block = decltype(std::declval<const Reducer&>().open(std::declval<const State&>()));

  static constexpr int lanes =
      Shape::lanes(sizeof(Target) + sizeof(State) + sizeof(Block), alignof(Tuple<Target, Block>));
  static constexpr int staged_sources = Shape::staged_sources(sizeof(Source));
  static constexpr std::size_t scratch_bytes =
      staged_sources == 0 ? 0 : staged_sources * sizeof(Source) + alignof(Source);

  Formula formula;
  Targets targets;
  Sources sources;
  Output output;
  Reducer reducer;
  Tiling tiling;
  Tiles tiles;
  Partials<State> partials = {};

  /// Lane l of a thread has target `first + l * stride`. Lanes past the last target repeat it, so a
  /// formula only ever sees real targets and their indices.
  struct Place {
    Index problem;
    Index first;
    Index stride;
    Index last;

    PAIRFOLD_INLINE Index target(int lane) const { return smaller(first + lane * stride, last); }
  };

  struct Registers {
    Lanes<Target, lanes> targets;
    Lanes<State, lanes> states;
  };

  template <class Team>
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team,
                                                                        std::int64_t number) const {
    const Tile tile = tiling.tile(number);
    const Place place{tile.problem, tile.first_target + Shape::rank(team), Shape::size(team),
                      tiling.targets - 1};
    Registers held;  // NOLINT(*member-init): every lane is stored next
    backends::for_each_lane<lanes>([&](int lane) {
      held.targets.store(lane, targets.load(tile.problem, place.target(lane)));
      held.states.store(lane, reducer.start());
    });

    if constexpr (staged_sources > 0) {
      auto* staged = static_cast<Source*>(
          team.team_scratch(0).get_shmem_aligned(staged_sources * sizeof(Source), alignof(Source)));
      tiles.for_each_run(tile, [&](Index begin, Index end) {
        fold_through_scratch(team, place, held, begin, end, staged);
      });
    } else {
      tiles.for_each_run(tile, [&](Index begin, Index end) {
        fold(place, held, begin, end, [&](Index j) { return sources.load(tile.problem, j); });
      });
    }

    State* const kept = partials.states.size() > 0 ? partials.of_team(number) : nullptr;
    backends::for_each_lane<lanes>([&](int lane) {
      const Index i = place.first + lane * place.stride;
      if (i > place.last) return;
      const State state = lane_of(held.states, lane);
      if (kept == nullptr) {
        output.store(tile.problem, i, reducer.finish(state));
      } else {
        kept[i - tile.first_target] = state;
      }
    });
  }

  template <class Team>
  PAIRFOLD_INLINE void fold_through_scratch(const Team& team, const Place& place, Registers& held,
                                            Index run_begin, Index run_end, Source* staged) const {
    for (Index begin = run_begin; begin < run_end; begin += staged_sources) {
      const Index end = smaller(begin + staged_sources, run_end);
      for (Index j = begin + Shape::rank(team); j < end; j += Shape::size(team)) {
        staged[j - begin] = sources.load(place.problem, j);
      }
      team.team_barrier();
      fold(place, held, begin, end, [&](Index j) { return staged[j - begin]; });
      team.team_barrier();
    }
  }

  template <class SourceAt>
  PAIRFOLD_INLINE void fold(const Place& place, Registers& held, Index begin, Index end,
                            const SourceAt& source_at) const {
    for (Index first = begin; first < end; first += block_sources) {
      Lanes<Block, lanes> blocks;  // NOLINT(*member-init): every lane is stored next
      backends::for_each_lane<lanes>(
          [&](int lane) { blocks.store(lane, reducer.open(lane_of(held.states, lane))); });

      backends::for_each_item_and_lane<lanes>(
          first, smaller(first + block_sources, end), source_at,
          [&](int lane, const Source& source, Index j) {
            const PairIndex index{place.target(lane), j, place.problem};
            Block block = lane_of(blocks, lane);
            reducer.add(block, evaluate(formula, lane_of(held.targets, lane), source, index), j);
            blocks.store(lane, block);
          });

      backends::for_each_lane<lanes>([&](int lane) {
        State state = lane_of(held.states, lane);
        reducer.close(state, lane_of(blocks, lane));
        held.states.store(lane, state);
      });
    }
  }
};

/// Runs a PairKernel on all ranks, and writes its whole output on each.
template <class Shape, class ExecutionSpace, class Kernel>
void launch_pairs(const Call& call, const ExecutionSpace& space, Arena& arena, Kernel kernel,
                  std::int64_t pairs_per_team, const Options& options) {
  using State = typename Kernel::State;
  const Tiling& tiling = kernel.tiling;
  const RoundRobin round_robin = RoundRobin::among(options.communicator, tiling.all_groups());
  const bool merges = tiling.groups > 1 || round_robin.ranks > 1;
  kernel.partials = {round_robin, arena.take_briefly<State>(
                                      tiling.splits_per_group, merges ? round_robin.places() : 0,
                                      smaller(tiling.targets, tiling.targets_per_tile))};
  launch_teams<Shape>(call, space,
                      {round_robin, pairs_per_team, Kernel::scratch_bytes, tiling.splits_per_group},
                      kernel, options.progress);
  if (!merges) return;
  using Joins = Merge<decltype(kernel.output), decltype(kernel.reducer), State>;
  merge<Shape>(space, Joins{kernel.output, kernel.reducer, tiling, kernel.partials},
               options.communicator);
}

}  // namespace detail
}  // namespace pairfold
