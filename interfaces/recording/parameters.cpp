#include "parameters.hpp"
#include "parameter_names.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <algorithm>
#include <cmath>

namespace pairfold::io {
namespace {

std::string parameter_key(const std::string& name) { return parse_parameter_name(name).key; }

bool is_nonzero(const NpyArray& array) {
  return std::any_of(array.values.begin(), array.values.end(),
                     [](double value) { return std::isfinite(value) && value != 0; });
}

/// The number in a text such as "10 us". A date or a time of day has none.
std::optional<NpyArray> quantity_in(std::string_view text) {
  text = trim(text);
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const auto number = parse_number(text.substr(0, end));
  return number ? std::optional(NpyArray{{}, {*number}, {}}) : std::nullopt;
}

/// What a name such as "angle_unit" gives the unit of.
std::optional<std::string> subject_of_unit(const std::string& name) {
  const std::string key = parameter_key(name);
  for (const std::string_view word : {"units", "unit"}) {
    if (ends_with(key, word)) return key.substr(0, key.size() - word.size());
    if (starts_with(key, word)) return key.substr(word.size());
  }
  return std::nullopt;
}

}  // namespace

std::string shape_text(const std::vector<std::size_t>& shape) {
  std::string text;
  for (const std::size_t extent : shape)
    text += (text.empty() ? "" : " x ") + std::to_string(extent);
  return text.empty() ? "1" : text;
}

void Parameters::add(const std::filesystem::path& file, std::vector<NamedArray> arrays,
                     Source source) {
  for (NamedArray& given : arrays) {
    if (const auto& array = given.array;
        array &&
        (array->values.empty() || (array->shape.empty() && std::isnan(array->values[0])))) {
      continue;
    }
    const ParameterName name = parse_parameter_name(given.name);
    const std::string& key = name.key;
    if (given.array) {
      for (double& value : given.array->values) value *= name.scale;
    }
    if (const auto old = entries_.find(key);
        old != entries_.end() && old->second.file == files_.size()) {
      fail(file, in_quotes(given.name) + " is given twice");
    }
    entries_[key] = {std::move(given), files_.size(), source};
  }
  files_.push_back(file);
}

void Parameters::set_text(const std::string& name, const std::string& text) {
  if (has(name)) entries_.at(parameter_key(name)).text = text;
}

bool Parameters::is_from_toolbox(const std::string& name) const {
  return entries_.at(parameter_key(name)).source == Source::toolbox;
}

bool Parameters::has_rate(const std::string& name) const {
  if (!has(name)) return false;
  const auto& given = entries_.at(parameter_key(name)).given.array;
  return given &&
         (!is_from_toolbox(name) || (given->values.size() == 1 && given->imaginary.empty() &&
                                     given->values[0] > 0 && std::isfinite(given->values[0])));
}

std::string Parameters::text(const std::string& name) const {
  const Entry& entry = entries_.at(parameter_key(name));
  entry.used = true;
  return lower_case(trim(entry.text));
}

bool Parameters::has(const std::string& name) const {
  return entries_.count(parameter_key(name)) == 1;
}

bool Parameters::has_unit(const std::string& name) const {
  return parse_parameter_name(entries_.at(parameter_key(name)).given.name).has_unit;
}

std::size_t Parameters::file_of(const std::string& name) const {
  return entries_.at(parameter_key(name)).file;
}

const NpyArray& Parameters::array(const std::string& name, bool allow_nan) const {
  if (!has(name)) missing('"' + name + '"');
  const Entry& entry = entries_.at(parameter_key(name));
  entry.used = true;
  const auto& array = entry.given.array;
  if (!array || !array->imaginary.empty()) {
    refuse(name, "must be a real number, or lists of them of one length");
  }
  for (const double value : array->values) {
    if (std::isinf(value) && name == "radius") continue;  // MUST's word for a linear array
    if (!std::isfinite(value) && !(allow_nan && std::isnan(value))) refuse(name, "is not finite");
  }
  return *array;
}

double Parameters::number(const std::string& name) const {
  const NpyArray& found = array(name);
  if (found.values.size() != 1) {
    refuse(name, "has shape " + shape_text(found.shape) + " but must be one number");
  }
  return found.values[0];
}

double Parameters::number(const std::string& name, double otherwise) const {
  return has(name) ? number(name) : otherwise;
}

double Parameters::positive(const std::string& name) const {
  const double value = number(name);
  if (value <= 0) refuse(name, "is " + format_number(value) + " but must be above 0");
  return value;
}

std::vector<std::vector<double>> Parameters::rows(const std::string& name,
                                                  const std::vector<std::size_t>& widths,
                                                  const std::string& reason, bool allow_nan) const {
  const NpyArray& found = array(name, allow_nan);
  const auto fits = [&](std::size_t width) {
    return std::count(widths.begin(), widths.end(), width) > 0;
  };
  std::size_t width = found.shape.empty() ? 1 : found.shape.back();
  if (width == 1 && !fits(1)) width = found.values.size();
  if (found.shape.size() > 2 || !fits(width)) {
    refuse(name, "has shape " + shape_text(found.shape) + ", but " + reason);
  }
  std::vector<std::vector<double>> table;
  for (std::size_t first = 0; first < found.values.size(); first += width) {
    table.emplace_back(&found.values[first], &found.values[first] + width);
  }
  return table;
}

std::vector<double> Parameters::list(const std::string& name) const {
  return rows(name, {array(name).values.size()}, "must be one list").front();
}

std::vector<Point3> Parameters::points(const std::string& name) const {
  std::vector<Point3> found;
  for (const auto& row : rows(name, {2, 3}, "its rows must be (x, z) or (x, y, z)")) {
    found.push_back({row[0], row.size() == 3 ? row[1] : 0, row.back()});
  }
  return found;
}

std::string Parameters::choice(const std::vector<std::string>& names) const {
  for (std::size_t file = files_.size(); file-- > 0;) {
    std::vector<std::string> given;
    for (const std::string& name : names) {
      if (has(name) && file_of(name) == file) given.push_back(name);
    }
    if (given.size() > 1) refuse(given[0], "and \"" + given[1] + "\" exclude each other");
    if (!given.empty()) return given[0];
  }
  return {};
}

void Parameters::refuse_unknown(const std::filesystem::path& file) const {
  for (const auto& [key, entry] : entries_) {
    const std::string& name = entry.given.name;
    if (files_[entry.file] != file || !entry.given.array || parse_parameter_name(name).is_known) {
      continue;
    }
    refuse(name, "is not a parameter; the nearest is \"" + nearest_parameter_name(name) +
                     "\", and a note must be text");
  }
}

void Parameters::refuse_unused(const std::filesystem::path& file) const {
  for (const auto& [key, entry] : entries_) {
    if (files_[entry.file] != file || !entry.given.array || entry.used) continue;
    refuse(entry.given.name, "would have no effect " + why_unused(key));
  }
}

// Whether this file or a later one gives the parameter, or another that takes its place.
bool Parameters::is_settled(const std::string& name, const std::filesystem::path& file) const {
  const auto any_given = [&](std::initializer_list<std::string> names) {
    return std::any_of(names.begin(), names.end(), [&](const std::string& other) {
      return has(other) && (file != files_.back() || files_[file_of(other)] == file);
    });
  };
  if (is_one_of(name, {"tx_delays", "tx_angles", "tx_sources", "tx_foci"})) {
    return any_given({"tx_delays", "tx_angles", "tx_sources", "tx_foci"});
  }
  if (is_one_of(name, {"element_width", "kerf"})) return has("element_width") || has("kerf");
  if (name == "pitch" || name == "radius")
    return any_given({name, "element_positions", "elements"});
  if (name == "element_positions") return any_given({name, "elements", "pitch"});
  if (name == "element_normals" && !has("element_positions")) return true;
  if (name == "tx_apodization" && !has("tx_delays")) return true;
  if ((name == "tx_origins" || name == "tx_aperture") && !has("tx_foci")) return true;
  // These describe the file or the probe, and the image is right without them.
  return is_one_of(name, {"version", "n_elements", "elements", "bandwidth", "prf", "prp",
                          "frame_rate", "time_origin"}) ||
         any_given({name});
}

void Parameters::refuse_stray(const std::filesystem::path& file, const std::string& parent,
                              const NamedArray& stray, const std::string& remedy) const {
  const std::string name = parameter_meant_by(stray.name);
  if (name.empty() || !stray.array || stray.array->values.empty() || is_settled(name, file)) return;
  const std::vector<double>& values = stray.array->values;
  if (has(name)) {
    const auto& given = entries_.at(parameter_key(name)).given.array;
    if (given && given->values == values) return;
  } else if (!is_nonzero(*stray.array) ||
             (name == "c" && (values.size() > 1 || values[0] == 1540))) {
    return;
  }
  // A phantom or a picture has a width and a radius too, and a start time may be a date.
  const bool of_probe =
      has_stem(words_in(parent), {"probe", "trans", "array", "element", "geom", "param"});
  if (!of_probe && has_stem({lower_case(stray.name)}, {"width", "radius"}) &&
      !has_stem(words_in(stray.name), {"curv"}))
    return;
  if (name == "t0" && values[0] > 1e5) return;
  fail(file, in_quotes(stray.name) + (parent.empty() ? "" : " in " + in_quotes(parent)) +
                 " would have no effect; give \"" + name + "\" " + remedy + ", or remove it");
}

void Parameters::refuse_note(const std::filesystem::path& file, const JsonNote& note) const {
  const std::string& name = note.member.name;
  auto subject = subject_of_unit(note.parent.empty() ? name : note.parent);
  if (!subject || note.text.empty()) {
    const NamedArray stray{name, note.member.array ? note.member.array : quantity_in(note.text)};
    return refuse_stray(file, note.parent, stray, "as a number at the top level");
  }
  if (!note.parent.empty()) subject = name;
  for (const std::string& other : parameters_in_other_units(*subject, note.text)) {
    if (!has(other) || has_unit(other) || files_[file_of(other)] != file) continue;
    const NamedArray& given = entries_.at(parameter_key(other)).given;
    if (!given.array || !is_nonzero(*given.array)) continue;
    fail(file, in_quotes(note.parent.empty() ? name : note.parent) + " would have no effect on " +
                   in_quotes(given.name) +
                   "; put the unit in the name, as in \"tx_angles_deg\" or \"pitch_mm\"");
  }
}

std::string Parameters::why_unused(const std::string& key) const {
  if (key == "txaperture" || key == "txorigins") return R"(without "tx_foci")";
  if (key == "txapodization") return R"(without "tx_delays")";
  if (key == "elementnormals") return R"(without "element_positions")";
  if (key == "kerf") return has("pitch") ? R"(beside "element_width")" : R"(without "pitch")";
  if (!has("element_positions") && !has("elements")) return R"(without "pitch")";
  return has("element_positions") ? R"(beside "element_positions")" : R"(beside "elements")";
}

void Parameters::refuse(const std::string& name, const std::string& problem) const {
  const Entry& entry = entries_.at(parameter_key(name));
  fail(files_[entry.file], in_quotes(entry.given.name) + ' ' + problem);
}

void Parameters::missing(const std::string& what) const {
  fail(files_.back(), "the parameter " + what + " is missing");
}

}  // namespace pairfold::io
