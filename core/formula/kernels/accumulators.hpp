// The steps that fold a block and are not products, and the folds that a team leaves behind.
#pragma once

#include <pairfold/detail/merge.hpp>
#include <pairfold/reducers.hpp>

#include "apply.hpp"
#include "formula/pass.hpp"
#include "lists.hpp"

namespace pairfold::formula {

/// The engine's reducers, which join the teams' folds.
template <class Real>
using Sums = detail::SumOf<Real>;
template <class Real>
using Exponentials = detail::SoftmaxSumOf<Scored<Real, Real>>;
template <class Real>
using Least = detail::ArgExtremeOf<Real, true>;

/// Only one of these is in use. A team has a fold for each channel, target and place in a list.
template <class Real>
struct Folds {
  detail::Partials<typename Sums<Real>::State> sums = {};
  detail::Partials<typename Exponentials<Real>::State> exponentials = {};
  detail::Partials<Indexed<Real>> least = {};
};

/// One thread's.
template <class Shape, class Real>
struct Accumulators {
  static constexpr int lanes = lanes_of<Shape, Real>;
  static constexpr int tile = tile_of<Shape, Real>;
  /// A cell of sources' indices has them in numbers as wide as a Real, for one vector loop.
  using Wide = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  /// It stands in for infinite scores and shifts, whose difference would be NaN.
  static constexpr Real largest = -Exponentials<Real>::lowest;

  Real* cells;
  int count;
  Span<const Channel, 1> channels;
  // The thread's first fold, or null.
  typename Sums<Real>::State* sums;
  typename Exponentials<Real>::State* exponentials;
  Indexed<Real>* least;
  int k;  // the length of a list; 0 without lists

  PAIRFOLD_INLINE Real* cell(int number) const { return cells + number * tile; }
  PAIRFOLD_INLINE Real* shifts() const { return cell(count - 1); }
  PAIRFOLD_INLINE Wide* indices(int number) const {
    return reinterpret_cast<Wide*>(cell(number + 1));
  }
  PAIRFOLD_INLINE LeastList<Real> list(int channel, int lane) const {
    return {least + (std::int64_t{channel} * tile + lane) * k, k};
  }

  PAIRFOLD_INLINE void start() const {
    if (least == nullptr) clear_sums();
    if (exponentials != nullptr) fill(shifts(), Exponentials<Real>::lowest);
    for (int c = 0; c < channels.size(); ++c) {
      if (least != nullptr) fill(cell(channels(c).accumulator), backends::infinity<Real>);
      for (int lane = 0; lane < lanes; ++lane) {
        if (sums != nullptr) {
          sums[c * tile + lane] = Sums<Real>{}.start();
        } else if (exponentials != nullptr) {
          exponentials[c * tile + lane] = Exponentials<Real>{}.start();
        } else if (k > 0) {
          list(c, lane).clear();
        } else {
          indices(channels(c).accumulator)[lane] = -1;
        }
      }
    }
  }

  /// Moves the plain sums of some blocks into the compensated ones.
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void close_sums() const {
    if (least != nullptr) return;
    for (int c = 0; c < channels.size(); ++c) {
      const Real* const totals = cell(channels(c).accumulator);
      if (sums != nullptr) {
        backends::for_each_independent(0, lanes, [&](std::int64_t lane) {
          Sums<Real>{}.close(sums[c * tile + lane], totals[lane]);
        });
      } else {
        backends::for_each_independent(0, lanes, [&](std::int64_t lane) {
          Exponentials<Real>{}.close(exponentials[c * tile + lane],
                                     {shifts()[lane], cell(0)[lane], totals[lane]});
        });
      }
    }
    clear_sums();
  }

  PAIRFOLD_INLINE void finish() const {
    for (int c = 0; least != nullptr && c < channels.size(); ++c) {
      const int number = channels(c).accumulator;
      for (int lane = 0; lane < lanes; ++lane) {
        if (k > 0) {
          list(c, lane).sort();
        } else {
          least[c * tile + lane] = {cell(number)[lane], static_cast<Index>(indices(number)[lane])};
        }
      }
    }
  }

