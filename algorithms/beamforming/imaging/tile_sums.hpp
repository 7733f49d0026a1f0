// The tuning of delay-and-sum: the loops that read a tile's echoes from the traces and fold them,
// with their lanes over the frames, or for one frame over the pixels.
#pragma once

#include "tile.hpp"

namespace pairfold::bf {

/// For one wave, and the slots from `begin` up to `end`.
template <class Real, class Shape>
struct TileSums {
  using Slot = typename Tile<Real, Shape>::Slot;

  const Tile<Real, Shape>& tile;
  const typename Tile<Real, Shape>::Arrivals& wave;
  const Real* traces;
  int begin;
  int end;

  /// Whether the sums of a tile can find the carriers from the ranges, in place of the slots'
  /// factors. For one wave and no window that is quicker, as it overlaps with their reading.
  PAIRFOLD_INLINE static bool finds_carriers(const Tile<Real, Shape>& tile) {
    return in_float_packs && tile.traces.lanes == 1 && tile.traces.parts == 2 &&
           tile.fold == Fold::sum;
  }

  /// Whether linear interpolation is to be written (1 - a) (s0 + s1 a / (1 - a)), with that ratio
  /// for the fraction a and the rest in the factor. It saves a quarter of the work on each frame.
  PAIRFOLD_INLINE static bool takes_ratios(const Tile<Real, Shape>& tile) {
    return width > 1 && tile.traces.lanes > 1 && tile.taps.terms == 0;
  }

  template <class Team>
  PAIRFOLD_INLINE void add(const Team& team, [[maybe_unused]] bool has_factors) const {
    if constexpr (in_float_packs) {
      using Sum = SplitSum<Real, narrow>;
      if (!has_factors) {
        return tile.taps.terms > 0 ? add_lone_frame<Sum, true, false>()
                                   : add_lone_frame<Sum, false, false>();
      }
    }

    if (tile.fold == Fold::coherence_factor) return add_few<CoherenceFactor, true>(team);
    if (tile.fold == Fold::multiply_and_sum) return add_few<MultiplyAndSum, true>(team);
    tile.taps.terms > 0 ? add_sum<true>(team) : add_sum<false>(team);
  }

 private:
  static constexpr int width = FrameLanes<Shape, Real>::wide;
  static constexpr int narrow = FrameLanes<Shape, Real>::narrow;
  static constexpr bool in_float_packs = width > 1 && std::is_same_v<Real, float>;

  template <bool Weighed, class Team>
  PAIRFOLD_INLINE void add_sum(const Team& team) const {
    if (tile.traces.parts == 1) return add_any<RealSum, RealSum, Weighed>(team);
    add_any<SplitSum, ComplexSum, Weighed>(team);
  }

  /// With one form of the fold for a few packs, and one for many.
  template <template <class, int> class Few, template <class, int> class Many, bool Weighed,
            class Team>
  PAIRFOLD_INLINE void add_any(const Team& team) const {
    if constexpr (width > 1) {
      const int packs = tile.traces.lanes / width;
      if (packs == 4) return add_packs<Many<Real, width>, Weighed, width, 4>();
      if (packs == 3) return add_packs<Many<Real, width>, Weighed, width, 3>();
      if (packs == 2) return add_packs<Few<Real, width>, Weighed, width, 2>();
      if (packs == 1) return add_packs<Few<Real, width>, Weighed, width, 1>();
    }
    add_few<Few, Weighed>(team);
  }

  template <template <class, int> class Folded, bool Weighed, class Team>
  PAIRFOLD_INLINE void add_few([[maybe_unused]] const Team& team) const {
    if constexpr (width == 1) {
      const int lanes = tile.traces.lanes;
      Shape::for_each_cell(team, tile.shares() * tile_pixels, lanes, [&](int row, int lane) {
        add_frames<Folded<Real, 1>, Weighed, 1, 1>(row % tile_pixels, lanes, lane,
                                                   row / tile_pixels);
      });
    } else if (tile.traces.lanes == 1) {
      add_lone_frame<Folded<Real, narrow>, Weighed>();
    } else {
      add_packs<Folded<Real, narrow>, Weighed, narrow, 1>();
    }
  }

  /// The number of lanes is a constant here, and with it every address past an echo's first.
  template <class Folded, bool Weighed, int Width, int Count>
  PAIRFOLD_FLATTEN PAIRFOLD_OUT_OF_LINE KOKKOS_FUNCTION void add_packs() const {
    for (int p = 0; p < tile_pixels; ++p)
      add_frames<Folded, Weighed, Width, Count>(p, Count * Width);
  }

  /// An echo that is not heard reads the first rows of a trace, and has no weight.
  PAIRFOLD_INLINE static Weighting<Real> weighting(const Slot& slot, int p) {
    const Real weight = slot.weight[p];
    return {slot.row[p] == 0 ? 0 : weight, {slot.real[p], slot.imaginary[p]}};
  }

