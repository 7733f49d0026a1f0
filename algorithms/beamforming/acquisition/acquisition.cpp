#include <pairfold/beamforming/acquisition.hpp>

#include <cmath>
#include <utility>

#include <pairfold/detail/constants.hpp>

#include "scene.hpp"

namespace pairfold {
namespace {

void check_array(const detail::Call& call, std::int64_t elements, double pitch) {
  call.require("elements", static_cast<double>(elements),
               elements >= 0 && elements <= most_probe_elements, "from 0 to 65536");
  call.require("pitch", pitch, pitch > 0, "above 0");
}

}  // namespace

Probe Probe::linear(std::int64_t elements, double pitch) {
  check_array(detail::Call("pairfold::Probe::linear"), elements, pitch);
  Probe probe;
  for (int e = 0; e < elements; ++e) {
    probe.positions.push_back({(e - static_cast<double>(elements - 1) / 2) * pitch, 0, 0});
  }
  return probe;
}

Probe Probe::convex(std::int64_t elements, double pitch, double radius) {
  const detail::Call call("pairfold::Probe::convex");
  check_array(call, elements, pitch);
  const double step = 2 * std::asin(pitch / 2 / radius);
  const double half_angle = step * static_cast<double>(elements - 1) / 2;
  call.require("radius", radius, radius > 0 && half_angle < detail::pi,
               "large enough for the elements to fit on a circle");
  Probe probe;
  for (int e = 0; e < elements; ++e) {
    const double angle = e * step - half_angle;
    probe.normals.push_back({std::sin(angle), 0, std::cos(angle)});
    probe.positions.push_back(
        {radius * std::sin(angle), 0, radius * (std::cos(angle) - std::cos(half_angle))});
  }
  return probe;
}

Wave Wave::plane(double angle) {
  detail::Call("pairfold::Wave::plane")
      .require("angle", angle, std::abs(angle) <= detail::pi / 2, "in radians, within pi/2");
  return plane(Point3{std::sin(angle), 0, std::cos(angle)});
}

Wave Wave::plane(const Point3& direction) { return {Kind::plane, {}, direction}; }

Wave Wave::diverging(const Point3& source) { return {Kind::diverging, source}; }

Wave Wave::focused(const Point3& focus, const Point3& origin, double aperture) {
  const bf::Position axis = bf::as_position(focus) - bf::as_position(origin);
  return {
      Kind::focused, focus, {axis[0], axis[1], axis[2]}, std::sqrt(norm2(axis)) / aperture, {}, 0,
      aperture};
}

Wave Wave::element_delays(std::vector<double> delays) {
  return {Kind::element_delays, {}, {0, 0, 1}, 0, std::move(delays)};
}

Wave Wave::arrival_times(std::vector<double> times) {
  return {Kind::arrival_times, {}, {0, 0, 1}, 0, std::move(times)};
}

}  // namespace pairfold
