// The pair kernel for a program. As for a functor, a team owns a tile of targets and streams
// sources past it. Each instruction runs over a whole block, which spreads the cost of choosing it.
#pragma once

#include "accumulators.hpp"
#include "products.hpp"
#include "walk.hpp"

namespace pairfold::formula {

template <class Shape, class Real>
struct Interpreter {
  static constexpr int lanes = lanes_of<Shape, Real>;
  static constexpr int tile = tile_of<Shape, Real>;
  /// Plain additions between two compensated ones.
  static constexpr int blocks_per_close = 16;

  Span<const Instruction, 1> code;
  Span<const Channel, 1> channels;
  Span<Real, 4> targets;  // problem, tile, target of the tile, column
  Span<Real, 3> sources;  // problem, source, column
  Items source_items;
  detail::Tiling tiling;
  Routes<Real> routes;
  int position_column;
  int list_length;

  // A team's cells are its accumulators, its slots and, if there is room, its targets' columns.
  int accumulator_count;
  int slot_count;
  int rows;  // of a slot: the sources in a block
  bool holds_targets;
  TeamCells<Real> cells = {};
  Folds<Real> folds = {};
  backends::Decay<Real> decay = backends::Decay<Real>(1);

  struct Block {
    Real* slots;
    const Real* targets;
    Operand<Real> sources;
    Index first;
    int rows;
  };

  template <class Team>
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team,
                                                                        std::int64_t number) const {
    const detail::Tile own = tiling.tile(number);
    const int rank = Shape::rank(team);
    const auto first_fold = [&](const auto& partials, int length) {
      return partials.states.size() > 0 ? partials.of_team(number) + rank * length : nullptr;
    };
    const Accumulators<Shape, Real> accumulators{
        cells.of(team) + rank,
        accumulator_count,
        channels,
        first_fold(folds.sums, 1),
        first_fold(folds.exponentials, 1),
        first_fold(folds.least, detail::larger(list_length, 1)),
        list_length};
    Real* const slots = accumulators.cell(accumulator_count);
    const Real* columns = &targets(own.problem, own.first_target / tile, rank, 0);
    if (holds_targets) {
      Real* const held = slots + slot_count * rows * tile;
      fill_block<Shape>(held, static_cast<int>(targets.extent(3)),
                        [&](int column, int lane) { return columns[column * tile + lane]; });
      columns = held;
    }

    accumulators.start();
    Walk<Shape, Real> walk(routes, own, rank, columns + position_column * tile, accumulators.cells);
    for (bool has_ended = false; !has_ended;) {
      for (int blocks = 0; blocks < blocks_per_close && !has_ended; ++blocks) {
        const auto [begin, end] = walk.next(rows);
        has_ended = begin == end;
        if (has_ended) break;
        const Block block{slots,
                          columns,
                          {&sources(own.problem, begin, 0), static_cast<int>(sources.stride(1))},
                          begin,
                          end - begin};
        for (std::int64_t at = 0; at < code.size(); ++at) run(code(at), block, accumulators);
      }
      accumulators.close_sums();
    }
    accumulators.finish();
  }

  PAIRFOLD_INLINE void run(const Instruction& step, const Block& block,
                           const Accumulators<Shape, Real>& accumulators) const {
    using Product = Products<Shape, Real>;
    const auto in = [&](int k) {
      const int operand = step.in[k];
      return operand >= 0 ? Operand<Real>{block.slots + operand * rows * tile, tile}
                          : Operand<Real>{block.targets + ~operand * tile, 0};
    };
    Real* const out = block.slots + detail::larger(step.out, 0) * rows * tile;
    Real* const sums = accumulators.cell(step.accumulator);
    const Real* const t = block.targets + step.column * tile;
    const Operand<Real> s{block.sources.cells + step.source, block.sources.step};
    const bool masks = step.op == Op::mask;
    switch (step.step) {
      case Step::apply:
        return apply<Shape>(step.op, out, block.rows, in(0), in(1), in(2));
      case Step::broadcast:
      case Step::apply_with_source:
        return apply_with_source<Shape>(step.op, out, block.rows, in(0), in(1), s);
      case Step::distance:
        return Product::distances(out, block.rows, t, s, step.count);
      case Step::length:
        return Product::lengths(out, block.rows, t, s, step.count);
      case Step::dot:
        return Product::dots(out, block.rows, t, s, step.count);
      case Step::expanded_distance:
        return Product::expanded_distances(out, block.rows, in(0), in(1), t, s, step.count);
      case Step::add_weighted:
        if (masks)
          return Product::template add_weighted<true>(sums, step.count, in(0), s, block.rows);
        return Product::template add_weighted<false>(sums, step.count, in(0), s, block.rows);
      case Step::add_differences:
        if (masks)
          return Product::template add_differences<true>(sums, step.count, in(0), t, s, block.rows);
        return Product::template add_differences<false>(sums, step.count, in(0), t, s, block.rows);
      case Step::add_products:
        return Product::add_products(sums, in(0), in(1), s, block.rows);
      case Step::score:
        return accumulators.score(out, in(0), in(1), s, block.rows);
      case Step::weigh:
        return accumulators.weigh(out, in(0), block.rows, decay);
      case Step::keep_least:
        return accumulators.keep_least(step.accumulator, in(0), source_items, block.first,
                                       block.rows);
      case Step::keep_listed:
        return accumulators.keep_listed(step.accumulator, in(0), source_items, block.first,
                                        block.rows);
      default:
        return;
    }
  }
};

}  // namespace pairfold::formula
