// pybf's layout, with a dataset for each plane wave of each frame. A simulation counts time from
// the array's centre, and a scanner from the first element that fires.
#include "contents.hpp"

#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

namespace pairfold::io {
namespace {

class ShotStore : public ChannelStore {
 public:
  explicit ShotStore(Hdf5Object frames) : frames_(std::move(frames)) {
    const std::unique_ptr<StoredArray> first = shot(0, 0).array();
    if (first->shape.size() != 2) shot(0, 0).refuse("must be [channel, sample]");
    shape = {first->shape[1], first->shape[0], frames_.at("frame_1").members().size(),
             frames_.members().size()};
    type = first->type;
  }

  FrameBlock read(std::size_t first, std::size_t count, SampleType as) override {
    FrameBlock block(as, false, {shape[0], shape[1], shape[2], count}, {3, 2, 1, 0});
    for (std::size_t k = 0; k < count * shape[2]; ++k) {
      const Hdf5Object dataset = shot(first + k / shape[2], k % shape[2]);
      const std::unique_ptr<StoredArray> array = dataset.array();
      if (array->shape != Shape{shape[1], shape[0]} || array->type > type || array->is_complex) {
        dataset.refuse("must be real, with the shape and the type of the first shot");
      }
      block.visit([&](auto* numbers) {
        array->read({0, 0}, array->shape, as, numbers + k * block.strides[2]);
      });
    }
    return block;
  }

 private:
  Hdf5Object shot(std::size_t frame, std::size_t wave) const {
    return frames_.at("frame_" + std::to_string(frame + 1) + "/shot_" + std::to_string(wave + 1));
  }

  Hdf5Object frames_;
};

/// Rows along x, centred on the origin.
Probe pybf_probe(const Hdf5Object& group, std::size_t channels) {
  const double across = group.at("x_num_of_elements").positive();
  const double rows = group.number_or("y_num_of_elements", 1);
  if (across * rows != channels || across != std::floor(across) || rows < 1) {
    group.refuse("must have an element for each of " + counted(channels, "channel"));
  }
  const double pitch = group.at("x_pitch").positive();
  const double row_pitch = rows > 1 ? group.at("y_pitch").positive() : 0;
  Probe probe;
  for (std::size_t e = 0; e < channels; ++e) {
    probe.positions.push_back({(std::fmod(e, across) - (across - 1) / 2) * pitch,
                               (std::floor(e / across) - (rows - 1) / 2) * row_pitch, 0});
  }
  probe.element_width = std::max(group.number_or("x_width", 0), 0.0);
  return probe;
}

/// In degrees, from a name such as PW_3_12: three plane waves from -12 to 12.
double pybf_widest_angle(const Hdf5Object& modes, std::size_t waves) {
  const std::vector<std::string> names = modes.members();
  const std::string start = "PW_" + std::to_string(waves) + '_';
  const bool fits = names.size() == 1 && starts_with(names[0], start);
  const std::optional<double> angle =
      fits ? parse_number(names[0].substr(start.size())) : std::nullopt;
  if (!angle || !(std::abs(*angle) < 90)) {
    modes.refuse("must name " + counted(waves, "plane wave") + ", as " + start + "DEGREES");
  }
  return *angle;
}

/// Half of the excitation after two passes through an element.
double simulated_pulse_delay(const Hdf5Object& group) {
  const auto length = [&](const char* name) {
    return static_cast<double>(group.at(name).numbers().values.size());
  };
  const double samples =
      length("excitation") + 2 * (length("electroacoustic_impulse_response") - 1);
  return samples / 2 / group.at("f_sim_hz").positive();
}

}  // namespace

std::optional<FileContents> read_pybf(const Hdf5Object& root, const std::string& variable) {
  if (!root.has("data/rf_data") || !root.has("trans_params")) return {};
  FileContents contents;
  contents.store =
      std::make_unique<ShotStore>(choose_recording({root.at("data/rf_data")}, variable));
  const Shape& shape = contents.store->shape;
  check_shape(root.file(), shape);

  const bool is_simulated = root.has("sim_params");
  const Hdf5Object timing = root.at(is_simulated ? "sim_params" : "hardware_params");
  Acquisition& scan = contents.stated.emplace().acquisition;
  contents.stated->timed_from_centre = is_simulated;
  scan.sound_speed = usual_sound_speed;  // pybf knows no other
  scan.sampling = {root.at("data/f_sampling").positive(),
                   root.at("trans_params/f_central").positive(), timing.at("start_time").number()};
  scan.pulse_delay =
      is_simulated ? simulated_pulse_delay(timing) : timing.at("correction_time").number();
  scan.frame_rate = std::max(root.number_or("data/fps", 0), 0.0);
  scan.probe = pybf_probe(root.at("trans_params"), shape[1]);
  const double widest = pybf_widest_angle(root.at("data/tx_mode"), shape[2]) * M_PI / 180;
  for (std::size_t v = 0; v < shape[2]; ++v) {
    const double share = v == 0 ? 0 : static_cast<double>(v) / static_cast<double>(shape[2] - 1);
    Wave& wave = scan.waves.emplace_back(Wave::plane(widest * (2 * share - 1)));
    if (is_simulated) wave.delay = first_firing(wave, scan, {});
  }
  return contents;
}

}  // namespace pairfold::io
