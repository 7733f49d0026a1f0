#include "gravity.hpp"
#include "operations/operations.hpp"
#include "orbit_options.hpp"
#include "orbit_records.hpp"
#include "satellites.hpp"

namespace pairfold::operations {
namespace {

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

  /// From the lowest time of the run and its samples to the highest.
  Interval span(const std::vector<double>& sample_times) const {
    Interval all{to, to};
    for (const std::vector<double>* times : {&from, &sample_times}) {
      for (const double time : *times) all = {std::min(all.from, time), std::max(all.to, time)};
    }
    return all;
  }
};

/// Either end may be a date, and then both come as texts.
std::vector<double> interval_in(Request& request, const std::optional<io::Date>& epoch) {
  if (!request.has("interval") || request.has_array("interval"))
    return request.numbers("interval", 2);
  const std::vector<std::string> ends = request.texts("interval");
  if (ends.size() != 2) request.refuse("interval", "must have two ends");
  return {seconds_in(request, "interval", ends[0], epoch),
          seconds_in(request, "interval", ends[1], epoch)};
}

Schedule schedule_in(Request& request, Arguments* stated, const std::optional<io::Date>& epoch,
                     std::int64_t members) {
  const std::vector<double> interval = interval_in(request, epoch);
  Schedule schedule{{interval[0]}, interval[1]};
  if (stated != nullptr && stated->has("times")) schedule.from = stated->numbers("times", members);
  if (request.has("start_times")) schedule.from = request.numbers("start_times", members);
  if (members == 0) schedule.from = {interval[0]};
  const auto is_finite = [](double time) { return std::isfinite(time); };
  if (!is_finite(schedule.to) ||
      !std::all_of(schedule.from.begin(), schedule.from.end(), is_finite)) {
    request.fail("the times of the start and the end must be finite");
  }
  return schedule;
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
  const OrbitForces& forces = given.forces;
  const std::int64_t members = start.extent(0);
  for (std::int64_t first = 0, count = 0; first < members; first += count) {
    count = 1;
    while (first + count < members && schedule.from[first + count] == schedule.from[first]) ++count;
    // An array that is left out, or is for all members, stays whole.
    const auto part = [&](const auto& array) {
      return array.extent(0) == members ? array.slice(0, first, count) : array;
    };
    options.forces.drag = part(forces.drag);
    options.forces.radiation = part(forces.radiation);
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
               part(out.crossing_states),
               part(out.transitions),
               part(out.sample_transitions)},
              options);
  }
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
  request.set("crossings", member_array(outcomes, &Outcome::crossings));
  request.set("crossing_times", array_of(std::move(times), {members, kept}));
  request.set("crossing_states", array_of(std::move(states), {members, kept, 6}));
  request.set("crossing_outward", array_of(std::move(outward), {members, kept}));
}

void carry_covariance(Request& request, const std::vector<double>& given,
                      const Trajectories<double>& out) {
  const auto [members, times, rows, columns] = out.sample_transitions.extents();
  const auto matrices = static_cast<std::int64_t>(given.size() / 36);
  const Span<const double, 3> start =
      request.arena().upload(given.data(), request.arena().take<double>(matrices, 6, 6));
  SolverOptions options = request.ready();
  options.check_finite = false;  // a member that failed has NaN
  options.progress = {};
  const auto carry = [&](Span<const double, 3> transitions, Span<const double, 3> from,
                         Span<double, 3> to) {
    propagate_covariance(request.space(), transitions, from, to, options);
  };
  carry(out.transitions, start, request.output<double>("covariances", members, rows, columns));
  const Span<double, 4> sampled =
      request.output<double>("sample_covariances", members, times, rows, columns);
  // Along the shorter axis, which takes fewer launches.
  const int axis = members < times ? 0 : 1;
  for (std::int64_t n = 0; n < sampled.extent(axis); ++n) {
    carry(out.sample_transitions.layer(axis, n),
          axis == 0 && matrices > 1 ? start.slice(0, n, 1) : start, sampled.layer(axis, n));
  }
}

/// They are results if they were asked for, and otherwise only carry the covariance.
template <class Real>
void make_room_for_transitions(Request& request, const Satellites& satellites,
                               Trajectories<Real>& out) {
  const std::int64_t members = out.samples.extent(0);
  const std::int64_t times = out.samples.extent(1);
  if (satellites.transitions) {
    out.transitions = request.output<Real>("transitions", members, 6, 6);
    out.sample_transitions = request.output<Real>("sample_transitions", members, times, 6, 6);
  } else if (!satellites.covariance.empty()) {
    out.transitions = request.arena().take<Real>(members, 6, 6);
    out.sample_transitions = request.arena().take<Real>(members, times, 6, 6);
  }
}

/// What an ephemeris needs beside the states.
void set_description(Request& request, Arguments* stated, const Satellites& satellites) {
  if (satellites.epoch) request.set("epoch", io::format_date(*satellites.epoch));
  for (const char* name : {"ids", "names"}) {
    if (stated != nullptr && stated->has(name)) request.set(name, stated->texts(name));
  }
  std::vector<double> times;
  for (const Burn& burn : satellites.burns) {
    times.push_back(burn.time);
    if (burn.duration > 0) times.push_back(burn.time + burn.duration);
  }
  if (!times.empty()) request.set("burn_times", array_of(std::move(times)));
}

void propagate_states(Request& request) {
  PropagationOptions options = propagation_table().read(request);
  const std::int64_t members = request.array("start", 2).extents[0];
  Arguments* const stated = request.has("stated") ? &request.record("stated") : nullptr;
  const Satellites satellites = satellites_in(request, stated, members);
  const Gravity gravity = request.has("gravity")
                              ? gravity_in(request.record("gravity"))
                              : default_earth(request, satellites.epoch.has_value());
  const Schedule schedule = schedule_in(request, stated, satellites.epoch, members);
  require_units_of(request, gravity);
  const bool has_covariance = !satellites.covariance.empty();
  // A matrix is six rows.
  const int rows =
      1 + (satellites.transitions || has_covariance ? 6 : 0) + (has_covariance ? 6 : 0);
  const std::vector<double> times =
      sample_times_in(request, {schedule.earliest(), schedule.to}, rows * members);
  options.forces = forces_of(request, satellites, gravity, schedule.span(times));
  set_description(request, stated, satellites);
  // States that happen to be stored in float are exact, and float is kilometres off within a day.
  request.in_precision_of({}, [&](auto real) {
    using Real = decltype(real);
    constexpr bool in_double = std::is_same_v<Real, double>;
    if (has_covariance && !in_double) request.fail("a covariance needs the `precision` double");
    const auto start = request.input<Real, 2>("start");
    Trajectories<Real> out{request.output<Real>("states", members, 6),
                           request.arena().take<Outcome>(members), times};
    out.samples =
        request.output<Real>("samples", members, static_cast<std::int64_t>(times.size()), 6);
    make_room_for_transitions(request, satellites, out);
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
    if constexpr (in_double) {
      if (has_covariance) carry_covariance(request, satellites.covariance, out);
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
           {propagate_states, options_in(propagation_table(), samples_table(), satellites_table(),
                                         precision_table("double"))}}};
}

}  // namespace pairfold::operations
