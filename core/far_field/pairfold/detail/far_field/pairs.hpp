// The part of the far field that is instantiated for a formula: the pair kernel twice, once over
// lists and once over all sources, and copies of its items to and from plain numbers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include <pairfold/backends/narrow_shape.hpp>
#include <pairfold/detail/far_field/items.hpp>
#include <pairfold/reduce.hpp>

namespace pairfold::detail {
namespace far_field {

template <class Formula, class Targets, class Sources>
struct Locate {
  Formula formula;
  Targets targets;
  Sources sources;
  Span<double, 2> target_rows;
  Span<double, 2> source_rows;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const auto i = static_cast<Index>(row);
    if (row < target_rows.extent(0)) {
      write_position(target_rows, row, start_column, position_of(formula, targets.load(0, i)));
    }
    if (row < source_rows.extent(0)) write_extent(source_rows, row, formula, sources.load(0, i));
  }
};

template <class Sources>
struct Weigh {
  Sources sources;
  Span<Index, 1> order;
  Span<double, 2> weights;

  KOKKOS_FUNCTION void operator()(std::int64_t j) const {
    write_column(weights, j, sources.load(0, order(j)).weight);
  }
};

template <class Value, class Output>
struct Store {
  Output out;
  Span<Index, 1> slots;
  Span<double, 2> values;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    out.store(0, static_cast<Index>(i), read_column<Value>(values, slots(i)));
  }
};

template <class ExecutionSpace, class Formula, class Targets, class Sources, class Output>
class PairsOf final : public Pairs {
  using Target = ItemOf<Targets>;
  using Source = ItemOf<Sources>;
  using Value = decltype(evaluate(std::declval<const Formula&>(), std::declval<Target>(),
                                  std::declval<Source>(), {}));
  static constexpr bool indexed = sees_indices<Formula, Target, Source>;
  static constexpr int weights_per_source = weight_count<Formula, Source>();

  using Shape = backends::NarrowShapeFor<ExecutionSpace>;
  using Along = CurveSources<Sources, indexed, (weights_per_source > 0)>;
  using Kernel = PairKernel<Shape, Unwrapped<Formula>, SlotTargets<Formula, Targets, indexed>,
                            Elements<ItemOf<Along>>, SlotValues, SumOf<Value>, ListedTiles>;

 public:
  PairsOf(const Call& call, const ExecutionSpace& space, const Formula& formula,
          const Targets& targets, const Sources& sources, const Output& out)
      : call_(call),
        space_(space),
        formula_(formula),
        targets_(targets),
        sources_(sources),
        out_(out) {}

  Form form() const {
    using Position = Scalars<PositionOf<Formula, Target>>;
    return {static_cast<Index>(targets_.counts.items),
            static_cast<Index>(sources_.counts.items),
            Position::count,
            Scalars<Value>::count,
            weights_per_source,
            Kernel::lanes * Shape::threads,
            compiles<SourceExtent, Formula, Source>,
            std::numeric_limits<typename Position::Real>::epsilon(),
            std::numeric_limits<typename Scalars<Value>::Real>::epsilon(),
            sizeof(Target) > sizeof(PositionOf<Formula, Target>)};
  }

  void locate(Span<double, 2> targets, Span<double, 2> sources) const override {
    for_each("pairfold::far_field::locate", space_, std::max(targets.extent(0), sources.extent(0)),
             Locate<Formula, Targets, Sources>{formula_, targets_, sources_, targets, sources});
  }

  void weigh([[maybe_unused]] Span<Index, 1> order,
             [[maybe_unused]] Span<double, 2> weights) const override {
    if constexpr (weights_per_source > 0) {
      for_each("pairfold::far_field::weigh", space_, order.size(),
               Weigh<Sources>{sources_, order, weights});
    }
  }

  void sum_listed(const Listed& listed, const Options& options) const override {
    Arena arena(space_, options);
    const std::int64_t count = std::max(listed.source_order.size(), listed.source_points.size());
    const Along along{{count, ItemCounts::shared, {}},
                      sources_,
                      listed.frame,
                      listed.source_order,
                      listed.source_points,
                      listed.source_weights,
                      listed.moved};
    const auto sources = static_cast<Index>(count);
    const Tiling tiling{1, static_cast<Index>(listed.slot_targets.size()), sources, form().tile,
                        sources};
    const Kernel kernel{
        {formula_},
        {formula_, targets_, listed.frame, listed.slot_points, listed.slot_targets, listed.moved},
        packed(space_, arena, along),
        {listed.values},
        {},
        tiling,
        {listed.tile_runs, listed.runs, tiling.targets_per_tile}};
    launch_pairs<Shape>(call_, space_, arena, kernel,
                        static_cast<std::int64_t>(listed.pairs) / tiling.teams(), options);
  }

  void sum_directly(Span<Index, 1> picks, Span<double, 2> values,
                    const Options& options) const override {
    ItemCounts counts = targets_.counts;
    if (picks.size() > 0) counts.items = picks.size();
    reduce_within(call_, space_, Unwrapped<Formula>{formula_},
                  PickedTargets<Targets, indexed>{counts, targets_, picks},
                  AllSources<Sources, indexed>{sources_.counts, sources_},
                  PickedOutput<Output>{counts, out_, values}, Sum{}, options);
  }

  void store(Span<Index, 1> slots, Span<double, 2> values) const override {
    for_each("pairfold::far_field::store", space_, slots.size(),
             Store<Value, Output>{out_, slots, values});
  }

 private:
  const Call& call_;
  ExecutionSpace space_;
  Formula formula_;
  Targets targets_;
  Sources sources_;
  Output out_;
};

}  // namespace far_field

/// `approximate_sum` as a step of another call, whose name its kernels and errors carry.
template <class ExecutionSpace, class Formula, class Targets, class Sources, class Output>
Approximation approximate_within(const Call& call, const ExecutionSpace& space,
                                 const Formula& formula, const Targets& targets,
                                 const Sources& sources, const Output& out, far_field::Terms terms,
                                 FarFieldPlan* plan, const Options& options) {
  const auto target_items = as_items(targets);
  const auto source_items = as_items(sources);
  const auto out_items = as_items(out);
  const Tiling sizes =
      checked_arguments<ExecutionSpace>(call, target_items, source_items, out_items);
  call.require("the number of problems", sizes.problems, sizes.problems == 1,
               "1: a batch takes a call for each problem, and one plan");
  if constexpr (far_field::compiles<far_field::Softening, Formula>) {
    terms.softening = formula.softening();
  }
  const far_field::PairsOf pairs(call, space, formula, target_items, source_items, out_items);
  return far_field::sum(call, space, pairs, pairs.form(), terms, plan, options);
}

}  // namespace pairfold::detail
