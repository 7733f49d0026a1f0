// Where a tile's pixels are, and when the waves reach them.
#pragma once

#include "tile.hpp"

namespace pairfold::bf {

/// A bit for each of a tile's waves.
struct WaveBits {
  unsigned insonify = 0;  ///< It serves any pixel.
  unsigned plain = 0;     ///< Its echoes at the inner elements are all heard, and need no weight.
};

template <class Real, class Shape>
struct TileArrivals {
  using Scratch = Tile<Real, Shape>;
  static constexpr int run = Scratch::run;

  const TilePositions* positions;
  Span<const RangeBounds, 1> bounds;
  const Wavefront* waves;
  Clock clock;

  template <class Team>
  PAIRFOLD_INLINE void place(const Team& team, const Scratch& tile, std::int64_t number) const {
    Shape::for_each_cell(team, 1, tile_pixels / run, [&](int, int begin) {
      const double scale = clock.samples_per_metre;
      const auto& x = positions[number].along;
      backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
        tile.positions->store(p, Vec<Real, 3>::from([&](int d) { return x[d][p] * scale; }));
      });
    });
  }

  template <class Team>
  PAIRFOLD_INLINE void find(const Team& team, const Scratch& tile, std::int64_t number,
                            int first_wave, int count) const {
    Shape::for_each_cell(team, count, tile_pixels / run, [&](int v, int begin) {
      const Wavefront& wave = waves[first_wave + v];
      double paths[run];
      auto& arrivals = tile.arrivals[v];
      const auto& x = positions[number].along;
      const auto follow = [&](Wave::Kind kind) {
        backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
          const std::int64_t at = number * tile_pixels + p;
          Position pixel{x[0][p], x[1][p], x[2][p]};
          paths[p - begin] = wave.path_as(kind, pixel, at);
          arrivals.weight[p] =
              kind == Wave::Kind::focused ? wave.weight(pixel) * wave.table[at] : 1;
        });
      };
      // A loop for each kind, which then vectorises.
      if (wave.kind == Wave::Kind::plane) {
        follow(Wave::Kind::plane);
      } else if (wave.kind == Wave::Kind::diverging) {
        follow(Wave::Kind::diverging);
      } else if (wave.kind == Wave::Kind::focused) {
        follow(Wave::Kind::focused);
      } else {
        follow(Wave::Kind::arrival_times);
      }
      const Clock times = clock;
      const Taps<Real> taps = tile.taps;
      backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
        Arrival<Real> arrival = arrival_after(paths[p - begin], arrivals.weight[p], times, taps);
        const Phasor<Real> factor = carrier<Real>(arrival.turns) * arrivals.weight[p];
        arrivals.times.store(p, arrival);
        arrivals.real[p] = factor.re;
        arrivals.imaginary[p] = factor.im;
      });
    });
  }

  PAIRFOLD_INLINE WaveBits survey(const Scratch& tile, std::int64_t number, int count,
                                  bool unweighted) const {
    const RangeBounds ends = bounds(number);
    const auto nearest = static_cast<Real>(ends.nearest * clock.samples_per_metre);
    const auto farthest = static_cast<Real>(ends.farthest * clock.samples_per_metre);
    WaveBits bits;
    for (int v = 0; v < count; ++v) {
      int served = 0;
      int covered = 0;
      PAIRFOLD_KEEP_ROLLED
      for (int p = 0; p < tile_pixels; ++p) {
        Arrival<Real> arrival = detail::lane_of(tile.arrivals[v].times, p);
        served += tile.arrivals[v].weight[p] > 0 ? 1 : 0;
        covered += arrival.earliest <= nearest && arrival.latest >= farthest ? 1 : 0;
      }
      bits.insonify |= served > 0 ? 1U << v : 0;
      bits.plain |= unweighted && covered == tile_pixels && farthest < longest_range ? 1U << v : 0;
    }
    return bits;
  }
};

}  // namespace pairfold::bf
