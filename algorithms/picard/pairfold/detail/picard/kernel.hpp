// The whole solve: a team takes one member through segment after segment.
#pragma once

#include <cstddef>
#include <cstdint>

#include <pairfold/detail/picard/events.hpp>
#include <pairfold/detail/picard/fixed_iteration.hpp>
#include <pairfold/detail/picard/impact.hpp>
#include <pairfold/detail/picard/recorder.hpp>
#include <pairfold/detail/picard/step_control.hpp>
#include <pairfold/detail/ranks.hpp>

namespace pairfold::detail::picard {

template <class Shape, class System>
struct Kernel {
  using Real = typename System::Real;
  static constexpr int S = System::components;
  using State = Vec<Real, S>;
  static constexpr int alignment = 64;

  System system;
  Leg leg;
  const Real* tables;
  Span<const Real, 2> start;
  Span<Real, 2> end;
  Span<Outcome, 1> outcomes;
  Recorder<Real> recorder;
  RoundRobin round_robin;              // of the members
  Span<const Outcome, 1> other_leg{};  // its failures are reported with this one's

  // One launch's share. Without `carries` it must be the whole run.
  Span<Carry, 1> carries{};
  std::int64_t first_member = 0;  // among this rank's
  std::int64_t attempts = 0;
  bool resumes = false;
  int scratch_level = 0;

  KOKKOS_FUNCTION int node_values() const {
    return SegmentRows<System>::count * TableLayout<Real>{leg.degree}.row();
  }
  KOKKOS_FUNCTION std::size_t scratch_bytes() const {
    return sizeof(Real) * (node_values() + probe_rows<System> * probe_nodes + S);
  }

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Threads<Shape, Team, Real> threads(team);
    const Member member{
        static_cast<Index>(round_robin.own_team(first_member + team.league_rank()))};
    Carry carry = resumes ? carries(team.league_rank()) : Carry{};
    if (!carry.running) return;

    auto* arena = static_cast<Real*>(
        team.team_scratch(scratch_level).get_shmem_aligned(scratch_bytes(), alignment));
    const TableLayout<Real> layout{leg.degree};
    const Rows<Real> probes{arena + node_values(), probe_nodes};
    // A local copy, whose parameters the compiler knows that no store to scratch can change.
    const System own = system;
    Segment<Threads<Shape, Team, Real>, System> segment{
        threads, own, member, layout, tables, probes[probe_rows<System>], {arena, layout.row()}};
    threads.each(S, [&](int c) {
      segment.start[c] = resumes ? end(member.index, c) : start(member.index, c);
    });

    if (!resumes) begin(segment, carry);
    for (std::int64_t n = 0; n < attempts && carry.running; ++n) advance(segment, probes, carry);
    if (!carry.running) finish(segment, carry);

    threads.each(S, [&](int c) { end(member.index, c) = segment.start[c]; });
    if (threads.leads()) {
      outcomes(member.index) = carry.outcome;
      if (carries.size() > 0) carries(team.league_rank()) = carry;
    }
  }

  PAIRFOLD_INLINE static void halt(Carry& carry, Status status) {
    carry.outcome.status = status;
    carry.running = false;
  }

  template <class Segment>
  PAIRFOLD_INLINE void begin(Segment& segment, Carry& carry) const {
    segment.t0 = carry.outcome.time = leg.from;
    recorder.write_boundary(segment, 0, leg.from);
    const State state = State::from([&](int c) { return segment.start[c]; });
    carry.next_sample = recorder.samples_until(0, leg.from, leg.to >= leg.from);
    recorder.write_samples(segment, 0, carry.next_sample, [&](double) { return state; });
    if (!is_finite(dot(state, State{}))) return halt(carry, Status::not_finite);
    if (leg.to == leg.from) return halt(carry, Status::finished);
    if (leg.fixed_segments > 0) return;
    carry.steps.next = first_step(segment, std::abs(leg.to - leg.from));
    if (!is_finite(carry.steps.next)) halt(carry, Status::not_finite);
  }

