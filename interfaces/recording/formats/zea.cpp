// zea's layouts: tracks of `data` and `scan` beside a `probe`, or before its version 0.1 a `data`
// and a `scan` that holds the probe too. Time 0 is when the first element fires.
#include "contents.hpp"

#include <pairfold/io/text.hpp>

#include <algorithm>
#include <complex>
#include <numeric>

namespace pairfold::io {
namespace {

std::vector<double> zea_table(const Hdf5Object& table, const Shape& shape) {
  NpyArray found = table.numbers();
  if (found.shape != shape) {
    table.refuse("has shape " + shape_text(found.shape) + ", but the data needs " +
                 shape_text(shape));
  }
  return std::move(found.values);
}

/// It may be given for each wave. It is 0 if it is not given.
double zea_frequency(const Hdf5Object& scan, const std::string& name) {
  if (!scan.has(name)) return 0;
  const std::vector<double> values = scan.at(name).numbers().values;
  if (values.empty()) return 0;
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  if (*low < 0 || *low != *high) scan.at(name).refuse("must be one frequency for all waves");
  return *low;
}

/// The file has no normals, so those of a curved row are taken across its neighbours.
Probe zea_probe(const Hdf5Object& group) {
  const Hdf5Object geometry = group.at("probe_geometry");
  const std::vector<double> rows = zea_table(geometry, {geometry.numbers().values.size() / 3, 3});
  Probe probe{std::vector<Point3>(rows.size() / 3)};
  std::vector<Point3>& x = probe.positions;
  if (x.empty()) geometry.refuse("is empty");
  for (std::size_t k = 0; k < rows.size(); ++k) x[k / 3][k % 3] = rows[k];
  probe.element_width = std::max(group.number_or("element_width", 0), 0.0);
  const auto differs_in = [&](int axis) {
    return std::any_of(x.begin(), x.end(), [&](const Point3& p) { return p[axis] != x[0][axis]; });
  };
  if (differs_in(1) || !differs_in(2)) return probe;
  for (std::size_t e = 0; e < x.size(); ++e) {
    const Point3& before = x[std::max<std::size_t>(e, 1) - 1];
    const Point3& after = x[std::min(e + 1, x.size() - 1)];
    const double sign = after[0] < before[0] ? -1 : 1;
    probe.normals.push_back({sign * (before[2] - after[2]), 0, sign * (after[0] - before[0])});
  }
  return probe;
}

/// The peak of the envelope, which mixing and four means over half a period leave. The peak is
/// flat, so that any ripple would move it.
double time_to_peak(const std::vector<double>& pulse, double frequency) {
  constexpr double rate = 250e6;  // of Verasonics' simulator, where zea's pulses come from
  const std::size_t count = pulse.size();
  const auto length = static_cast<std::size_t>(std::min<double>(rate / frequency / 2 + 0.5, count));
  std::vector<std::complex<double>> iq(count);
  for (std::size_t n = 0; n < count; ++n)
    iq[n] = pulse[n] * std::polar(1.0, -2 * M_PI * frequency * n / rate);
  std::vector<std::complex<double>> sums(count + 1);
  for (std::size_t pass = 0; pass < 4 && length > 0; ++pass) {
    std::partial_sum(iq.begin(), iq.end(), sums.begin() + 1);
    const std::size_t before = (length - pass % 2) / 2;  // An even length leans each way in turn.
    for (std::size_t n = 0; n < count; ++n) {
      iq[n] = sums[std::min(n + length - before, count)] - sums[n - std::min(n, before)];
    }
  }
  const auto is_weaker = [](const auto& a, const auto& b) { return std::norm(a) < std::norm(b); };
  return (std::max_element(iq.begin(), iq.end(), is_weaker) - iq.begin()) / rate;
}

/// For each wave. The earlier layout lists each pulse once, as a row or as a dataset of its own.
std::vector<double> zea_peak_times(const Hdf5Object& scan, std::size_t waves, double frequency) {
  const Hdf5Object pulses = scan.at("waveforms_two_way");
  std::vector<double> peaks;
  for (const std::string& name : pulses.members()) {
    peaks.push_back(time_to_peak(pulses.at(name).numbers().values, frequency));
  }
  if (!pulses.is_group()) {
    const NpyArray rows = pulses.numbers();
    const std::size_t length = rows.shape.empty() ? 1 : rows.shape.back();
    for (auto row = rows.values.begin(); row != rows.values.end(); row += length) {
      peaks.push_back(time_to_peak({row, row + length}, frequency));
    }
  }
  std::vector<double> times(waves);
  std::iota(times.begin(), times.end(), 0);
  if (const auto indices = scan.find("tx_waveform_indices")) times = zea_table(*indices, {waves});
  for (double& time : times) {
    if (time < 0 || time >= peaks.size()) pulses.refuse("must have a pulse for each wave");
    time = peaks[static_cast<std::size_t>(time)];
  }
  return times;
}

/// zea counts depth from the elements, so a lens adds only the time by which it is slower.
double zea_lens_delay(const Hdf5Object& probe, double frequency, double sound_speed) {
  const double lens_speed =
      probe.has("lens_sound_speed") ? probe.at("lens_sound_speed").positive() : 1000;
  const double thickness = probe.number_or(
      "lens_thickness", probe.number_or("lens_correction", 0) * lens_speed / frequency);
  return 2 * thickness * (1 / lens_speed - 1 / sound_speed);
}

std::vector<Wave> zea_waves(const Hdf5Object& scan, const Shape& shape, std::size_t elements) {
  const std::size_t channels = shape[1];
  const std::size_t count = shape[2];
  const std::vector<double> delays = zea_table(scan.at("t0_delays"), {count, elements});
  const auto apodization = scan.find("tx_apodizations");
  const std::vector<double> weights =
      apodization ? zea_table(*apodization, {count, elements}) : std::vector(delays.size(), 1.0);
  const auto apertures = scan.find("rx_aperture_indices");
  const auto receivers =
      apertures ? zea_table(*apertures, {count, channels}) : std::vector<double>();
  std::vector<Wave> waves;
  for (std::size_t v = 0; v < count; ++v) {
    const auto row_of = [&](const std::vector<double>& table, std::size_t length) {
      return std::vector<double>(&table[v * length], &table[v * length] + length);
    };
    const std::optional<Wave> wave =
        weighted_firing(row_of(delays, elements), row_of(weights, elements));
    if (!wave) scan.refuse("has a wave that fires no element, or as many with each sign");
    waves.push_back(*wave);
    if (!apertures) continue;
    for (const double element : row_of(receivers, channels)) {
      if (element < 0 || element >= elements)
        apertures->refuse("names an element that the probe lacks");
      waves.back().receivers.push_back(static_cast<std::int64_t>(element));
    }
  }
  return waves;
}

void time_zea_frames(const Hdf5Object& scan, const Shape& shape, FileContents& contents) {
  if (!scan.has("time_to_next_transmit")) return;
  const std::vector<double> gaps = scan.at("time_to_next_transmit").numbers().values;
  std::vector<double> intervals(std::max<std::size_t>(shape[3], 2) - 1);
  if (gaps.size() < intervals.size() * shape[2]) return;
  for (std::size_t k = 0; k < intervals.size() * shape[2]; ++k) intervals[k / shape[2]] += gaps[k];
  time_frames(intervals, contents);
}

}  // namespace

std::optional<FileContents> read_zea(const Hdf5Object& root, const std::string& variable) {
  const Hdf5Object parent = root.find("tracks").value_or(root);
  std::vector<Hdf5Object> tracks;
  if (root.has("data/raw_data")) tracks.push_back(root);
  for (const std::string& name : parent.members()) {
    if (parent.has(name + "/data/raw_data")) tracks.push_back(parent.at(name));
  }
  if (tracks.empty()) return {};
  const Hdf5Object track = choose_recording(tracks, variable);
  const Hdf5Object scan = track.at("scan");
  const Hdf5Object probe = scan.has("probe_geometry") ? scan : root.at("probe");

  const Hdf5Object data = track.at("data/raw_data");
  std::unique_ptr<StoredArray> array = data.array();
  if (const Shape& s = array->shape; s.size() != 5 || s[4] < 1 || s[4] > 2 || array->is_complex) {
    data.refuse("has shape " + shape_text(s) +
                " but must be real, and [frame, wave, sample, channel, 1 for RF or 2 for IQ]");
  }
  FileContents contents;
  contents.store = store_of(std::move(array), {2, 3, 1, 0});
  contents.mixed_from_first_sample = true;
  const Shape& shape = contents.store->shape;
  check_shape(root.file(), shape);

  Acquisition& stated = contents.stated.emplace().acquisition;
  stated.sound_speed = scan.has("sound_speed") ? scan.at("sound_speed").positive() : 0;
  const double mixer = zea_frequency(scan, "demodulation_frequency");
  const double sent =
      scan.has("center_frequency") ? zea_frequency(scan, "center_frequency") : mixer;
  if (sent == 0) scan.refuse("has no \"center_frequency\"");
  const std::vector<double> starts = zea_table(scan.at("initial_times"), {shape[2]});
  stated.sampling = {scan.at("sampling_frequency").positive(), mixer > 0 ? mixer : sent, starts[0]};
  contents.pulse_frequency = sent;
  stated.probe = zea_probe(probe);
  stated.waves = zea_waves(scan, shape, stated.probe.positions.size());

  std::vector<double> peaks(shape[2], 1 / sent);
  if (scan.has("waveforms_two_way")) {
    peaks = zea_peak_times(scan, shape[2], sent);
  } else {
    contents.stated->assumes_peak = true;
  }
  stated.pulse_delay =
      peaks[0] +
      zea_lens_delay(probe, sent, stated.sound_speed > 0 ? stated.sound_speed : usual_sound_speed);
  for (std::size_t v = 0; v < shape[2]; ++v) {
    stated.waves[v].delay = (peaks[v] - peaks[0]) - (starts[v] - starts[0]);
  }
  // The gaps of one track leave out the waves of the others.
  if (!root.has("track_schedule") || tracks.size() == 1) time_zea_frames(scan, shape, contents);
  return contents;
}

}  // namespace pairfold::io
