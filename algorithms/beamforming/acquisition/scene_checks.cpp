#include <algorithm>
#include <string>

#include "beamforming/imaging/aperture.hpp"
#include "beamforming/signal/signal.hpp"
#include "focus.hpp"
#include "scene.hpp"

namespace pairfold::bf {
namespace {

bool is_point(const Point3& point) { return std::isfinite(norm2(as_position(point))); }
bool is_direction(const Point3& point) { return is_point(point) && norm2(as_position(point)) > 0; }

std::string item(const char* list, std::size_t index) {
  return list + ('[' + std::to_string(index) + ']');
}

void require_count(const detail::Call& call, const std::string& name, std::size_t count,
                   std::size_t wanted, const char* each) {
  if (count == wanted) return;
  call.fail(name + " has " + std::to_string(count) + " values but must have " +
            std::to_string(wanted) + ", one for each " + each);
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

void check_focus(const detail::Call& call, const std::string& name, const Wave& wave,
                 const Probe& probe) {
  call.require((name + ".f_number").c_str(), wave.f_number, wave.f_number > 0, "above 0");
  const std::vector<Element<double>> firing = elements_within_aperture(wave, probe);
  if (firing.empty()) call.fail(name + " has no element within its aperture");
  const auto faces_focus = [&](const Element<double>& element) {
    return dot(as_position(wave.point) - element.position, element.normal) > 0;
  };
  if (std::none_of(firing.begin(), firing.end(), faces_focus)) {
    call.fail(name + " has its focus behind the probe, where a diverging wave has its source");
  }
}

/// The elements of one wave fire within the time that sound takes to cross the probe, or about so.
void check_delays(const detail::Call& call, const std::string& name, const Wave& wave,
                  const Acquisition& acquisition) {
  const std::vector<Point3>& positions = acquisition.probe.positions;
  require_count(call, name + ".times", wave.times.size(), positions.size(), "element");
  double first = backends::infinity<double>;
  double last = -first;
  double size = 0;
  for (std::size_t e = 0; e < positions.size(); ++e) {
    size = std::max(size, distance(as_position(positions[e]), as_position(positions[0])));
    if (std::isinf(wave.times[e])) call.fail(name + ".times is infinite");
    if (std::isnan(wave.times[e])) continue;
    first = std::min(first, wave.times[e]);
    last = std::max(last, wave.times[e]);
  }
  if (first > last) call.fail(name + " fires no element");
  if (size > 0 && (last - first) * acquisition.sound_speed > 100 * size) {
    call.fail(name + " has delays that span " + rounded(last - first) +
              " s, while sound crosses the probe in " + rounded(size / acquisition.sound_speed) +
              " s; they must be in seconds");
  }
}

void check_receivers(const detail::Call& call, const std::string& name, const Wave& wave,
                     const Acquisition& acquisition) {
  const auto elements = static_cast<std::int64_t>(acquisition.probe.positions.size());
  if (wave.receivers.empty() && acquisition.channels() == elements) return;
  require_count(call, name + ".receivers", wave.receivers.size(), acquisition.channels(),
                "channel");
  std::vector<bool> recorded(elements);
  for (const std::int64_t e : wave.receivers) {
    const std::string named = name + ".receivers names element " + std::to_string(e);
    if (e < -1 || e >= elements) {
      call.fail(named + ", but the probe has " + std::to_string(elements) + ", counted from 0");
    }
    if (e < 0) continue;
    if (recorded[e]) call.fail(named + ", counted from 0, twice");
    recorded[e] = true;
  }
}

void check_wave(const detail::Call& call, const std::string& name, const Wave& wave,
                const Acquisition& acquisition, std::size_t pixels) {
  call.require((name + ".delay").c_str(), wave.delay, true, "finite");
  if (!is_point(wave.point)) call.fail(name + ".point is not finite");
  if (!is_direction(wave.direction)) call.fail(name + ".direction is no direction");
  check_receivers(call, name, wave, acquisition);
  if (wave.kind == Wave::Kind::focused) {
    check_focus(call, name, wave, acquisition.probe);
  } else if (wave.kind == Wave::Kind::element_delays) {
    check_delays(call, name, wave, acquisition);
  } else if (wave.kind == Wave::Kind::arrival_times) {
    const std::vector<double>& times = wave.times;
    const auto finite = [](double time) { return std::isfinite(time); };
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

}  // namespace

void check_scene(const detail::Call& call, const Acquisition& acquisition,
                 Span<const double, 2> pixels, const BeamformingSettings& settings) {
  const std::size_t elements = acquisition.probe.positions.size();
  call.require_array(Space::Host{}, "pixels", pixels,
                     {detail::Call::any, pixels.extent(1) == 3 ? 3 : 2});
  check_sampling(call, acquisition.sampling);
  check_record(call, acquisition.samples, acquisition.channels());
  call.require("the number of elements", static_cast<double>(elements),
               elements <= most_probe_elements, "at most 65536");
  call.require("sound_speed", acquisition.sound_speed, acquisition.sound_speed > 0, "above 0");
  call.require("pulse_delay", acquisition.pulse_delay, true, "finite");
  call.require("frame_rate", acquisition.frame_rate, acquisition.frame_rate >= 0, "0 or more");
  check_probe(call, acquisition.probe);
  if (acquisition.waves.empty()) call.fail("there are no waves");
  for (std::size_t v = 0; v < acquisition.waves.size(); ++v) {
    check_wave(call, item("waves", v), acquisition.waves[v], acquisition, pixels.extent(0));
  }
  check_settings(call, settings, acquisition);
}

}  // namespace pairfold::bf
