#include <pairfold/orbits.hpp>

#include <pairfold/io/gravity_field.hpp>

#include "operations.hpp"

namespace pairfold::bindings {
namespace {

constexpr std::int64_t most_crossings = 1'000'000;

Gravity gravity_in(Arguments& given) {
  Gravity gravity;
  gravity.mu = given.number("mu");
  given.read("radius", gravity.radius);
  given.read("c", gravity.c);
  given.read("s", gravity.s);
  given.read("rotation_rate", gravity.rotation_rate);
  given.read("rotation_angle", gravity.rotation_angle);
  return gravity;
}

void set_gravity(Request& request, const Gravity& gravity) {
  request.set("mu", scalar(gravity.mu));
  request.set("radius", scalar(gravity.radius));
  request.set("c", array_of(gravity.c));
  request.set("s", array_of(gravity.s));
  request.set("rotation_rate", scalar(gravity.rotation_rate));
  request.set("rotation_angle", scalar(gravity.rotation_angle));
}

void make_gravity(Request& request) {
  const double mu = request.number("mu");
  set_gravity(request, request.has("j")
                           ? Gravity::zonal(mu, request.number("radius"), request.numbers("j"))
                           : Gravity::two_body(mu));
}

void load_gravity(Request& request) {
  std::optional<int> degree;
  if (request.has("degree")) degree = request.whole("degree", 0, most_gravity_degree);
  const double rate = request.number("rotation_rate");
  io::GravityField field =
      io::read_gravity_field(request.text("path"), degree, most_gravity_degree);
  set_gravity(request, Gravity::harmonics(field.mu, field.radius, std::move(field.c),
                                          std::move(field.s), rate));
}

OrbitOptions orbit_options(Request& request) {
  OrbitOptions options;
  request.read("tolerance", options.tolerance);
  request.read("absolute_tolerance", options.absolute_tolerance);
  request.read("max_step", options.max_step);
  request.read("max_segments", options.max_segments);
  request.read("degree", options.degree);
  request.read("max_iterations", options.max_iterations);
  request.read("event_radius", options.event_radius);
  request.read("stop_at_event", options.stop_at_event);
  if (request.has("fixed")) {
    Arguments& fixed = request.record("fixed");
    options.fixed = FixedSegments{fixed.whole("count", 0)};
    fixed.read("limit", options.fixed->limit);
  }
  return options;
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
  request.set("crossings", member_array(outcomes, &Outcome::crossings));
}

/// NaN where a member has no more of them.
Array crossing_times(const std::vector<Outcome>& outcomes, Span<Crossing, 2> on_device) {
  const auto [members, room] = on_device.extents();
  const std::vector<Crossing> crossings = detail::fetch_all(Device{}, on_device);
  std::vector<double> times(crossings.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::int64_t n = 0; n < members; ++n) {
    for (std::int64_t k = 0; k < std::min(room, outcomes[n].crossings); ++k) {
      times[n * room + k] = crossings[n * room + k].time;
    }
  }
  return array_of(times, {members, room});
}

void propagate_states(Request& request) {
  const Gravity gravity = gravity_in(request.record("gravity"));
  const std::vector<double> interval = request.numbers("interval", 2);
  const OrbitOptions options = orbit_options(request);
  const std::int64_t room =
      request.has("max_crossings") ? request.whole("max_crossings", 0, most_crossings) : 0;
  request.in_precision_of({"start"}, [&](auto real) {
    using Real = decltype(real);
    const auto start = request.input<Real, 2>("start");
    const std::int64_t members = start.extent(0);
    Trajectories<Real> out{request.output<Real>("states", members, 6),
                           request.temporary<Outcome>(members)};
    request.read("sample_times", out.sample_times);
    out.samples = request.output<Real>("samples", members,
                                       static_cast<std::int64_t>(out.sample_times.size()), 6);
    out.crossings = request.temporary<Crossing>(members, room);
    propagate(Device{}, gravity, {interval[0], interval[1]}, start, out, request.ready(options));
    const std::vector<Outcome> outcomes = detail::fetch_all(Device{}, out.outcomes);
    set_outcomes(request, outcomes);
    request.set("crossing_times", crossing_times(outcomes, out.crossings));
  });
}

}  // namespace

Operations orbit_operations() {
  return {{"gravity", make_gravity},
          {"read_gravity_field", load_gravity},
          {"propagate", propagate_states}};
}

}  // namespace pairfold::bindings
