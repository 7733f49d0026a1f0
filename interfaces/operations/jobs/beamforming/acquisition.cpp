#include "acquisition.hpp"

#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>

#include "operations/operations.hpp"
#include "recording_records.hpp"

namespace pairfold::operations {
namespace {

const char* const wave_kinds[] = {"plane", "diverging", "focused", "element_delays",
                                  "arrival_times"};

std::vector<Point3> points_in(Arguments& given, const std::string& name) {
  const std::vector<double> rows = given.rows(name, 3);
  std::vector<Point3> points(rows.size() / 3);
  for (std::size_t k = 0; k < rows.size(); ++k) points[k / 3][k % 3] = rows[k];
  return points;
}

Point3 point_in(Arguments& given, const std::string& name) {
  const std::vector<double> x = given.numbers(name, 3);
  return {x[0], x[1], x[2]};
}

int first_index(Language language) { return language == Language::matlab ? 1 : 0; }

std::vector<std::int64_t> receivers_in(Arguments& given) {
  const int first = first_index(given.language());
  std::vector<std::int64_t> receivers;
  for (const double element : given.numbers("receivers")) {
    if (!(element >= first - 1 && element <= most_probe_elements) ||
        element != std::floor(element)) {
      given.refuse("receivers", "has " + io::format_number(element) +
                                    ", but must count elements from " + std::to_string(first) +
                                    ", with " + std::to_string(first - 1) + " for none");
    }
    receivers.push_back(static_cast<std::int64_t>(element) - first);
  }
  return receivers;
}

Wave wave_in(Arguments& given) {
  const auto* kind = std::find(std::begin(wave_kinds), std::end(wave_kinds), given.text("kind"));
  if (kind == std::end(wave_kinds)) given.refuse("kind", "is not a kind of wave");
  Wave wave{static_cast<Wave::Kind>(kind - std::begin(wave_kinds))};
  given.read("point", wave.point);
  given.read("direction", wave.direction);
  given.read("f_number", wave.f_number);
  given.read("times", wave.times);
  given.read("delay", wave.delay);
  given.read("aperture", wave.aperture);
  if (given.has("receivers")) wave.receivers = receivers_in(given);
  return wave;
}

Record fields_of(const Probe& probe) {
  const auto table = [](const std::vector<Point3>& points) {
    std::vector<double> rows;
    for (const Point3& x : points) rows.insert(rows.end(), x.begin(), x.end());
    return rows_of(rows, 3);
  };
  return {{"positions", table(probe.positions)},
          {"normals", table(probe.normals)},
          {"element_width", scalar(probe.element_width)}};
}

Record fields_of(const Wave& wave, Language language) {
  const auto vector = [](const Point3& x) { return array_of<double>({x[0], x[1], x[2]}); };
  Record fields{{"kind", std::string(wave_kinds[static_cast<int>(wave.kind)])},
                {"point", vector(wave.point)},
                {"direction", vector(wave.direction)},
                {"f_number", scalar(wave.f_number)},
                {"times", array_of(wave.times)},
                {"delay", scalar(wave.delay)},
                {"aperture", scalar(wave.aperture)}};
  std::vector<std::int64_t> receivers = wave.receivers;
  for (std::int64_t& element : receivers) element += first_index(language);
  // MATLAB joins only structs that have the same fields.
  if (!receivers.empty() || language == Language::matlab)
    fields.push_back({"receivers", array_of(receivers)});
  return fields;
}

void set_fields(Request& request, const Record& fields) {
  for (const Field& field : fields) request.set(field.name, field.value);
}

void make_probe(Request& request) {
  const std::int64_t elements = request.whole("elements", 1, most_probe_elements);
  const double pitch = request.number("pitch");
  Probe probe = request.has("radius") ? Probe::convex(elements, pitch, request.number("radius"))
                                      : Probe::linear(elements, pitch);
  request.read("element_width", probe.element_width);
  set_fields(request, fields_of(probe));
}

Wave wave_from(Request& request) {
  if (request.has("angle")) return Wave::plane(request.number("angle"));
  if (request.has("source")) return Wave::diverging(point_in(request, "source"));
  if (request.has("delays")) return Wave::element_delays(request.numbers("delays"));
  if (request.has("times")) return Wave::arrival_times(request.numbers("times"));
  return Wave::focused(point_in(request, "focus"), point_in(request, "origin"),
                       request.number("aperture"));
}

/// Python gives the first frame and the one past the last, and MATLAB the first and the last
/// from 1.
std::pair<std::size_t, std::size_t> frames_asked(Request& request, std::size_t frames) {
  if (!request.has("frames")) return {0, frames};
  const std::vector<double> ends = request.numbers("frames", 2);
  const double first = ends[0] - first_index(request.language());
  const double end = std::min<double>(ends[1], frames);
  if (!(first >= 0 && first < end) || first != std::floor(first) || end != std::floor(end)) {
    request.refuse("frames", "must name some of the file's " + io::counted(frames, "frame") +
                                 ", counted from " +
                                 std::to_string(first_index(request.language())));
  }
  return {static_cast<std::size_t>(first), static_cast<std::size_t>(end - first)};
}

void load_recording(Request& request) {
  io::RecordingFiles files{request.text("path")};
  if (request.has("parameters")) files.parameters = request.text("parameters");
  if (request.has("variable")) files.variable = request.text("variable");
  const bool as_stored = request.has("as_stored") && request.whole("as_stored", 0, 1) == 1;
  io::RecordingFile file(files);
  const auto [first, count] = frames_asked(request, file.frames());
  request.require_all_read();
  if (count > io::max_values / file.frame_values()) {
    request.fail(files.data.string() + ": the data is over the limit of " +
                 io::counted(io::max_values, "value") + "; read some of its " +
                 io::counted(file.frames(), "frame") + " at a time, with `frames`");
  }
  Array data = array_in(file.read(first, count, as_stored ? file.type() : io::SampleType::float64));
  // It has no axis for a single wave, or for frames that the file did not have.
  for (const int axis : {3, 2}) {
    if (axis == 3 ? file.has_frame_axis : data.extents[axis] > 1) continue;
    data.extents.erase(data.extents.begin() + axis);
    data.strides.erase(data.strides.begin() + axis);
  }
  const bool is_reordered = !as_stored && request.language() == Language::python &&
                            !std::is_sorted(data.strides.rbegin(), data.strides.rend());
  request.set("data", is_reordered ? converted(data, data.type) : data);
  request.set("acquisition", std::vector<Record>{record_of(file.acquisition, request.language())});
  // An acquisition has only the rate within a burst, so Doppler could not tell.
  if (file.burst > 0 && first % file.burst + count > file.burst) {
    file.notes.push_back("the scanner paused after each " + io::counted(file.burst, "frame") +
                         ", so an ensemble for Doppler must lie within them");
  }
  request.set("notes", file.notes);
  request.set("frames_in_file", scalar(static_cast<std::int64_t>(file.frames())));
  for (const std::string& note : file.notes) request.note(note);
}

}  // namespace

Record record_of(const Acquisition& acquisition, Language language) {
  std::vector<Record> waves;
  for (const Wave& wave : acquisition.waves) waves.push_back(fields_of(wave, language));
  const Sampling& sampling = acquisition.sampling;
  Record fields{{"probe", std::vector<Record>{fields_of(acquisition.probe)}},
                {"waves", std::move(waves)},
                {"sampling_frequency", scalar(sampling.sampling_frequency)},
                {"centre_frequency", scalar(sampling.centre_frequency)},
                {"start_time", scalar(sampling.start_time)},
                {"bandwidth", scalar(sampling.bandwidth)},
                {"samples", scalar(acquisition.samples)},
                {"sound_speed", scalar(acquisition.sound_speed)},
                {"pulse_delay", scalar(acquisition.pulse_delay)},
                {"frame_rate", scalar(acquisition.frame_rate)}};
  if (acquisition.f_number) fields.push_back({"f_number", scalar(*acquisition.f_number)});
  return fields;
}

Array array_in(const io::FrameBlock& block) {
  constexpr Type real[] = {Type::int16, Type::float32, Type::float64};
  const Type complex = block.type == io::SampleType::float64 ? Type::complex128 : Type::complex64;
  return {block.is_iq ? complex : real[static_cast<int>(block.type)],
          block.values.get(),
          {block.extents.begin(), block.extents.end()},
          {block.strides.begin(), block.strides.end()},
          {},
          block.values};
}

const OptionTable<Sampling>& sampling_table() {
  using S = Sampling;
  static const auto table =
      OptionTable<S>()
          .add("sampling_frequency", &S::sampling_frequency, positive, "In hertz")
          .required()
          .add("centre_frequency", &S::centre_frequency, non_negative, "Of the pulse, in hertz")
          .add("start_time", &S::start_time, any_number, "Of the first sample, in seconds")
          .add("bandwidth", &S::bandwidth, non_negative,
               "The pulse's full width in hertz; 0 keeps all that can be kept");
  return table;
}

Acquisition acquisition_in(Arguments& given) {
  Acquisition acquisition;
  Arguments& probe = given.record("probe");
  acquisition.probe.positions = points_in(probe, "positions");
  if (probe.has("normals")) acquisition.probe.normals = points_in(probe, "normals");
  probe.read("element_width", acquisition.probe.element_width);
  for (Arguments* wave : given.records("waves")) acquisition.waves.push_back(wave_in(*wave));
  acquisition.sampling = sampling_table().read(given);
  acquisition.samples = given.whole("samples", 0);
  given.read("sound_speed", acquisition.sound_speed);
  given.read("pulse_delay", acquisition.pulse_delay);
  given.read("f_number", acquisition.f_number);
  given.read("frame_rate", acquisition.frame_rate);
  return acquisition;
}

Operations acquisition_operations() {
  return {{"probe", {make_probe}},
          {"wave", {[](Request& r) { set_fields(r, fields_of(wave_from(r), r.language())); }}},
          {"read_recording", {load_recording}}};
}

}  // namespace pairfold::operations
