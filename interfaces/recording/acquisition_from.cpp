#include "acquisition_from.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

#include <algorithm>
#include <cmath>

namespace pairfold::io {
namespace {

std::vector<Point3> points_in(const Parameters& parameters, const std::string& name) {
  std::vector<Point3> points;
  for (const auto& row : parameters.rows(name, {2, 3}, "its rows must be (x, z) or (x, y, z)")) {
    points.push_back({row[0], row.size() == 3 ? row[1] : 0, row.back()});
  }
  return points;
}

Probe probe_from(const Parameters& parameters, std::size_t channels, const std::string& mismatch) {
  const auto count = static_cast<std::int64_t>(channels);
  const auto per_element = [&](const std::string& name) {
    std::vector<Point3> points = points_in(parameters, name);
    if (points.size() != channels) {
      parameters.refuse(name, "has " + std::to_string(points.size()) + " rows, but " + mismatch);
    }
    return points;
  };
  if (const double stated = parameters.number("n_elements", count); stated != count) {
    parameters.refuse("n_elements", "is " + format_number(stated) + ", but " + mismatch);
  }

  Probe probe;
  if (parameters.has("element_positions")) {
    probe.positions = per_element("element_positions");
    if (parameters.has("element_normals")) probe.normals = per_element("element_normals");
  } else if (parameters.has("elements")) {
    const auto rows = parameters.rows("elements", {channels}, mismatch);
    if (rows.size() != 2) parameters.refuse("elements", "must have a row of x and a row of y");
    for (std::size_t e = 0; e < channels; ++e)
      probe.positions.push_back({rows[0][e], rows[1][e], 0});
  } else if (!parameters.has("pitch")) {
    parameters.missing(R"("pitch" or "element_positions")");
  } else if (parameters.has("radius") && std::isfinite(parameters.positive("radius"))) {
    probe = Probe::convex(count, parameters.positive("pitch"), parameters.positive("radius"));
  } else {
    probe = Probe::linear(count, parameters.positive("pitch"));
  }
  return probe;
}

std::vector<Wave> focused_waves(const Parameters& parameters) {
  const std::vector<Point3> foci = points_in(parameters, "tx_foci");
  std::vector<Point3> origins(foci.size());
  if (parameters.has("tx_origins")) origins = points_in(parameters, "tx_origins");
  if (origins.size() != foci.size()) {
    parameters.refuse("tx_origins", "must have a row for each of \"tx_foci\"");
  }
  std::vector<Wave> waves;
  for (std::size_t v = 0; v < foci.size(); ++v) {
    waves.push_back(Wave::focused(foci[v], origins[v], parameters.positive("tx_aperture")));
  }
  return waves;
}

std::vector<Wave> waves_from(const Parameters& parameters, std::size_t channels,
                             const std::string& mismatch) {
  const std::string kind = parameters.choice({"tx_delays", "tx_angles", "tx_sources", "tx_foci"});
  std::vector<Wave> waves;
  if (kind == "tx_delays") {
    for (const auto& delays : parameters.rows(kind, {channels}, mismatch, true)) {
      waves.push_back(Wave::element_delays(delays));
    }
  } else if (kind == "tx_angles") {
    for (const double angle : parameters.list(kind)) {
      if (std::abs(angle) >= M_PI / 2) parameters.refuse(kind, "must be in radians, within pi/2");
      waves.push_back(Wave::plane(angle));
    }
  } else if (kind == "tx_sources") {
    for (const Point3& source : points_in(parameters, kind))
      waves.push_back(Wave::diverging(source));
  } else if (kind == "tx_foci") {
    waves = focused_waves(parameters);
  } else {
    parameters.missing(R"("tx_delays", "tx_angles", "tx_sources" or "tx_foci")");
  }
  if (parameters.has("tx_offsets")) {
    const std::vector<double> offsets = parameters.list("tx_offsets");
    if (offsets.size() != waves.size())
      parameters.refuse("tx_offsets", "needs a time for each wave");
    for (std::size_t v = 0; v < waves.size(); ++v) waves[v].delay = offsets[v];
  }
  return waves;
}

}  // namespace

Acquisition acquisition_from(const Parameters& parameters, const std::vector<std::size_t>& shape) {
  if (parameters.number("version", 1) != 1) {
    parameters.refuse("version", "must be 1, the only one that this pairfold reads");
  }
  for (const char* name : {"rx_angle", "rx_delay", "passive"}) {
    if (!parameters.has(name)) continue;
    for (const double value : parameters.list(name)) {
      if (value != 0) parameters.refuse(name, "is not supported, unless it is 0");
    }
  }
  Acquisition acquisition;
  Sampling& sampling = acquisition.sampling;
  sampling.sampling_frequency = parameters.positive("fs");
  sampling.centre_frequency = parameters.positive("fc");
  sampling.start_time = parameters.number("t0", 0);
  if (parameters.has("bandwidth")) {
    const double percent = parameters.positive("bandwidth");
    if (percent < 1 || percent >= 200) {
      parameters.refuse("bandwidth", "must be in percent of fc, from 1 to below 200");
    }
    sampling.bandwidth = percent / 100 * sampling.centre_frequency;
  }
  acquisition.sound_speed = parameters.positive("c");
  acquisition.pulse_delay = parameters.number("pulse_delay", 0);
  if (parameters.has("f_number")) acquisition.f_number = parameters.number("f_number");
  acquisition.samples = static_cast<std::int64_t>(shape[0]);

  const std::string mismatch = "the data of shape " + shape_text(shape) + " has " +
                               std::to_string(shape[1]) + " channels, as [sample, channel]";
  acquisition.probe = probe_from(parameters, shape[1], mismatch);
  acquisition.waves = waves_from(parameters, shape[1], mismatch);
  return acquisition;
}

}  // namespace pairfold::io
