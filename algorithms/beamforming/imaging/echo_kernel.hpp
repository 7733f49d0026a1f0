// Delay-and-sum of a pass's waves, whose terms are in echo.hpp. A team owns a tile of pixels, and
// takes a few elements at a time. It finds the ways back to them once, and then for each wave finds
// where the echoes lie in the traces, and folds them.
#pragma once

#include <pairfold/backends/streaming.hpp>

#include "tile_sums.hpp"

namespace pairfold::bf {

template <class Real, class Shape>
struct EchoKernel {
  using Scratch = Tile<Real, Shape>;

  Pixels pixels;
  Span<const ElementRange, 2> ranges;
  Span<const RangeBounds, 1> bounds;
  const Element<Real>* elements;
  const Wavefront* waves;
  Span<const int, 2> channels;
  Aperture<Real> aperture;
  Clock clock;
  Scratch layout;
  Span<Real, 3> image;  ///< [pixel, frame, part]
  bool accumulates;

  std::size_t scratch_bytes() const { return layout.bytes() + Scratch::alignment; }

  /// The pixels that one thread takes.
  static constexpr int run = Shape::run(tile_pixels);

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t number) const {
    Scratch tile = layout;
    tile.start(team);
    Shape::for_each_cell(team, 1, tile_pixels / run, [&](int, int begin) {
      const double scale = clock.samples_per_metre;
      const auto& x = pixels.tiles[number].along;
      backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
        tile.positions->store(p, Vec<Real, 3>::from([&](int d) { return x[d][p] * scale; }));
      });
    });
    for (int first = 0; first < tile.traces.waves; first += tile.wave_count()) {
      const int count = smaller(tile.wave_count(), tile.traces.waves - first);
      find_arrivals(team, tile, number, first, count);
      Shape::barrier(team);
      add_waves(team, tile, number, first, survey(tile, count, bounds(number)));
      Shape::barrier(team);
    }
    store(team, tile, number * tile_pixels);
    Shape::barrier(team);  // the same threads and memory may go on to another tile
  }

  template <class Team>
  PAIRFOLD_INLINE void find_arrivals(const Team& team, const Scratch& tile, std::int64_t number,
                                     int first_wave, int count) const {
    Shape::for_each_cell(team, count, tile_pixels / run, [&](int v, int begin) {
      const Wavefront& wave = waves[first_wave + v];
      double paths[run];
      auto& arrivals = tile.arrivals[v];
      const auto& x = pixels.tiles[number].along;
      const auto follow = [&](Wave::Kind kind) {
        backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
          const std::int64_t place = number * tile_pixels + p;
          Position pixel{x[0][p], x[1][p], x[2][p]};
          paths[p - begin] = wave.path_as(kind, pixel, place);
          arrivals.weight[p] =
              kind == Wave::Kind::focused ? wave.weight(pixel) * wave.table[place] : 1;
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

  /// A bit for each of a tile's waves.
  struct WaveBits {
    unsigned insonify = 0;  ///< It serves any pixel.
    unsigned plain = 0;     ///< Its echoes at the inner elements are all heard, and need no weight.
  };

  PAIRFOLD_INLINE WaveBits survey(const Scratch& tile, int count, RangeBounds ends) const {
    const auto nearest = static_cast<Real>(ends.nearest * clock.samples_per_metre);
    const auto farthest = static_cast<Real>(ends.farthest * clock.samples_per_metre);
    const bool unweighted = !aperture.tapers() && tile.fold == Fold::sum;
    WaveBits bits;
    for (int v = 0; v < count; ++v) {
      int served = 0;
      int covered = 0;
      backends::for_each_lane<tile_pixels>([&](int p) {
        Arrival<Real> arrival = detail::lane_of(tile.arrivals[v].times, p);
        served += tile.arrivals[v].weight[p] > 0 ? 1 : 0;
        covered += (arrival.earliest <= nearest) & (arrival.latest >= farthest) ? 1 : 0;
      });
      bits.insonify |= served > 0 ? 1U << v : 0;
      bits.plain |= unweighted && covered == tile_pixels && farthest < longest_range ? 1U << v : 0;
    }
    return bits;
  }

  /// Some neighbouring elements, and one wave.
  struct Round {
    int element;  ///< Of slot 0.
    int count;
    int inner_begin;  ///< The slots whose apertures hold the whole tile.
    int inner_end;
    bool plain;
    int wave;
    const typename Scratch::Arrivals& arrivals;
  };

  template <class Team>
  PAIRFOLD_INLINE void add_waves(const Team& team, const Scratch& tile, std::int64_t number,
                                 int first_wave, WaveBits bits) const {
    using Sums = TileSums<Real, Shape>;
    const bool has_factors =
        !Sums::finds_carriers(tile) || aperture.tapers() || backends::count_bits(bits.insonify) > 1;
    const int slots = tile.slot_count();
    int rounds = 0;
    for (int group = 0; bits.insonify != 0 && group < ranges.extent(1); ++group) {
      const ElementRange range = ranges(number, group);
      for (int first = range.begin; first < range.end; first += slots) {
        const int e = group * group_elements + first;
        const int count = smaller(slots, range.end - first);
        prefetch_image(number, rounds++);
        bool has_returns = false;
        for (unsigned left = bits.insonify; left != 0; left &= left - 1) {
          const int v = backends::lowest_bit(left);
          const Round round{e,
                            count,
                            range.inner_begin - first,
                            range.inner_end - first,
                            (bits.plain >> v & 1) != 0,
                            first_wave + v,
                            tile.arrivals[v]};
          int begin = 0;
          int end = count;
          while (begin < end && channel_of(round.wave, e + begin) < 0) ++begin;
          while (begin < end && channel_of(round.wave, e + end - 1) < 0) --end;
          if (begin == end) continue;
          if (has_returns) {
            locate_echoes<false>(team, tile, round);
          } else {
            locate_echoes<true>(team, tile, round);
            if (has_factors) find_factors(team, tile, round);
          }
          has_returns = true;
          Shape::barrier(team);
          const Real* const traces = tile.traces.at(round.wave, 0, -tile.traces.margin);
          Sums{tile, round.arrivals, traces, begin, end}.add(team, has_factors);
          Shape::barrier(team);
        }
      }
    }
  }

  PAIRFOLD_INLINE int channel_of(int wave, int element) const {
    return channels.extent(0) == 0 ? element : channels(wave, element);
  }

  /// The first wave also finds the ways back, and leaves their depths in the slots' weights.
  template <bool FindsReturns, class Team>
  PAIRFOLD_INLINE void locate_echoes(const Team& team, const Scratch& tile,
                                     const Round& round) const {
    const Taps<Real> taps = tile.taps;
    Shape::for_each_cell(team, round.count, tile_pixels / run, [&](int number, int begin) {
      auto& slot = tile.slots[number];
      const Element<Real> element = elements[round.element + number];
      const int channel = channel_of(round.wave, round.element + number);
      const unsigned start = channel * tile.traces.channel_rows + tile.traces.margin;
      const unsigned recorded = channel < 0 ? 0 : ~0U;
      // Rounding must not put an inner element outside, since a later wave may not check.
      const bool inner = number >= round.inner_begin && number < round.inner_end;
      const Aperture<Real> cone = inner ? aperture.without_bounds() : aperture;
      const auto locate = [&](bool checks) {
        // GCC would keep a const struct in memory, and then not vectorise this.
        backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
          if constexpr (FindsReturns) {
            Return<Real> way(element, detail::lane_of(*tile.positions, p));
            slot.range[p] = checks ? way.range_within(cone) : way.range;
            if (checks) slot.weight[p] = way.depth;
          }
          Echo<Real> echo = echo_from(slot.range[p], detail::lane_of(round.arrivals.times, p));
          const unsigned row = start + echo.sample;
          slot.row[p] = checks ? (echo.heard ? row & recorded : 0) : row;
          slot.fraction[p] = echo.fraction;
        });
      };
      inner&& round.plain&& channel >= 0 ? locate(false) : locate(true);
      for (int tap = 0; taps.terms > 0 && tap < taps.count; ++tap) {
        taps.template weigh<run, backends::pack_width<Shape, Real>>(
            tap, slot.fraction + begin, tile.tap_weights[number * taps.count + tap] + begin);
      }
    });
  }

  /// The weights and the factors, with the wave's own unless several waves may share them. Each
  /// thread keeps the cells that it has located, so needs no barrier.
  template <class Team>
  PAIRFOLD_INLINE void find_factors(const Team& team, const Scratch& tile,
                                    const Round& round) const {
    const Aperture<Real> cone = aperture;
    const Real turns_per_sample = tile.turns_per_sample;
    Shape::for_each_cell(team, round.count, tile_pixels / run, [&](int number, int begin) {
      auto& slot = tile.slots[number];
      const auto each = [&](const auto& body) {
        backends::for_each_independent(begin, begin + run, body);
      };
      if (cone.tapers()) {
        each([&](std::int64_t p) {
          const Real weight = cone.weight(slot.weight[p], slot.range[p]);
          slot.weight[p] = slot.range[p] == unheard ? 0 : weight;
        });
      } else {
        each([&](std::int64_t p) { slot.weight[p] = 1; });
      }
      const auto find = [&](bool with_wave, bool ratios) {
        each([&](std::int64_t p) {
          const Real turns =
              with_wave ? detail::lane_of(round.arrivals.times, p).turns : Real{-0.0};
          if (with_wave) slot.weight[p] *= round.arrivals.weight[p];
          const Real rest = ratios ? 1 - slot.fraction[p] : 1;
          if (ratios) slot.fraction[p] /= rest;
          Phasor<Real> factor =
              carrier<Real>(turns_per_sample * slot.range[p] + turns) * (slot.weight[p] * rest);
          slot.real[p] = factor.re;
          slot.imaginary[p] = factor.im;
        });
      };
      if (TileSums<Real, Shape>::takes_ratios(tile)) return find(true, true);
      tile.traces.lanes > 1 ? find(true, false) : find(false, false);
    });
  }

  /// A CPU would otherwise wait for the image at the end. It fetches a few pixels in each round.
  PAIRFOLD_INLINE void prefetch_image(std::int64_t number, int round) const {
    constexpr int few = 8;
    if (run == 1 || few * round >= tile_pixels || image.extent(1) == 1 || image.stride(1) != 2)
      return;
    const std::int64_t first = number * tile_pixels + std::int64_t{few} * round;
    for (std::int64_t place = first; place < smaller(first + few, pixels.count()); ++place) {
      for (std::int64_t frame = 0; frame < image.extent(1); frame += 32 / sizeof(Real)) {
        backends::prefetch(&image(pixels.order(place), frame, 0));
      }
    }
  }

  template <class Team>
  PAIRFOLD_INLINE void store(const Team& team, const Scratch& tile, std::int64_t first) const {
    const auto count = static_cast<int>(smaller<std::int64_t>(tile_pixels, pixels.count() - first));
    const int frames = Shape::run(tile.traces.frames);
    const bool complex = image.extent(2) == 2;
    const auto each_pixel = [&](const auto& body) {
      Shape::for_each_cell(team, count, tile.traces.frames / frames, [&](int p, int begin) {
        body(&image(pixels.order(first + p), 0, 0), p, begin);
      });
    };
    const auto write = [&](Real& out, Real value) { out = accumulates ? out + value : value; };
    const auto write_sum = [&](Real* pixel, int p, std::int64_t frame) {
      detail::unroll<2>(
          [&](int part) { write(pixel[2 * frame + part], tile.total(part, p, frame)); });
    };
    if (complex && tile.fold == Fold::sum && tile.traces.frames == 1) {
      each_pixel([&](Real* pixel, int p, int) { write_sum(pixel, p, 0); });
    } else if (complex && tile.fold == Fold::sum && image.stride(1) == 2) {  // which vectorises
      each_pixel([&](Real* pixel, int p, int begin) {
        backends::for_each_independent(begin, begin + frames,
                                       [&](std::int64_t frame) { write_sum(pixel, p, frame); });
      });
    } else {
      each_pixel([&](Real* pixel, int p, int begin) {
        for (int frame = begin; frame < begin + frames; ++frame) {
          const Phasor<Real> value = value_of(tile, p, frame);
          write(pixel[frame * image.stride(1)], value.re);
          if (complex) write(pixel[frame * image.stride(1) + 1], value.im);
        }
      });
    }
  }

  PAIRFOLD_INLINE static Phasor<Real> value_of(const Scratch& tile, int p, int frame) {
    switch (tile.fold) {
      case Fold::coherence_factor:
        return tile.template value<CoherenceFactor<Real, 1>>(p, frame);
      case Fold::multiply_and_sum:
        return tile.template value<MultiplyAndSum<Real, 1>>(p, frame);
      default:
        return {tile.total(0, p, frame), tile.total(tile.traces.parts - 1, p, frame)};
    }
  }
};

}  // namespace pairfold::bf
