#include "acquisition_from.hpp"

#include <pairfold/io/text.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace pairfold::io {
namespace {

double size_of(const Probe& probe) {
  double size = 0;
  for (const Point3& x : probe.positions)
    size = std::max(size, length_between(x, probe.positions[0]));
  return size;
}

std::vector<Wave> delayed_waves(const Parameters& parameters, std::size_t channels,
                                const std::string& mismatch) {
  auto delays = parameters.rows("tx_delays", {channels}, mismatch, true);
  if (parameters.has("tx_apodization")) {
    const auto weights = parameters.rows("tx_apodization", {channels}, mismatch);
    if (weights.size() != 1 && weights.size() != delays.size()) {
      parameters.refuse("tx_apodization", "must have one row, or one for each wave");
    }
    for (std::size_t v = 0; v < delays.size(); ++v) {
      for (std::size_t e = 0; e < channels; ++e) {
        if (weights[v % weights.size()][e] == 0)
          delays[v][e] = std::numeric_limits<double>::quiet_NaN();
      }
    }
  }
  std::vector<Wave> waves;
  waves.reserve(delays.size());
  for (const auto& row : delays) waves.push_back(Wave::element_delays(row));
  return waves;
}

std::vector<Wave> plane_waves(const Parameters& parameters) {
  const std::vector<double> angles = parameters.list("tx_angles");
  // Few probes steer by a radian, and none in steps of exactly half a one, but many by a degree.
  const auto is_round = [](double angle) { return std::fmod(angle, 0.5) == 0; };
  const bool has_unit = parameters.has_unit("tx_angles");
  const bool like_degrees = !has_unit && std::all_of(angles.begin(), angles.end(), is_round);
  std::vector<Wave> waves;
  for (const double angle : angles) {
    if (std::abs(angle) >= (like_degrees ? 1 : M_PI / 2)) {
      parameters.refuse("tx_angles", has_unit ? "must be within a right angle"
                                              : "must be in radians, but looks like degrees; state "
                                                "the unit, as in \"tx_angles_deg\"");
    }
    waves.push_back(Wave::plane(angle));
  }
  return waves;
}

std::vector<Wave> diverging_waves(const Parameters& parameters, const Probe& probe) {
  const double size = size_of(probe);
  double front = -std::numeric_limits<double>::infinity();
  for (const Point3& x : probe.positions) front = std::max(front, x[2]);
  std::vector<Wave> waves;
  for (const Point3& source : parameters.points("tx_sources")) {
    if (source[2] > front + size / 100) {
      parameters.refuse(
          "tx_sources",
          R"(must lie behind the probe, towards -z; a point in front of it is one of "tx_foci")");
    }
    require_metres(parameters, "tx_sources", length_between(source, probe.positions[0]), size);
    waves.push_back(Wave::diverging(source));
  }
  return waves;
}

std::vector<Wave> focused_waves(const Parameters& parameters, const Acquisition& acquisition,
                                bool from_centre, bool from_origin) {
  const std::vector<Point3> foci = parameters.points("tx_foci");
  std::vector<Point3> origins(foci.size());
  if (parameters.has("tx_origins")) origins = parameters.points("tx_origins");
  if (origins.size() != foci.size()) {
    parameters.refuse("tx_origins", "must have a row for each of \"tx_foci\"");
  }
  const double size = size_of(acquisition.probe);
  const double aperture = parameters.positive("tx_aperture");
  require_metres(parameters, "tx_aperture", aperture, size);
  std::vector<Wave> waves;
  for (std::size_t v = 0; v < foci.size(); ++v) {
    require_metres(parameters, "tx_foci", length_between(foci[v], origins[v]), size);
    Wave& wave = waves.emplace_back(Wave::focused(foci[v], origins[v], aperture));
    if (from_centre) wave.delay = first_firing(wave, acquisition, origins[v]);
    if (from_origin) {
      wave.delay += (length_between(foci[v], {}) - length_between(foci[v], origins[v])) /
                    acquisition.sound_speed;
    }
  }
  return waves;
}

void add_offsets(const Parameters& parameters, const Acquisition& acquisition,
                 std::vector<Wave>& waves) {
  const std::vector<double> offsets = parameters.list("tx_offsets");
  if (offsets.size() != waves.size()) parameters.refuse("tx_offsets", "needs a time for each wave");
  const double duration =
      static_cast<double>(acquisition.samples) / acquisition.sampling.sampling_frequency;
  for (std::size_t v = 0; v < waves.size(); ++v) {
    if (std::abs(offsets[v] - offsets[0]) > 10 * duration) {
      parameters.refuse("tx_offsets",
                        "differ by far more than a record lasts; they are in seconds, on each "
                        "record's own clock");
    }
    waves[v].delay += offsets[v];
  }
}

bool is_timed_from_centre(const Parameters& parameters, const std::string& kind, bool otherwise) {
  if (!parameters.has("time_origin")) return otherwise;
  const std::string word = name_key(parameters.text("time_origin"));
  if (!is_one_of(word, {"centre", "center", "firstelement"})) {
    parameters.refuse("time_origin", R"(must be "first_element" or "centre")");
  }
  if (kind.empty() || (kind == "tx_delays" && word != "firstelement")) {
    parameters.refuse("time_origin",
                      R"(would have no effect without "tx_angles", "tx_sources" or "tx_foci")");
  }
  return word != "firstelement";
}

/// Keeps the elements around the one that fires last, which is the nearest to a focus.
void narrow_aperture(Wave& wave, const Probe& probe, double aperture) {
  std::size_t last = 0;
  for (std::size_t e = 0; e < wave.times.size(); ++e) {
    if (wave.times[e] > wave.times[last] || std::isnan(wave.times[last])) last = e;
  }
  for (std::size_t e = 0; e < wave.times.size(); ++e) {
    if (2 * length_between(probe.positions[e], probe.positions[last]) > aperture)
      wave.times[e] = NAN;
  }
}

std::vector<Wave> stated_waves(const Parameters& parameters, const Acquisition& acquisition,
                               const StatedAcquisition& stated) {
  std::vector<Wave> waves = stated.acquisition.waves;
  if (waves.empty()) parameters.missing(R"("tx_delays", "tx_angles", "tx_sources" or "tx_foci")");
  for (const char* name : {"element_positions", "elements", "pitch"}) {
    if (parameters.has(name))
      parameters.refuse(name, "replaces the file's probe, so it needs the waves too");
  }
  if (stated.assumes_aperture && parameters.has("tx_aperture")) {
    const double aperture = parameters.positive("tx_aperture");
    require_metres(parameters, "tx_aperture", aperture, size_of(acquisition.probe));
    for (Wave& wave : waves) narrow_aperture(wave, acquisition.probe, aperture);
  }
  // The scanner fired for the speed that it assumed, so in another medium its waves are refracted.
  for (Wave& wave : waves) {
    if (wave.times.empty() && acquisition.sound_speed != stated.acquisition.sound_speed) {
      wave = as_element_delays(wave, stated.acquisition);
    }
  }
  return waves;
}

/// What a file's wave has of its record's own clock, beyond the time origin that all waves share.
double record_shift(const Wave& wave, const StatedAcquisition& stated) {
  const bool has_lead = stated.timed_from_centre && wave.times.empty();
  return wave.delay - (has_lead ? first_firing(wave, stated.acquisition, {}) : 0);
}

}  // namespace

