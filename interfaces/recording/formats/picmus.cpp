// The Plane-wave Imaging Challenge in Medical Ultrasound. Time 0 is when a wave passes the origin.
#include "contents.hpp"

namespace pairfold::io {
namespace {

Probe picmus_probe(const Hdf5Object& geometry) {
  const auto [shape, values, imaginary] = geometry.numbers();
  if (shape.size() != 2 || (shape[0] != 3 && shape[1] != 3)) {
    geometry.refuse("has shape " + shape_text(shape) + " but must have rows of x, y and z");
  }
  Probe probe{std::vector<Point3>(values.size() / 3)};
  for (std::size_t k = 0; k < values.size(); ++k) {
    (shape[0] == 3 ? probe.positions[k % shape[1]][k / shape[1]] : probe.positions[k / 3][k % 3]) =
        values[k];
  }
  return probe;
}

}  // namespace

std::optional<FileContents> read_picmus(const Hdf5Object& root, const std::string& variable) {
  // pymus saves the data and the speed of sound alone, under the phantom's name.
  const Hdf5Object parent = root.find("US").value_or(root);
  std::vector<Hdf5Object> groups;
  for (const std::string& name : parent.members()) {
    if (parent.has(name + "/data/real") && parent.has(name + "/sound_speed"))
      groups.push_back(parent.at(name));
  }
  if (groups.empty()) return {};
  const Hdf5Object group = choose_recording(groups, variable);

  FileContents contents;
  contents.store = split_store(group.at("data"), group.find("modulation_frequency"));
  StatedAcquisition& stated = contents.stated.emplace();
  stated.timed_from_centre = true;
  Acquisition& scan = stated.acquisition;
  scan.sound_speed = group.at("sound_speed").positive();
  if (const auto rate = group.find("sampling_frequency")) {
    scan.sampling.sampling_frequency = rate->positive();
  }
  scan.sampling.centre_frequency = group.number_or("modulation_frequency", 0);
  scan.sampling.start_time = group.number_or("initial_time", 0);
  if (const auto geometry = group.find("probe_geometry")) scan.probe = picmus_probe(*geometry);
  const std::optional<Hdf5Object> angles = group.find("angles");
  if (!angles || scan.probe.positions.empty()) return contents;
  const std::vector<double> radians = angles->numbers().values;
  check_waves(root.file(), contents.store->shape, radians.size());
  for (const double angle : radians) {
    if (std::abs(angle) >= M_PI / 2) angles->refuse("must be in radians, within a right angle");
    Wave& wave = scan.waves.emplace_back(Wave::plane(angle));
    wave.delay = first_firing(wave, scan, {});
  }
  scan.frame_rate = std::max(group.number_or("PRF", 0), 0.0) / static_cast<double>(radians.size());
  return contents;
}

}  // namespace pairfold::io
