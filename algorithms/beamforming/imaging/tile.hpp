// How a tile of pixels lies in a team's scratch memory.
#pragma once

#include <pairfold/detail/lanes.hpp>

#include "beamforming/signal/traces.hpp"
#include "folds.hpp"

namespace pairfold::bf {

template <class Real, class Shape>
struct Tile {
  using ByPixel = Real[tile_pixels];
  using Positions = detail::Lanes<Vec<Real, 3>, tile_pixels>;
  /// Of one wave. Its factor is w_v exp(2 pi i f t_v).
  struct Arrivals {
    detail::Lanes<Arrival<Real>, tile_pixels> times;
    ByPixel weight, real, imaginary;
  };

  /// Of one element. The first four serve all waves, and the others are the present wave's.
  struct Slot {
    ByPixel range, weight, real, imaginary;
    ByPixel fraction;
    unsigned row[tile_pixels];  ///< Of the wave's traces.
  };

  static constexpr int alignment = 64;
  /// The pixels that one thread takes.
  static constexpr int run = Shape::run(tile_pixels);

  Taps<Real> taps;  ///< Without coefficients they are linear, which only a plain sum takes.
  Traces<Real> traces;
  Fold fold;
  Real turns_per_sample;
  Positions* positions = nullptr;
  Arrivals* arrivals = nullptr;  ///< [wave]
  Real* totals = nullptr;
  Slot* slots = nullptr;
  ByPixel* tap_weights = nullptr;  ///< [slot][tap]

  /// Threads that the pixels and frames leave over divide the elements.
  KOKKOS_FUNCTION int shares() const {
    return Shape::threads > tile_pixels ? larger(Shape::threads / tile_pixels / traces.lanes, 1)
                                        : 1;
  }
  /// Totals lie as [share][which][pixel][lane].
  KOKKOS_FUNCTION int total_stride() const { return tile_pixels * traces.lanes; }
  KOKKOS_FUNCTION int share_stride() const {
    return totals_of(fold, traces.parts) * total_stride();
  }

  /// The waves that share the ways back. Several frames make those cheap, and need the room.
  KOKKOS_FUNCTION int wave_count() const { return traces.lanes > 1 ? 1 : smaller(traces.waves, 8); }

  /// The elements of one round: as many as keep a team within 32 KiB.
  KOKKOS_FUNCTION int slot_count() const {
    return smaller(group_elements, (32000 - fixed_bytes()) / slot_bytes());
  }
  KOKKOS_FUNCTION int bytes() const { return fixed_bytes() + slot_count() * slot_bytes(); }

  template <class Team>
  PAIRFOLD_INLINE void start(const Team& team) {
    positions = static_cast<Positions*>(team.team_scratch(0).get_shmem_aligned(bytes(), alignment));
    arrivals = reinterpret_cast<Arrivals*>(positions + 1);
    totals = reinterpret_cast<Real*>(arrivals + wave_count());
    slots = reinterpret_cast<Slot*>(totals + shares() * share_stride());
    tap_weights = reinterpret_cast<ByPixel*>(slots + slot_count());
    Shape::for_each_cell(team, 1, shares() * share_stride(), [&](int, int at) { totals[at] = 0; });
  }

  /// The same, but a GPU finds its addresses anew, where it would keep them all in registers.
  PAIRFOLD_INLINE Tile unhoisted() const {
    Tile copy = *this;
    copy.traces.lanes = backends::unhoisted(traces.lanes);
    copy.taps.count = backends::unhoisted(taps.count);
    return copy;
  }

  PAIRFOLD_INLINE Real total(int which, int p, std::int64_t frame) const {
    const Real* const first = totals + which * total_stride() + p * traces.lanes + frame;
    Real sum = *first;
    PAIRFOLD_KEEP_ROLLED
    for (int share = 1; share < shares(); ++share) sum += first[share * share_stride()];
    return sum;
  }

  /// Of a fold that is not a plain sum.
  template <class Folded>
  PAIRFOLD_INLINE Phasor<Real> value(int p, std::int64_t frame) const {
    Real all[Folded::totals];
    detail::unroll<Folded::totals>([&](int which) { all[which] = total(which, p, frame); });
    return Folded::value(all);
  }

 private:
  KOKKOS_FUNCTION int fixed_bytes() const {
    return sizeof(Positions) + wave_count() * sizeof(Arrivals) +
           shares() * share_stride() * sizeof(Real);
  }
  KOKKOS_FUNCTION int slot_bytes() const {
    return sizeof(Slot) + (taps.terms > 0 ? taps.count : 0) * sizeof(ByPixel);
  }
};

}  // namespace pairfold::bf
