// The host's part of an integration: checks, and launches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include <pairfold/detail/checks.hpp>
#include <pairfold/detail/gather_rows.hpp>
#include <pairfold/detail/picard/kernel.hpp>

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
}

/// Up to a thread for each node, in whole warps.
template <class Shape>
int team_size(int nodes) {
  int size = Shape::threads;
  while (size > 32 && size / 2 >= nodes) size /= 2;
  return size;
}

/// Runs one leg: in one launch, or in bounded ones if progress is wanted.
template <class ExecutionSpace, class Shape, class System>
void launch_leg(const Call& call, const ExecutionSpace& space, Kernel<Shape, System> kernel,
                const Options& options) {
  using Policy = typename Shape::template Policy<ExecutionSpace>;
  const int threads = team_size<Shape>(TableLayout<typename System::Real>{kernel.leg.degree}.row());
  const std::size_t bytes = kernel.scratch_bytes() + kernel.alignment;
  kernel.scratch_level = bytes <= static_cast<std::size_t>(Policy::scratch_size_max(0)) ? 0 : 1;
  if (bytes > static_cast<std::size_t>(Policy::scratch_size_max(kernel.scratch_level))) {
    call.fail("the nodes of one member need " + std::to_string(bytes) +
              " bytes, more than a team's arena memory; lower the degree");
  }
  const auto launch = [&](std::int64_t teams) {
    auto policy = backends::league<Shape>(space, teams, threads);
    policy.set_scratch_size(kernel.scratch_level, Kokkos::PerTeam(bytes));
    Kokkos::parallel_for(call.name(), policy, kernel);
  };
  const std::int64_t members = kernel.round_robin.own_teams();
  if (members == 0) {
    if (options.progress) call.report(options.progress, 1);
    return;
  }
  if (!options.progress) {
    kernel.attempts = std::numeric_limits<std::int64_t>::max();
    launch(members);
    return;
  }

  // Where few teams are resident, many members for each even out their lengths.
  const std::int64_t resident = std::max(backends::concurrency(space) / threads, 1);
  const std::int64_t chunk = std::min(members, resident * Shape::run(256));
  // Past 32 members for each team, fewer segments of each keep a launch as short.
  const std::int64_t crowding = divide_up(chunk, 32 * resident);
  kernel.attempts = std::max<std::int64_t>(2048 / (crowding * kernel.system.cost), 1);
  Arena arena(space, options);
  kernel.carries = arena.take<Carry>(chunk);
  for (kernel.first_member = 0; kernel.first_member < members; kernel.first_member += chunk) {
    std::vector<Carry> carries(std::min(chunk, members - kernel.first_member));
    kernel.resumes = false;
    do {
      launch(static_cast<std::int64_t>(carries.size()));
      arena.download(kernel.carries.slice(0, 0, carries.size()), carries.data());
      auto done = static_cast<double>(kernel.first_member);
      kernel.resumes = false;
      for (const Carry& carry : carries) {
        const Leg& leg = kernel.leg;
        done += carry.running ? (carry.outcome.time - leg.from) / (leg.to - leg.from) : 1;
        kernel.resumes = kernel.resumes || carry.running;
      }
      call.report(options.progress, done / static_cast<double>(members));
    } while (kernel.resumes);
  }
}

template <class ExecutionSpace, class System, class Real>
void integrate(const Call& call, const ExecutionSpace& space, const System& system,
               Interval interval, Span<const Real, 2> start, const Trajectories<Real>& out,
               const PicardOptions& options) {
  static_assert(Kokkos::is_execution_space<ExecutionSpace>::value,
                "the first argument is an execution space instance");
  constexpr int S = System::components;
  const std::int64_t members = start.extent(0);
  const Itinerary plan =
      plan_itinerary(call, interval, out.sample_times,
                     left_out(out.boundaries) ? -1 : out.coefficients.extent(1), options);
  require_input(call, space, "start", start, {Call::any, S}, options);
  require_outputs(call, space, out, members, S, options.degree);
  if (members == 0) return;

  Arena arena(space, options);
  const auto held = host_tables<Real>(options.degree);
  const auto tables = arena.lend(held.get(), TableLayout<Real>{options.degree}.size());
  Kernel<backends::ShapeFor<ExecutionSpace>, System> ahead{
      system,
      plan.ahead,
      tables.data(),
      start,
      out.end,
      out.outcomes,
      {arena.lend(plan.samples_ahead), out.samples, out.coefficients, out.boundaries, out.crossings,
       out.crossing_states},
      RoundRobin::among(options.communicator, members)};

  double share_behind = 0;
  if (!plan.samples_behind.empty()) {  // first, since `end` may be `start`
    auto behind = ahead;
    behind.system.uses_events = false;
    behind.leg = plan.behind;
    behind.end = arena.take<Real>(members, S);
    behind.outcomes = arena.take<Outcome>(members);
    behind.recorder = {arena.lend(plan.samples_behind), out.samples};
    share_behind = (interval.from - plan.behind.to) / (interval.to - plan.behind.to);
    launch_leg(call, space, behind, arena.stage(0, share_behind));
    ahead.other_leg = behind.outcomes;
  }
  launch_leg(call, space, ahead, arena.stage(share_behind, 1));
  const RawRows results[] = {RawRows(out.end),
                             RawRows(out.outcomes),
                             RawRows(out.samples),
                             RawRows(out.coefficients),
                             RawRows(out.boundaries),
                             RawRows(out.crossings),
                             RawRows(out.crossing_states)};
  for (const RawRows& rows : results)
    gather_rows(space, rows, {ahead.round_robin}, arena.stage(1, 1));
}

}  // namespace pairfold::detail::picard
