#include <pairfold/detail/picard/itinerary.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace pairfold::detail::picard {
namespace {

constexpr double most_segments = 1e12;

Leg checked_leg(const Call& call, Interval interval, const PicardOptions& options) {
  const auto require_count = [&](const char* name, std::int64_t count) {
    const auto value = static_cast<double>(count);
    call.require(name, value, value >= 1 && value <= most_segments, "from 1 to 1e12");
  };
  call.require("interval.from", interval.from, true, "");
  call.require("interval.to", interval.to, true, "");
  call.require("the interval's length", interval.to - interval.from, true, "");
  call.require("degree", options.degree, options.degree >= 4 && options.degree <= 1024,
               "from 4 to 1024");
  call.require("max_iterations", options.max_iterations,
               options.max_iterations >= 8 && options.max_iterations <= 10'000, "from 8 to 10000");
  Leg leg{interval.from,         interval.to, options.tolerance,    options.absolute_tolerance,
          options.max_step,      0,           options.max_segments, options.degree,
          options.max_iterations};
  if (options.fixed) {
    require_count("fixed.count", options.fixed->count);
    call.require("fixed.limit", options.fixed->limit, options.fixed->limit > 0, "above 0");
    leg.tolerance = options.fixed->limit;
    leg.max_segments = leg.fixed_segments = options.fixed->count;
    return leg;
  }
  call.require("tolerance", leg.tolerance, leg.tolerance > 0 && leg.tolerance <= 0.01,
               "above 0 and at most 0.01");
  call.require("absolute_tolerance", leg.absolute_tolerance, leg.absolute_tolerance >= 0,
               "at least 0");
  call.require("max_step", leg.max_step, leg.max_step >= 0, "at least 0");
  require_count("max_segments", leg.max_segments);
  const auto samples = static_cast<double>(options.force_samples);
  call.require("force_samples", samples, samples >= 0 && samples <= 1e9, "from 0 to 1e9");
  if (samples > 0) leg.probe_gap = std::abs(leg.to - leg.from) / samples;
  return leg;
}

/// Those on a leg, its ends included. Each may split a fixed segment.
std::vector<double> breaks_on(Leg& leg, std::vector<double> times) {
  const auto outside = [&](double t) {
    return t < std::min(leg.from, leg.to) || t > std::max(leg.from, leg.to);
  };
  times.erase(std::remove_if(times.begin(), times.end(), outside), times.end());
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  if (!leg.forward()) std::reverse(times.begin(), times.end());
  if (leg.fixed_segments > 0) leg.max_segments += static_cast<std::int64_t>(times.size());
  return times;
}

}  // namespace

Itinerary plan_itinerary(const Call& call, Interval interval, const std::vector<double>& times,
                         std::int64_t capacity, const PicardOptions& options) {
  const Leg leg = checked_leg(call, interval, options);
  for (const double time : options.discontinuities) call.require("a discontinuity", time, true, "");
  Itinerary plan{leg, leg, {}, {}, {}, {}};
  plan.breaks_ahead = breaks_on(plan.ahead, options.discontinuities);
  if (capacity >= 0) plan.ahead.max_segments = std::min(plan.ahead.max_segments, capacity);

  const double direction = leg.to >= leg.from ? 1 : -1;
  for (std::size_t column = 0; column < times.size(); ++column) {
    const double time = times[column];
    if (!std::isfinite(time - leg.to) || direction * time > direction * leg.to) {
      const std::string name = "sample_times[" + std::to_string(column) + ']';
      call.require(name.c_str(), time, false, "no further than interval.to");
    }
    auto& samples =
        direction * time < direction * leg.from ? plan.samples_behind : plan.samples_ahead;
    samples.push_back({time, static_cast<std::int64_t>(column)});
  }
  const auto sort_along = [](std::vector<Sample>& samples, double way) {
    std::sort(samples.begin(), samples.end(),
              [way](const Sample& a, const Sample& b) { return way * a.time < way * b.time; });
  };
  sort_along(plan.samples_ahead, direction);
  sort_along(plan.samples_behind, -direction);

  if (plan.samples_behind.empty()) return plan;
  plan.behind.to = plan.samples_behind.back().time;
  if (options.fixed && leg.to != leg.from) {  // segments no longer than those ahead
    const double count = std::ceil(static_cast<double>(leg.fixed_segments) *
                                   (leg.from - plan.behind.to) / (leg.to - leg.from));
    call.require("the number of segments before interval.from", count, count <= most_segments,
                 "at most 1e12");
    plan.behind.max_segments = plan.behind.fixed_segments =
        static_cast<std::int64_t>(std::max(count, 1.0));
  }
  if (!options.fixed && options.force_samples > 0) {
    plan.behind.probe_gap =
        std::abs(plan.behind.to - leg.from) / static_cast<double>(options.force_samples);
  }
  plan.breaks_behind = breaks_on(plan.behind, options.discontinuities);
  return plan;
}

}  // namespace pairfold::detail::picard