  template <class Segment>
  PAIRFOLD_INLINE void advance(Segment& segment, Rows<Real> probes, Carry& carry) const {
    Outcome& outcome = carry.outcome;
    if (outcome.segments == leg.max_segments) return halt(carry, Status::out_of_segments);
    const double t = outcome.time;
    const bool fixed = leg.fixed_segments > 0;
    const double boundary =
        fixed ? fixed_boundary(outcome.segments + 1) : next_boundary(leg, t, carry.steps.next);
    if (boundary == t) return halt(carry, Status::step_too_small);
    segment.t0 = t;
    segment.h = boundary - t;

    const Status status = fixed ? iterate_fixed(segment, leg, outcome)
                                : attempt_adaptive(segment, leg, carry.steps, outcome);
    if (status == Status::finished || status == Status::unresolved) {
      accept(segment, probes, boundary, status, carry);
      return;
    }
    ++outcome.rejected_segments;
    constexpr int most_rejections = 100;  // for t = 0, where steps could shrink without end
    const bool hopeless = carry.steps.next < 4 * epsilon<double> * std::abs(t) ||
                          carry.steps.rejections > most_rejections;
    if (fixed || hopeless) halt(carry, status);
  }

  PAIRFOLD_INLINE double fixed_boundary(std::int64_t number) const {
    const double share = static_cast<double>(number) / static_cast<double>(leg.fixed_segments);
    return number == leg.fixed_segments ? leg.to : leg.from + (leg.to - leg.from) * share;
  }

  template <class Segment>
  PAIRFOLD_INLINE void accept(const Segment& segment, [[maybe_unused]] Rows<Real> probes,
                              double boundary, Status status, Carry& carry) const {
    Outcome& outcome = carry.outcome;
    const bool forward = segment.h > 0;
    const bool sampled =
        recorder.samples_until(carry.next_sample, boundary, forward) > carry.next_sample;
    bool near_surface = false;
    if constexpr (System::has_surface) {
      const Real surface = system.equation.surface_radius;
      near_surface = surface > 0 && may_touch(segment, surface);
    }
    if (sampled || recorder.saves_segments() || system.uses_events || near_surface) {
      segment.fit_state();
    }
    Real impact = no_impact;
    if constexpr (System::has_surface) {
      if (near_surface) impact = first_impact(segment, system.equation.surface_radius);
    }

    double reached = boundary;
    State state = State::from([&](int c) { return segment.end(c); });
    if constexpr (System::eventful) {
      const auto found = [&](const Crossing& crossing, Real tau) {
        if (tau > impact) return true;
        recorder.write_crossing(segment, outcome.crossings++, crossing, tau);
        if (!system.stops(crossing)) return false;
        if (tau < 1) reached = crossing.time;
        state = segment.state_at(tau);
        halt(carry, Status::stopped);
        return true;
      };
      if (system.uses_events) {
        const EventSearch<std::decay_t<decltype(segment.threads)>, System> search{segment, probes};
        const Status searched = search.run(carry.signs, outcome.segments == 0, found);
        if (searched == Status::not_finite) return halt(carry, searched);
        if (searched == Status::unresolved) status = searched;
      }
    }
    if (impact != no_impact && carry.running) {
      if (impact < 1) reached = segment.time_at(impact);
      state = segment.state_at(impact);
      halt(carry, Status::impact);
    }

    const std::int64_t first_sample = carry.next_sample;
    carry.next_sample = recorder.samples_until(first_sample, reached, forward);
    recorder.write_samples(segment, first_sample, carry.next_sample, [&](double time) {
      const auto tau = static_cast<Real>(2 * (time - segment.t0) / segment.h - 1);
      return time == reached ? state : segment.state_at(tau);
    });
    recorder.write_coefficients(segment, outcome.segments);
    if (status == Status::unresolved && outcome.first_unresolved < 0) {
      outcome.first_unresolved = outcome.segments;
    }
    recorder.write_boundary(segment, ++outcome.segments, boundary);
    outcome.time = reached;
    if (carry.running && reached == leg.to) halt(carry, Status::finished);

    if (segment.threads.leads()) unroll<S>([&](int c) { segment.start[c] = state[c]; });
    segment.threads.barrier();
  }

  template <class Segment>
  PAIRFOLD_INLINE void finish(const Segment& segment, Carry& carry) const {
    recorder.write_samples(segment, carry.next_sample, recorder.schedule.size(), [](double) {
      return State::from([](int) { return not_a_number<Real>; });
    });
    Outcome& outcome = carry.outcome;
    if (outcome.succeeded() && outcome.first_unresolved >= 0) outcome.status = Status::unresolved;
    if (outcome.succeeded() && other_leg.size() > 0 &&
        !other_leg(segment.member.index).succeeded()) {
      outcome.status = other_leg(segment.member.index).status;
      outcome.time = other_leg(segment.member.index).time;
    }
  }
};

}  // namespace pairfold::detail::picard
