#include "acquisition.hpp"

#include "operations/operations.hpp"
#include "recording/recording.hpp"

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

Record fields_of(const Wave& wave) {
  const auto vector = [](const Point3& x) { return array_of<double>({x[0], x[1], x[2]}); };
  return {{"kind", std::string(wave_kinds[static_cast<int>(wave.kind)])},
          {"point", vector(wave.point)},
          {"direction", vector(wave.direction)},
          {"f_number", scalar(wave.f_number)},
          {"times", array_of(wave.times)},
          {"delay", scalar(wave.delay)},
          {"aperture", scalar(wave.aperture)}};
}

Record fields_of(const Acquisition& acquisition) {
  std::vector<Record> waves;
  for (const Wave& wave : acquisition.waves) waves.push_back(fields_of(wave));
  const Sampling& sampling = acquisition.sampling;
  Record fields{{"probe", std::vector<Record>{fields_of(acquisition.probe)}},
                {"waves", std::move(waves)},
                {"sampling_frequency", scalar(sampling.sampling_frequency)},
                {"centre_frequency", scalar(sampling.centre_frequency)},
                {"start_time", scalar(sampling.start_time)},
                {"bandwidth", scalar(sampling.bandwidth)},
                {"samples", scalar(acquisition.samples)},
                {"sound_speed", scalar(acquisition.sound_speed)},
                {"pulse_delay", scalar(acquisition.pulse_delay)}};
  if (acquisition.f_number) fields.push_back({"f_number", scalar(*acquisition.f_number)});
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

/// With no axis for a single wave, or for frames that the file did not have.
Array channel_data(io::Recording& recording) {
  io::NpyArray& data = recording.data;
  std::vector<std::int64_t> extents(data.shape.begin(), data.shape.end());
  if (!recording.has_frame_axis) extents.pop_back();
  if (extents[2] == 1) extents.erase(extents.begin() + 2);
  if (!recording.is_iq()) return array_of(std::move(data.values), extents);
  std::vector<Complex<double>> values(data.values.size());
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] = Complex<double>(data.values[k], data.imaginary[k]);
  return array_of(std::move(values), extents);
}

void load_recording(Request& request) {
  io::RecordingFiles files{request.text("path")};
  if (request.has("parameters")) files.parameters = request.text("parameters");
  if (request.has("variable")) files.variable = request.text("variable");
  io::Recording recording = io::read_recording(files);
  request.set("data", channel_data(recording));
  request.set("acquisition", std::vector<Record>{fields_of(recording.acquisition)});
  request.set("notes", recording.notes);
  for (const std::string& note : recording.notes) request.note(note);
}

}  // namespace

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
  return acquisition;
}

Operations acquisition_operations() {
  return {{"probe", {make_probe}},
          {"wave", {[](Request& r) { set_fields(r, fields_of(wave_from(r))); }}},
          {"read_recording", {load_recording}}};
}

}  // namespace pairfold::operations
