// What happens to one member between its segments, from its start to its outcome.
#pragma once

#include <cstdint>

#include <pairfold/detail/picard/events.hpp>
#include <pairfold/detail/picard/impact.hpp>
#include <pairfold/detail/picard/step_control.hpp>
#include <pairfold/detail/picard/transition.hpp>

namespace pairfold::detail::picard {

template <class System>
struct Course {
  using Real = typename System::Real;
  using Path = picard::Path<System>;

  System system;
  Leg leg;
  Span<const Real, 2> start;
  Span<Real, 2> end;
  Span<Outcome, 1> outcomes;
  Recorder<Real> recorder;
  Span<const Outcome, 1> other_leg{};  // its failures are reported with this one's

  // One launch's share. Without `carries` it must be the whole run.
  Span<Carry, 1> carries{};
  Span<Real, 2> carried_scales{};  // the columns of peaks and reaches
  std::int64_t attempts = 0;
  bool resumes = false;

  PAIRFOLD_INLINE static void halt(Carry& carry, Status status) {
    carry.outcome.status = status;
    carry.running = false;
  }

  /// Reads the member that has taken a slot.
  PAIRFOLD_INLINE void begin(const Path& path) const {
    Slot<Real>& slot = path.slot();
    const Index member = slot.member.index;
    const auto at = path.at();
    slot.carry = resumes ? carries(slot.turn) : Carry{};
    slot.attempts = attempts;
    Real poison = 0;
    PAIRFOLD_KEEP_ROLLED
    for (int c = 0; c < at.s; ++c) {
      path.column(c) = resumes ? end(member, c) : start(member, c);
      path.column(at.peak() + c) = resumes ? carried_scales(slot.turn, c) : 0;
      path.column(at.reach() + c) = resumes ? carried_scales(slot.turn, at.s + c) : 0;
      poison += 0 * path.column(c);
      for (int j = 0; j < recorder.transitions.extent(2) && !resumes; ++j)
        recorder.transitions(member, c, j) = c == j ? 1 : 0;
    }
    if (resumes) return;
    slot.carry.outcome.time = leg.from;
    recorder.write_boundary(slot.member, 0, leg.from);
    if (poison != 0) halt(slot.carry, Status::not_finite);
  }

  /// At the start, and after each accepted segment: the samples and impulses at the time reached.
  PAIRFOLD_INLINE void arrive(const Path& path) const {
    Carry& carry = path.slot().carry;
    const double t = carry.outcome.time;
    carry.at_break = carry.next_break < leg.breaks.size() && leg.breaks(carry.next_break) == t;
    if (carry.at_break) ++carry.next_break;
    const auto write_samples = [&] {
      const auto& schedule = recorder.schedule;
      for (; carry.next_sample < schedule.size() && schedule(carry.next_sample).time == t;
           ++carry.next_sample) {
        recorder.write_sample(path, carry.next_sample, true);
      }
    };
    // The state at the time of an impulse is the earlier one, whichever way the run goes.
    if (leg.forward()) write_samples();
    if constexpr (System::built_in) {
      if (carry.running && carry.at_break && t != (leg.forward() ? leg.to : leg.from) &&
          !apply_impulses(path, leg.forward(), recorder)) {
        return halt(carry, Status::not_finite);
      }
    }
    if (!leg.forward()) write_samples();
    if (carry.running && t == leg.to) halt(carry, Status::finished);
  }

  /// Takes a member that is new, or has had an attempt, to its next one or out of its slot.
  PAIRFOLD_ONE_COPY void move_on(const Path& path) const {
    Slot<Real>& slot = path.slot();
    Carry& carry = slot.carry;
    const bool is_new = slot.phase == Phase::taken;
    if (is_new) begin(path);
    if (is_new && resumes && !carry.running) return path.enter(Phase::vacant);
    if (slot.phase == Phase::settled || (is_new && !resumes)) arrive(path);
    if (slot.phase == Phase::rejected && carry.running) {
      ++carry.outcome.rejected_segments;
      constexpr int most_rejections = 100;  // for t = 0, where steps could shrink without end
      const bool hopeless = carry.steps.next < 4 * epsilon<double> * std::abs(slot.t0) ||
                            carry.steps.rejections > most_rejections;
      if (leg.fixed_segments > 0 || hopeless) halt(carry, slot.status);
    }
    if (carry.running && carry.outcome.segments == leg.max_segments)
      halt(carry, Status::out_of_segments);
    if (carry.running && slot.attempts-- > 0) return path.enter(Phase::ready);
    leave(path);
  }

