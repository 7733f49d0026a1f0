#include <pairfold/io/input_file.hpp>
#include <pairfold/io/named_arrays.hpp>
#include "json_file.hpp"

#include <algorithm>
#include <limits>

namespace pairfold::io {
namespace {

using Json = nlohmann::json;

constexpr std::size_t deepest = 3;

/// Says whether the value was numbers, in lists that have the array's shape from this axis on.
bool append_numbers(const Json& value, std::size_t axis, NpyArray& array) {
  if (axis == array.shape.size()) {
    if (value.is_null()) array.values.push_back(std::numeric_limits<double>::quiet_NaN());
    if (value.is_number()) array.values.push_back(value.get<double>());
    if (value.is_boolean()) array.values.push_back(value.get<bool>() ? 1 : 0);
    return value.is_primitive() && !value.is_string();
  }
  return value.is_array() && value.size() == array.shape[axis] &&
         std::all_of(value.begin(), value.end(),
                     [&](const Json& item) { return append_numbers(item, axis + 1, array); });
}

std::optional<NpyArray> array_of(const Json& value) {
  NpyArray array;
  for (const Json* list = &value; list->is_array() && array.shape.size() < deepest;) {
    array.shape.push_back(list->size());
    if (list->empty()) break;
    list = &list->front();
  }
  if (!append_numbers(value, 0, array)) return {};
  return array;
}

void collect_notes(const std::string& parent, const std::string& name, const Json& value,
                   std::vector<JsonNote>& notes) {
  if (value.is_string()) {
    notes.push_back({parent, {name, {}}, value.get<std::string>()});
  } else if (value.is_object()) {
    // The name is copied for each member, so a long one is cut.
    const std::string holder = name.empty() ? "\"\"" : name.substr(0, 64);
    for (const auto& member : value.items())
      collect_notes(holder, member.key(), member.value(), notes);
  } else if (auto array = array_of(value)) {
    if (!parent.empty()) notes.push_back({parent, {name, std::move(array)}, {}});
  } else {
    for (const Json& item : value) {
      if (item.is_object()) collect_notes(parent, name, item, notes);
    }
  }
}

}  // namespace

std::vector<NamedArray> read_json_arrays(const std::filesystem::path& path,
                                         std::vector<JsonNote>* notes) {
  const Json object = detail::parse_json_object(read_text(path), path);
  std::vector<NamedArray> members;
  for (const auto& member : object.items()) {
    members.push_back({member.key(), array_of(member.value())});
    if (notes != nullptr) collect_notes({}, member.key(), member.value(), *notes);
  }
  return members;
}

}  // namespace pairfold::io
