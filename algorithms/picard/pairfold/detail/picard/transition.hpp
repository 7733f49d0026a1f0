// The state transition matrix. Each of its columns obeys the variational equation
// dx'' = (df/dx) dx + (df/dv) dv, which is solved on the segments that the orbit has accepted.
#pragma once

#include <pairfold/detail/picard/newton.hpp>
#include <pairfold/detail/picard/recorder.hpp>

namespace pairfold::detail::picard {

/// For central differences, relative to the state: about the cube root of epsilon.
template <class Real>
inline constexpr Real difference_step = static_cast<Real>(sizeof(Real) > 4 ? 4e-6 : 4e-3);

/// Leaves the orbit in the trial rows, and df/d(component c) in the work rows from c D.
template <class Threads, class System>
PAIRFOLD_INLINE void differentiate_force(const Segment<Threads, System>& segment, int varied) {
  using Real = typename System::Real;
  const auto at = segment.at();
  segment.fill(at.trial(), at.s, [&](int c, int j) { return segment.load(c, j); });
  segment.threads.each(segment.threads.members(), [&](int place) {
    const Path<System> path = segment.path(place);
    if (path.slot().phase == Phase::settled) path.enter(Phase::sweeping);
    path.column(at.size()) = difference_step<Real> * path.size(0);
    path.column(at.size() + at.d) = difference_step<Real> * path.size(at.d);
  });
  PAIRFOLD_KEEP_ROLLED
  for (int pass = 0; pass < 2 * varied; ++pass) {
    const int moved = pass / 2;
    const Real side = pass % 2 == 0 ? 1 : -1;
    const auto step = [&](int j) { return segment.column(at.size() + moved / at.d * at.d, j); };
    segment.fill(0, at.s, [&](int c, int j) {
      return segment.load(at.trial() + c, j) + (c == moved ? side : 0) * step(j);
    });
    segment.evaluate_correction(segment.nodes());
    segment.evaluate_force();
    const int derivative = at.work() + moved * at.d;
    segment.fill(derivative, at.d, [&](int d, int j) {
      const auto force = segment.load(at.force() + d, j);
      return side > 0 ? force : (segment.load(derivative + d, j) - force) / (2 * step(j));
    });
  }
}

/// Takes the settled members' matrices through their segments, and samples them on the way.
template <class Threads, class System, class Real>
PAIRFOLD_INLINE void carry_transition(Segment<Threads, System> segment, const Leg& leg,
                                      const Recorder<Real>& recorder) {
  using Pack = typename Threads::Pack;
  const auto at = segment.at();
  const Threads& threads = segment.threads;
  const int varied = segment.system->correction_takes_velocity ? at.s : at.d;
  differentiate_force(segment, varied);
  segment.origin = at.variation();
  PAIRFOLD_KEEP_ROLLED
  for (int column = 0; column < at.s; ++column) {
    threads.each(threads.members(), [&](int place) {
      const Path<System> path = segment.path(place);
      Slot<Real>& slot = path.slot();
      if (slot.phase == Phase::settled) path.enter(Phase::sweeping);
      slot.sweeps.count = 0;
      for (int c = 0; c < at.s; ++c) {
        path.column(at.variation() + c) =
            slot.phase == Phase::sweeping ? recorder.transitions(slot.member.index, c, column) : 0;
      }
    });
    segment.guess_straight_line();
    do {
      segment.fill(at.force(), at.d, [&](int d, int j) {
        Pack sum{};
        for (int c = 0; c < varied; ++c)
          sum = always_fused(sum + segment.load(at.work() + c * at.d + d, j) * segment.load(c, j));
        return sum;
      });
      newton_sweep<true>(segment, at.trial());
      segment.each_member(Phase::sweeping, [&](const Path<System>& path) {
        Outcome& outcome = path.slot().carry.outcome;
        // The Jacobian itself is no better than this.
        constexpr Real limit = difference_step<Real> * difference_step<Real>;
        const bool converged = path.largest(at.change()) <= limit * path.size(0);
        if (!converged && ++path.slot().sweeps.count < leg.max_iterations) return;
        if (!converged && outcome.first_unresolved < 0)
          outcome.first_unresolved = outcome.segments - 1;
        path.enter(Phase::settled);
      });
    } while (segment.any_member(Phase::sweeping));

    segment.fit_state();
    PAIRFOLD_KEEP_ROLLED
    for (int place = 0; place < threads.members() && recorder.sample_transitions.size() > 0;
         ++place) {
      const Path<System> path = segment.path(place);
      const Slot<Real>& slot = path.slot();
      if (slot.phase != Phase::settled) continue;
      recorder.read_samples(threads, path, slot.first_sample, slot.carry.next_sample,
                            [&](std::int64_t sample, int c, Real value) {
                              recorder.sample_transitions(slot.member.index, sample, c, column) =
                                  value;
                            });
    }
    segment.each_member(Phase::settled, [&](const Path<System>& path) {
      path.read_last_state([&](int c, Real value) {
        recorder.transitions(path.slot().member.index, c, column) = value;
      });
    });
  }
}

/// Applies the impulses at the time reached, or undoes them, to a member's state and to its matrix.
/// If they have no finite result, it returns false and leaves the state.
template <class System, class Real>
PAIRFOLD_INLINE bool apply_impulses(const Path<System>& path, bool forward,
                                    const Recorder<Real>& recorder) {
  constexpr int D = System::fixed_dimension;
  using Vector = Vec<Real, D>;
  const Index member = path.slot().member.index;
  const auto variation = [&](int first, int column) {
    return Vector::from([&](int d) { return recorder.transitions(member, first + d, column); });
  };
  // Two passes for each column's central difference, and the last for the state itself.
  const int passes = recorder.has_transitions() ? 4 * D : 0;
  Vector ahead{};
  PAIRFOLD_KEEP_ROLLED
  for (int pass = 0; pass <= passes; ++pass) {
    Vector x = path.template start<D>();
    Vector v = path.template start<D>(D);
    Real step = 0;
    if (pass < passes) {
      const Vector dx = variation(0, pass / 2);
      const Vector dv = variation(D, pass / 2);
      step = (pass % 2 == 0 ? 1 : -1) * difference_step<Real> *
             rsqrt(norm2(dx) / norm2(x) + norm2(dv) / larger(norm2(v), epsilon<Real>));
      x += step * dx;
      v += step * dv;
    }
    const Vector after = path.system->equation.velocity_after_impulses(
        path.slot().carry.outcome.time, x, v, forward);
    if (pass == passes) {
      if (!is_finite(norm2(after))) return false;
      unroll<D>([&](int d) { path.column(D + d) = after[d]; });
    } else if (pass % 2 == 0) {
      ahead = after - v;
    } else {
      const Vector gain = ((after - v) - ahead) / (2 * step);
      unroll<D>([&](int d) { recorder.transitions(member, D + d, pass / 2) += gain[d]; });
    }
  }
  return true;
}

}  // namespace pairfold::detail::picard
