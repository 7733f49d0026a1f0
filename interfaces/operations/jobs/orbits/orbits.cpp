#include "gravity.hpp"
#include "operations/operations.hpp"
#include "orbit_options.hpp"

namespace pairfold::operations {
namespace {

/// Of what the caller has not sized itself: samples at an interval, and all crossings.
void require_result_rows(const Request& request, const char* name, double rows) {
  constexpr double most_rows = 1e7;
  if (rows <= most_rows) return;
  request.refuse(name, "would need " + io::format_number(rows) + " rows, over the limit of " +
                           io::format_number(most_rows));
}

/// States in metres with a GM in kilometres leave in a straight line, at some 20,000 times the
/// speed of escape. Only beside a small asteroid can anything really be that fast.
void require_units_of(Request& request, const Gravity& gravity) {
  const Array start = request.array("start", 2);
  if (start.on_device() || is_complex(start.type) || start.extents[1] != 6 || gravity.mu < 1)
    return;
  const std::vector<double> states = doubles_of(start);
  const bool around_earth = is_earth(gravity.mu);
  for (std::int64_t row = 0; row < start.extents[0]; ++row) {
    const double* s = &states[6 * row];
    const double r = std::sqrt(s[0] * s[0] + s[1] * s[1] + s[2] * s[2]);
    const double v = std::sqrt(s[3] * s[3] + s[4] * s[4] + s[5] * s[5]);
    const bool too_fast = v * v * r > 2 * gravity.mu * 5000 * 5000;
    // The Sun takes over at 1.5e6 km, and nothing passes the Earth at 300 km/s.
    if (!std::isfinite(r + v) || !(too_fast || (around_earth && (r > 6e6 || v > 300)))) continue;
    request.refuse_row("start", row,
                       "a distance of " + io::format_number(r, 4) + " and a speed of " +
                           io::format_number(v, 4) + " are not in the units of a GM of " +
                           io::format_number(gravity.mu, 7) +
                           "; if they are metres, give km and km/s or say so in a file's header, "
                           "and for another body give its `gravity.mu`");
  }
}

/// When each member starts, and when all end.
struct Schedule {
  std::vector<double> from;
  double to;

