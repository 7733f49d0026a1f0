// One segment's values at its nodes, in scratch memory, and the steps of a Picard sweep on them.
#pragma once

#include <pairfold/detail/picard/products.hpp>
#include <pairfold/detail/picard/system.hpp>
#include <pairfold/detail/picard/tables.hpp>
#include <pairfold/detail/picard/two_body.hpp>

namespace pairfold::detail::picard {

/// A size, change or error of x, and the same of v.
template <class Real>
struct Sizes {
  Real x = 0;
  Real v = 0;
};

/// Where each array starts, in rows.
template <class System>
struct SegmentRows {
  static constexpr int d = System::dimension;
  static constexpr int state = 0;
  static constexpr int force = System::components;  // folded
  static constexpr int folded = force + d;
  static constexpr int product = folded + d;
  static constexpr int series = product + d;
  static constexpr int correction = series + System::components;
  static constexpr int shift = correction + (System::corrected ? d : 0);
  static constexpr int gradient = shift + (System::orbital ? d : 0);
  static constexpr int count = gradient + (System::orbital ? 2 : 0);
};

template <class Threads, class System>
class Segment {
 public:
  using Real = typename System::Real;
  using Pack = typename Threads::Pack;
  using Wide = typename Threads::Wide;
  using WidePack = typename Wide::Pack;
  using Vector = typename System::Vector;
  using At = SegmentRows<System>;
  static constexpr int D = System::dimension;
  static constexpr int S = System::components;

  const Threads& threads;
  const System& system;
  Member member;
  TableLayout<Real> layout;
  const Real* tables;
  Real* start;  // the state at t0
  Rows<Real> rows;
  double t0 = 0;
  double h = 0;

  PAIRFOLD_INLINE double time_at(Real tau) const { return t0 + h / 2 * (1 + double{tau}); }
  PAIRFOLD_INLINE Real end(int component) const { return rows[component][0]; }

  /// The start state at every node, as for a segment of no length.
  PAIRFOLD_INLINE void hold_still() const {
    threads.template each_pack_of<S>(
        rows.length, [&](int c, int j) { Threads::store(rows[c] + j, Pack{} + start[c]); });
  }

  PAIRFOLD_INLINE void guess_straight_line() const {
    hold_still();
    if constexpr (System::order == 2) {
      threads.template each_pack_of<D>(rows.length, [&](int d, int j) {
        Threads::store(rows[d] + j, start[d] + half_step() * start[D + d] * (1 + taus(j)));
      });
    }
  }

  PAIRFOLD_INLINE void guess_orbit() const {
    const Vector x = Vector::from([&](int d) { return start[d]; });
    const Vector v = Vector::from([&](int d) { return start[D + d]; });
    const auto guess = KeplerGuess<Real>::of(system.central_mu(member), x, v);
    Wide(threads.team).each_pack(rows.length, [&](int j) {
      const auto weights = Wide::template across_lanes<4>(
          [&](int lane) { return guess.after(half_step() * (1 + tau(j + lane))); });
      unroll<D>([&](int d) {
        Wide::store(rows[d] + j, weights[0] * x[d] + weights[1] * v[d]);
        if constexpr (System::needs_velocity) {
          Wide::store(rows[D + d] + j, weights[2] * x[d] + weights[3] * v[d]);
        }
      });
    });
  }

  /// F = f(t, X, V), plus the stored correction if there is one.
  PAIRFOLD_INLINE void evaluate_force([[maybe_unused]] bool add_correction) const {
    fold_into_force<false>([&](int j) {
      constexpr int factors = System::orbital ? 2 : 0;
      // The gradient shares the force's square root.
      const auto values = Threads::template across_lanes<D + factors>([&](int lane) {
        const Vector force = evaluate<ForceOf>(j + lane);
        Vec<Real, 2> gradient{};
        if constexpr (System::orbital) {
          gradient = gradient_factors(system.central_mu(member), rows.template at<D>(j + lane));
        }
        return Vec<Real, D + factors>::from(
            [&](int n) { return n < D ? force[n] : gradient[n - D]; });
      });
      auto force = Vec<Pack, D>::from([&](int d) { return values[d]; });
      if constexpr (System::corrected) {
        if (add_correction) force += packs<D>(At::correction, j);
      }
      if constexpr (System::orbital) store(At::gradient, j, Vec<Pack, 2>{values[D], values[D + 1]});
      return force;
    });
  }

