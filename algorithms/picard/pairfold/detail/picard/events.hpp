// Finds every zero of the event functions in a segment, in order, without changing the trajectory.
//
// The functions are fitted by Chebyshev series on a piece of the segment. The piece is halved until
// each series provably keeps its sign or is monotonic; then the signs at its ends tell all.
#pragma once

#include <cstdint>

#include <pairfold/detail/picard/path.hpp>

namespace pairfold::detail::picard {

template <class Real>
PAIRFOLD_INLINE bool has_at_most_one_zero(const Real* series) {
  constexpr int last = probe_nodes - 1;
  const Real unseen = 2 * (std::abs(series[last]) + std::abs(series[last - 1]));
  Real swing = unseen;
  Real slope_swing = last * last * unseen;
  Real slope = 0;  // coefficients k - 1 and k of the derivative
  Real slope_above = 0;
  PAIRFOLD_KEEP_ROLLED
  for (int k = last; k > 0; --k) {
    swing += std::abs(series[k]);
    slope_swing += std::abs(slope);
    const Real slope_below = slope_above + static_cast<Real>(2 * k) * series[k];
    slope_above = slope;
    slope = slope_below;
  }
  return std::abs(series[0]) > swing || std::abs(slope) / 2 >= slope_swing;
}

template <class Threads, class System>
class EventSearch {
 public:
  using Real = typename System::Real;
  static constexpr int D = System::fixed_dimension;
  static constexpr int S = System::order * D;
  static constexpr int E = event_count<System>;
  static_assert(E <= 32, "an equation has at most 32 event functions");

  const Threads& threads;
  const Path<System>& path;
  Rows<Real> probes;  // the state, the functions and their series

  /// Calls `found(crossing, tau)` for each zero, until that returns true. Returns `finished`,
  /// `stopped`, `unresolved` or `not_finite`.
  template <class Found>
  PAIRFOLD_INLINE Status run(Signs& signs, bool first_segment, const Found& found) const {
    // Zeros closer than the square root of epsilon cannot be told from a near miss.
    constexpr int deepest = sizeof(Real) > 4 ? 24 : 11;
    constexpr int most_pieces = 4096;
    if (first_segment) {  // from the start itself: its series may round to the other side of a zero
      const auto values = evaluate(-1, path.template start<S>());
      for (int e = 0; e < E; ++e) note_sign(signs, e, values[e]);
    }
    int depth = 0;
    int piece = 0;
    int pieces = 0;
    do {
      const Real length = Real{2} / static_cast<Real>(1 << depth);
      const Real from = static_cast<Real>(piece) * length - 1;
      probe(from, length);
      bool simple = true;
      for (int e = 0; e < E; ++e) {
        if (!is_finite(probes[S + E + e][0])) return Status::not_finite;

        simple = simple && has_at_most_one_zero(probes[S + E + e]);
      }
      if (++pieces < most_pieces && !simple && depth < deepest) {
        ++depth;
        piece *= 2;
        continue;
      }
      if (report_zeros(from, from + length, signs, found)) return Status::stopped;
      for (++piece; depth > 0 && piece % 2 == 0; --depth) piece /= 2;
    } while (depth > 0);
    return pieces < most_pieces ? Status::finished : Status::unresolved;
  }

 private:
  PAIRFOLD_INLINE static void note_sign(Signs& signs, int e, Real value) {
    const std::uint32_t bit = std::uint32_t{1} << e;
    signs.positive = (signs.positive & ~bit) | (value > 0 ? bit : 0);
    signs.negative = (signs.negative & ~bit) | (value < 0 ? bit : 0);
  }

  PAIRFOLD_INLINE Vec<Real, E> evaluate(Real tau, const Vec<Real, S>& state) const {
    using Vector = typename System::Vector;
    return path.system->events(path.time_at(tau), Vector::from([&](int d) { return state[d]; }),
                               Vector::from([&](int d) { return state[S - D + d]; }),
                               path.slot().member);
  }

  PAIRFOLD_INLINE void probe(Real from, Real length) const {
    using Pack = typename Threads::Pack;
    const Real* nodes = path.tables + path.layout.probes();
    threads.each_pack_of(S, probe_nodes, [&](int c, int j) {
      const Pack tau = from + length / 2 * (1 + Threads::load(nodes + j));
      Threads::store(probes[c] + j, chebyshev_sum<Pack>(path.layout.degree, tau, [&](int k) {
                       return path.coefficient(path.at().series() + c, k);
                     }));
    });
    threads.each_pack(probe_nodes, [&](int j) {
      probes.from(S).template store<Threads>(j, Threads::template across_lanes<E>([&](int lane) {
                                               return evaluate(
                                                   from + length / 2 * (1 + nodes[j + lane]),
                                                   probes.template at<S>(j + lane));
                                             }));
    });
    const Real* fit = path.tables + path.layout.probe_fit();
    threads.each_pack_of(E, probe_nodes, [&](int e, int k) {
      Pack sum{};
      PAIRFOLD_KEEP_ROLLED
      for (int j = 0; j < probe_nodes; ++j)
        sum += Threads::load(fit + j * probe_nodes + k) * probes[S + e][j];
      Threads::store(probes[S + E + e] + k, sum);
    });
  }

  template <class Found>
  PAIRFOLD_INLINE bool report_zeros(Real from, Real to, Signs& signs, const Found& found) const {
    constexpr Real none = 2;
    const Signs before = signs;
    Vec<Real, E> zeros{};
    for (int e = 0; e < E; ++e) {
      const Real last = probes[S + e][probe_nodes - 1];
      note_sign(signs, e, last);
      const std::uint32_t lost =
          (before.positive & ~signs.positive) | (before.negative & ~signs.negative);
      zeros[e] = (lost >> e & 1U) != 0 ? refine(e, from, probes[S + e][0], to, last) : none;
    }
    while (true) {
      int first = 0;
      for (int e = 1; e < E; ++e) first = zeros[e] < zeros[first] ? e : first;
      if (zeros[first] == none) return false;
      const bool was_negative = (before.negative >> first & 1U) != 0;
      const Crossing crossing{path.time_at(zeros[first]), first,
                              was_negative == (path.slot().h > 0)};
      if (found(crossing, zeros[first])) return true;
      zeros[first] = none;
    }
  }

  /// The Illinois rule on the function itself. The answer is on the far side of the zero, so a run
  /// that starts there does not meet it again.
  PAIRFOLD_INLINE Real refine(int e, Real near, Real near_value, Real far, Real far_value) const {
    if (far_value != 0 && (near_value > 0) == (far_value > 0)) return near;
    int last_moved = 0;
    for (int step = 0; step < 100 && far_value != 0 && far - near > 2 * epsilon<Real>; ++step) {
      Real tau = near + (far - near) * near_value / (near_value - far_value);
      if (!(tau > near && tau < far) || step > 40) tau = (near + far) / 2;
      const Real value = evaluate(tau, path.template state_at<S>(tau))[e];
      if (value == 0 || (value > 0) == (far_value > 0)) {
        if (last_moved > 0) near_value /= 2;
        far = tau;
        far_value = value;
        last_moved = 1;
      } else {
        if (last_moved < 0) far_value /= 2;
        near = tau;
        near_value = value;
        last_moved = -1;
      }
    }
    return far;
  }
};

}  // namespace pairfold::detail::picard