std::vector<Wave> waves_from(const Parameters& parameters, const Acquisition& acquisition,
                             const std::string& mismatch, const StatedAcquisition& stated) {
  const Probe& probe = acquisition.probe;
  const std::string kind = parameters.choice({"tx_delays", "tx_angles", "tx_sources", "tx_foci"});
  const bool from_centre = is_timed_from_centre(parameters, kind, stated.timed_from_centre);
  // Delays never count from the centre.
  const bool keeps_clocks =
      !kind.empty() && (from_centre && kind != "tx_delays") == stated.timed_from_centre;
  std::vector<Wave> waves;
  if (kind == "tx_delays") {
    waves = delayed_waves(parameters, probe.positions.size(), mismatch);
  } else if (kind == "tx_angles") {
    waves = plane_waves(parameters);
  } else if (kind == "tx_sources") {
    waves = diverging_waves(parameters, probe);
  } else if (kind == "tx_foci") {
    waves = focused_waves(parameters, acquisition, from_centre, from_centre && keeps_clocks);
  } else {
    waves = stated_waves(parameters, acquisition, stated);
  }
  if (from_centre && (kind == "tx_angles" || kind == "tx_sources")) {
    const Point3 centre = centre_of(probe);
    for (Wave& wave : waves) wave.delay = first_firing(wave, acquisition, centre);
  }
  // Which element each channel records, and when, does not depend on how the waves are described.
  const std::vector<Wave>& before = stated.acquisition.waves;
  for (std::size_t v = 0; v < std::min(waves.size(), before.size()); ++v) {
    waves[v].receivers = before[v].receivers;
    if (keeps_clocks) waves[v].delay += record_shift(before[v], stated);
  }
  if (parameters.has("tx_offsets")) add_offsets(parameters, acquisition, waves);
  return waves;
}

}  // namespace pairfold::io