  /// Evaluates the correction at the current nodes, and returns its largest change.
  PAIRFOLD_INLINE Real refresh_correction(bool first) const {
    const Wide wide(threads.team);
    WidePack change{};
    if constexpr (System::corrected) {
      const Rows<Real> kept = rows.from(At::correction);
      wide.each_pack(rows.length, [&](int j) {
        const Vec<WidePack, D> fresh = correction_at(j);
        const Vec<WidePack, D> gain = first ? fresh : fresh - kept.template packs_at<Wide, D>(j);
        unroll<D>([&](int d) { change = Wide::max(change, Wide::abs(gain[d])); });
        kept.template store<Wide>(j, fresh);
      });
    }
    return wide.largest(change);
  }

  /// F += G (X - the X that F was evaluated at): most of a new evaluation, for a few products.
  PAIRFOLD_INLINE void feed_back() const {
    fold_into_force<true>([&](int j) {
      return gradient_times(packs<2>(At::gradient, j), packs<D>(At::state, j),
                            packs<D>(At::shift, j));
    });
  }

  /// V = v0 + (h/2) S F and X = x0 + (h/2) S V, or X alone. If it is `Measured`, it returns the
  /// largest changes, and keeps those of X for `feed_back`.
  template <bool WithVelocity, bool Measured>
  PAIRFOLD_INLINE Sizes<Real> integrate() const {
    if constexpr (System::order == 1) {
      return {integrate_once<At::force, 0, Measured>(), 0};
    } else if constexpr (WithVelocity) {
      const Real v = integrate_once<At::force, D, Measured>();
      return {integrate_once<D, 0, Measured>(), v};
    } else {
      return {integrate_twice<Measured>(), 0};
    }
  }

  template <int From, int To, bool Measured>
  PAIRFOLD_INLINE Real integrate_once() const {
    apply(layout.once(), From, At::product);
    const Real scale = half_step();
    return update<To, Measured>([&](int /*d*/, const Real* p, const Real* q) {
      return [=, offset = scale * p[0]](int j) {
        return Vec<Pack, 2>{scale * Threads::load(q + j) + offset, scale * Threads::load(p + j)};
      };
    });
  }

  /// Leaves the Chebyshev coefficients of D rows in the rows from `to`.
  PAIRFOLD_INLINE void fit(int from, int to) const { apply(layout.fit(), from, to); }

  PAIRFOLD_INLINE void fit_state() const {
    for (int first = 0; first < S; first += D) fit(first, At::series + first);
  }

  PAIRFOLD_INLINE Real coefficient(int row, int k) const {
    return rows[row][layout.coefficient(k)];
  }

  /// The largest coefficient of T_k in D fitted rows.
  PAIRFOLD_INLINE Real largest_coefficient(int first_row, int k) const {
    Real largest = 0;
    for (int d = 0; d < D; ++d) largest = larger(largest, std::abs(coefficient(first_row + d, k)));
    return largest;
  }

  /// Two coefficients, since every other one vanishes in a symmetric segment.
  PAIRFOLD_INLINE Real tail(int first_row) const {
    return largest_coefficient(first_row, layout.degree) +
           largest_coefficient(first_row, layout.degree - 1);
  }

  /// After `fit_state`: the state anywhere in the segment.
  PAIRFOLD_INLINE Vec<Real, S> state_at(Real at) const {
    return chebyshev_sum<Vec<Real, S>>(layout.degree, at, [&](int k) {
      return rows.from(At::series).template at<S>(layout.coefficient(k));
    });
  }

  /// The largest component of D rows at the segment's ends and middle; NaN unless the end is
  /// finite. A product spreads any node's NaN to all nodes, so that covers the whole segment.
  PAIRFOLD_INLINE Real size(int first_row) const {
    const int half = rows.length / 2;
    Real largest = 0;
    Real poison = 0;
    for (int row = first_row; row < first_row + D; ++row) {
      largest = larger(larger(largest, std::abs(rows[row][0])),
                       larger(std::abs(rows[row][half - 1]), std::abs(rows[row][half])));
      poison += 0 * rows[row][0];
    }
    return largest + poison;
  }

  PAIRFOLD_INLINE Real start_size(int first) const {
    Real largest = 0;
    for (int d = 0; d < D; ++d) largest = larger(largest, std::abs(start[first + d]));
    return largest;
  }

