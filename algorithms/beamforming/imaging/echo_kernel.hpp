// Delay-and-sum of one wave, whose terms are in echo.hpp. A team owns a tile of pixels, and takes a
// few elements at a time: it finds where their echoes lie in the traces, and then adds them up.
#pragma once

#include "tile_sums.hpp"

namespace pairfold::bf {

template <class Real, class Shape>
struct EchoKernel {
  using Tile = TileSums<Real, Shape>;

  Pixels pixels;
  Span<const ElementRange, 2> ranges;
  const Element<Real>* elements;
  Wavefront wave;
  Aperture<Real> aperture;
  Clock clock;
  Taps<Real> taps;  ///< Without coefficients, 2 taps are linear and 1 is the nearest sample.
  Traces<Real> traces;
  Span<Real, 3> image;  ///< [pixel, frame, part]
  bool accumulates;

  std::size_t scratch_bytes() const { return Tile{taps, traces}.bytes() + Tile::alignment; }

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t number) const {
    Tile tile{taps, traces};
    tile.start(team);
    Shape::for_each_cell(team, 1, tile_pixels, [&](int, int p) {
      const Index place = pixels.clamped(number * tile_pixels + p);
      tile.arrivals->store(p, arrival_at(pixels.positions(place), place, wave, clock, taps));
    });
    Shape::barrier(team);

    const int round = tile.slots();
    const bool insonified = is_insonified(tile);
    for (int group = 0; insonified && group < ranges.extent(1); ++group) {
      const ElementRange range = ranges(number, group);
      for (int first = range.begin; first < range.end; first += round) {
        const int count = smaller(round, range.end - first);
        locate_echoes(team, tile, group * group_elements + first, count);
        Shape::barrier(team);
        tile.add_echoes(team, count);
        Shape::barrier(team);
      }
    }
    if (insonified || !accumulates) store(team, tile, number * tile_pixels);
    Shape::barrier(team);  // the same threads and memory may go on to another tile
  }

  PAIRFOLD_INLINE static bool is_insonified(const Tile& tile) {
    for (int p = 0; p < tile_pixels; ++p) {
      if (tile.arrival(p).weight > 0) return true;
    }
    return false;
  }

  /// The pixels that one thread takes.
  static constexpr int run = Shape::run(tile_pixels);

  template <class Team>
  PAIRFOLD_INLINE void locate_echoes(const Team& team, const Tile& tile, int first,
                                     int count) const {
    Shape::for_each_cell(team, count, tile_pixels / run, [&](int slot, int p) {
      locate(tile, first + slot, p, tile.echoes[slot]);
      for (int tap = 0; taps.terms > 0 && tap < taps.count; ++tap) {
        taps.template weigh<run, backends::pack_width<Shape, Real>>(
            tap, tile.echoes[slot].fraction + p, tile.weights[slot * taps.count + tap] + p);
      }
    });
    if (traces.parts == 1) return;
    // In a loop of its own, whose short chains can overlap. Each thread keeps its cells.
    const auto turns_per_sample = static_cast<Real>(clock.turns_per_sample);
    Shape::for_each_cell(team, count, tile_pixels / run, [&](int slot, int begin) {
      typename Tile::Echoes& echoes = tile.echoes[slot];
      backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
        const Phasor<Real> factor =
            carrier_at(echoes.imaginary[p], tile.arrival(p), turns_per_sample) * echoes.real[p];
        echoes.real[p] = factor.re;
        echoes.imaginary[p] = factor.im;
      });
    });
  }

  /// Leaves the aperture's weight in `real`, and the range in `imaginary`. An echo that is not
  /// heard reads rows of zeros.
  PAIRFOLD_INLINE void locate(const Tile& tile, int e, int begin,
                              typename Tile::Echoes& echoes) const {
    const Element<Real> element = elements[e];
    const Aperture<Real> cone = aperture;
    const Real between_samples = taps.count > 1 ? 1 : 0;
    const int column = e * traces.parts * traces.lanes;
    const int row_stride = traces.row_stride;
    Real depth[run];
    backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
      const Echo<Real> echo = echo_at(element, cone, tile.arrival(p));
      depth[p - begin] = echo.depth;
      echoes.real[p] = echo.heard ? 1 : 0;
      echoes.imaginary[p] = echo.range;
      echoes.offset[p] = (echo.heard ? echo.sample : -traces.spare_rows) * row_stride + column;
      echoes.fraction[p] = between_samples * echo.fraction;
    });
    if (!cone.tapers()) return;
    backends::for_each_independent(begin, begin + run, [&](std::int64_t p) {
      const Real tapered = cone.weight(depth[p - begin], echoes.imaginary[p]);
      echoes.real[p] = echoes.real[p] > 0 ? tapered : 0;
    });
  }

  template <class Team>
  PAIRFOLD_INLINE void store(const Team& team, const Tile& tile, std::int64_t first) const {
    const auto count = static_cast<int>(smaller<std::int64_t>(tile_pixels, pixels.count() - first));
    const int frames = Shape::run(traces.frames);
    const bool interleaved = image.extent(2) == 2 && image.stride(1) == 2;
    Shape::for_each_cell(team, count, traces.frames / frames, [&](int p, int begin) {
      Real* const pixel = &image(pixels.order(first + p), 0, 0);
      const Real weight = tile.arrival(p).weight;
      const auto write = [&](Real* out, int part, std::int64_t frame) {
        out[part] = (accumulates ? out[part] : 0) + weight * tile.sum(p, part, frame);
      };
      if (interleaved) {  // which vectorises
        return backends::for_each_independent(begin, begin + frames, [&](std::int64_t frame) {
          detail::unroll<2>([&](int part) { write(pixel + 2 * frame, part, frame); });
        });
      }
      for (int frame = begin; frame < begin + frames; ++frame) {
        for (int part = 0; part < image.extent(2); ++part)
          write(pixel + frame * image.stride(1), part, frame);
      }
    });
  }
};

}  // namespace pairfold::bf
