// Fills a tile's slots: where the echoes lie in the traces, and their weights and phases.
#pragma once

#include "tile_sums.hpp"

namespace pairfold::bf {

/// Some neighbouring elements, and one wave.
struct Round {
  int element;  ///< Of slot 0.
  int count;
  int inner_begin;  ///< The slots whose apertures hold the whole tile.
  int inner_end;
  int wave = 0;
  int place = 0;  ///< The wave's among the tile's.
  bool plain = false;
};

template <class Real, class Shape>
struct TileEchoes {
  using Scratch = Tile<Real, Shape>;
  static constexpr int run = Scratch::run;

  const Element<Real>* elements;
  Span<const int, 2> channels;
  Aperture<Real> aperture;

  /// It is -1 for an element that is not recorded.
  PAIRFOLD_INLINE int channel_of(const Round& round, int slot) const {
    return channels.extent(0) == 0 ? round.element + slot
                                   : channels(round.wave, round.element + slot);
  }

  /// The first wave also finds the ways back, and leaves their depths in the slots' weights.
  template <bool FindsReturns, class Team>
  PAIRFOLD_INLINE void locate(const Team& team, const Scratch& tile, const Round& round) const {
    const Taps<Real> taps = tile.taps;
    Shape::for_each_cell(team, round.count, tile_pixels / run, [&](int number, int begin) {
      const bool inner = number >= round.inner_begin && number < round.inner_end;
      if (inner && round.plain && channel_of(round, number) >= 0) {
        fill<FindsReturns, false>(tile, round, number, begin, aperture);
      } else {
        // Rounding must not put an inner element outside, since a later wave may not check.
        fill<FindsReturns, true>(tile, round, number, begin,
                                 inner ? aperture.without_bounds() : aperture);
      }
      PAIRFOLD_KEEP_ROLLED
      for (int tap = 0; taps.terms > 0 && tap < taps.count; ++tap) {
        taps.template weigh<run, backends::pack_width<Shape, Real>>(
            tap, tile.slots[number].fraction + begin,
            tile.tap_weights[number * taps.count + tap] + begin);
      }
    });
  }

  /// One slot, for a run of pixels. Without checks, every echo must be heard.
  template <bool FindsReturns, bool Checks>
  PAIRFOLD_INLINE void fill(const Scratch& tile, const Round& round, int number, int begin,
                            Aperture<Real> cone) const {
    auto& slot = tile.slots[number];
    const auto& positions = *tile.positions;
    const auto& arrivals = tile.arrivals[round.place].times;
    const int channel = channel_of(round, number);
    const unsigned start = channel * tile.traces.channel_rows + tile.traces.margin;
    const unsigned recorded = channel < 0 ? 0 : ~0U;
    // GCC would keep a const struct in memory, and then not vectorise this.
    Element<Real> element = elements[round.element + number];
    backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
      if constexpr (FindsReturns) {
        Return<Real> way(element, detail::lane_of(positions, p));
        slot.range[p] = Checks ? way.range_within(cone) : way.range;
        if (Checks) slot.weight[p] = way.depth;
      }
      Echo<Real> echo = echo_from(slot.range[p], detail::lane_of(arrivals, p));
      const unsigned row = start + echo.sample;
      slot.row[p] = Checks ? (echo.heard ? row & recorded : 0) : row;
      slot.fraction[p] = echo.fraction;
    });
  }

  /// The weights and the factors, with the wave's own unless several waves may share them. Each
  /// thread keeps the cells that it has located, so needs no barrier.
  template <class Team>
  PAIRFOLD_INLINE void find_factors(const Team& team, const Scratch& tile,
                                    const Round& round) const {
    const Aperture<Real> cone = aperture;
    const bool takes_ratios = TileSums<Real, Shape>::takes_ratios(tile);
    Shape::for_each_cell(team, round.count, tile_pixels / run, [&](int number, int begin) {
      auto& slot = tile.slots[number];
      if (cone.tapers()) {
        backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
          const Real weight = cone.weight(slot.weight[p], slot.range[p]);
          slot.weight[p] = slot.range[p] == unheard ? 0 : weight;
        });
      }
      if (takes_ratios) return set_factors<true, true>(tile, round, number, begin);
      if (tile.traces.lanes > 1) return set_factors<true, false>(tile, round, number, begin);
      set_factors<false, false>(tile, round, number, begin);
    });
  }

  template <bool WithWave, bool Ratios>
  PAIRFOLD_INLINE void set_factors(const Scratch& tile, const Round& round, int number,
                                   int begin) const {
    auto& slot = tile.slots[number];
    const auto& arrivals = tile.arrivals[round.place];
    const Real turns_per_sample = tile.turns_per_sample;
    const bool tapers = aperture.tapers();
    backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
      Real weight = slot.weight[p];
      Real turns = turns_per_sample * slot.range[p];
      weight = tapers ? weight : 1;
      if (WithWave) {
        weight *= arrivals.weight[p];
        turns += detail::lane_of(arrivals.times, p).turns;
      }
      if (Ratios) {
        const Real rest = 1 - slot.fraction[p];
        slot.fraction[p] /= rest;
        weight *= rest;
      } else {
        slot.weight[p] = weight;
      }
      Phasor<Real> factor = carrier<Real>(turns) * weight;
      slot.real[p] = factor.re;
      slot.imaginary[p] = factor.im;
    });
  }
};

}  // namespace pairfold::bf
