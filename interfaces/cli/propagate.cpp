#include "propagate_solver.hpp"

#include <pairfold/io/geometry.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/plot.hpp>
#include <pairfold/io/write_table.hpp>
#include <pairfold/runtime.hpp>

#include <algorithm>
#include <cmath>

namespace pairfold::cli {
namespace {

using Names = std::vector<std::string>;

Names around_state(Names before, const Names& after) {
  before.insert(before.end(), {"x", "y", "z", "vx", "vy", "vz"});
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

void append_state(std::vector<double>& rows, const std::vector<double>& states,
                  std::size_t number) {
  rows.insert(rows.end(), &states[6 * number], &states[6 * number] + 6);
}

io::Table end_table(const OrbitResults& results, bool details) {
  std::vector<double> rows;
  for (std::size_t member = 0; member < results.outcomes.size(); ++member) {
    const Outcome& outcome = results.outcomes[member];
    append_state(rows, results.end, member);
    rows.push_back(static_cast<int>(outcome.status));
    if (!details) continue;
    rows.insert(rows.end(), {outcome.time, static_cast<double>(outcome.segments),
                             static_cast<double>(outcome.iterations)});
  }
  return {
      around_state({}, details ? Names{"status", "t", "segments", "iterations"} : Names{"status"}),
      std::move(rows)};
}

io::Table sample_table(const OrbitJob& job, const OrbitResults& results) {
  std::vector<double> rows;
  std::size_t sample = 0;
  for (std::size_t member = 1; member <= results.outcomes.size(); ++member) {
    for (const double time : job.sample_times) {
      if (!std::isnan(results.samples[6 * sample])) {
        rows.insert(rows.end(), {static_cast<double>(member), time});
        append_state(rows, results.samples, sample);
      }
      ++sample;
    }
  }
  return {around_state({"state", "t"}, {}), std::move(rows)};
}

io::Table crossing_table(const OrbitJob& job, const OrbitResults& results) {
  std::vector<double> rows;
  for (std::size_t member = 0; member < results.outcomes.size(); ++member) {
    for (std::int64_t n = 0; n < results.outcomes[member].crossings; ++n) {
      const std::size_t at = member * job.crossing_room + static_cast<std::size_t>(n);
      rows.insert(rows.end(), {static_cast<double>(member + 1), results.crossings[at].time});
      append_state(rows, results.crossing_states, at);
      rows.push_back(results.crossings[at].rising ? 1 : 0);
    }
  }
  return {around_state({"state", "t"}, {"outward"}), std::move(rows)};
}

std::int64_t most(const OrbitResults& results, std::int64_t Outcome::*count) {
  std::int64_t largest = 0;
  for (const Outcome& outcome : results.outcomes) largest = std::max(largest, outcome.*count);
  return largest;
}

/// Guesses the room for them, and runs again if it counts more.
OrbitResults solve_with_all_crossings(OrbitJob& job) {
  constexpr std::size_t usual_rows = 100'000;
  const std::size_t members = job.start.size() / 6;
  job.crossing_room = std::clamp<std::size_t>(usual_rows / (members + 1), 2, 1000);
  OrbitResults results = solve_orbits(job);
  const auto needed = static_cast<std::size_t>(most(results, &Outcome::crossings));
  require_result_rows("--crossings", static_cast<double>(needed * members));
  if (needed <= job.crossing_room) return results;
  job.crossing_room = needed;
  return solve_orbits(job);
}

/// Runs the first few states again, with enough samples for smooth curves.
std::vector<io::Panel> orbit_panels(OrbitJob job, std::int64_t segments) {
  constexpr std::size_t most_drawn = 8;
  const std::size_t drawn = std::min(job.start.size() / 6, most_drawn);
  const auto count =
      static_cast<std::size_t>(std::clamp<std::int64_t>(100 * segments, 2000, 100'000));
  const auto [from, to] = job.interval;
  job.start.resize(6 * drawn);
  job.crossing_room = 0;
  job.sample_times.assign(count, to);
  for (std::size_t n = 0; n + 1 < count; ++n) {
    job.sample_times[n] =
        from + (to - from) * static_cast<double>(n) / static_cast<double>(count - 1);
  }
  const std::vector<double> samples = solve_orbits(job).samples;

  std::vector<io::Panel> panels{{"From above", "x (km)", "y (km)", {}, true},
                                {"From the side", "x (km)", "z (km)", {}, true},
                                {"Distance from the centre", "t (s)", "r (km)", {}, false}};
  for (std::size_t member = 0; member < drawn; ++member) {
    std::vector<double> x(count);
    std::vector<double> y(count);
    std::vector<double> z(count);
    std::vector<double> r(count);
    for (std::size_t n = 0; n < count; ++n) {
      const double* state = &samples[6 * (member * count + n)];
      r[n] = std::hypot(x[n] = state[0], y[n] = state[1], z[n] = state[2]);
    }
    panels[0].series.push_back({"", x, y});
    panels[1].series.push_back({"", x, z});
    panels[2].series.push_back(
        {drawn > 1 ? "state " + std::to_string(member + 1) : "", job.sample_times, r});
  }
  return panels;
}

void check_paths(const PropagateArguments& arguments) {
  const std::vector tables{arguments.output, arguments.samples, arguments.crossings};
  for (const std::filesystem::path& path : tables) io::check_table_path(path);
  if (!arguments.plot.empty()) io::check_plot_path(arguments.plot);
  require_distinct(tables);
}

void report_failures(const io::Table& states, const std::vector<Outcome>& outcomes) {
  const auto failed = [](const Outcome& outcome) { return !outcome.succeeded(); };
  const auto first = std::find_if(outcomes.begin(), outcomes.end(), failed);
  if (first == outcomes.end()) return;
  constexpr const char* causes[] = {
      "a segment is too long for its degree; use more --segments",
      "a segment did not converge; use more --segments or a wider --limit",
      "the force is not finite", "the step became too small, as at a collision",
      "the run took more than --max-segments"};
  const auto others = std::count_if(first + 1, outcomes.end(), failed);
  throw NotConverged(
      states.where(first - outcomes.begin()) + ": reached t = " + io::format_number(first->time) +
      " s: " +
      causes[static_cast<int>(first->status) - static_cast<int>(Outcome::Status::unresolved)] +
      (others > 0 ? " (and " + std::to_string(others) + " more failed; see the status column)"
                  : ""));
}

}  // namespace

void run_propagate(const PropagateArguments& arguments) {
  check_paths(arguments);
  const io::Table states = io::read_states(arguments.states);
  OrbitJob job = orbit_job(arguments, states);

  const Runtime runtime;
  const OrbitResults results =
      arguments.crossings.empty() ? solve_orbits(job) : solve_with_all_crossings(job);

  std::vector<io::Panel> panels;
  if (!arguments.plot.empty()) panels = orbit_panels(job, most(results, &Outcome::segments));
  if (!World::leads()) return;

  if (!arguments.plot.empty()) io::write_plot(arguments.plot, panels);
  if (!arguments.samples.empty()) io::write_table(arguments.samples, sample_table(job, results));
  if (!arguments.crossings.empty())
    io::write_table(arguments.crossings, crossing_table(job, results));
  io::write_table(arguments.output, end_table(results, arguments.details || arguments.stop));
  report_failures(states, results.outcomes);
}

}  // namespace pairfold::cli
