// Turns the joined folds into results.
#pragma once

#include "accumulators.hpp"

namespace pairfold::formula {

/// Hands on the whole fold, since what becomes of it is chosen at run time.
template <class Reducer>
struct Unfinished : Reducer {
  template <class State>
  PAIRFOLD_INLINE State finish(const State& state) const {
    return state;
  }
};

/// The merge takes each fold for a target of its own. They run through the places of a list, the
/// targets of a tile, the channels and the tiles.
template <class Real, int Tile>
struct WriteResults {
  Destination<Real> out;
  Span<const Channel, 1> channels;
  Span<Real, 4> table;  // of the targets
  Index targets;
  Reduction reduction;
  int places;

  PAIRFOLD_INLINE void store(Index problem, Index fold,
                             const typename Sums<Real>::State& state) const {
    write(problem, fold, -1, [&](int /*channel*/, Real factor) { return factor * state.sum; });
  }

  PAIRFOLD_INLINE void store(Index problem, Index fold, const Indexed<Real>& least) const {
    write(problem, fold, least.index,
          [&](int /*channel*/, Real sign) { return sign * least.value; });
  }

  PAIRFOLD_INLINE void store(Index problem, Index fold,
                             const typename Exponentials<Real>::State& state) const {
    write(problem, fold, -1, [&](int channel, Real factor) {
      const Real total = factor * state.total.sum;
      if (reduction == Reduction::logsumexp) return state.reference + pairfold::log(total);
      if (reduction == Reduction::shifted_sum) return channel == 0 ? state.reference : total;
      return state.weight.sum == 0 ? Real{0} : total / state.weight.sum;
    });
  }

  template <class Value>
  PAIRFOLD_INLINE void write(Index problem, Index fold, Index index, const Value& value) const {
    const auto width = static_cast<Index>(channels.extent(0));
    const Index list = places == 1 ? fold : fold / places;
    const Index place = fold - list * places;
    const Index tile = list / Tile / width;
    const Index channel = list / Tile - tile * width;
    const Index i = tile * Tile + list % Tile;
    if (i >= targets) return;
    const Index row = out.rows.size() > 0 ? out.rows(i) : i;
    const Index column = place * width + channel;
    if (out.indices.size() > 0) out.indices(problem, row, column, 0) = index;
    if (out.values.size() == 0) return;
    const int halves = out.values.extent(3) == 2 ? 1 : 0;
    out.values(problem, row, column >> halves, column & halves) =
        value(channel, table(problem, tile, list % Tile, channels(channel).factor));
  }
};

}  // namespace pairfold::formula
