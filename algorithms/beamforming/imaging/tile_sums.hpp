// The tuning of delay-and-sum: how a tile of pixels lies in a team's scratch memory, and the loops
// that add its echoes up with their lanes over the frames.
#pragma once

#include <cstring>

#include <pairfold/detail/lanes.hpp>

#include "beamforming/signal/traces.hpp"
#include "echo.hpp"

namespace pairfold::bf {

template <class Real, class Shape>
struct TileSums {
  using ByPixel = Real[tile_pixels];
  using Arrivals = detail::Lanes<Arrival<Real>, tile_pixels>;

  /// Of one element: a exp(2 pi i f t), and where t is in the traces.
  struct Echoes {
    ByPixel fraction, real, imaginary;
    int offset[tile_pixels];
  };

  static constexpr int alignment = 64;

  const Taps<Real>& taps;
  const Traces<Real>& traces;
  Arrivals* arrivals = nullptr;
  Real* sums = nullptr;        ///< [share][pixel][part][lane]
  Echoes* echoes = nullptr;    ///< [slot]
  ByPixel* weights = nullptr;  ///< [slot][tap]

  /// Threads that the pixels and frames leave over divide the elements.
  KOKKOS_FUNCTION int shares() const {
    return larger(Shape::threads / tile_pixels / traces.lanes, 1);
  }
  KOKKOS_FUNCTION int size() const { return shares() * tile_pixels * traces.parts * traces.lanes; }
  KOKKOS_FUNCTION int slot_bytes() const {
    return sizeof(Echoes) + (taps.terms > 0 ? taps.count : 0) * sizeof(ByPixel);
  }
  /// The elements of one round: as many as keep a team within 32 KiB.
  KOKKOS_FUNCTION int slots() const { return smaller(group_elements, 13312 / slot_bytes()); }
  KOKKOS_FUNCTION int bytes() const {
    return sizeof(Arrivals) + size() * sizeof(Real) + slots() * slot_bytes();
  }

  template <class Team>
  PAIRFOLD_INLINE void start(const Team& team) {
    arrivals = static_cast<Arrivals*>(team.team_scratch(0).get_shmem_aligned(bytes(), alignment));
    sums = reinterpret_cast<Real*>(arrivals + 1);
    echoes = reinterpret_cast<Echoes*>(sums + size());
    weights = reinterpret_cast<ByPixel*>(echoes + slots());
    Shape::for_each_cell(team, 1, size(), [&](int, int at) { sums[at] = 0; });
  }

  PAIRFOLD_INLINE Arrival<Real> arrival(std::int64_t p) const {
    return detail::lane_of(*arrivals, static_cast<int>(p));
  }

  PAIRFOLD_INLINE Real sum(int p, int part, std::int64_t frame) const {
    const auto of = [&](int share) {
      return sums[((share * tile_pixels + p) * traces.parts + part) * std::int64_t{traces.lanes} +
                  frame];
    };
    Real total = of(0);
    for (int share = 1; share < shares(); ++share) total += of(share);
    return total;
  }

  /// Adds the echoes in the first `count` slots.
  template <class Team>
  PAIRFOLD_INLINE void add_echoes(const Team& team, int count) const {
    if (traces.parts == 2) {
      taps.terms > 0 ? add_lanes<2, true>(team, count) : add_lanes<2, false>(team, count);
    } else {
      taps.terms > 0 ? add_lanes<1, true>(team, count) : add_lanes<1, false>(team, count);
    }
  }

 private:
  template <int Parts, bool Weighed, class Team>
  PAIRFOLD_INLINE void add_lanes(const Team& team, int count) const {
    constexpr int width = backends::pack_width<Shape, Real>;
    if constexpr (width > 1) {
      constexpr int narrow = smaller<int>(width, frame_run_bytes / sizeof(Real));
      int lane = add_runs<Parts, Weighed, width, 4>(count, 0);
      lane = add_runs<Parts, Weighed, width, 2>(count, lane);
      add_runs<Parts, Weighed, narrow, 1>(count, lane);
      if (traces.lanes == 1) add_lone_frame<Parts, Weighed>(count);
    } else {
      Shape::for_each_cell(team, shares() * tile_pixels, traces.lanes, [&](int row, int lane) {
        add<Parts, Weighed, 1, 1>(count, row % tile_pixels, lane, row / tile_pixels);
      });
    }
  }

  /// From `lane` on, as long as Count packs of frames are left. Returns where that ends.
  template <int Parts, bool Weighed, int Width, int Count>
  PAIRFOLD_INLINE int add_runs(int count, int lane) const {
    for (; lane + Count * Width <= traces.lanes; lane += Count * Width) {
      for (int p = 0; p < tile_pixels; ++p) add<Parts, Weighed, Width, Count>(count, p, lane);
    }
    return lane;
  }

  /// sum += a exp(2 pi i f t) trace(t), for one pixel and Count packs of frames.
  template <int Parts, bool Weighed, int Width, int Count>
  PAIRFOLD_INLINE void add(int count, int p, int lane, int share = 0) const {
    using Packs = backends::Packs<Real, Width>;
    using Pack = typename Packs::Pack;
    const std::int64_t lanes = traces.lanes;
    const std::int64_t row = traces.row_stride;
    const auto place = [&](int i) { return i % Parts * lanes + i / Parts * Width; };
    Real* const kept = sums + (share * tile_pixels + p) * Parts * lanes + lane;
    Pack sum[Count * Parts];
    detail::unroll<Count * Parts>([&](int i) { sum[i] = Packs::load(kept + place(i)); });
    // With few packs, each sum would wait for its last multiply-add. The sines then get their own.
    constexpr bool apart = Parts == 2 && Width > 1 && Count < 4;
    Pack spare[Count * Parts] = {};
    Pack(&by_sine)[Count * Parts] = apart ? spare : sum;

    for (int slot = share; slot < count; slot += shares()) {
      const Echoes& echo = echoes[slot];
      const Real* const trace = traces.data + echo.offset[p] + lane;
      Pack weighed[Count * Parts] = {};
      for (int tap = 0; Weighed && tap < taps.count; ++tap) {
        const Real weight = weights[slot * taps.count + tap][p];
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
        [&](int i) { Packs::store(kept + place(i), apart ? sum[i] + spare[i] : sum[i]); });
  }

  /// The same for one frame, with the lanes over the pixels.
  template <int Parts, bool Weighed>
  PAIRFOLD_INLINE void add_lone_frame(int count) const {
    const auto each = [](const auto& body) {
      backends::for_each_independent(0, tile_pixels, body);
    };
    Real sum[Parts][tile_pixels] = {};
    for (int slot = 0; slot < count; ++slot) {
      const Echoes& echo = echoes[slot];
      const auto gather = [&](int tap, Real(&to)[tile_pixels][Parts]) {
        const Real* const row = traces.data + std::int64_t{tap} * traces.row_stride;
        detail::unroll<tile_pixels>(
            [&](int p) { memcpy(to[p], row + echo.offset[p], sizeof to[p]); });
      };
      Real before[tile_pixels][Parts];
      Real after[tile_pixels][Parts];
      Real weighed[Parts][tile_pixels] = {};
      for (int tap = 0; Weighed && tap < taps.count; ++tap) {
        const Real* const of_tap = weights[slot * taps.count + tap];
        gather(tap, before);
        each([&](std::int64_t p) {
          detail::unroll<Parts>([&](int part) { weighed[part][p] += of_tap[p] * before[p][part]; });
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
      detail::unroll<Parts>([&](int part) { sums[p * Parts + part] += sum[part][p]; });
    });
  }
};

}  // namespace pairfold::bf
