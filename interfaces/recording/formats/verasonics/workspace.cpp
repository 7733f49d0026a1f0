#include "workspace.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

namespace pairfold::io::verasonics {
namespace {

/// A workspace holds much else, and a long sequence has a hundred thousand of each field.
const std::set<std::string>& names_read() {
  static const std::set<std::string> names{"Trans",
                                           "frequency",
                                           "units",
                                           "type",
                                           "ElementPos",
                                           "elementWidth",
                                           "lensCorrection",
                                           "Connector",
                                           "ConnectorES",
                                           "HVMux",
                                           "Aperture",
                                           "ApertureES",
                                           "TW",
                                           "Parameters",
                                           "peak",
                                           "TX",
                                           "waveform",
                                           "Apod",
                                           "Delay",
                                           "aperture",
                                           "Receive",
                                           "bufnum",
                                           "framenum",
                                           "startSample",
                                           "endSample",
                                           "startDepth",
                                           "mode",
                                           "sampleMode",
                                           "decimSampleRate",
                                           "Resource",
                                           "speedOfSound",
                                           "RcvBuffer",
                                           "lastFrame",
                                           "Event",
                                           "tx",
                                           "rcv",
                                           "seqControl",
                                           "SeqControl",
                                           "command",
                                           "argument"};
  return names;
}

double sound_speed_in(const Fields& resource) {
  if (!resource.has("Parameters")) return 0;
  const Fields parameters = resource.structs("Parameters")[0];
  return parameters.has("speedOfSound") ? parameters.positive("speedOfSound") : 0;
}

}  // namespace

bool Fields::has(const std::string& field) const {
  const auto found = fields_->find(field);
  if (found == fields_->end()) return false;
  const auto& [numbers, words, members] = found->second;
  return !numbers.values.empty() || !words.empty() || !members.empty();
}

const MatValue& Fields::value(const std::string& field) const {
  if (!has(field)) refuse(field, "is missing; save the whole workspace, after VSX has run");
  return fields_->at(field);
}

const NpyArray& Fields::array(const std::string& field) const {
  const NpyArray& numbers = value(field).numbers;
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (numbers.values.empty() || !numbers.imaginary.empty() ||
      !std::all_of(numbers.values.begin(), numbers.values.end(), is_finite)) {
    refuse(field, "must be real numbers that are finite");
  }
  return numbers;
}

double Fields::number(const std::string& field) const {
  if (list(field).size() != 1) refuse(field, "must be one number");
  return list(field)[0];
}

double Fields::number(const std::string& field, double otherwise) const {
  return has(field) ? number(field) : otherwise;
}

double Fields::positive(const std::string& field) const {
  if (number(field) <= 0) refuse(field, "must be above 0");
  return number(field);
}

std::size_t Fields::index(const std::string& field, double value, std::size_t count) const {
  if (value < 1 || value > static_cast<double>(count) || value != std::floor(value)) {
    refuse(field,
           "has " + format_number(value) + ", but must be from 1 to " + std::to_string(count));
  }
  return static_cast<std::size_t>(value) - 1;
}

std::size_t Fields::index(const std::string& field, std::size_t count) const {
  return index(field, number(field), count);
}

const std::string& Fields::text(const std::string& field) const {
  if (value(field).text.empty()) refuse(field, "must be text");
  return value(field).text;
}

std::vector<Fields> Fields::structs(const std::string& field) const {
  const std::vector<MatStruct>& all = value(field).structs;
  if (all.empty()) refuse(field, "must be a struct");
  std::vector<Fields> found;
  found.reserve(all.size());
  for (const MatStruct& one : all) {
    const std::string number = all.size() > 1 ? '(' + std::to_string(found.size() + 1) + ')' : "";
    found.emplace_back(*path_, one, std::string(name_).append(field).append(number) + '.');
  }
  return found;
}

void Fields::refuse(const std::string& field, const std::string& problem) const {
  fail(*path_, name_ + field + ' ' + problem);
}

Workspace::Workspace(const std::filesystem::path& file)
    : values_(read_mat_values(file, names_read())),
      path(file),
      top(file, values_, ""),
      trans(top.structs("Trans")[0]),
      resource(top.structs("Resource")[0]),
      transmits(top.structs("TX")),
      receives(top.structs("Receive")),
      waveforms(top.structs("TW")),
      frequency(1e6 * trans.positive("frequency")),
      sound_speed(sound_speed_in(resource)) {}

double Workspace::unit() const {
  const std::string& units = trans.text("units");
  if (!is_one_of(units, {"mm", "wavelengths"})) trans.refuse("units", "must be mm or wavelengths");
  return units == "mm" ? 1e-3 : (sound_speed > 0 ? sound_speed : usual_sound_speed) / frequency;
}

const Fields& Workspace::waveform_of(const Fields& transmit) const {
  return waveforms[transmit.index("waveform", waveforms.size())];
}

double Workspace::pulse_frequency(const Fields& transmit) const {
  const Fields& waveform = waveform_of(transmit);
  const bool is_parametric = !waveform.has("type") || waveform.text("type") == "parametric";
  return is_parametric && waveform.has("Parameters") ? 1e6 * waveform.list("Parameters")[0] : 0;
}

}  // namespace pairfold::io::verasonics
