// An array in a .mat file, perhaps with the struct `param` of the MUST toolbox.
#include "contents.hpp"
#include "recording/parameter_names.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>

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

}  // namespace

FileContents read_must(const RecordingFiles& files) {
  const std::filesystem::path& path = files.data;
  const Variables variables = list_mat(path);
  const std::string data_name =
      files.variable.empty() ? data_variable(path, variables) : files.variable;
  FileContents contents;
  contents.store = store_of(open_mat_array(path, data_name));
  std::set<std::string> meant;  // Each reading opens the file again.
  for (const MatVariable& variable : variables) {
    const std::string name = parameter_meant_by(variable.name);
    if (variable.kind == MatVariable::Kind::numbers && variable.name != data_name &&
        !name.empty() && meant.insert(name).second) {
      contents.strays.push_back({{}, {variable.name, read_mat_array(path, variable.name)}, {}});
    }
  }
  const auto structs = names_where(variables, [](const MatVariable& variable) {
    return is_one_of(lower_case(variable.name), {"param", "params"});
  });
  if (structs.empty()) return contents;
  const std::vector<NamedArray> fields = read_mat_struct(path, structs[0]);
  Parameters& parameters = contents.must.emplace();
  parameters.add(path, fields, Parameters::Source::toolbox);
  for (const NamedArray& field : fields) {
    const ParameterName name = parse_parameter_name(field.name);
    if (!name.is_known && !parameter_meant_by(field.name).empty()) {
      contents.strays.push_back({structs[0], field, {}});
    }
    if (name.key != parse_parameter_name("time_origin").key) continue;
    MatStruct values = read_mat_values(path, {structs[0], field.name});
    for (MatStruct& param : values[structs[0]].structs) {
      parameters.set_text(field.name, param[field.name].text);
    }
  }
  return contents;
}

}  // namespace pairfold::io