  /// scores = first second + source, and the shifts rise to within their headroom.
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void score(Real* __restrict__ scores,
                                                                   Operand<Real> first,
                                                                   Operand<Real> second,
                                                                   Operand<Real> source,
                                                                   int rows) const {
    Real highest[lanes];
    backends::for_each_lane<lanes>([&](int lane) { highest[lane] = shifts()[lane]; });
    fill_block<Shape>(scores, rows, [&](int row, int lane) {
      const Real value =
          backends::multiply_add(first.row(row)[lane], second.row(row)[lane], *source.row(row));
      highest[lane] = detail::larger(highest[lane], value);
      return value;
    });
    int high = 0;
    int infinite = 0;
    backends::for_each_lane<lanes>([&](int lane) {
      high |= highest[lane] - shifts()[lane] > Exponentials<Real>::headroom ? 1 : 0;
      infinite |= highest[lane] > largest ? 1 : 0;
    });
    if (high != 0) raise_shifts(highest);
    for (int row = 0; infinite != 0 && row < rows; ++row) {
      for (int lane = 0; lane < lanes; ++lane) {
        if (scores[row * tile + lane] > largest) scores[row * tile + lane] = largest;
      }
    }
  }

  /// `decay` is the quicker exp that float can afford.
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void weigh(
      Real* __restrict__ weights, Operand<Real> scores, int rows,
      backends::Decay<Real> decay) const {
    Real references[lanes];
    Real totals[lanes];
    backends::for_each_lane<lanes>([&](int lane) {
      references[lane] = detail::smaller(shifts()[lane], Real{largest});
      totals[lane] = 0;
    });
    fill_block<Shape>(weights, rows, [&](int row, int lane) {
      const Real gap = scores.row(row)[lane] - references[lane];
      const Real weight = sizeof(Real) == 4 ? decay(gap) : pairfold::exp(gap);
      totals[lane] += weight;
      return weight;
    });
    backends::for_each_lane<lanes>([&](int lane) { cell(0)[lane] += totals[lane]; });
  }

  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void keep_least(
      int number, Operand<Real> values, const Items& sources, Index first, int rows) const {
    Real best[lanes];
    Wide found[lanes];
    backends::for_each_lane<lanes>([&](int lane) {
      best[lane] = cell(number)[lane];
      found[lane] = indices(number)[lane];
    });
    backends::for_each_item_and_lane<lanes>(
        0, rows, [&](int row) { return Wide{sources.number(first + row)}; },
        [&](int lane, Wide index, int row) {
          const Real value = values.row(row)[lane];
          const Wide of_tie =
              value == best[lane] ? detail::smaller(index, found[lane]) : found[lane];
          found[lane] = value < best[lane] ? index : of_tie;
          best[lane] = detail::smaller(best[lane], value);
        });
    backends::for_each_lane<lanes>([&](int lane) {
      cell(number)[lane] = best[lane];
      indices(number)[lane] = found[lane];
    });
  }

  /// Most values are worse than their list's worst, and a vector loop finds the few others.
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void keep_listed(
      int channel, Operand<Real> values, const Items& sources, Index first, int rows) const {
    constexpr int bits = 32;
    Real* const worst = cell(channel);
    for (int base = 0; base < rows; base += bits) {
      std::uint32_t hits[lanes] = {};
      for_each_pair(detail::smaller(bits, rows - base), [&](int row, int lane) {
        const Real bound = detail::smaller(worst[lane], Real{largest});
        hits[lane] |= values.row(base + row)[lane] <= bound ? 1U << row : 0U;
      });
      for (int lane = 0; lane < lanes; ++lane) {
        if (hits[lane] == 0) continue;
        const LeastList<Real> own = list(channel, lane);
        for (std::uint32_t left = hits[lane]; left != 0; left &= left - 1) {
          const int row = base + backends::lowest_bit(left);
          own.offer({values.row(row)[lane], sources.number(first + row)});
        }
        worst[lane] = own.entries[0].value;
      }
    }
  }

 private:
  template <class Body>
  PAIRFOLD_INLINE static void for_each_pair(int rows, const Body& body) {
    backends::for_each_item_and_lane<lanes>(
        0, rows, [](int row) { return row; }, [&](int lane, int row, int) { body(row, lane); });
  }

  PAIRFOLD_INLINE void raise_shifts(const Real* highest) const {
    using Rule = Exponentials<Real>;
    Real factors[lanes];
    backends::for_each_lane<lanes>([&](int lane) {
      const Real old = shifts()[lane];
      shifts()[lane] = Rule::gap(highest[lane], old) > Rule::headroom ? highest[lane] : old;
      factors[lane] = pairfold::exp(Rule::gap(old, shifts()[lane]));
    });
    for_each_pair(count - 1, [&](int number, int lane) { cell(number)[lane] *= factors[lane]; });
  }

  PAIRFOLD_INLINE static void fill(Real* to, Real value) {
    backends::for_each_lane<lanes>([&](int lane) { to[lane] = value; });
  }

  PAIRFOLD_INLINE void clear_sums() const {
    for (int number = 0; number < (sums != nullptr ? count : count - 1); ++number) {
      fill(cell(number), 0);
    }
  }
};

}  // namespace pairfold::formula
