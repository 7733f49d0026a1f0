// The kernel that moves coefficients from box to box. A team takes a tile of neighbouring boxes
// through one matrix after another, so each matrix is read once for the whole tile.
#pragma once

#include "octree.hpp"
#include "products.hpp"

namespace pairfold::detail::far_field {

inline constexpr int boxes_per_team = 64;

/// A row for each box of a level and each column of weights.
struct Coefficients {
  double* values;
  Index first;  // the level's first box
  int columns;
  int stride;
  /// Each rank's tiles lie together.
  RoundRobin tiles;

  KOKKOS_FUNCTION double* row(Index box, int column) const {
    const Index own = box - first;
    const std::int64_t place =
        tiles.place_of(own / boxes_per_team) * boxes_per_team + own % boxes_per_team;
    return values + (place * columns + column) * stride;
  }
};

/// Whose row a box multiplies.
enum class Relation {
  leaf_with_sources,
  leaf_with_targets,
  child,   // in the octant that is the term's number
  parent,  // if the box is in that octant
  cousin,  // at the term's offset
};

/// One matrix, or for cousins the product of two.
struct Term {
  Factor first;
  Factor second;
  Cell offset;
};

template <class Shape>
struct Translate {
  /// Ranks past this are taken in parts, to fit the scratch memory.
  static constexpr int ranks_at_once = 32;
  using Products = RowProducts<Shape>;

  struct Scratch {
    double narrowed[boxes_per_team][ranks_at_once];
    Index from[boxes_per_team];
    Index to[boxes_per_team];
    int count;
  };
  static constexpr std::size_t scratch_bytes = sizeof(Scratch) + 64;

  Span<Box, 1> boxes;
  Run level;
  Relation relation;
  Span<const Term, 1> terms;
  Coefficients from;
  Coefficients to;
  bool adds;  // to what the rows hold, rather than to zero

  PAIRFOLD_INLINE Index relative_of(Index number, int term) const {
    const Box& box = boxes(number);
    const bool upward = relation == Relation::leaf_with_sources || relation == Relation::child;
    if ((upward ? box.source_count() : box.target_count()) == 0) return -1;
    if (relation == Relation::cousin) {
      const Index cousin = cousin_of(boxes, boxes(box.parent), box.octant(), terms(term).offset);
      return cousin >= 0 && boxes(cousin).source_count() > 0 ? cousin : -1;
    }
    if (relation == Relation::child) return box.children[term];
    if (relation == Relation::parent) return box.octant() == term ? box.parent : -1;
    return box.divided ? -1 : number;
  }

  /// Lists the boxes of a tile that have a relative for a term.
  template <class Team>
  PAIRFOLD_INLINE void pair_up(const Team& team, Run tile, int term, Scratch& scratch) const {
    for (Index k = Shape::rank(team); k < tile.end - tile.begin; k += Shape::size(team)) {
      scratch.from[k] = relative_of(tile.begin + k, term);
    }
    Shape::barrier(team);
    if (Shape::rank(team) == 0) {
      int count = 0;
      for (Index k = 0; k < tile.end - tile.begin; ++k) {
        const Index relative = scratch.from[k];
        scratch.from[count] = relative;
        scratch.to[count] = tile.begin + k;
        count += int{relative >= 0};
      }
      scratch.count = count;
    }
    Shape::barrier(team);
  }

  template <class Team>
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team,
                                                                        std::int64_t number) const {
    auto& scratch =
        *static_cast<Scratch*>(team.team_scratch(0).get_shmem_aligned(sizeof(Scratch), 64));
    const Index begin = level.begin + static_cast<Index>(number) * boxes_per_team;
    const Run tile{begin, smaller(begin + boxes_per_team, level.end)};
    if (!adds) {
      double* const rows = to.row(begin, 0);
      Shape::for_each_cell(team, 1, (tile.end - begin) * to.columns * to.stride,
                           [&](int, int at) { rows[at] = 0; });
    }
    for (int t = 0; t < terms.size(); ++t) {
      pair_up(team, tile, t, scratch);
      const int count = scratch.count;
      for (int column = 0; column < to.columns; ++column) {
        apply(
            team, terms(t), count, [&](int r) { return from.row(scratch.from[r], column); },
            [&](int r) { return to.row(scratch.to[r], column); }, scratch);
      }
      Shape::barrier(team);
    }
  }

  template <class Team, class From, class To>
  PAIRFOLD_INLINE void apply(const Team& team, const Term& term, int count, const From& from_row,
                             const To& to_row, Scratch& scratch) const {
    const Factor first = term.first;
    const Factor second = term.second;
    if (relation != Relation::cousin)
      return Products::template multiply<true>(team, count, from_row, first, to_row);
    const auto narrowed = [&](int r) { return +scratch.narrowed[r]; };
    for (int done = 0; done < second.rows; done += ranks_at_once) {
      const int ranks = smaller(second.rows - done, +ranks_at_once);
      Products::template multiply<false>(
          team, count, from_row, {first.values + done, first.rows, ranks, first.stride}, narrowed);
      Shape::barrier(team);
      Products::template multiply<true>(team, count, narrowed,
                                        {second.values + std::int64_t{done} * second.stride, ranks,
                                         second.columns, second.stride},
                                        to_row);
      Shape::barrier(team);
    }
  }
};

}  // namespace pairfold::detail::far_field
