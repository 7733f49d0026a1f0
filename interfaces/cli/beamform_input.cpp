#include "beamform.hpp"
#include "beamform_acquisition.hpp"

#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/text.hpp>

#include <cmath>
#include <limits>

namespace pairfold::cli::ultrasound {
namespace {

using Variables = std::vector<io::MatVariable>;

template <class Test>
std::vector<std::string> names_where(const Variables& variables, const Test& test) {
  std::vector<std::string> names;
  for (const io::MatVariable& variable : variables) {
    if (test(variable)) names.push_back(variable.name);
  }
  return names;
}

std::string data_variable(const std::filesystem::path& path, const Variables& variables) {
  std::vector<std::string> names = names_where(variables, [](const io::MatVariable& variable) {
    return io::detail::is_one_of(io::detail::lower_case(variable.name), {"rf", "iq"});
  });
  if (names.empty()) {
    names = names_where(variables, [](const io::MatVariable& variable) {
      return variable.kind == io::MatVariable::Kind::numbers && variable.shape.size() >= 2 &&
             variable.shape[0] > 1 && variable.shape[1] > 1;
    });
  }
  if (names.size() == 1) return names[0];
  if (names.empty()) io::detail::fail(path, "there is no array of channel data, such as RF or IQ");
  io::detail::fail(path, "both " + io::detail::in_quotes(names[0]) + " and " +
                             io::detail::in_quotes(names[1]) +
                             " could be the channel data; choose with --variable");
}

/// Reads the data, and says whether a struct of parameters came with it.
bool read_data(const Arguments& arguments, io::NpyArray& data, Parameters& parameters) {
  const std::filesystem::path& path = arguments.data;
  if (io::detail::lower_case(path.extension().string()) != ".mat") {
    if (!arguments.variable.empty()) throw Error("--variable needs a .mat file");
    data = io::read_npy(path);
    return false;
  }
  const Variables variables = io::list_mat(path);
  data = io::read_mat_array(
      path, arguments.variable.empty() ? data_variable(path, variables) : arguments.variable);
  const auto structs = names_where(variables, [](const io::MatVariable& variable) {
    return io::detail::is_one_of(io::detail::lower_case(variable.name), {"param", "params"});
  });
  if (!structs.empty()) parameters.add(path, io::read_mat_struct(path, structs[0]));
  return !structs.empty();
}

void check_values(const Arguments& arguments, const io::NpyArray& data) {
  if (data.shape.size() < 2 || data.shape.size() > 4 || data.values.empty()) {
    io::detail::fail(arguments.data,
                     "the data has shape " + shape_text(data.shape) +
                         " but must be [sample, channel], and then waves or frames");
  }
  const double largest = arguments.precision == Precision::Float
                             ? std::numeric_limits<float>::max()
                             : std::numeric_limits<double>::max();
  const std::size_t per_channel = data.values.size() / data.shape[0] / data.shape[1];
  for (const std::vector<double>* part : {&data.values, &data.imaginary}) {
    const auto bad = std::find_if(part->begin(), part->end(),
                                  [&](double value) { return !(std::abs(value) <= largest); });
    if (bad == part->end()) continue;
    const std::size_t record = (bad - part->begin()) / per_channel;
    io::detail::fail(arguments.data,
                     "sample " + std::to_string(record / data.shape[1]) + " of channel " +
                         std::to_string(record % data.shape[1]) + ", counted from 0, is " +
                         (std::isfinite(*bad) ? "too large for float" : "not finite"));
  }
}

/// Gives the data all four axes. A third one counts the waves if there are several.
void name_axes(const std::filesystem::path& path, Recording& recording) {
  std::vector<std::size_t> shape = recording.data.shape;
  const std::size_t waves = recording.acquisition.waves.size();
  if (waves == 1 && shape.size() < 4) shape.insert(shape.begin() + 2, 1);
  if (shape.size() < 3 || shape[2] != waves) {
    io::detail::fail(path, "the data has shape " + shape_text(recording.data.shape) +
                               ", but the parameters have " + io::detail::counted(waves, "wave") +
                               " for its third axis");
  }
  recording.has_frame_axis = shape.size() == 4;
  shape.resize(4, 1);
  recording.data.shape = shape;
}

void keep_frame(std::size_t frame, Recording& recording) {
  const std::size_t frames = recording.frames();
  if (frame >= frames) {
    throw Error("--frame is " + std::to_string(frame) + ", but the data has " +
                io::detail::counted(frames, "frame") + ", counted from 0");
  }
  for (std::vector<double>* part : {&recording.data.values, &recording.data.imaginary}) {
    for (std::size_t i = 0; i < part->size() / frames; ++i)
      (*part)[i] = (*part)[i * frames + frame];
    part->resize(part->size() / frames);
  }
  recording.data.shape[3] = 1;
  recording.has_frame_axis = false;
}

}  // namespace

Recording read_recording(const Arguments& arguments) {
  Recording recording;
  Parameters parameters;
  const bool has_struct = read_data(arguments, recording.data, parameters);
  check_values(arguments, recording.data);
  if (!arguments.parameters.empty()) {
    parameters.add(arguments.parameters, io::read_json_arrays(arguments.parameters));
  } else if (!has_struct) {
    io::detail::fail(arguments.data, "the file has no param struct; give --params FILE.json");
  }
  if (has_struct && !parameters.has("c")) {
    parameters.add(arguments.parameters.empty() ? arguments.data : arguments.parameters,
                   {{"c", io::NpyArray{{}, {1540}, {}}}});
    recording.notes.emplace_back("param has no speed of sound c, so it is 1540 m/s, as in MUST");
  }

  recording.acquisition = acquisition_from(parameters, recording.data.shape);
  if (parameters.has("f_number")) recording.f_number = parameters.number("f_number");
  for (const std::string& name : parameters.unused(arguments.parameters)) {
    recording.notes.push_back("warning: the parameter " + io::detail::in_quotes(name) +
                              " is not used");
  }
  name_axes(arguments.data, recording);
  if (arguments.frame) keep_frame(*arguments.frame, recording);
  return recording;
}

}  // namespace pairfold::cli::ultrasound
