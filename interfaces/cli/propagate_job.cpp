#include "propagate_solver.hpp"

#include <pairfold/io/gravity_field.hpp>
#include <pairfold/io/number.hpp>

#include <cmath>
#include <iostream>

namespace pairfold::cli {
namespace {

constexpr double earth_mu = 398600.4415;
constexpr double earth_rate = 7.292115e-5;

Gravity gravity_from_file(const PropagateArguments& arguments) {
  const int limit =
      arguments.precision == Precision::Float ? most_gravity_degree_in_float : most_gravity_degree;
  const io::GravityField field = io::read_gravity_field(arguments.gravity, arguments.degree, limit);
  const std::string file = arguments.gravity.string();
  if (!arguments.rotation_rate && std::abs(field.mu / earth_mu - 1) > 1e-3) {
    throw Error(file + ": this body is not the Earth, so give its --rotation-rate");
  }
  if (field.absent_terms > 0) {
    std::cerr << "pairfold: " << file
              << ": terms that have no row count as 0: " << field.absent_terms << '\n';
  }
  if (field.variation_rows > 0) {
    std::cerr << "pairfold: " << file
              << ": rows of change with time are left out: " << field.variation_rows << '\n';
  }
  Gravity gravity =
      Gravity::harmonics(arguments.mu.value_or(field.mu), arguments.radius.value_or(field.radius),
                         field.c, field.s, arguments.rotation_rate.value_or(earth_rate));
  gravity.rotation_angle = arguments.rotation_angle;
  return gravity;
}

Gravity gravity_of(const PropagateArguments& arguments) {
  if (!arguments.gravity.empty()) return gravity_from_file(arguments);
  const double mu = arguments.mu.value_or(earth_mu);
  if (!arguments.radius) return Gravity::two_body(mu);
  if (arguments.zonal.empty()) throw Error("--radius needs --zonal or --gravity");
  return Gravity::zonal(mu, *arguments.radius, arguments.zonal);
}

std::vector<double> sample_times(const PropagateArguments& arguments, std::size_t states) {
  if (arguments.samples.empty()) return {};
  if (arguments.times.empty() && !arguments.every)
    throw Error("--samples needs --times or --every");
  const double span = arguments.until - arguments.from;
  const double way = span < 0 ? -1 : 1;
  // The slack keeps the end when the interval divides the span but for rounding.
  const double count = arguments.every ? std::floor(way * span / *arguments.every * (1 + 1e-14)) + 1
                                       : static_cast<double>(arguments.times.size());
  require_result_rows("--samples", count * static_cast<double>(states));
  std::vector<double> times = arguments.times;
  for (const double time : times) {
    if (way * time <= way * arguments.until) continue;
    throw Error("--times: " + io::format_number(time) + " is past --until");
  }
  for (int n = 0; arguments.every && n < count; ++n) {
    times.push_back(way *
                    std::min(way * arguments.from + n * *arguments.every, way * arguments.until));
  }
  return times;
}

}  // namespace

void require_result_rows(const std::string& option, double rows) {
  if (rows <= max_result_rows) return;
  throw Error(option + " would need " + io::format_number(rows) + " rows, over the limit of " +
              io::format_number(max_result_rows));
}

OrbitJob orbit_job(const PropagateArguments& arguments, const io::Table& states) {
  if (arguments.event_radius > 0 && arguments.crossings.empty() && !arguments.stop) {
    throw Error("--event-radius needs --crossings or --stop");
  }
  OrbitJob job{
      gravity_of(arguments), {arguments.from, arguments.until},      {}, arguments.precision,
      states.values(),       sample_times(arguments, states.rows()), 0};
  require_in_range(arguments.precision, states);
  require_in_range(arguments.precision, "--mu", job.gravity.mu);
  OrbitOptions& options = job.options;
  options.tolerance = arguments.tolerance.value_or(options.tolerance);
  options.degree = arguments.series_degree.value_or(options.degree);
  if (arguments.max_segments) options.max_segments = *arguments.max_segments;
  if (arguments.segments) options.fixed = FixedSegments{*arguments.segments, arguments.limit};
  options.event_radius = arguments.event_radius;
  options.stop_at_event = arguments.stop;
  return job;
}

}  // namespace pairfold::cli