  double earliest() const {
    const auto [low, high] = std::minmax_element(from.begin(), from.end());
    return *high <= to ? *low : *high;
  }
};

Schedule schedule_in(Request& request, std::int64_t members) {
  const std::vector<double> interval = request.numbers("interval", 2);
  if (!request.has("start_times")) return {{interval[0]}, interval[1]};
  Schedule schedule{request.numbers("start_times", members), interval[1]};
  if (members == 0) schedule.from = {interval[0]};
  return schedule;
}

std::vector<double> sample_times(const Request& request, const PropagationOptions& options,
                                 const Schedule& schedule, std::int64_t members) {
  const double from = schedule.earliest();
  const double way = schedule.to < from ? -1 : 1;
  for (const double time : options.sample_times) {
    if (way * time <= way * schedule.to) continue;
    request.refuse("sample_times", "has " + io::format_number(time) + ", which is past the end");
  }
  if (!options.sample_interval) return options.sample_times;
  // The slack keeps the end when the interval divides the span but for rounding.
  const double step = *options.sample_interval;
  const double count = std::floor(way * (schedule.to - from) / step * (1 + 1e-14)) + 1;
  require_result_rows(request, "sample_interval",
                      count * static_cast<double>(std::max<std::int64_t>(members, 1)));
  std::vector<double> times;
  times.reserve(static_cast<std::size_t>(count));
  for (int n = 0; n < count; ++n) {
    times.push_back(way * std::min(way * from + n * step, way * schedule.to));
  }
  return times;
}

/// Neighbouring members that start at one time share a call.
template <class Real>
void propagate_all(Request& request, const Gravity& gravity, const Schedule& schedule,
                   Span<const Real, 2> start, const Trajectories<Real>& out,
                   const PropagationOptions& given) {
  PropagationOptions options = request.ready(given);
  if (schedule.from.size() == 1) {
    return propagate(request.space(), gravity, {schedule.from[0], schedule.to}, start, out,
                     options);
  }
  const Progress overall = options.progress;
  const std::int64_t members = start.extent(0);
  for (std::int64_t first = 0, count = 0; first < members; first += count) {
    count = 1;
    while (first + count < members && schedule.from[first + count] == schedule.from[first]) ++count;
    const auto part = [&](const auto& array) { return array.slice(0, first, count); };
    if (overall) {
      options.progress = [&](double done) {
        return overall((static_cast<double>(first) + done * static_cast<double>(count)) /
                       static_cast<double>(members));
      };
    }
    propagate(request.space(), gravity, {schedule.from[first], schedule.to}, part(start),
              {part(out.end),
               part(out.outcomes),
               out.sample_times,
               part(out.samples),
               {},
               {},
               part(out.crossings),
               part(out.crossing_states)},
              options);
  }
}

/// The scripts look up each status among the names, which is quicker than passing a text for each.
void set_outcomes(Request& request, const std::vector<Outcome>& outcomes) {
  std::vector<std::string> names;
  std::vector<std::int32_t> statuses;
  std::vector<bool> succeeded;
  for (const Outcome& outcome : outcomes) {
    statuses.push_back(static_cast<std::int32_t>(outcome.status));
    while (static_cast<std::int32_t>(names.size()) <= statuses.back())
      names.emplace_back(name_of(static_cast<Outcome::Status>(names.size())));
    succeeded.push_back(outcome.succeeded());
  }
  request.set("status", array_of(statuses));
  request.set("status_names", std::move(names));
  request.set("succeeded", array_of(succeeded));
  request.set("time", member_array(outcomes, &Outcome::time));
  request.set("segments", member_array(outcomes, &Outcome::segments));
  request.set("iterations", member_array(outcomes, &Outcome::iterations));
  request.set("crossings", member_array(outcomes, &Outcome::crossings));
}

/// `kept` of them for each member, with NaN where it has no more.
template <class Real>
void set_crossings(Request& request, const std::vector<Outcome>& outcomes,
                   const Trajectories<Real>& out, std::int64_t kept) {
  const auto [members, room] = out.crossings.extents();
  const std::vector<Crossing> crossings = request.arena().download(out.crossings);
  const std::vector<Real> found = request.arena().download(out.crossing_states);
  std::vector<double> times(members * kept, std::numeric_limits<double>::quiet_NaN());
  std::vector<Real> states(6 * times.size(), std::numeric_limits<Real>::quiet_NaN());
  std::vector<bool> outward(times.size());
  for (std::int64_t n = 0; n < members; ++n) {
    for (std::int64_t k = 0; k < std::min(kept, outcomes[n].crossings); ++k) {
      times[n * kept + k] = crossings[n * room + k].time;
      outward[n * kept + k] = crossings[n * room + k].rising;
      std::copy_n(&found[6 * (n * room + k)], 6, &states[6 * (n * kept + k)]);
    }
  }
  request.set("crossing_times", array_of(std::move(times), {members, kept}));
  request.set("crossing_states", array_of(std::move(states), {members, kept, 6}));
  request.set("crossing_outward", array_of(std::move(outward), {members, kept}));
}

void propagate_states(Request& request) {
  const Gravity gravity = gravity_in(request.record("gravity"));
  const PropagationOptions options = propagation_table().read(request);
  const std::int64_t members = request.array("start", 2).extents[0];
  const Schedule schedule = schedule_in(request, members);
  require_units_of(request, gravity);
  // States that happen to be stored in float are exact, and float is kilometres off within a day.
  request.in_precision_of({}, [&](auto real) {
    using Real = decltype(real);
    const auto start = request.input<Real, 2>("start");
    Trajectories<Real> out{request.output<Real>("states", members, 6),
                           request.arena().take<Outcome>(members),
                           sample_times(request, options, schedule, members)};
    out.samples = request.output<Real>("samples", members,
                                       static_cast<std::int64_t>(out.sample_times.size()), 6);
    const auto run = [&](std::int64_t room) {
      out.crossings = request.arena().take<Crossing>(members, room);
      out.crossing_states = request.arena().take<Real>(members, room, 6);
      propagate_all(request, gravity, schedule, start, out, options);
      return request.arena().download(out.outcomes);
    };
    // For all crossings, a guess at their number usually spares a second run.
    const std::int64_t guess = std::clamp<std::int64_t>(100'000 / (members + 1), 2, 1000);
    const std::vector<Outcome> outcomes = run(options.max_crossings.value_or(guess));
    std::int64_t most = 0;
    for (const Outcome& outcome : outcomes) most = std::max(most, outcome.crossings);
    if (!options.max_crossings && most > guess) {
      require_result_rows(request, "max_crossings", static_cast<double>(most * members));
      run(most);
    }
    request.set("sample_times", array_of(out.sample_times));
    set_outcomes(request, outcomes);
    set_crossings(request, outcomes, out, options.max_crossings.value_or(most));
    request.judge(verdict_on(request.space(), out.outcomes), "start");
  });
}

}  // namespace

Operations orbit_operations() {
  return {{"propagate",
           {propagate_states, options_in(propagation_table(), precision_table("double"))}}};
}

}  // namespace pairfold::operations
