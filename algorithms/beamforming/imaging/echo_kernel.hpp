// Delay-and-sum of a pass's waves, whose terms are in echo.hpp. A team owns a tile of pixels, and
// takes a few elements at a time. It finds the ways back to them once, and then for each wave finds
// where the echoes lie in the traces, and folds them.
#pragma once

#include "tile_arrivals.hpp"
#include "tile_echoes.hpp"
#include "tile_output.hpp"

namespace pairfold::bf {

template <class Real, class Shape>
struct EchoKernel {
  using Scratch = Tile<Real, Shape>;
  using Sums = TileSums<Real, Shape>;

  Scratch layout;
  Span<const ElementRange, 2> ranges;
  TileArrivals<Real, Shape> arrivals;
  TileEchoes<Real, Shape> echoes;
  TileOutput<Real, Shape> output;

  std::size_t scratch_bytes() const { return layout.bytes() + Scratch::alignment; }

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t number) const {
    Scratch tile = layout;
    tile.start(team);
    arrivals.place(team, tile, number);
    const bool unweighted = !echoes.aperture.tapers() && tile.fold == Fold::sum;
    bool insonified = false;
    for (int first = 0; first < tile.traces.waves; first += tile.wave_count()) {
      const int count = smaller(tile.wave_count(), tile.traces.waves - first);
      arrivals.find(team, tile, number, first, count);
      Shape::barrier(team);
      const WaveBits waves = arrivals.survey(tile, number, count, unweighted);
      if (waves.insonify != 0) add_elements(team, tile, number, first, waves);
      insonified = insonified || waves.insonify != 0;
      Shape::barrier(team);
    }
    if (insonified || !output.accumulates) output.store(team, tile.unhoisted(), number);
    Shape::barrier(team);  // the same threads and memory may go on to another tile
  }

  template <class Team>
  PAIRFOLD_INLINE void add_elements(const Team& team, const Scratch& tile, std::int64_t number,
                                    int first_wave, WaveBits waves) const {
    const int slots = tile.slot_count();
    int rounds = 0;
    for (int group = 0; group < ranges.extent(1); ++group) {
      const ElementRange range = ranges(number, group);
      for (int first = range.begin; first < range.end; first += slots) {
        output.prefetch(number, rounds++);
        add_round(team, tile.unhoisted(),
                  {group * group_elements + first, smaller(slots, range.end - first),
                   range.inner_begin - first, range.inner_end - first},
                  first_wave, waves);
      }
    }
  }

  template <class Team>
  PAIRFOLD_INLINE void add_round(const Team& team, const Scratch& tile, Round round, int first_wave,
                                 WaveBits waves) const {
    const bool has_factors = !Sums::finds_carriers(tile) || echoes.aperture.tapers() ||
                             backends::count_bits(waves.insonify) > 1;
    bool has_returns = false;
    for (unsigned left = waves.insonify; left != 0; left &= left - 1) {
      round.place = backends::lowest_bit(left);
      round.wave = first_wave + round.place;
      round.plain = (waves.plain >> round.place & 1) != 0;
      int begin = 0;
      int end = round.count;
      while (begin < end && echoes.channel_of(round, begin) < 0) ++begin;
      while (begin < end && echoes.channel_of(round, end - 1) < 0) --end;
      if (begin == end) continue;

      if (has_returns) {
        echoes.template locate<false>(team, tile, round);
      } else {
        echoes.template locate<true>(team, tile, round);
        if (has_factors) echoes.find_factors(team, tile, round);
        has_returns = true;
      }
      Shape::barrier(team);
      const Real* const traces = tile.traces.at(round.wave, 0, -tile.traces.margin);
      Sums{tile, tile.arrivals[round.place], traces, begin, end}.add(team, has_factors);
      Shape::barrier(team);
    }
  }
};

}  // namespace pairfold::bf
