// USTB's Ultrasound File Format. Time 0 is when a wave passes the origin, and its record starts
// `delay` + `initial_time` later.
#include "contents.hpp"

#include <pairfold/io/text.hpp>

#include <algorithm>

namespace pairfold::io {
namespace {

enum class UffWavefront { plane, spherical };

/// The rows are x, y, z, azimuth, elevation, width and height.
Probe uff_probe(const Hdf5Object& geometry) {
  const NpyArray rows = geometry.numbers();
  if (rows.shape.size() != 2 || rows.shape[0] != 7 || rows.shape[1] == 0) {
    geometry.refuse("has shape " + shape_text(rows.shape) + " but must have 7 rows");
  }
  const std::size_t count = rows.shape[1];
  Probe probe;
  for (std::size_t e = 0; e < count; ++e) {
    const auto row = [&](std::size_t k) { return rows.values[k * count + e]; };
    probe.positions.push_back({row(0), row(1), row(2)});
    probe.normals.push_back(direction_of(row(3), row(4)));
  }
  probe.element_width = std::max(rows.values[5 * count], 0.0);
  return probe;
}

/// A list of objects is a group of numbered groups.
std::vector<Hdf5Object> uff_waves(const Hdf5Object& sequence) {
  if (sequence.has("source") || sequence.has("wavefront")) return {sequence};
  std::vector<Hdf5Object> waves;
  for (const std::string& name : sequence.members()) waves.push_back(sequence.at(name));
  return waves;
}

Wave uff_focused_wave(const Hdf5Object& given, const Point3& focus, const Acquisition& scan,
                      bool& assumes_aperture) {
  std::vector<double> times;
  times.reserve(scan.probe.positions.size());
  for (const Point3& element : scan.probe.positions) {
    times.push_back((length_between(focus, {}) - length_between(focus, element)) /
                    scan.sound_speed);
  }
  const auto vector = given.find("apodization/apodization_vector");
  const std::vector<double> weights = vector ? vector->numbers().values : std::vector<double>();
  if (weights.empty()) {
    assumes_aperture = true;
    return Wave::element_delays(times);
  }
  if (weights.size() != times.size()) vector->refuse("must have a weight for each element");
  const std::optional<Wave> wave = weighted_firing(times, weights);
  if (!wave) vector->refuse("fires no element, or as many with each sign");
  return *wave;
}

Wave uff_wave(const Hdf5Object& given, const Acquisition& scan, bool& assumes_aperture) {
  const double code = given.number_or("wavefront", static_cast<int>(UffWavefront::spherical));
  const bool is_plane = code == static_cast<int>(UffWavefront::plane);
  if (!is_plane && code != static_cast<int>(UffWavefront::spherical)) {
    given.refuse("is neither plane nor spherical; photoacoustic data is not read");
  }
  const Hdf5Object source = given.at("source");
  const Point3 direction =
      direction_of(source.number_or("azimuth", 0), source.number_or("elevation", 0));
  const double distance = source.has("distance") ? source.at("distance").number(true) : 0;
  if (is_plane || std::isinf(distance)) {
    if (direction[2] <= 0) source.refuse("must give its angles in radians, within a right angle");
    Wave wave = Wave::plane(direction);
    wave.delay = first_firing(wave, scan, {});
    return wave;
  }
  const Point3 point{distance * direction[0], distance * direction[1], distance * direction[2]};
  // Angles in single precision put a source that lies on the probe a little to either side of it.
  const double slack = 1e-5 * std::abs(distance);
  if (point[2] > slack) return uff_focused_wave(given, point, scan, assumes_aperture);
  Wave wave = Wave::diverging(point);
  wave.delay = first_firing(wave, scan, {});
  // USTB times a source at z = 0 like a focus, which the wave reaches after the origin.
  if (point[2] >= -slack) wave.delay += 2 * std::abs(distance) / scan.sound_speed;
  return wave;
}

}  // namespace

std::optional<FileContents> read_uff(const Hdf5Object& root, const std::string& variable) {
  const auto is_channel_data = [](const Hdf5Object& object) {
    return object.attribute("class") == "uff.channel_data" && object.has("data");
  };
  std::vector<Hdf5Object> groups;
  for (const std::string& name : root.members()) {
    if (is_channel_data(root.at(name))) groups.push_back(root.at(name));
  }
  if (const auto named = root.find(variable); named && is_channel_data(*named)) groups = {*named};
  if (groups.empty()) return {};
  const Hdf5Object group = choose_recording(groups, variable);

  FileContents contents;
  contents.store = split_store(group.at("data"), group.find("modulation_frequency"));
  Acquisition& scan = contents.stated.emplace().acquisition;
  scan.sound_speed = group.at("sound_speed").positive();
  contents.stated->timed_from_centre = true;
  contents.pulse_frequency = group.number_or("pulse/center_frequency", 0);
  scan.sampling = {
      group.at("sampling_frequency").positive(),
      contents.store->is_iq ? group.number_or("modulation_frequency", 0) : contents.pulse_frequency,
      group.at("initial_time").number()};
  scan.probe = uff_probe(group.at("probe/geometry"));
  const std::vector<Hdf5Object> waves = uff_waves(group.at("sequence"));
  check_waves(root.file(), contents.store->shape, waves.size());
  for (const Hdf5Object& wave : waves) {
    scan.waves.push_back(uff_wave(wave, scan, contents.stated->assumes_aperture));
    scan.waves.back().delay -= wave.number_or("delay", 0);
  }
  const double prf = group.number_or("PRF", group.number_or("prf", 0));
  scan.frame_rate = std::max(prf, 0.0) / static_cast<double>(waves.size());
  return contents;
}

}  // namespace pairfold::io
