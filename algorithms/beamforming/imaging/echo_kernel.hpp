// Delay-and-sum of one wave. A team owns a tile of pixels, and takes a few elements at a time in
// two steps. With its lanes over the pixels, it finds where each echo lies in the traces. Then,
// with its lanes over the frames, it adds those echoes up.
#pragma once

#include <cstring>

#include <pairfold/backends/in_register.hpp>

#include "geometry.hpp"
#include "beamforming/signal/interpolation.hpp"
#include "beamforming/signal/traces.hpp"

namespace pairfold::bf {

/// From distances to places in the traces, and to the phase of their carrier.
struct Clock {
  double samples_per_metre;
  double start;  ///< Of the record, in samples.
  double last;   ///< The last position that counts as recorded.
  double turns_per_sample;
  double turns_at_start;
};

/// A team's scratch memory. Lengths are in samples.
template <class Real>
struct TileMemory {
  using ByPixel = Real[tile_pixels];

  /// The wave's arrival is found in double, and split so that float loses none of it.
  struct Tile {
    ByPixel position[3];
    ByPixel fraction, earliest, latest, turns;
    ByPixel weight;  ///< Of the wave.
    int whole[tile_pixels];
  };

  /// Of one element.
  struct Echoes {
    ByPixel fraction, real, imaginary;
    int offset[tile_pixels];
  };

  Tile* tile;
  Real* sums;  ///< [share][pixel][part][lane]
  Echoes* echoes;
  ByPixel* weights;  ///< [slot][tap]
};

template <class Real, class Shape>
struct EchoKernel {
  using Memory = TileMemory<Real>;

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

  /// With few frames, a GPU's threads also divide the elements.
  KOKKOS_FUNCTION int shares() const { return is_cpu<Shape> ? 1 : larger(4 / traces.lanes, 1); }
  KOKKOS_FUNCTION int sums_per_pixel() const { return traces.parts * traces.lanes; }
  KOKKOS_FUNCTION int sum_count() const { return shares() * tile_pixels * sums_per_pixel(); }
  KOKKOS_FUNCTION int slot_bytes() const {
    return sizeof(typename Memory::Echoes) +
           (taps.terms > 0 ? taps.count : 0) * tile_pixels * sizeof(Real);
  }
  /// The elements of one round: as many as keep a team within 32 KiB.
  KOKKOS_FUNCTION int slots() const { return smaller(group_elements, 13312 / slot_bytes()); }
  KOKKOS_FUNCTION int bytes() const {
    return sizeof(typename Memory::Tile) + sum_count() * sizeof(Real) + slots() * slot_bytes();
  }

  static constexpr int alignment = 64;
  std::size_t scratch_bytes() const { return bytes() + alignment; }

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t tile) const {
    Memory memory;
    memory.tile = static_cast<typename Memory::Tile*>(
        team.team_scratch(0).get_shmem_aligned(bytes(), alignment));
    memory.sums = reinterpret_cast<Real*>(memory.tile + 1);
    memory.echoes = reinterpret_cast<typename Memory::Echoes*>(memory.sums + sum_count());
    memory.weights = reinterpret_cast<typename Memory::ByPixel*>(memory.echoes + slots());

    for_each_item<Shape>(team, 1, tile_pixels, [&](int, int p) {
      load_pixel(*memory.tile, p, pixels.clamped(tile * tile_pixels + p));
    });
    for_each_item<Shape>(team, 1, sum_count(), [&](int, int at) { memory.sums[at] = 0; });
    wait_for<Shape>(team);
    const int round = slots();
    const bool insonified = is_insonified(*memory.tile);
    for (int group = 0; insonified && group < ranges.extent(1); ++group) {
      const ElementRange range = ranges(tile, group);
      for (int first = range.begin; first < range.end; first += round) {
        const int count = smaller(round, range.end - first);
        locate_echoes(team, memory, group * group_elements + first, count);
        wait_for<Shape>(team);
        add_echoes(team, memory, count);
        wait_for<Shape>(team);
      }
    }
    if (insonified || !accumulates) store(team, memory, tile * tile_pixels);
    wait_for<Shape>(team);  // on the host, the same threads and memory go on to another tile
  }