  PAIRFOLD_INLINE void leave(const Path& path) const {
    Slot<Real>& slot = path.slot();
    const Index member = slot.member.index;
    Outcome& outcome = slot.carry.outcome;
    if (!slot.carry.running) {
      for (std::int64_t n = slot.carry.next_sample; n < recorder.schedule.size(); ++n)
        recorder.write_sample(path, n, false);
      if (outcome.succeeded() && outcome.first_unresolved >= 0) outcome.status = Status::unresolved;
      if (outcome.succeeded() && other_leg.size() > 0 && !other_leg(member).succeeded()) {
        outcome.status = other_leg(member).status;
        outcome.time = other_leg(member).time;
      }
    }
    for (int c = 0; c < path.components(); ++c) end(member, c) = path.column(c);
    outcomes(member) = outcome;
    if (carries.size() > 0) {
      carries(slot.turn) = slot.carry;
      for (int c = 0; c < 2 * path.components(); ++c)
        carried_scales(slot.turn, c) = path.column(path.at().peak() + c);
    }
    path.enter(Phase::vacant);
  }

  PAIRFOLD_INLINE double fixed_boundary(std::int64_t number) const {
    const double share = static_cast<double>(number) / static_cast<double>(leg.fixed_segments);
    return number == leg.fixed_segments ? leg.to : leg.from + (leg.to - leg.from) * share;
  }

  PAIRFOLD_INLINE bool lacks_first_step(const Path& path) const {
    return leg.fixed_segments == 0 && path.slot().carry.steps.next == 0;
  }

  /// Sets the boundary of a ready member's next segment, and says if a discontinuity is there.
  PAIRFOLD_INLINE bool choose_boundary(const Path& path) const {
    Slot<Real>& slot = path.slot();
    const Carry& carry = slot.carry;
    const bool has_break = carry.next_break < leg.breaks.size();
    const double goal = has_break ? leg.breaks(carry.next_break) : leg.to;
    if (leg.fixed_segments > 0) {
      const double regular = fixed_boundary(carry.fixed_segments + 1);
      slot.boundary = leg.forward() ? smaller(regular, goal) : larger(regular, goal);
      return has_break && slot.boundary == goal;
    }
    double step = carry.steps.next;
    if constexpr (System::orbital) {
      constexpr int D = System::fixed_dimension;
      const double arc =
          is_round(path) ? step
                         : resolved_arc(system.central_mu(slot.member), path.template start<D>(),
                                        path.template start<D>(D), leg.forward() ? 1 : -1,
                                        leg.degree, larger(leg.tolerance, double{epsilon<Real>}));
      slot.foreseen = arc < step;
      step = smaller(step, arc);
    }
    slot.boundary = next_boundary(leg, slot.t0, goal, step);
    slot.cut_short = has_break && slot.boundary == goal;
    if constexpr (System::built_in) {
      constexpr int D = System::fixed_dimension;
      const double h = slot.boundary - slot.t0;
      const double smooth = system.equation.next_edge(slot.t0, path.template start<D>(),
                                                      path.template start<D>(D), h, slot.member);
      if (smooth != h && slot.t0 + smooth != slot.t0) {
        slot.boundary = slot.t0 + smooth;
        slot.cut_short = true;
      }
    }
    return has_break && slot.boundary == goal;
  }

  /// Sets up a member's next segment. One that is not ready, or only `still`, gets one of no
  /// length.
  PAIRFOLD_ONE_COPY void lay_out(const Path& path, bool still) const {
    Slot<Real>& slot = path.slot();
    Carry& carry = slot.carry;
    const bool is_ready = slot.phase == Phase::ready;
    slot.boundary = slot.t0 = carry.outcome.time;
    slot.cut_short = false;
    slot.points = 0;
    if constexpr (System::orbital) find_ellipse(path);
    bool ends_at_break = false;
    if (is_ready && !still) {
      if (lacks_first_step(path)) carry.steps.next = first_step(path, std::abs(leg.to - leg.from));
      if (is_finite(carry.steps.next)) ends_at_break = choose_boundary(path);
      slot.sweeps = {};
      slot.excess = slot.growth = 0;
      slot.status = Status::finished;
      path.enter(Phase::sweeping);
      if (slot.boundary == slot.t0) {
        halt(carry, is_finite(carry.steps.next) ? Status::step_too_small : Status::not_finite);
        path.reject(carry.outcome.status);
        slot.sweeps.most = 1;
      }
    }
    slot.h = slot.boundary - slot.t0;
    const auto at = path.at();
    path.column(at.half_step()) = static_cast<Real>(slot.h / 2);
    for (int d = 0; d < at.d && !System::built_in; ++d) path.column(at.force_noise() + d) = 0;
    if (still && is_ready) path.active[path.place] = 1;
    // The sweeps of `propagate` need neither times nor members.
    if (!System::built_in || system.uses_correction) label_nodes(path, ends_at_break);
  }

