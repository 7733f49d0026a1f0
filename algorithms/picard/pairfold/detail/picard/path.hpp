// One member's part of its team's scratch memory: its path through the present segment.
#pragma once

#include <pairfold/detail/picard/products.hpp>
#include <pairfold/detail/picard/scratch.hpp>

namespace pairfold::detail::picard {

template <class System>
struct Path : Scratch<System> {
  using Real = typename System::Real;
  using Scratch<System>::at;
  using Scratch<System>::layout;
  static constexpr int G = group_size<System>;

  int place;  // among the team's members

  PAIRFOLD_INLINE Slot<Real>& slot() const { return this->slots[place]; }
  PAIRFOLD_INLINE Real& column(int number) const { return this->columns[number][place]; }
  PAIRFOLD_INLINE Real& value(int row, int j) const {
    return this->rows[row][j * this->members + place];
  }

  PAIRFOLD_INLINE void enter(Phase phase) const {
    slot().phase = phase;
    if (this->members > 1) this->active[place] = phase == Phase::sweeping ? 1 : 0;
  }

  /// The equation is evaluated even for a member that is not sweeping, so this gives it sound
  /// input: the start at every node, and no force.
  PAIRFOLD_INLINE void hold_still() const {
    PAIRFOLD_KEEP_ROLLED
    for (int row = 0; row < at().folded(); ++row) {
      const Real held = row < at().force() ? column(row) : 0;
      PAIRFOLD_KEEP_ROLLED
      for (int j = 0; j < layout.row(); ++j) value(row, j) = held;
    }
  }

  PAIRFOLD_INLINE void reject(Status status) const {
    slot().status = status;
    enter(Phase::rejected);
    if (this->members > 1) hold_still();
  }

  /// Whether shortening the segment has come to its end. At t = 0 rounding sets none.
  PAIRFOLD_INLINE bool is_shortest() const {
    return std::abs(slot().h) < 64 * spacing_at(slot().t0) || slot().carry.steps.rejections >= 60;
  }

  PAIRFOLD_INLINE double time_at(Real tau) const {
    return slot().t0 + slot().h / 2 * (1 + double{tau});
  }
  PAIRFOLD_INLINE Real tau_at(double time) const {
    return static_cast<Real>(2 * (time - slot().t0) / slot().h - 1);
  }

  template <int Count>
  PAIRFOLD_INLINE Vec<Real, Count> start(int first = 0) const {
    return this->columns.from(first).template at<Count>(place);
  }
  PAIRFOLD_INLINE Real end(int component) const { return value(component, 0); }

  /// A product spreads any node's NaN to the end, so that covers the whole segment.
  PAIRFOLD_INLINE bool ends_finite(int count, int first_row = 0) const {
    Real poison = 0;
    for (int c = 0; c < count; ++c) poison += 0 * end(first_row + c);
    return poison == 0;
  }

  /// The largest of a group of columns.
  PAIRFOLD_INLINE Real largest(int first) const {
    Real result = 0;
    unroll<G>([&](int c) { result = larger(result, std::abs(column(first + c))); });
    return result;
  }

  /// The largest in a group of rows, at a few nodes that no symmetry makes vanish together.
  PAIRFOLD_INLINE Real size(int first_row) const {
    const int half = layout.half();
    Real result = 0;
    unroll<G>([&](int c) {
      const auto at_node = [&](int j) { return std::abs(value(first_row + c, j)); };
      result = larger(result, larger(larger(at_node(0), at_node(half)),
                                     larger(at_node(half - 1), at_node(layout.pairs() / 2))));
    });
    return result;
  }

  PAIRFOLD_INLINE Real coefficient(int row, int k) const {
    return value(row, layout.coefficient(k));
  }

  /// The largest coefficient of T_k in a group of fitted rows.
  PAIRFOLD_INLINE Real largest_coefficient(int first_row, int k) const {
    Real result = 0;
    unroll<G>([&](int c) { result = larger(result, std::abs(coefficient(first_row + c, k))); });
    return result;
  }

  /// Two coefficients, since every other one vanishes in a symmetric segment.
  PAIRFOLD_INLINE Real tail(int first_row) const {
    return largest_coefficient(first_row, layout.degree) +
           largest_coefficient(first_row, layout.degree - 1);
  }

  /// After `fit_state`: some components anywhere in the segment.
  template <int Count>
  PAIRFOLD_INLINE Vec<Real, Count> state_at(Real tau, int first = 0) const {
    return chebyshev_sum<Vec<Real, Count>>(layout.degree, tau, [&](int k) {
      return Vec<Real, Count>::from(
          [&](int c) { return coefficient(at().series() + first + c, k); });
    });
  }

  /// Calls store(c, value) for each component at tau.
  template <class Store>
  PAIRFOLD_INLINE void read_state(Real tau, const Store& store) const {
    constexpr int together = larger(System::order * System::fixed_dimension, 1);
    for (int first = 0; first < this->components(); first += together) {
      const auto state = state_at<together>(tau, first);
      unroll<together>([&](int c) { store(first + c, state[c]); });
    }
  }

  /// The same where the member has left the segment. The end needs no `fit_state`.
  template <class Store>
  PAIRFOLD_INLINE void read_last_state(const Store& store) const {
    if (slot().last_tau < 1) return read_state(slot().last_tau, store);
    for (int c = 0; c < this->components(); ++c) store(c, end(c));
  }
};

}  // namespace pairfold::detail::picard