  PAIRFOLD_INLINE void load_pixel(typename Memory::Tile& tile, int p, Index place) const {
    const Position x = pixels.positions(place);
    const double arrival = wave.path_to(x, place) * clock.samples_per_metre - clock.start;
    const double whole = std::floor(smaller(larger(-1e9, arrival), 1e9));
    const double turns = arrival * clock.turns_per_sample + clock.turns_at_start;
    detail::unroll<3>(
        [&](int d) { tile.position[d][p] = static_cast<Real>(x[d] * clock.samples_per_metre); });
    tile.whole[p] = static_cast<int>(whole) - taps.lead();
    tile.fraction[p] = static_cast<Real>(arrival - whole) + taps.bias();
    tile.earliest[p] = static_cast<Real>(-arrival);
    // Beyond this range, float could not tell a sample from its neighbours.
    tile.latest[p] = static_cast<Real>(smaller(clock.last - arrival, 1.6e7));
    tile.turns[p] = static_cast<Real>(turns - std::rint(turns));
    tile.weight[p] = 1;
    if (wave.kind != Wave::Kind::focused) return;
    tile.weight[p] = static_cast<Real>(wave.weight(x) * wave.table[place]);
    if (tile.weight[p] == 0) tile.latest[p] = -1;  // so that no echo is read
  }

  PAIRFOLD_INLINE bool is_insonified(const typename Memory::Tile& tile) const {
    for (const Real weight : tile.weight) {
      if (weight > 0) return true;
    }
    return false;
  }

  template <class Team>
  PAIRFOLD_INLINE void locate_echoes(const Team& team, const Memory& memory, int first,
                                     int count) const {
    constexpr int lanes = is_cpu<Shape> ? tile_pixels : 1;
    for_each_item<Shape>(team, count, tile_pixels / lanes, [&](int slot, int p) {
      typename Memory::Echoes& echoes = memory.echoes[slot];
      locate<lanes>(*memory.tile, first + slot, p, echoes);
      for (int tap = 0; taps.terms > 0 && tap < taps.count; ++tap) {
        taps.template weigh<lanes, backends::pack_width<Shape, Real>>(
            tap, echoes.fraction + p, memory.weights[slot * taps.count + tap] + p);
      }
    });
    if (traces.parts == 1) return;
    // In a loop of its own, whose short chains a CPU can overlap. Each thread keeps its items.
    for_each_item<Shape>(team, count, tile_pixels / lanes, [&](int slot, int p) {
      turn_by_carrier<lanes>(*memory.tile, p, memory.echoes[slot]);
    });
  }

  /// The echoes of one element, at Lanes pixels. One that is not heard reads rows of zeros. It
  /// leaves each weight in `real`, and each range in `imaginary`.
  template <int Lanes>
  PAIRFOLD_INLINE void locate(const typename Memory::Tile& tile, int e, int first,
                              typename Memory::Echoes& echoes) const {
    const Element<Real> element = elements[e];
    const Aperture<Real> cone = aperture;
    const Real between_samples = taps.count > 1 ? 1 : 0;
    const int column = e * sums_per_pixel();
    const int row_stride = traces.row_stride;
    Real depth[Lanes];
    const auto each = [&](const auto& body) {
      backends::for_each_independent(0, Lanes, [&](std::int64_t i) { body(i, first + i); });
    };
    each([&](std::int64_t i, std::int64_t p) {
      const auto ray =
          Vec<Real, 3>::from([&](int d) { return tile.position[d][p]; }) - element.position;
      const Real r = std::sqrt(norm2(ray));
      depth[i] = dot(ray, element.normal);
      const bool heard = cone.holds(depth[i], r) & (r >= tile.earliest[p]) & (r <= tile.latest[p]);
      const Real range = heard ? r : 0;
      echoes.real[p] = heard ? 1 : 0;
      echoes.imaginary[p] = range;
      const Real position = range + tile.fraction[p];
      const int whole = static_cast<int>(position);
      const int row = tile.whole[p] + whole;
      echoes.offset[p] = (heard ? row : -traces.spare_rows) * row_stride + column;
      echoes.fraction[p] = between_samples * (position - static_cast<Real>(whole));
    });
    if (!cone.tapers()) return;
    each([&](std::int64_t i, std::int64_t p) {
      const Real tapered = cone.weight(depth[i], echoes.imaginary[p]);
      echoes.real[p] = echoes.real[p] > 0 ? tapered : 0;
    });
  }

