#include "parameters.hpp"

#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/number.hpp>

#include <algorithm>
#include <cmath>

namespace pairfold::io {
namespace {

/// MUST's names, and plain ones, go to the same place.
std::string parameter_key(const std::string& name) {
  std::string key = detail::name_key(name);
  return key == "txdelay" ? "txdelays" : key;
}

}  // namespace

std::string shape_text(const std::vector<std::size_t>& shape) {
  std::string text;
  for (const std::size_t extent : shape)
    text += (text.empty() ? "" : " x ") + std::to_string(extent);
  return text.empty() ? "1" : text;
}

void Parameters::add(const std::filesystem::path& file, std::vector<NamedArray> arrays) {
  for (NamedArray& given : arrays) {
    if (const auto& array = given.array;
        array &&
        (array->values.empty() || (array->shape.empty() && std::isnan(array->values[0])))) {
      continue;
    }
    const std::string key = parameter_key(given.name);
    if (const auto old = entries_.find(key);
        old != entries_.end() && old->second.file == files_.size()) {
      detail::fail(file, detail::in_quotes(given.name) + " is given twice");
    }
    entries_[key] = {std::move(given), files_.size()};
  }
  files_.push_back(file);
}

bool Parameters::has(const std::string& name) const {
  return entries_.count(parameter_key(name)) == 1;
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

std::string Parameters::choice(const std::vector<std::string>& names) const {
  for (std::size_t file = files_.size(); file-- > 0;) {
    std::vector<std::string> given;
    for (const std::string& name : names) {
      if (has(name) && entries_.at(parameter_key(name)).file == file) given.push_back(name);
    }
    if (given.size() > 1) refuse(given[0], "and \"" + given[1] + "\" exclude each other");
    if (!given.empty()) return given[0];
  }
  return {};
}

std::vector<std::string> Parameters::unused(const std::filesystem::path& file) const {
  std::vector<std::string> names;
  for (const auto& [key, entry] : entries_) {
    if (!entry.used && files_[entry.file] == file) names.push_back(entry.given.name);
  }
  return names;
}

void Parameters::refuse(const std::string& name, const std::string& problem) const {
  const Entry& entry = entries_.at(parameter_key(name));
  detail::fail(files_[entry.file], detail::in_quotes(entry.given.name) + ' ' + problem);
}

void Parameters::missing(const std::string& what) const {
  detail::fail(files_.back(), "the parameter " + what + " is missing");
}

}  // namespace pairfold::io
