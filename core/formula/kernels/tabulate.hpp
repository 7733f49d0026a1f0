// Fills a table with what varies only with the target, or only with the source.
#pragma once

#include "apply.hpp"
#include "formula/pass.hpp"

namespace pairfold::formula {

/// A team has a tile of one problem's items.
template <class Shape, class Real>
struct Tabulate {
  static constexpr int lanes = lanes_of<Shape, Real>;
  static constexpr int tile = tile_of<Shape, Real>;

  Span<const Instruction, 1> code;
  Span<const Span<const Real, 4>, 1> arrays;
  Items items;
  /// Its items may outnumber the others, and then repeat the last.
  Span<Real, 4> table;  // problem, tile, item of the tile, column
  Index table_items;
  TeamCells<Real> cells = {};

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t number) const {
    const std::int64_t problem = number / table.extent(1);
    const std::int64_t own_tile = number % table.extent(1);
    const int rank = Shape::rank(team);
    const auto first = static_cast<Index>(own_tile * tile + rank);
    const int stored = detail::smaller(lanes, table_items - first);
    Real* const slots = cells.of(team) + rank;
    Index rows[lanes];
    for (int lane = 0; lane < lanes; ++lane) rows[lane] = items.row(first + lane);

    for (std::int64_t at = 0; at < code.size(); ++at) {
      const Instruction step = code(at);
      const auto slot = [&](int k) { return slots + detail::larger(k, 0) * tile; };
      Real* const out = slot(step.out);
      if (step.step == Step::apply) {
        apply<Shape, Real>(step.op, out, 1, {slot(step.in[0]), 0}, {slot(step.in[1]), 0},
                           {slot(step.in[2]), 0});
      } else if (step.step == Step::load) {
        const Span<const Real, 4>& array = arrays(step.source);
        const Real* const from = &array(problem, 0, step.column, step.count);
        const std::int64_t stride = array.stride(1);
        for (int lane = 0; lane < lanes; ++lane) out[lane] = from[rows[lane] * stride];
      } else if (step.step == Step::store) {
        const Real* const from = slot(step.in[0]);
        Real* const to = &table(problem, own_tile, rank, step.column);
        const std::int64_t stride = table.stride(2);
        for (int lane = 0; lane < stored; ++lane) to[lane * stride] = from[lane];
      } else {
        for (int lane = 0; lane < lanes; ++lane) {
          out[lane] = step.step == Step::fill ? static_cast<Real>(step.value)
                                              : static_cast<Real>(items.number(first + lane));
        }
      }
    }
  }
};

}  // namespace pairfold::formula