  /// From the weight and the range that `locate` leaves, to weight exp(i phase).
  template <int Lanes>
  PAIRFOLD_INLINE void turn_by_carrier(const typename Memory::Tile& tile, int first,
                                       typename Memory::Echoes& echoes) const {
    const auto turns_per_sample = static_cast<Real>(clock.turns_per_sample);
    backends::for_each_independent(first, first + Lanes, [&](std::int64_t p) {
      const Real weight = echoes.real[p];
      const Real range = echoes.imaginary[p];
      const SinCos<Real> phase = sincos_turns(range * turns_per_sample + tile.turns[p]);
      echoes.real[p] = weight * phase.cos;
      echoes.imaginary[p] = weight * phase.sin;
    });
  }

  template <class Team>
  PAIRFOLD_INLINE void add_echoes(const Team& team, const Memory& memory, int count) const {
    if (traces.parts == 2) {
      taps.terms > 0 ? add_lanes<2, true>(team, memory, count)
                     : add_lanes<2, false>(team, memory, count);
    } else {
      taps.terms > 0 ? add_lanes<1, true>(team, memory, count)
                     : add_lanes<1, false>(team, memory, count);
    }
  }

  template <int Parts, bool Weighed, class Team>
  PAIRFOLD_INLINE void add_lanes(const Team& team, const Memory& memory, int count) const {
    if constexpr (is_cpu<Shape>) {
      constexpr int width = backends::pack_width<Shape, Real>;
      constexpr int narrow = smaller<int>(width, frame_run_bytes / sizeof(Real));
      int lane = add_runs<Parts, Weighed, width, 4>(memory, count, 0);
      lane = add_runs<Parts, Weighed, width, 2>(memory, count, lane);
      add_runs<Parts, Weighed, narrow, 1>(memory, count, lane);
      if (width > 1 && traces.lanes == 1) add_lone_frame<Parts, Weighed>(memory, count);
    } else {
      for_each_item<Shape>(team, shares() * tile_pixels, traces.lanes, [&](int row, int lane) {
        add<Parts, Weighed, 1, 1>(memory, count, row % tile_pixels, lane, row / tile_pixels);
      });
    }
  }

  /// From `lane` on, as long as Count packs of frames are left. Returns where that ends.
  template <int Parts, bool Weighed, int Width, int Count>
  PAIRFOLD_INLINE int add_runs(const Memory& memory, int count, int lane) const {
    for (; lane + Count * Width <= traces.lanes; lane += Count * Width) {
      for (int p = 0; p < tile_pixels; ++p)
        add<Parts, Weighed, Width, Count>(memory, count, p, lane);
    }
    return lane;
  }

  /// sum += weight exp(i phase) trace(position), for one pixel and Count packs of frames.
  template <int Parts, bool Weighed, int Width, int Count>
  PAIRFOLD_INLINE void add(const Memory& memory, int count, int p, int lane, int share = 0) const {
    using Packs = backends::Packs<Real, Width>;
    using Pack = typename Packs::Pack;
    const std::int64_t lanes = traces.lanes;
    const std::int64_t row = traces.row_stride;
    const auto place = [&](int i) { return i % Parts * lanes + i / Parts * Width; };
    Real* const sums = memory.sums + (share * tile_pixels + p) * Parts * lanes + lane;
    Pack sum[Count * Parts];
    detail::unroll<Count * Parts>([&](int i) { sum[i] = Packs::load(sums + place(i)); });
    // With few packs, each sum would wait for its last multiply-add. The sines then get their own.
    constexpr bool apart = Parts == 2 && Width > 1 && Count < 4;
    Pack spare[Count * Parts] = {};
    Pack(&by_sine)[Count * Parts] = apart ? spare : sum;

    for (int slot = share; slot < count; slot += shares()) {
      const typename Memory::Echoes& echo = memory.echoes[slot];
      const Real* const trace = traces.data + echo.offset[p] + lane;
      Pack weighed[Count * Parts] = {};
      for (int tap = 0; Weighed && tap < taps.count; ++tap) {
        const Real weight = memory.weights[slot * taps.count + tap][p];
        detail::unroll<Count * Parts>(
            [&](int i) { weighed[i] += weight * Packs::load(trace + tap * row + place(i)); });
      }
      const auto value = [&](int i) {
        if (Weighed) return weighed[i];
        const Pack before = backends::in_register(Packs::load(trace + place(i)));
        return before + echo.fraction[p] * (Packs::load(trace + row + place(i)) - before);
      };
      detail::unroll<Count>([&](int i) {
        if constexpr (Parts == 1) {
          sum[i] += echo.real[p] * value(i);
        } else {
          const Pack real = value(2 * i);
          const Pack imaginary = value(2 * i + 1);
          const Real cos = echo.real[p];
          const Real sin = echo.imaginary[p];
          sum[2 * i] += cos * real;
          sum[2 * i + 1] += cos * imaginary;
          by_sine[2 * i] -= sin * imaginary;
          by_sine[2 * i + 1] += sin * real;
        }
      });
    }
    detail::unroll<Count * Parts>(
        [&](int i) { Packs::store(sums + place(i), apart ? sum[i] + spare[i] : sum[i]); });
  }

