// Time 0 is the start of a transmission, to which TX.Delay counts.
#include "workspace.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>

#include <numeric>

namespace pairfold::io {
namespace verasonics {
namespace {

/// Each mode samples at a fixed multiple of the frequency that it is centred on.
Sampling sampling_of(const Workspace& workspace, const Shot::Pair& pair, BufferLayout& layout) {
  const Fields& receive = *pair.receive;
  const std::string& mode = receive.text("sampleMode");
  const double rate = 1e6 * receive.positive("decimSampleRate");
  const double start = 2 * receive.number("startDepth") / workspace.frequency;
  if (mode == "BS67BW") return {rate, 0.75 * rate, start};
  if (mode == "BS100BW" || mode == "BS50BW") {
    layout.samples = BufferLayout::Samples::pairs;
    layout.pair_skew = mode == "BS100BW" ? 0.25 : 0.125;
    return {rate * layout.pair_skew, rate / 4, start};
  }
  if (!is_one_of(mode, {"NS200BW", "NS200BWI", "custom"})) {
    receive.refuse("sampleMode", "is " + in_quotes(mode) + ", which is not read");
  }
  if (mode == "NS200BWI") layout.samples = BufferLayout::Samples::interleaved;
  if (mode != "custom") return {rate, rate / 4, start};
  const double sent = workspace.pulse_frequency(*pair.transmit);
  return {rate, sent > 0 ? sent : workspace.frequency, start};
}

/// The waves in one frame of the buffer, which must be those of every frame.
std::vector<Record> records_of(const Workspace& workspace, const Series& series,
                               std::size_t elements, const Shape& buffer) {
  const std::vector<Shot>& first = series.frames.begin()->second;
  if (first.back().first_row + series.rows > buffer.back()) {
    first.back().pairs[0].receive->refuse(
        "endSample", "is past the " + counted(buffer.back(), "row") + " of RcvData");
  }
  std::vector<Record> records;
  for (const auto& [frame, shots] : series.frames) {
    bool is_same = shots.size() == first.size();
    for (std::size_t k = 0; is_same && k < shots.size(); ++k) {
      const Record record = record_of(workspace, shots[k], elements, buffer.end()[-2]);
      if (&shots == &first) records.push_back(record);
      is_same = shots[k].first_row == first[k].first_row && record.repeats(records[k]);
    }
    if (is_same) continue;
    fail(workspace.path, "frame " + std::to_string(frame + 1) + " of " + series.name +
                             " has other waves than its first frame");
  }
  return records;
}

/// Joins each two shots, of which one is sent a sample later and so gives the earlier samples.
void interleave(const Fields& receive, double rate, std::vector<Record>& records,
                BufferLayout& layout) {
  const auto lead = [](const Record& record) {
    const std::vector<double>& times = record.wave.times;
    return *std::find_if(times.begin(), times.end(), [](double time) { return !std::isnan(time); });
  };
  for (std::size_t k = 0; k < records.size(); k += 2) {
    const bool is_pair = k + 1 < records.size() && records[k].columns == records[k + 1].columns;
    const double shift = is_pair ? (lead(records[k]) - lead(records[k + 1])) * rate : 0;
    if (!(std::abs(std::abs(shift) - 1) < 0.2)) {
      receive.refuse("sampleMode",
                     "needs pairs of acquisitions whose TX.Delay differ by one sample");
    }
    const std::size_t late = shift > 0 ? k : k + 1;
    layout.first_rows[k / 2] = {layout.first_rows[late][0], layout.first_rows[late ^ 1][0]};
    records[k / 2] = Record(records[late]);
  }
  records.resize(records.size() / 2);
  layout.first_rows.resize(records.size());
}

/// A frame of the buffer often holds many rounds of the same waves.
std::size_t shortest_period(const std::vector<Record>& records) {
  const auto repeats = [](const Record& a, const Record& b) { return a.repeats(b); };
  std::size_t period = 1;
  while (records.size() % period != 0 ||
         !std::equal(records.begin() + period, records.end(), records.begin(), repeats)) {
    ++period;
  }
  return period;
}

/// The buffer is a ring, and the frames after its last one are older, or else were never filled.
std::vector<std::size_t> frames_in_order(const Workspace& workspace, const Series& series,
                                         StoredArray& buffer) {
  const std::size_t rank = buffer.shape.size();
  std::vector<std::size_t> frames;
  for (const auto& frame : series.frames) {
    if (frame.first < (rank == 3 ? buffer.shape[0] : 1)) frames.push_back(frame.first);
  }
  if (frames.empty())
    fail(workspace.path, series.name + " has none of the frames that Receive names");
  if (!workspace.resource.has("RcvBuffer")) return frames;
  const std::vector<Fields> rings = workspace.resource.structs("RcvBuffer");
  const double last =
      series.buffer < rings.size() ? rings[series.buffer].number("lastFrame", 0) : 0;
  const auto oldest =
      std::find_if(frames.begin(), frames.end(), [&](std::size_t f) { return f >= last; });
  if (oldest == frames.begin() || oldest == frames.end()) return frames;
  std::vector<double> trial(buffer.shape[1] * series.rows);
  buffer.read({*oldest, 0, series.frames.at(*oldest)[0].first_row},
              {1, buffer.shape[1], series.rows}, SampleType::float64, trial.data());
  if (std::all_of(trial.begin(), trial.end(), [](double sample) { return sample == 0; })) {
    return {frames.begin(), oldest};
  }
  std::rotate(frames.begin(), oldest, frames.end());
  return frames;
}

/// From each frame to the next, around the end of the sequence where the ring wraps.
std::vector<double> intervals_of(const Sequence& sequence, const Series& series,
                                 const std::vector<std::size_t>& frames, std::size_t repeats) {
  std::vector<std::size_t> turns;
  for (const std::size_t frame : frames) {
    const std::vector<Shot>& shots = series.frames.at(frame);
    for (std::size_t k = 0; k < shots.size(); k += shots.size() / repeats)
      turns.push_back(shots[k].turn);
  }
  std::vector<double> intervals(turns.size() - 1);
  for (std::size_t k = 0; k < intervals.size(); ++k) {
    for (std::size_t turn = turns[k]; turn != turns[k + 1];
         turn = (turn + 1) % sequence.gaps.size()) {
      intervals[k] += sequence.gaps[turn];
    }
  }
  return intervals;
}

/// Their delays count from the first one's, which the acquisition's own times hold.
std::vector<Wave> waves_of(const std::vector<Record>& records, std::size_t elements,
                           std::size_t channels) {
  const auto is_whole = [&](const Record& record) { return record.columns.size() == elements; };
  const bool all_receive = std::all_of(records.begin(), records.end(), is_whole);
  std::vector<Wave> waves;
  for (const Record& record : records) {
    Wave& wave = waves.emplace_back(record.wave);
    wave.delay -= records[0].wave.delay;
    wave.receivers.resize(all_receive ? 0 : channels, -1);
  }
  return waves;
}

FileContents read_series(const Workspace& workspace, const Sequence& sequence,
                         const Series& series) {
  std::unique_ptr<StoredArray> buffer = open_mat_array(workspace.path, "RcvData", series.buffer);
  const Shape shape = buffer->shape;
  if (shape.size() < 2 || shape.size() > 3 || buffer->is_complex) {
    fail(workspace.path, series.name + " must be real, and [row, channel, frame]");
  }
  check_shape(workspace.path, {series.rows, shape.end()[-2]});
  FileContents contents;
  contents.mixed_from_first_sample = true;
  Acquisition& scan = contents.stated.emplace().acquisition;
  scan.sound_speed = workspace.sound_speed;
  scan.probe = probe_of(workspace);
  const std::size_t elements = scan.probe.positions.size();

  const std::vector<Shot>& shots = series.frames.begin()->second;
  const Shot::Pair& first = shots[0].pairs[0];
  BufferLayout layout;
  layout.rows = series.rows;
  scan.sampling = sampling_of(workspace, first, layout);
  contents.pulse_frequency = workspace.pulse_frequency(*first.transmit);
  std::vector<Record> records = records_of(workspace, series, elements, shape);
  for (const Shot& shot : shots) layout.first_rows.push_back({shot.first_row, shot.first_row});
  if (layout.samples == BufferLayout::Samples::interleaved) {
    interleave(*first.receive, scan.sampling.sampling_frequency, records, layout);
  }
  records.resize(shortest_period(records));
  for (const Record& record : records) layout.columns.push_back(record.columns);
  layout.frames = frames_in_order(workspace, series, *buffer);

  const std::size_t repeats = layout.first_rows.size() / records.size();
  contents.burst = repeats > 1 ? repeats : 0;
  time_frames(intervals_of(sequence, series, layout.frames, repeats), contents);
  contents.store = buffer_store(std::move(buffer), std::move(layout));
  scan.waves = waves_of(records, elements, contents.store->shape[1]);
  const double lens = workspace.trans.number("lensCorrection", 0) * workspace.unit() /
                      (scan.sound_speed > 0 ? scan.sound_speed : usual_sound_speed);
  scan.pulse_delay = records[0].wave.delay + scan.sampling.start_time + 2 * lens;
  return contents;
}

}  // namespace
}  // namespace verasonics

std::optional<FileContents> read_verasonics(const RecordingFiles& files) {
  const std::vector<std::string> variables = list_mat_names(files.data);
  const auto has = [&](const char* name) {
    return std::find(variables.begin(), variables.end(), name) != variables.end();
  };
  // A workspace may also hold an array that its user has made, with parameters of its own.
  const bool is_asked_for = starts_with(files.variable, "RcvData{");
  const bool has_own = !files.variable.empty() ||
                       ((has("RF") || has("IQ")) && (has("param") || !files.parameters.empty()));
  if (!is_asked_for && (has_own || !has("RcvData") || !has("Receive"))) return {};
  const verasonics::Workspace workspace(files.data);
  const verasonics::Sequence sequence = verasonics::sequence_of(workspace);
  std::vector<std::string> names;
  names.reserve(sequence.series.size());
  for (const verasonics::Series& series : sequence.series) names.push_back(series.name);
  const std::size_t chosen = choose_recording(files.data, names, files.variable);
  return verasonics::read_series(workspace, sequence, sequence.series[chosen]);
}

}  // namespace pairfold::io
