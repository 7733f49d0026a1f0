// The whole solve: a team takes a few members at a time through segment after segment, and gives
// the slot of one that has finished to its next.
#pragma once

#include <cstddef>
#include <cstdint>

#include <pairfold/detail/picard/course.hpp>
#include <pairfold/detail/picard/fixed_iteration.hpp>
#include <pairfold/detail/ranks.hpp>

namespace pairfold::detail::picard {

/// How one launch's members are dealt to its teams.
struct Turns {
  RoundRobin round_robin;  // of all members, among the ranks
  std::int64_t first = 0;  // among this rank's
  std::int64_t count = 0;
  std::int64_t per_team = 1;
  int log_slots = 0;
};

template <class Shape, class System, bool Shared>
struct Kernel {
  using Real = typename System::Real;

  Course<System> course;
  const Real* tables;
  Turns turns;
  std::size_t scratch_bytes;
  int scratch_level;

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team) const {
    using Threads = picard::Threads<Shape, Team, Real, Shared>;
    const Threads threads(team, turns.log_slots);
    Segment<Threads, System> segment{
        {&course.system, {course.leg.degree}, tables, threads.members()}, threads};
    segment.place(
        static_cast<char*>(
            team.team_scratch(scratch_level).get_shmem_aligned(scratch_bytes, segment.alignment)),
        course.recorder.has_transitions());
    threads.each(segment.mask_length, [&](int place) {
      segment.active[place] = threads.members() > 1 ? 0 : 1;
      if (place < threads.members()) segment.slots[place] = {};
    });

    std::int64_t next = team.league_rank() * turns.per_team;
    const std::int64_t end = smaller(next + turns.per_team, turns.count);
    while (true) {
      deal(segment, next, end);
      threads.each(threads.members(), [&](int place) {
        const Phase phase = segment.slots[place].phase;
        if (phase == Phase::taken || phase >= Phase::settled) course.move_on(segment.path(place));
      });
      if (next < end && segment.any_member(Phase::vacant)) continue;
      if (!segment.any_member(Phase::ready)) return;
      attempt(segment);
    }
  }

  /// Gives vacant slots the team's next members.
  template <class Segment>
  PAIRFOLD_INLINE void deal(const Segment& segment, std::int64_t& next, std::int64_t end) const {
    if (next == end) return;
    PAIRFOLD_KEEP_ROLLED
    for (int place = 0; place < segment.threads.members() && next < end; ++place) {
      Slot<Real>& slot = segment.slots[place];
      if (slot.phase != Phase::vacant) continue;
      segment.threads.barrier();
      if (segment.threads.leads()) {
        slot.turn = next;
        slot.member = {static_cast<Index>(turns.round_robin.own_team(turns.first + next))};
        slot.phase = Phase::taken;
      }
      ++next;
    }
    segment.threads.barrier();
  }

  /// The force is evaluated in a vacant slot too, so that gets the start of a ready member.
  template <class Segment>
  PAIRFOLD_INLINE static void fill_vacancies(const Segment& segment) {
    segment.each_member(Phase::vacant, [&](const Path<System>& path) {
      int place = 0;
      while (segment.slots[place].phase != Phase::ready) ++place;
      const Path<System> model = segment.path(place);
      path.slot().member = model.slot().member;
      path.slot().carry.outcome.time = model.slot().carry.outcome.time;
      for (int c = 0; c < path.components(); ++c) {
        path.column(c) = model.column(c);
        path.column(path.at().peak() + c) = 0;
      }
      path.hold_still();
    });
  }

  template <class Threads>
  PAIRFOLD_INLINE void attempt(const Segment<Threads, System>& segment) const {
    const Threads& threads = segment.threads;
    const Leg& leg = course.leg;
    if (threads.members() > 1) fill_vacancies(segment);
    // A member's first step comes from the force at its start.
    bool still = segment.any_member(
        Phase::ready, [&](const Path<System>& path) { return course.lacks_first_step(path); });
    PAIRFOLD_KEEP_ROLLED
    for (;; still = false) {
      threads.each(threads.members(),
                   [&](int place) { course.lay_out(segment.path(place), still); });
      if (!still) break;
      segment.guess_straight_line();
      segment.forget_correction();
      segment.evaluate_force();
    }
    if (!segment.any_member(Phase::sweeping)) return;

    if (leg.fixed_segments > 0) {
      attempt_fixed(segment, leg);
    } else {
      attempt_adaptive(segment, leg);
    }

    if constexpr (System::built_in) {
      const Real surface = course.system.equation.surface_radius;
      if (surface > 0) bound_depths(segment, surface);
    }
    if (segment.any_member(Phase::settled,
                           [&](const Path<System>& path) { return course.needs_series(path); })) {
      segment.fit_state();
    }
    PAIRFOLD_KEEP_ROLLED
    for (int place = 0; place < threads.members(); ++place) {
      if (segment.slots[place].phase == Phase::settled)
        course.accept(typename Threads::Single(threads.team), segment.path(place));
    }
    if constexpr (System::built_in) {
      if (course.recorder.has_transitions() && segment.any_member(Phase::settled))
        carry_transition(segment, leg, course.recorder);
    }
    threads.barrier();
  }
};

}  // namespace pairfold::detail::picard