  /// The same for one frame on a CPU, whose lanes stay over the pixels.
  template <int Parts, bool Weighed>
  PAIRFOLD_INLINE void add_lone_frame(const Memory& memory, int count) const {
    const auto each = [](const auto& body) {
      backends::for_each_independent(0, tile_pixels, body);
    };
    Real sum[Parts][tile_pixels] = {};
    for (int slot = 0; slot < count; ++slot) {
      const typename Memory::Echoes& echo = memory.echoes[slot];
      const auto gather = [&](int tap, Real(&to)[tile_pixels][Parts]) {
        const Real* const row = traces.data + std::int64_t{tap} * traces.row_stride;
        detail::unroll<tile_pixels>(
            [&](int p) { memcpy(to[p], row + echo.offset[p], sizeof to[p]); });
      };
      Real before[tile_pixels][Parts];
      Real after[tile_pixels][Parts];
      Real weighed[Parts][tile_pixels] = {};
      for (int tap = 0; Weighed && tap < taps.count; ++tap) {
        const Real* const weights = memory.weights[slot * taps.count + tap];
        gather(tap, before);
        each([&](std::int64_t p) {
          detail::unroll<Parts>(
              [&](int part) { weighed[part][p] += weights[p] * before[p][part]; });
        });
      }
      if (!Weighed) {
        gather(0, before);
        gather(1, after);
      }
      each([&](std::int64_t p) {
        const auto value = [&](int part) {
          if (Weighed) return weighed[part][p];
          return before[p][part] + echo.fraction[p] * (after[p][part] - before[p][part]);
        };
        detail::unroll<Parts>([&](int part) { sum[part][p] += echo.real[p] * value(part); });
        if constexpr (Parts == 2) {
          sum[0][p] -= echo.imaginary[p] * value(1);
          sum[1][p] += echo.imaginary[p] * value(0);
        }
      });
    }
    each([&](std::int64_t p) {
      detail::unroll<Parts>([&](int part) { memory.sums[p * Parts + part] += sum[part][p]; });
    });
  }

  template <class Team>
  PAIRFOLD_INLINE void store(const Team& team, const Memory& memory, std::int64_t first) const {
    const auto count = static_cast<int>(smaller<std::int64_t>(tile_pixels, pixels.count() - first));
    const std::int64_t lanes = traces.lanes;
    const auto write = [&](int p, Real weight, Real* out, std::int64_t frame, int part) {
      Real sum = accumulates ? out[part] : 0;
      for (int share = 0; share < shares(); ++share) {
        sum +=
            weight * memory.sums[((share * tile_pixels + p) * traces.parts + part) * lanes + frame];
      }
      out[part] = sum;
    };
    if (is_cpu<Shape> && image.extent(2) == 2 && image.stride(1) == 2) {
      for (int p = 0; p < count; ++p) {
        Real* const out = &image(pixels.order(first + p), 0, 0);
        const Real weight = memory.tile->weight[p];
        backends::for_each_independent(0, traces.frames, [&](std::int64_t frame) {
          detail::unroll<2>([&](int part) { write(p, weight, out + 2 * frame, frame, part); });
        });
      }
      return;
    }
    for_each_item<Shape>(team, count, traces.frames, [&](int p, int frame) {
      Real* const out = &image(pixels.order(first + p), frame, 0);
      const Real weight = memory.tile->weight[p];
      for (int part = 0; part < image.extent(2); ++part) write(p, weight, out, frame, part);
    });
  }
};

}  // namespace pairfold::bf
