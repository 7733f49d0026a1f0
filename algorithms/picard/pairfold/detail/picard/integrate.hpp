// The host's part of an integration: checks, legs and progress.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include <pairfold/detail/checks.hpp>
#include <pairfold/detail/gather_rows.hpp>
#include <pairfold/detail/picard/launch.hpp>

namespace pairfold::detail::picard {

template <class ExecutionSpace, class Real>
void require_outputs(const Call& call, const ExecutionSpace& space, const Trajectories<Real>& out,
                     std::int64_t members, int components, int degree) {
  call.require_array(space, "end", out.end, {members, components});
  call.require_array(space, "outcomes", out.outcomes, {members});
  if (!out.sample_times.empty() || !left_out(out.samples)) {
    const auto times = static_cast<std::int64_t>(out.sample_times.size());
    call.require_array(space, "samples", out.samples, {members, times, components});
  }
  if (!left_out(out.coefficients) || !left_out(out.boundaries)) {
    call.require_array(space, "coefficients", out.coefficients,
                       {members, Call::any, components, degree + 1});
    call.require_array(space, "boundaries", out.boundaries,
                       {members, out.coefficients.extent(1) + 1});
  }
  if (!left_out(out.crossings) || !left_out(out.crossing_states)) {
    call.require_array(space, "crossings", out.crossings, {members, Call::any});
  }
  if (!left_out(out.crossing_states)) {
    call.require_array(space, "crossing_states", out.crossing_states,
                       {members, out.crossings.extent(1), components});
  }
  if (!left_out(out.transitions))
    call.require_array(space, "transitions", out.transitions, {members, components, components});
  if (!left_out(out.sample_transitions)) {
    call.require_array(space, "sample_transitions", out.sample_transitions,
                       {members, out.samples.extent(1), components, components});
  }
}

/// Runs one leg: in one launch, or in bounded ones if progress is wanted.
template <class ExecutionSpace, class System>
void run_leg(const Call& call, const ExecutionSpace& space, Course<System> course,
             const typename System::Real* tables, RoundRobin round_robin, const Options& options) {
  using Shape = backends::ShapeFor<ExecutionSpace>;
  const std::int64_t members = round_robin.own_teams();
  if (!options.progress) {
    course.attempts = std::numeric_limits<std::int64_t>::max();
    if (members > 0) launch(call, space, course, tables, {round_robin, 0, members});
    return;
  }
  if (members == 0) return call.report(options.progress, 1);

  // Where few teams are resident, many members for each even out their lengths.
  const std::int64_t resident = std::max(backends::concurrency(space) / team_size<Shape>(1), 1);
  const std::int64_t chunk = std::min(members, resident * std::max(Shape::run(256), 8));
  // Past 32 members for each team, fewer segments of each keep a launch as short.
  const std::int64_t crowding = divide_up(chunk, 32 * resident);
  course.attempts = std::max<std::int64_t>(2048 / (crowding * course.system.cost), 1);
  Arena arena(space, options);
  course.carries = arena.take<Carry>(chunk);
  course.carried_scales = arena.take<typename System::Real>(chunk, 2 * course.end.extent(1));
  for (std::int64_t first = 0; first < members; first += chunk) {
    const std::int64_t count = std::min(chunk, members - first);
    std::vector<Carry> carries(count);
    course.resumes = false;
    do {
      launch(call, space, course, tables, {round_robin, first, count});
      arena.download(course.carries.slice(0, 0, count), carries.data());
      auto done = static_cast<double>(first);
      course.resumes = false;
      for (const Carry& carry : carries) {
        const Leg& leg = course.leg;
        done += carry.running ? (carry.outcome.time - leg.from) / (leg.to - leg.from) : 1;
        course.resumes = course.resumes || carry.running;
      }
      call.report(options.progress, done / static_cast<double>(members));
    } while (course.resumes);
  }
}

template <class ExecutionSpace, class System, class Real>
void integrate(const Call& call, const ExecutionSpace& space, const System& system,
               Interval interval, Span<const Real, 2> start, const Trajectories<Real>& out,
               const PicardOptions& options) {
  static_assert(Kokkos::is_execution_space<ExecutionSpace>::value,
                "the first argument is an execution space instance");
  const int S = System::order * system.dimension();
  const std::int64_t members = start.extent(0);
  const Itinerary plan =
      plan_itinerary(call, interval, out.sample_times,
                     left_out(out.boundaries) ? -1 : out.coefficients.extent(1), options);
  require_input(call, space, "start", start, {Call::any, S}, options);
  require_outputs(call, space, out, members, S, options.degree);
  const bool varies = !left_out(out.transitions) || !left_out(out.sample_transitions);
  if (varies && !System::built_in) call.fail("only pairfold::propagate gives transitions");
  if (members == 0) return;

  Arena arena(space, options);
  const auto held = host_tables<Real>(options.degree);
  const auto tables = arena.lend(held.get(), TableLayout<Real>{options.degree}.size());
  const auto spare_transitions = [&](bool needed) {
    return needed ? arena.take<Real>(members, S, S) : Span<Real, 3>{};
  };
  const bool samples_transitions = out.sample_transitions.size() > 0;
  Course<System> ahead{
      system,
      plan.ahead,
      start,
      out.end,
      out.outcomes,
      {arena.lend(plan.samples_ahead), out.samples,
       left_out(out.transitions) ? spare_transitions(samples_transitions) : out.transitions,
       out.sample_transitions, out.coefficients, out.boundaries, out.crossings,
       out.crossing_states}};
  ahead.leg.breaks = arena.lend(plan.breaks_ahead);
  const RoundRobin round_robin = RoundRobin::among(options.communicator, members);

  double share_behind = 0;
  if (!plan.samples_behind.empty()) {  // first, since `end` may be `start`
    auto behind = ahead;
    behind.system.uses_events = false;
    behind.leg = plan.behind;
    behind.leg.breaks = arena.lend(plan.breaks_behind);
    behind.end = arena.take<Real>(members, S);
    behind.outcomes = arena.take<Outcome>(members);
    behind.recorder = {arena.lend(plan.samples_behind), out.samples,
                       spare_transitions(samples_transitions), out.sample_transitions};
    share_behind = (interval.from - plan.behind.to) / (interval.to - plan.behind.to);
    run_leg(call, space, behind, tables.data(), round_robin, arena.stage(0, share_behind));
    ahead.other_leg = behind.outcomes;
  }
  run_leg(call, space, ahead, tables.data(), round_robin, arena.stage(share_behind, 1));
  const RawRows results[] = {RawRows(out.end),
                             RawRows(out.outcomes),
                             RawRows(out.samples),
                             RawRows(out.coefficients),
                             RawRows(out.boundaries),
                             RawRows(out.crossings),
                             RawRows(out.crossing_states),
                             RawRows(out.transitions),
                             RawRows(out.sample_transitions)};
  for (const RawRows& rows : results) gather_rows(space, rows, {round_robin}, arena.stage(1, 1));
}

}  // namespace pairfold::detail::picard
