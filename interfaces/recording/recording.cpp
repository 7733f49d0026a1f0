#include "recording.hpp"
#include "acquisition_from.hpp"
#include "parameter_names.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace pairfold::io {
namespace {

using Variables = std::vector<MatVariable>;

template <class Test>
std::vector<std::string> names_where(const Variables& variables, const Test& test) {
  std::vector<std::string> names;
  for (const MatVariable& variable : variables) {
    if (test(variable)) names.push_back(variable.name);
  }
  return names;
}

std::string data_variable(const std::filesystem::path& path, const Variables& variables) {
  std::vector<std::string> names = names_where(variables, [](const MatVariable& variable) {
    return is_one_of(lower_case(variable.name), {"rf", "iq"});
  });
  if (names.empty()) {
    names = names_where(variables, [](const MatVariable& variable) {
      return variable.kind == MatVariable::Kind::numbers && variable.shape.size() >= 2 &&
             variable.shape[0] > 1 && variable.shape[1] > 1;
    });
  }
  if (names.size() == 1) return names[0];
  if (names.empty()) fail(path, "there is no array of channel data, such as RF or IQ");
  fail(path, "both " + in_quotes(names[0]) + " and " + in_quotes(names[1]) +
                 " could be the channel data; choose with --variable");
}

/// What a .mat file holds that is named like a parameter but is not read as one.
using Strays = std::vector<JsonNote>;

/// Reads the data, and says whether a struct of parameters came with it.
bool read_data(const RecordingFiles& files, NpyArray& data, Parameters& parameters,
               Strays& strays) {
  const std::filesystem::path& path = files.data;
  if (lower_case(path.extension().string()) != ".mat") {
    if (!files.variable.empty()) throw Error("--variable needs a .mat file");
    data = read_npy(path);
    return false;
  }
  const Variables variables = list_mat(path);
  const std::string data_name =
      files.variable.empty() ? data_variable(path, variables) : files.variable;
  data = read_mat_array(path, data_name);
  std::set<std::string> meant;  // Each reading opens the file again.
  for (const MatVariable& variable : variables) {
    const std::string name = parameter_meant_by(variable.name);
    if (variable.kind == MatVariable::Kind::numbers && variable.name != data_name &&
        !name.empty() && meant.insert(name).second) {
      strays.push_back({{}, {variable.name, read_mat_array(path, variable.name)}, {}});
    }
  }
  const auto structs = names_where(variables, [](const MatVariable& variable) {
    return is_one_of(lower_case(variable.name), {"param", "params"});
  });
  if (structs.empty()) return false;
  std::vector<NamedArray> fields = read_mat_struct(path, structs[0]);
  for (const NamedArray& field : fields) {
    if (!parse_parameter_name(field.name).is_known && !parameter_meant_by(field.name).empty()) {
      strays.push_back({structs[0], field, {}});
    }
  }
  parameters.add(path, std::move(fields));
  return true;
}

void check_values(const RecordingFiles& files, const NpyArray& data, bool for_float) {
  if (data.shape.size() < 2 || data.shape.size() > 4 || data.values.empty()) {
    fail(files.data, "the data has shape " + shape_text(data.shape) +
                         " but must be [sample, channel], and then waves or frames");
  }
  const double largest =
      for_float ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  const std::size_t per_channel = data.values.size() / data.shape[0] / data.shape[1];
  for (const std::vector<double>* part : {&data.values, &data.imaginary}) {
    const auto bad = std::find_if(part->begin(), part->end(),
                                  [&](double value) { return !(std::abs(value) <= largest); });
    if (bad == part->end()) continue;
    const std::size_t record = (bad - part->begin()) / per_channel;
    fail(files.data, "sample " + std::to_string(record / data.shape[1]) + " of channel " +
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
    fail(path, "the data has shape " + shape_text(recording.data.shape) +
                   ", but the parameters have " + counted(waves, "wave") + " for its third axis");
  }
  recording.has_frame_axis = shape.size() == 4;
  shape.resize(4, 1);
  recording.data.shape = shape;
}

}  // namespace

Recording read_recording(const RecordingFiles& files, bool for_float) {
  Recording recording;
  Parameters parameters;
  Strays strays;
  const bool has_struct = read_data(files, recording.data, parameters, strays);
  check_values(files, recording.data, for_float);
  if (!files.parameters.empty()) {
    std::vector<JsonNote> notes;
    parameters.add(files.parameters, read_json_arrays(files.parameters, &notes));
    parameters.refuse_unknown(files.parameters);
    for (const JsonNote& note : notes) parameters.refuse_note(files.parameters, note);
  } else if (!has_struct) {
    fail(files.data, "the file has no param struct; give --params FILE.json");
  }
  for (const JsonNote& stray : strays) {
    parameters.refuse_stray(files.data, stray.parent, stray.member,
                            "in the param struct or with --params");
  }
  if (has_struct && !parameters.has("c")) {
    parameters.add(files.parameters.empty() ? files.data : files.parameters,
                   {{"c", NpyArray{{}, {1540}, {}}}});
    recording.notes.emplace_back("param has no speed of sound c, so it is 1540 m/s, as in MUST");
  }

  recording.acquisition = acquisition_from(parameters, recording.data.shape);
  parameters.refuse_unused(files.parameters);
  name_axes(files.data, recording);
  return recording;
}

}  // namespace pairfold::io