 private:
  PAIRFOLD_INLINE Real half_step() const { return static_cast<Real>(h / 2); }
  PAIRFOLD_INLINE Real tau(int j) const { return tables[layout.nodes() + j]; }
  PAIRFOLD_INLINE Pack taus(int j) const { return Threads::load(tables + layout.nodes() + j); }

  template <int Count>
  PAIRFOLD_INLINE Vec<Pack, Count> packs(int first_row, int j) const {
    return rows.from(first_row).template packs_at<Threads, Count>(j);
  }

  template <int Count>
  PAIRFOLD_INLINE void store(int first_row, int j, const Vec<Pack, Count>& values) const {
    rows.from(first_row).template store<Threads>(j, values);
  }

  template <class Function>
  PAIRFOLD_INLINE Vector evaluate(int j) const {
    return system.template call<Function>(time_at(tau(j)), rows.template at<D>(j),
                                          rows.from(S - D).template at<D>(j), member);
  }

  PAIRFOLD_INLINE Vec<WidePack, D> correction_at(int j) const {
    if constexpr (System::packed) {
      return system.equation.template packed_correction<Wide>(
          [&](int lane) { return time_at(tau(j + lane)); },
          [&](int lane) { return rows.template at<D>(j + lane); });
    } else {
      return Wide::template across_lanes<D>(
          [&](int lane) { return evaluate<CorrectionOf>(j + lane); });
    }
  }

  /// Sets F, or adds to it, from a function that gives D packs at any position.
  template <bool Add, class ValuesAt>
  PAIRFOLD_INLINE void fold_into_force(const ValuesAt& values_at) const {
    const int half = rows.length / 2;
    const auto fold_pair = [&](int j, const Vec<Pack, D>& later, const Vec<Pack, D>& earlier) {
      store(At::force, j, Add ? packs<D>(At::force, j) + (later + earlier) : later + earlier);
      store(At::force, half + j,
            Add ? packs<D>(At::force, half + j) + (later - earlier) : later - earlier);
    };
    if constexpr (Threads::run(2) == 2) {  // one thread has both nodes of a pair
      threads.each_pack(half, [&](int j) { fold_pair(j, values_at(j), values_at(half + j)); });
    } else {
      threads.each_pack(rows.length, [&](int j) { store(At::folded, j, values_at(j)); });
      threads.each_pack(half, [&](int j) {
        fold_pair(j, packs<D>(At::folded, j), packs<D>(At::folded, half + j));
      });
    }
  }

  PAIRFOLD_INLINE void apply(int matrix, int from, int to) const {
    if (from != At::force) fold<D>(threads, rows.from(from), rows.from(At::folded));
    multiply<D>(threads, tables + matrix, layout.pairs(),
                rows.from(from == At::force ? At::force : At::folded), rows.from(to));
  }

  template <bool Measured>
  PAIRFOLD_INLINE Real integrate_twice() const {
    apply(layout.twice(), At::force, At::product);
    const Real step = half_step();
    const Real scale = step * step;
    return update<0, Measured>([&](int d, const Real* p, const Real* q) {
      const Real drift = step * start[D + d];
      return [&, p, q, offset = scale * q[0] + drift, slope = scale * p[0] + drift](int j) {
        return Vec<Pack, 2>{scale * Threads::load(p + j) + offset,
                            scale * Threads::load(q + j) + slope * taus(j)};
      };
    });
  }

  /// Sets D rows at +-tau_j to start + (even +- odd), and returns their largest change. The two
  /// parts are `parts_of(d, P, Q)(j)`.
  template <int To, bool Measured, class PartsOf>
  PAIRFOLD_INLINE Real update(const PartsOf& parts_of) const {
    const int half = rows.length / 2;
    Pack change{};
    threads.template each_row<D>(half, [&](int d) {
      const Real* product = rows[At::product + d];
      return [&, d, origin = start[To + d],
              parts_at = parts_of(d, product, product + half)](int j) {
        const auto set = [&](int at, Pack increment) {
          const Pack value = origin + increment;
          const Pack shift = value - Threads::load(rows[To + d] + at);
          Threads::store(rows[To + d] + at, value);
          if constexpr (Measured && System::orbital && To == 0)
            Threads::store(rows[At::shift + d] + at, shift);
          return Threads::abs(shift);
        };
        const Vec<Pack, 2> parts = parts_at(j);
        change = Threads::max(
            change, Threads::max(set(j, parts[0] + parts[1]), set(half + j, parts[0] - parts[1])));
      };
    });
    return Measured ? threads.largest(change) : 0;
  }
};

}  // namespace pairfold::detail::picard