  PAIRFOLD_INLINE void label_nodes(const Path& path, bool ends_at_break) const {
    const Slot<Real>& slot = path.slot();
    const Carry& carry = slot.carry;
    const double t0 = slot.t0;
    const double h = slot.h;
    // No node is at a discontinuity, where the force could be that of either side.
    const double way = leg.forward() ? 1 : -1;
    const double first = t0 + (carry.at_break ? way * spacing_at(t0) : 0);
    const double last = slot.boundary - (ends_at_break ? way * spacing_at(slot.boundary) : 0);
    const double low = h == 0 ? first : smaller(first, last);
    const double high = h == 0 ? first : larger(first, last);
    const Real* const taus = path.tables + path.layout.nodes();
    const Index member = slot.member.index;
    const int members = path.members;
    const int nodes = path.layout.row();
    double* const times = path.times + path.place;
    Index* const indices = path.indices + path.place;
    PAIRFOLD_KEEP_ROLLED
    for (int j = 0; j < nodes; ++j) {
      times[j * members] = smaller(larger(t0 + h / 2 * (1 + double{taus[j]}), low), high);
      indices[j * members] = member;
    }
  }

  /// Whether a settled member's results need the series of its state.
  PAIRFOLD_INLINE bool needs_series(const Path& path) const {
    const Slot<Real>& slot = path.slot();
    return recorder.saves_segments() || system.uses_events || may_touch(path) ||
           recorder.comes_before(slot.carry.next_sample, slot.boundary, leg.forward());
  }

  PAIRFOLD_INLINE bool may_touch([[maybe_unused]] const Path& path) const {
    if constexpr (System::built_in) {
      return system.equation.surface_radius > 0 && path.column(path.at().depth()) > 0;
    } else {
      return false;
    }
  }

  /// The whole team takes a settled member through its segment, up to any event that stops it.
  template <class Threads>
  PAIRFOLD_ONE_COPY void accept(const Threads threads, const Path& path) const {
    Slot<Real>& slot = path.slot();
    const Outcome& before = slot.carry.outcome;
    Status status = slot.status;
    Status ending = Status::finished;  // for a run that goes on
    Real last_tau = 1;
    Real impact = no_impact;
    if constexpr (System::built_in) {
      if (may_touch(path)) impact = first_impact(path, system.equation.surface_radius);
    }
    Signs signs = slot.carry.signs;
    std::int64_t crossings = before.crossings;
    if constexpr (System::eventful) {
      const auto found = [&](const Crossing& crossing, Real tau) {
        if (tau > impact) return true;
        if (threads.leads()) recorder.write_crossing(path, crossings, crossing, tau);
        ++crossings;
        if (!system.stops(crossing)) return false;
        last_tau = tau;
        ending = Status::stopped;
        return true;
      };
      if (system.uses_events) {
        const EventSearch<Threads, System> search{threads, path, {path.probes, probe_nodes}};
        const Status searched = search.run(signs, before.segments == 0, found);
        if (searched == Status::not_finite) ending = searched;
        if (searched == Status::unresolved) status = searched;
      }
    }
    if (impact != no_impact && ending == Status::finished) {
      last_tau = impact;
      ending = Status::impact;
    }

    const double reached = last_tau < 1 ? path.time_at(last_tau) : slot.boundary;
    const std::int64_t first_sample = slot.carry.next_sample;
    std::int64_t next_sample = first_sample;
    if (ending != Status::not_finite) {
      while (recorder.comes_before(next_sample, reached, leg.forward())) ++next_sample;
      recorder.read_samples(threads, path, first_sample, next_sample,
                            [&](std::int64_t sample, int c, Real value) {
                              recorder.samples(slot.member.index, sample, c) = value;
                            });
      recorder.write_coefficients(threads, path, before.segments);
    }

    threads.barrier();  // every thread has read the slot
    if (threads.leads()) {
      Carry& carry = slot.carry;
      Outcome& outcome = carry.outcome;
      outcome.crossings = crossings;
      if (ending != Status::finished) halt(carry, ending);
      if (ending == Status::not_finite) {
        path.enter(Phase::rejected);
      } else {
        if (status == Status::unresolved && outcome.first_unresolved < 0)
          outcome.first_unresolved = outcome.segments;
        recorder.write_boundary(slot.member, ++outcome.segments, slot.boundary);
        if (leg.fixed_segments > 0 && slot.boundary == fixed_boundary(carry.fixed_segments + 1))
          ++carry.fixed_segments;
        outcome.time = reached;
        carry.signs = signs;
        carry.next_sample = next_sample;
        slot.first_sample = first_sample;
        slot.last_tau = last_tau;
        path.read_last_state([&](int c, Real value) { path.column(c) = value; });
      }
    }
    threads.barrier();
  }
};

}  // namespace pairfold::detail::picard
