// What makes an orbit converge in a few sweeps: a start on its ellipse, and Newton's method.
//
// A plain sweep takes X to a prediction P, and leaves the error e that obeys e'' = G (P - X + e),
// where G is the gradient of the force. With the G of the main part of gravity, and Numerov's rule
// from node to node, each sweep gains three or four digits.
#pragma once

#include <pairfold/detail/picard/segment.hpp>
#include <pairfold/detail/picard/two_body.hpp>

namespace pairfold::detail::picard {

template <class System>
PAIRFOLD_INLINE void find_ellipse(const Path<System>& path) {
  using Real = typename System::Real;
  constexpr int D = System::fixed_dimension;
  const auto [n, e_cos, e_sin, a_over_r0, per_n] =
      KeplerGuess<Real>::of(path.system->central_mu(path.slot().member), path.template start<D>(),
                            path.template start<D>(D));
  const Vec<Real, 5> numbers{n, e_cos, e_sin, a_over_r0, per_n};
  unroll<5>([&](int k) { path.column(path.at().ellipse() + k) = numbers[k]; });
}

/// After `find_ellipse`: whether its eccentricity is under 0.02. It is 0 where there is no ellipse.
template <class System>
PAIRFOLD_INLINE bool is_round(const Path<System>& path) {
  const auto e2 = norm2(path.template start<2>(path.at().ellipse() + 1));
  return e2 > 0 && e2 < 4e-4;
}

/// After `find_ellipse` for each member.
template <class Threads, class System>
PAIRFOLD_INLINE void guess_orbit(const Segment<Threads, System>& segment) {
  using Real = typename System::Real;
  using Pair = Vec<typename Threads::Pack, 2>;
  constexpr int D = System::fixed_dimension;
  const Threads& threads = segment.threads;
  const Rows<Real> ellipses = segment.columns.from(segment.at().ellipse());
  const Real* const half_steps = segment.columns[segment.at().half_step()];
  const Real* const taus = segment.tables + segment.layout.nodes();
  const Rows<Real> mean = segment.rows.from(segment.at().gradient());
  const int half = segment.rows.length / 2;
  // The mean anomaly from the segment's middle serves two nodes. That at node 0 is half the whole.
  const Rows<Real> turns = segment.rows.from(segment.at().folded());
  threads.each_pack(half, [&](int j) {
    const auto turn = Threads::template across_lanes<2>([&](int lane) {
      const int member = threads.member_of(j, lane);
      const SinCos<Real> angle =
          sincos(ellipses[0][member] * half_steps[member] * taus[threads.node_of(j, lane)]);
      return Vec<Real, 2>{angle.sin, angle.cos};
    });
    Threads::store(turns[0] + j, turn[0]);
    Threads::store(turns[0] + half + j, turn[1]);
  });
  threads.each_pack(half, [&](int j) {
    const Pair middle{threads.of_member(turns[0], j), threads.of_member(turns[0] + half, j)};
    const Pair turn{Threads::load(turns[0] + j), Threads::load(turns[0] + half + j)};
    for (int side = 0; side < 2; ++side) {
      const auto sine = side == 0 ? turn[0] : -turn[0];
      mean.template store<Threads>(side * half + j,
                                   Pair{ordered_dot(middle, Pair{turn[1], sine}),
                                        ordered_dot(middle, Pair{-sine, turn[1]})});
    }
  });
  threads.each_pack(segment.rows.length, [&](int j) {
    const auto weights = Threads::template across_lanes<4>([&](int lane) {
      const Vec<Real, 5> of = ellipses.template at<5>(threads.member_of(j, lane));
      return KeplerGuess<Real>{of[0], of[1], of[2], of[3], of[4]}.at_mean_anomaly(
          {mean[0][j + lane], mean[1][j + lane]});
    });
    unroll<D>([&](int d) {
      const Pair start{segment.column(d, j), segment.column(D + d, j)};
      Threads::store(segment.rows[d] + j, ordered_dot(start, Pair{weights[0], weights[1]}));
      if constexpr (System::needs_velocity)
        Threads::store(segment.rows[D + d] + j, ordered_dot(start, Pair{weights[2], weights[3]}));
    });
  });
}

/// Adds Newton's step to X and V, and its effect to the force. G is taken at the positions in the
/// rows from `about`, which without V are the state's own.
template <bool WithVelocity, class Serial, class System>
PAIRFOLD_ONE_COPY void march(const Serial serial, const Scratch<System> scratch, const int about) {
  using Real = typename System::Real;
  using Pack = typename Serial::Pack;
  constexpr int D = System::fixed_dimension;
  using Vector = Vec<Pack, D>;
  const auto at = scratch.at();
  const TableLayout<Real> layout = scratch.layout;
  const Rows<Real> rows = scratch.rows;
  serial.each_column(1, [&](int /*row*/, int first) {
    const Pack step = serial.of_member(scratch.columns[at.half_step()], first);
    // A member that is not active has not moved, so it has no error to correct.
    Vector error{};
    Vector rate{};
    Pack change{};
    PAIRFOLD_KEEP_ROLLED
    for (int n = 0; n < layout.row(); ++n) {
      const int node = layout.in_time(n);
      const Rows<Real> here{rows.data + node * serial.members() + first, rows.length};
      const auto load = [&](int row) { return here.from(row).template packs_at<Serial, D>(0); };
      const auto store = [&](int row, const Vector& values) {
        here.from(row).template store<Serial>(0, values);
      };
      const Pack weight = step * step * scratch.tables[layout.numerov() + node];
      // Numerov's rule needs G / (1 - weight G), which to first order has the form of G.
      const auto factors =
          here.from(at.gradient()).template packs_at<Serial, gradient_rows<System>>(0);
      const Pack stiffness = factors[0] * (1 - weight * factors[0]);
      const Pack radial = factors[1] * (1 + (weight + weight) * factors[0]);

      const Pack drift = step * scratch.tables[layout.drifts() + node];
      const Pack kick = step * scratch.tables[layout.kicks() + node] * stiffness;

      // The terms are grouped so that few operations lie between one node's error and the next.
      const Vector x = load(WithVelocity ? about : 0);
      const Vector shift = load(at.folded()) + error;
      unroll<D>([&](int d) { change = Serial::max(change, Serial::abs(shift[d])); });
      error += drift * rate;
      const Pack outward = ordered_dot(x, shift);
      Vector pull = -shift;  // over the stiffness
      if constexpr (System::built_in) {
        using Pair = Vec<Pack, 2>;
        pull[D - 1] = (pull[D - 1] - factors[3] * shift[D - 1]) + factors[2] * outward;
        pull += ordered_dot(Pair{factors[2], radial}, Pair{shift[D - 1], outward}) * x;
      } else {
        pull += (radial * outward) * x;
      }
      error += (drift * kick) * pull;
      if constexpr (WithVelocity) {
        const Pack half_gap = step * scratch.tables[layout.half_gaps() + node];
        store(D, load(D) + (rate + (half_gap * stiffness) * pull));
      }
      rate += kick * pull;
      store(0, load(0) + (shift + (weight * stiffness) * pull));
      store(at.force(), load(at.force()) + stiffness * pull);
    }
    unroll<D>([&](int d) { Serial::store(scratch.columns[at.change() + d] + first, change); });
  });
}

/// A sweep on the force that has been evaluated.
template <bool WithVelocity, class Threads, class System>
PAIRFOLD_INLINE void newton_sweep(const Segment<Threads, System>& segment, int about = 0) {
  segment.template integrate<WithVelocity, Update::proposed>();
  march<WithVelocity>(typename Threads::Serial(segment.threads.team, segment.threads.log_members),
                      segment.scratch(), about);
}

}  // namespace pairfold::detail::picard
