// The reducers that select. Comparisons are strict and sources come in order, so the lowest index
// wins a tie, and a NaN is never selected.
#pragma once

#include <limits>
#include <type_traits>

#include <pairfold/vec.hpp>

namespace pairfold {

/// A selected value and the source that gave it.
template <class Value, class Indices = Index>
struct Indexed {
  Value value;
  Indices index;
};

namespace detail {

template <class T, bool Smallest>
struct Order {
  static_assert(std::is_arithmetic_v<T>, "only real numbers and integers can be ordered");
  using Limits = std::numeric_limits<T>;
  static constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  static constexpr T worst = Smallest ? highest : lowest;

  PAIRFOLD_INLINE static bool better(T a, T b) { return Smallest ? a < b : a > b; }
};

template <class T, bool Smallest>
struct ExtremeOf : Order<T, Smallest> {
  PAIRFOLD_INLINE T start() const { return this->worst; }
  PAIRFOLD_INLINE void add(T& best, T value, Index /*source*/) const { merge(best, value); }
  PAIRFOLD_INLINE void merge(T& best, T later) const {
    const T earlier = best;
    best = this->better(later, earlier) ? later : earlier;
  }
  PAIRFOLD_INLINE T finish(T best) const { return best; }
};

template <class T, bool Smallest>
struct ArgExtremeOf : Order<T, Smallest> {
  using State = Indexed<T>;

  PAIRFOLD_INLINE State start() const { return {this->worst, -1}; }
  PAIRFOLD_INLINE void add(State& best, T value, Index source) const {
    const State earlier = best;
    const bool take = this->better(value, earlier.value);
    best = {take ? value : earlier.value, take ? source : earlier.index};
  }
  PAIRFOLD_INLINE void merge(State& best, const State& later) const {
    add(best, later.value, later.index);
  }
  PAIRFOLD_INLINE State finish(const State& best) const { return best; }
};

template <class T, int K>
struct KSmallestOf : Order<T, true> {
  using State = Indexed<Vec<T, K>, Vec<Index, K>>;

  PAIRFOLD_INLINE State start() const {
    State empty{};
    unroll<K>([&](int k) {
      empty.value[k] = this->worst;
      empty.index[k] = -1;
    });
    return empty;
  }

  /// Insertion without a branch: from the first larger entry on, each hands its place's old content
  /// to the next.
  PAIRFOLD_INLINE void add(State& sorted, T value, Index source) const {
    Indexed<T> carried{value, source};
    unroll<K>([&](int k) {
      const Indexed<T> held{sorted.value[k], sorted.index[k]};
      const bool displaced = value < held.value;
      sorted.value[k] = displaced ? carried.value : held.value;
      sorted.index[k] = displaced ? carried.index : held.index;
      carried = {displaced ? held.value : carried.value, displaced ? held.index : carried.index};
    });
  }
  PAIRFOLD_INLINE void merge(State& sorted, const State& later) const {
    for (int k = 0; k < K; ++k) add(sorted, later.value[k], later.index[k]);
  }
  PAIRFOLD_INLINE State finish(const State& sorted) const { return sorted; }
};

}  // namespace detail
}  // namespace pairfold
