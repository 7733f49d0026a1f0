#include "scene.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <pairfold/detail/constants.hpp>

#include "aperture.hpp"
#include "signal.hpp"

namespace pairfold {
namespace bf {
namespace {

Position as_position(const Point3& point) { return {point[0], point[1], point[2]}; }
bool is_point(const Point3& point) { return std::isfinite(norm2(as_position(point))); }
bool is_direction(const Point3& point) { return is_point(point) && norm2(as_position(point)) > 0; }
Position unit(const Point3& point) { return as_position(point) / distance(as_position(point), {}); }

std::string item(const char* list, std::size_t index) {
  return list + ('[' + std::to_string(index) + ']');
}

void require_count(const detail::Call& call, const std::string& name, std::size_t count,
                   std::size_t wanted, const char* each) {
  if (count == wanted) return;
  call.fail(name + " has " + std::to_string(count) + " values but must have " +
            std::to_string(wanted) + ", one for each " + each);
}

void check_array(const detail::Call& call, std::int64_t elements, double pitch) {
  call.require("elements", static_cast<double>(elements),
               elements >= 0 && elements <= most_probe_elements, "from 0 to 65536");
  call.require("pitch", pitch, pitch > 0, "above 0");
}

void check_probe(const detail::Call& call, const Probe& probe) {
  for (std::size_t e = 0; e < probe.positions.size(); ++e) {
    if (!is_point(probe.positions[e])) call.fail(item("probe.positions", e) + " is not finite");
  }
  call.require("probe.element_width", probe.element_width, probe.element_width >= 0, "0 or more");
  if (probe.normals.empty()) return;
  require_count(call, "probe.normals", probe.normals.size(), probe.positions.size(), "element");
  for (std::size_t e = 0; e < probe.normals.size(); ++e) {
    if (!is_direction(probe.normals[e])) call.fail(item("probe.normals", e) + " is no direction");
  }
}

void check_wave(const detail::Call& call, const std::string& name, const Wave& wave,
                std::size_t elements, std::size_t pixels) {
  const auto finite = [](double time) { return std::isfinite(time); };
  const auto infinite = [](double time) { return std::isinf(time); };
  const std::vector<double>& times = wave.times;
  call.require((name + ".delay").c_str(), wave.delay, true, "finite");
  if (!is_point(wave.point)) call.fail(name + ".point is not finite");
  if (!is_direction(wave.direction)) call.fail(name + ".direction is no direction");
  if (wave.kind == Wave::Kind::focused) {
    call.require((name + ".f_number").c_str(), wave.f_number, wave.f_number > 0, "above 0");
  } else if (wave.kind == Wave::Kind::element_delays) {
    require_count(call, name + ".times", times.size(), elements, "element");
    if (std::any_of(times.begin(), times.end(), infinite)) call.fail(name + ".times is infinite");
    if (std::none_of(times.begin(), times.end(), finite)) call.fail(name + " fires no element");
  } else if (wave.kind == Wave::Kind::arrival_times) {
    require_count(call, name + ".times", times.size(), pixels, "pixel");
    if (!std::all_of(times.begin(), times.end(), finite)) call.fail(name + ".times is not finite");
  }
}

void check_settings(const detail::Call& call, const BeamformingSettings& settings,
                    const Acquisition& acquisition) {
  const double rate = acquisition.sampling.sampling_frequency;
  const double f_number = receive_f_number(acquisition, settings);
  call.require("f_number", f_number, f_number >= 0 && f_number <= largest_f_number,
               "from 0 to 100");
  call.require("f_number", f_number, f_number > 0 || settings.window == Window::boxcar,
               "above 0 for a Hann or Tukey window");
  call.require("taper", settings.taper, settings.taper >= 0 && settings.taper <= 1, "from 0 to 1");
  call.require_tolerance(settings.tolerance);
  if (settings.tolerance > 0 && settings.interpolation != Interpolation::fourier) {
    call.fail("a tolerance needs the Fourier sum");
  }
  if (!settings.band) return;
  const auto [low, high] = *settings.band;
  if (settings.interpolation != Interpolation::fourier) call.fail("a band needs the Fourier sum");
  call.require("band.low", low, low >= 0, "0 or more");
  call.require("band.high", high, high >= low && high <= 1000 * rate,
               "from band.low to 1000 times the sampling frequency");
}

/// By the polynomial through the nearest four emitters, or all if there are fewer.
Emitter between(const std::vector<Emitter>& row, double place) {
  const int count = static_cast<int>(row.size());
  const int nodes = std::min(count, 4);
  const int first = std::clamp(static_cast<int>(place) - 1, 0, count - nodes);
  Emitter result{};
  for (int i = first; i < first + nodes; ++i) {
    double weight = 1;
    for (int j = first; j < first + nodes; ++j) weight *= j == i ? 1 : (place - j) / (i - j);
    result.position += weight * row[i].position;
    result.head_start += weight * row[i].head_start;
  }
  return result;
}

/// From the element that fires first. It is negative if none lies within the aperture.
double longest_path_to_focus(const Wave& wave, const Probe& probe) {
  const Position focus = as_position(wave.point);
  const Position origin = focus - wave.f_number * wave.aperture * unit(wave.direction);
  double longest = -1;
  for (const Point3& element : probe.positions) {
    const Position x = as_position(element);
    // The slack keeps an element that is on the aperture's edge.
    if (wave.aperture > 0 && distance(x, origin) > 0.500001 * wave.aperture) continue;
    longest = std::max(longest, distance(x, focus));
  }
  return longest;
}

}  // namespace

void check_scene(const detail::Call& call, const Acquisition& acquisition,
                 Span<const double, 2> pixels, const BeamformingSettings& settings) {
  const std::size_t elements = acquisition.probe.positions.size();
  call.require_array(Space::Host{}, "pixels", pixels,
                     {detail::Call::any, pixels.extent(1) == 3 ? 3 : 2});
  check_sampling(call, acquisition.sampling);
  check_record(call, acquisition.samples, static_cast<std::int64_t>(elements));
  call.require("sound_speed", acquisition.sound_speed, acquisition.sound_speed > 0, "above 0");
  call.require("pulse_delay", acquisition.pulse_delay, true, "finite");
  check_probe(call, acquisition.probe);
  if (acquisition.waves.empty()) call.fail("there are no waves");
  for (std::size_t v = 0; v < acquisition.waves.size(); ++v) {
    check_wave(call, item("waves", v), acquisition.waves[v], elements, pixels.extent(0));
    const Wave& wave = acquisition.waves[v];
    if (wave.kind == Wave::Kind::focused &&
        !(wave.aperture >= 0 && longest_path_to_focus(wave, acquisition.probe) >= 0)) {
      call.fail(item("waves", v) + " has no element within its aperture");
    }
  }
  check_settings(call, settings, acquisition);
}

std::vector<Element<double>> elements_of(const Probe& probe) {
  std::vector<Element<double>> elements(probe.positions.size());
  for (std::size_t e = 0; e < elements.size(); ++e) {
    elements[e] = {as_position(probe.positions[e]),
                   probe.normals.empty() ? Position{0, 0, 1} : unit(probe.normals[e])};
  }
  return elements;
}

double element_spacing(const Probe& probe) {
  const std::vector<Point3>& positions = probe.positions;
  std::vector<double> gaps;
  for (std::size_t e = 0; e < positions.size(); e += positions.size() / 16 + 1) {
    double nearest = backends::infinity<double>;
    for (const Point3& other : positions) {
      const double square = norm2(as_position(other) - as_position(positions[e]));
      if (square > 0) nearest = std::min(nearest, square);
    }
    if (std::isfinite(nearest)) gaps.push_back(std::sqrt(nearest));
  }
  std::sort(gaps.begin(), gaps.end());
  return gaps.empty() ? 0 : gaps[gaps.size() / 2];
}

Wavefront wavefront_of(const Wave& wave, const Acquisition& acquisition) {
  Wavefront front{wave.kind, as_position(wave.point), unit(wave.direction)};
  if (wave.kind == Wave::Kind::focused) {
    front.secant = std::hypot(1, 0.5 / wave.f_number);
    front.head_start = longest_path_to_focus(wave, acquisition.probe);
  } else if (wave.kind == Wave::Kind::plane || wave.kind == Wave::Kind::diverging) {
    double first = backends::infinity<double>;
    for (const Point3& element : acquisition.probe.positions) {
      first = std::min(first, front.path_to(as_position(element), 0));
    }
    front.head_start = -first;
  }
  front.head_start += (wave.delay + acquisition.pulse_delay) * acquisition.sound_speed;
  return front;
}

std::vector<Emitter> emitters_of(const Wave& wave, const Acquisition& acquisition) {
  const std::vector<Element<double>> elements = elements_of(acquisition.probe);
  const auto step_to = [&](std::size_t e) {
    return distance(elements[e - 1].position, elements[e].position);
  };
  double pitch = backends::infinity<double>;
  for (std::size_t e = 1; e < elements.size(); ++e) pitch = std::min(pitch, step_to(e));

  std::vector<Emitter> emitters;
  std::vector<Emitter> row;
  for (std::size_t e = 0; e < elements.size(); ++e) {
    if (std::isnan(wave.times[e])) continue;
    row.push_back({elements[e].position, wave.times[e] * acquisition.sound_speed});
    const std::size_t next = e + 1;
    if (next < elements.size() && !std::isnan(wave.times[next]) && step_to(next) < 1.25 * pitch) {
      continue;
    }
    const auto count = static_cast<int>(row.size());
    for (int q = 0; q < (count == 1 ? 1 : 4 * count); ++q) {
      emitters.push_back(between(row, q * (count - 1.0) / (4 * count - 1)));
    }
    row.clear();
  }
  return emitters;
}

}  // namespace bf

Probe Probe::linear(std::int64_t elements, double pitch) {
  bf::check_array(detail::Call("pairfold::Probe::linear"), elements, pitch);
  Probe probe;
  for (int e = 0; e < elements; ++e) {
    probe.positions.push_back({(e - static_cast<double>(elements - 1) / 2) * pitch, 0, 0});
  }
  return probe;
}

Probe Probe::convex(std::int64_t elements, double pitch, double radius) {
  const detail::Call call("pairfold::Probe::convex");
  bf::check_array(call, elements, pitch);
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

Wave Wave::plane(double angle) { return plane(Point3{std::sin(angle), 0, std::cos(angle)}); }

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
