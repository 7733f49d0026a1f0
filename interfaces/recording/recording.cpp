#include "recording.hpp"
#include "formats/contents.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <algorithm>
#include <cmath>
#include <complex>

namespace pairfold::io {
namespace {

Parameters parameters_of(const RecordingFiles& files, const FileContents& contents) {
  Parameters parameters = contents.must.value_or(Parameters());
  if (!files.parameters.empty()) {
    std::vector<JsonNote> notes;
    parameters.add(files.parameters, read_json_arrays(files.parameters, &notes));
    parameters.refuse_unknown(files.parameters);
    for (const JsonNote& note : notes) {
      if (note.parent.empty()) parameters.set_text(note.member.name, note.text);
      parameters.refuse_note(files.parameters, note);
    }
  } else if (contents.stated) {
    parameters.add(files.data, {});
  } else if (!contents.must) {
    fail(files.data, "the file has no param struct; give --params FILE.json");
  }
  for (const JsonNote& stray : contents.strays) {
    parameters.refuse_stray(files.data, stray.parent, stray.member,
                            "in the param struct or with --params");
  }
  return parameters;
}

/// All at once, so that the user needs only one more try.
void require_described(const std::filesystem::path& path, const Acquisition& stated, bool is_iq) {
  std::string missing;
  if (stated.sampling.sampling_frequency == 0) missing += R"(, "fs")";
  if (is_iq && !(stated.sampling.centre_frequency > 0)) missing += R"(, "fc" as the data is IQ)";
  if (stated.probe.positions.empty()) missing += R"(, "pitch" or another probe)";
  if (stated.waves.empty()) missing += R"(, "tx_angles" or other waves)";
  if (missing.empty()) return;
  fail(path,
       "the file leaves out some parameters; give --params FILE.json with" + missing.substr(1));
}

/// Fills in what neither the file nor the parameters say, where a note is enough.
void assume_the_rest(const Parameters& parameters, FileContents& contents,
                     StatedAcquisition& stated) {
  std::vector<std::string>& notes = contents.notes;
  if (stated.acquisition.sound_speed == 0 && !parameters.has("c") &&
      (contents.must || contents.stated)) {
    stated.acquisition.sound_speed = usual_sound_speed;
    notes.emplace_back(contents.must
                           ? "param has no speed of sound c, so it is 1540 m/s, as in MUST"
                           : "the file has no speed of sound c, so it is 1540 m/s");
  }
  if (stated.assumes_aperture && !parameters.has("tx_aperture")) {
    notes.emplace_back(
        R"(the file does not say which elements fire, so all do; "tx_aperture" narrows that)");
  }
  if (stated.assumes_peak && !parameters.has("pulse_delay")) {
    notes.emplace_back(
        R"(the file has no pulse, so it peaks after one period, as in zea; "pulse_delay" sets that)");
  }
  Sampling& sampling = stated.acquisition.sampling;
  ChannelStore& store = *contents.store;
  if (!contents.stated || store.is_iq || sampling.centre_frequency > 0 || parameters.has("fc"))
    return;
  const double rate =
      parameters.has("fs") ? parameters.positive("fs") : sampling.sampling_frequency;
  const std::size_t least = store.shape.size() == 2 ? store.shape[1] : 1;
  sampling.centre_frequency = rate * centre_of_band(store.read(0, least, store.type));
  notes.push_back("the file has no centre frequency fc, so it is that of the echoes, " +
                  format_number(sampling.centre_frequency / 1e6, 3) + " MHz");
}

/// Each may be finite and still have come from nonsense, whose products are not.
void require_finite(const std::filesystem::path& path, const Acquisition& acquisition) {
  const Sampling& sampling = acquisition.sampling;
  double sum = sampling.sampling_frequency + sampling.centre_frequency * (1 + sampling.start_time) +
               acquisition.pulse_delay + acquisition.frame_rate;
  for (const Wave& wave : acquisition.waves) sum += wave.delay;
  if (!std::isfinite(sum))
    fail(path, "the times or frequencies are too large to be in seconds and hertz");
}

void check_channels(const std::filesystem::path& path, const Acquisition& acquisition,
                    const Shape& shape) {
  for (const Wave& wave : acquisition.waves) {
    const std::size_t elements = acquisition.probe.positions.size();
    if (shape[1] == (wave.receivers.empty() ? elements : wave.receivers.size())) continue;
    fail(path, "the data has " + counted(shape[1], "channel") + ", but the probe has " +
                   counted(elements, "element") + R"(; give "rx_elements" with --params)");
  }
}

void check_samples(const std::filesystem::path& path, const FrameBlock& block, std::size_t first) {
  block.visit([&](const auto* numbers) {
    const std::size_t parts = block.is_iq ? 2 : 1;
    const auto* const end = numbers + parts * block.size;
    const auto* const bad = std::find_if(numbers, end, [](auto x) { return !std::isfinite(x); });
    if (bad == end) return;
    const auto index = [&](std::size_t axis, std::size_t start = 0) {
      return std::to_string(start +
                            (bad - numbers) / parts / block.strides[axis] % block.extents[axis]);
    };
    fail(path, "sample " + index(0) + " of channel " + index(1) + ", in wave " + index(2) +
                   " of frame " + index(3, first) + ", counted from 0, is not finite");
  });
}

/// A velocity needs the frequency of the echoes, which is the pulse's if the receiver passes it. A
/// pulse far from the band that is received is there to make harmonics.
void centre_on_pulse(const FileContents& contents, Sampling& sampling) {
  const double reach = std::min(0.3 * sampling.centre_frequency,
                                sampling.sampling_frequency / (contents.store->is_iq ? 4 : 8));
  if (std::abs(contents.pulse_frequency - sampling.centre_frequency) < reach) {
    sampling.centre_frequency = contents.pulse_frequency;
  }
}

void turn_phase(const FrameBlock& iq, double first_turns, double turns_per_sample) {
  std::vector<std::complex<double>> factors(iq.extents[0]);
  for (std::size_t n = 0; n < factors.size(); ++n) {
    factors[n] = std::polar(1.0, 2 * M_PI * std::remainder(first_turns + turns_per_sample * n, 1));
  }
  iq.visit([&](auto* value) {
    for (const auto* const end = value + 2 * iq.size; value != end;) {
      for (const std::complex<double>& factor : factors) {
        for (std::size_t k = 0; k < iq.strides[0]; ++k, value += 2) {
          const double real = value[0];
          value[0] = real * factor.real() - value[1] * factor.imag();
          value[1] = real * factor.imag() + value[1] * factor.real();
        }
      }
    }
  });
}

}  // namespace

RecordingFile::RecordingFile(const RecordingFiles& files) : path_(files.data) {
  FileContents contents = read_contents(files);
  shape = contents.store->shape;
  check_shape(path_, shape);
  StatedAcquisition stated = contents.stated.value_or(StatedAcquisition());
  const Parameters parameters = parameters_of(files, contents);
  if (contents.stated && files.parameters.empty()) {
    require_described(path_, stated.acquisition, contents.store->is_iq);
  }
  assume_the_rest(parameters, contents, stated);
  const double mixer = parameters.has("fc") ? parameters.positive("fc")
                                            : stated.acquisition.sampling.centre_frequency;
  centre_on_pulse(contents, stated.acquisition.sampling);
  acquisition = acquisition_from(parameters, shape, stated);
  parameters.refuse_unused(files.parameters);
  require_finite(path_, acquisition);

  // The third axis of a plain array counts frames if there is one wave.
  const std::size_t waves = acquisition.waves.size();
  if (waves == 1 && shape.size() == 3 && !contents.stated) shape.insert(shape.begin() + 2, 1);
  check_waves(path_, shape, waves);
  check_channels(path_, acquisition, shape);
  stores_frames_ = shape.size() == 4;
  shape.resize(4, 1);
  has_frame_axis = contents.stated ? frames() > 1 : stores_frames_;
  burst = contents.burst;
  notes = std::move(contents.notes);
  store_ = std::move(contents.store);
  const Sampling& sampling = acquisition.sampling;
  const double shift = mixer - sampling.centre_frequency;
  first_turns_ = (contents.mixed_from_first_sample ? shift - mixer : shift) * sampling.start_time;
  turns_per_sample_ = shift / sampling.sampling_frequency;
}

FrameBlock RecordingFile::read(std::size_t first, std::size_t count, SampleType as) {
  FrameBlock block =
      stores_frames_ ? store_->read(first, count, as) : store_->read(0, store_->shape.back(), as);
  const std::size_t missing = 4 - block.extents.size();
  const std::size_t place = stores_frames_ ? 2 : block.extents.size();
  block.extents.insert(block.extents.begin() + place, missing, 1);
  block.strides.insert(block.strides.begin() + place, missing, block.size);
  if (is_iq() && (first_turns_ != 0 || turns_per_sample_ != 0)) {
    turn_phase(block, first_turns_, turns_per_sample_);
  }
  if (type() != SampleType::int16) check_samples(path_, block, first);
  return block;
}

}  // namespace pairfold::io