  template <int Width, class Folded>
  PAIRFOLD_INLINE static void add_to(Real* totals, std::int64_t lanes, const Folded& folded) {
    using Packs = backends::Packs<Real, Width>;
    auto sums = folded.sums();
    detail::unroll<Folded::totals>([&](int i) {
      Real* const total = totals + i * tile_pixels * lanes;
      Packs::store(total, Packs::load(total) + sums[i]);
    });
  }

  /// For one pixel and Count packs of frames.
  template <class Folded, bool Weighed, int Width, int Count>
  PAIRFOLD_INLINE void add_frames(int p, std::int64_t lanes, int lane = 0, int share = 0) const {
    using Packs = backends::Packs<Real, Width>;
    using Pack = typename Packs::Pack;
    constexpr int parts = Folded::parts;
    const std::int64_t row = parts * lanes;
    const int taps = tile.taps.count;
    const Real* const first = traces + lane;
    const int shares = tile.shares();
    const Slot* const last = tile.slots + end;
    const auto* tap_weights = tile.tap_weights + (begin + share) * taps;
    Folded folded[Count];

    for (const Slot* slot = tile.slots + begin + share; slot < last; slot += shares) {
      const Real* const trace = first + slot->row[p] * row;
      // Pack i of the sample that is `tap` further on.
      const auto load = [&](int tap, int i) {
        const Real* const part = trace + (tap * parts + i % parts) * lanes;
        return Packs::load(part + i / parts * Width);
      };
      Pack sums[Count * parts] = {};
      PAIRFOLD_KEEP_ROLLED
      for (int tap = 0; Weighed && tap < taps; ++tap) {
        const Real weight = tap_weights[tap][p];
        detail::unroll<Count * parts>([&](int i) { sums[i] += weight * load(tap, i); });
      }
      tap_weights += shares * taps;
      const auto value = [&](int i) {
        if (Weighed) return sums[i];
        const Pack before = load(0, i);  // In packs, the fraction is a ratio.
        return before + slot->fraction[p] * (width > 1 ? load(1, i) : load(1, i) - before);
      };
      const Weighting<Real> echo = weighting(*slot, p);
      detail::unroll<Count>([&](int i) {
        folded[i].add({value(parts * i), parts == 2 ? value(parts * i + parts - 1) : Pack{}}, echo);
      });
    }
    Real* const kept = tile.totals + share * tile.share_stride() + p * lanes + lane;
    if (lanes == 1)
      folded[0].apply(Weighting<Real>{wave.weight[p], {wave.real[p], wave.imaginary[p]}});
    detail::unroll<Count>([&](int i) { add_to<Width>(kept + i * Width, lanes, folded[i]); });
  }

  /// value(p) for a pack of pixels.
  template <class Value>
  PAIRFOLD_INLINE static auto pack_of(int first, const Value& value) {
    Real lanes[narrow];
    backends::for_each_lane<narrow>([&](int lane) { lanes[lane] = value(first + lane); });
    return backends::Packs<Real, narrow>::load(lanes);
  }

  /// One load fetches two complex samples of an echo, or four real ones.
  template <class Folded, bool Weighed, bool HasFactors = true>
  PAIRFOLD_FLATTEN PAIRFOLD_OUT_OF_LINE KOKKOS_FUNCTION void add_lone_frame() const {
    using Packs = backends::Packs<Real, narrow>;
    using Pack = typename Packs::Pack;
    constexpr int parts = Folded::parts;
    const int taps = tile.taps.count;
    [[maybe_unused]] const Real turns_per_sample = tile.turns_per_sample;
    for (int first = 0; first < tile_pixels; first += narrow) {
      Folded folded;
      for (int number = begin; number < end; ++number) {
        const Slot& slot = tile.slots[number];
        Pack four[4];
        Pack value[2] = {};
        for (int tap = 0; Weighed && tap < taps; tap += 4 / parts) {
          backends::gather_fours<narrow, parts>(traces + tap * parts, slot.row + first, four);
          detail::unroll<4 / parts>([&](int k) {
            if (tap + k >= taps) return;
            const Pack weight = Packs::load(tile.tap_weights[number * taps + tap + k] + first);
            detail::unroll<parts>(
                [&](int part) { value[part] += weight * four[k * parts + part]; });
          });
        }
        if (!Weighed) {
          backends::gather_fours<narrow, parts>(traces, slot.row + first, four);
          const Pack fraction = Packs::load(slot.fraction + first);
          detail::unroll<parts>([&](int part) {
            value[part] = four[part] + fraction * (four[parts + part] - four[part]);
          });
        }
        Weighting<Pack> echo{};
        if constexpr (HasFactors) {
          echo = {pack_of(first, [&](int p) { return weighting(slot, p).weight; }),
                  {Packs::load(slot.real + first), Packs::load(slot.imaginary + first)}};
        } else {
          echo.factor = carrier<Real>(turns_per_sample * Packs::load(slot.range + first));
        }
        folded.add({value[0], value[1]}, echo);
      }
      folded.apply(
          Weighting<Pack>{Packs::load(wave.weight + first),
                          {Packs::load(wave.real + first), Packs::load(wave.imaginary + first)}});
      add_to<narrow>(tile.totals + first, 1, folded);
    }
  }
};

}  // namespace pairfold::bf
