// From a tile's totals to the image.
#pragma once

#include <pairfold/backends/streaming.hpp>

#include "tile.hpp"

namespace pairfold::bf {

template <class Real, class Shape>
struct TileOutput {
  using Scratch = Tile<Real, Shape>;
  static constexpr int run = Scratch::run;

  Span<Real, 3> image;  ///< [pixel, frame, part]
  Span<const Index, 1> order;
  bool accumulates;

  /// A CPU would otherwise wait for the image at the end. It fetches a few pixels in each round.
  PAIRFOLD_INLINE void prefetch(std::int64_t number, int round) const {
    constexpr int few = 8;
    if (run == 1 || few * round >= tile_pixels || image.extent(1) == 1 || image.stride(1) != 2)
      return;
    const std::int64_t first = number * tile_pixels + std::int64_t{few} * round;
    for (std::int64_t place = first; place < smaller(first + few, order.size()); ++place) {
      for (std::int64_t frame = 0; frame < image.extent(1); frame += 32 / sizeof(Real)) {
        backends::prefetch(&image(order(place), frame, 0));
      }
    }
  }

  template <class Team>
  PAIRFOLD_INLINE void store(const Team& team, const Scratch& tile, std::int64_t number) const {
    const std::int64_t first = number * tile_pixels;
    const auto count = static_cast<int>(smaller<std::int64_t>(tile_pixels, order.size() - first));
    const int frames = Shape::run(tile.traces.frames);
    const bool complex = image.extent(2) == 2;
    const auto each_pixel = [&](const auto& body) {
      Shape::for_each_cell(team, count, tile.traces.frames / frames, [&](int p, int begin) {
        body(&image(order(first + p), 0, 0), p, begin);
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
