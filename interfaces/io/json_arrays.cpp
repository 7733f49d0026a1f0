#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/named_arrays.hpp>

#include <nlohmann/json.hpp>

#include <limits>
#include <set>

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

Json parse_object(const std::filesystem::path& path) {
  std::set<std::string> names;
  const auto refuse_repeats = [&](int depth, Json::parse_event_t event, const Json& name) {
    if (depth == 1 && event == Json::parse_event_t::key &&
        !names.insert(name.get<std::string>()).second) {
      detail::fail(path, detail::in_quotes(name.get<std::string>()) + " is given twice");
    }
    return true;
  };
  try {
    return Json::parse(detail::read_bytes(path), refuse_repeats, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string cause = error.what();  // "[json.exception.KIND] CAUSE"
    detail::fail(path, "this is not valid JSON: " + cause.substr(cause.find(' ') + 1, 200));
  }
}

}  // namespace

std::vector<NamedArray> read_json_arrays(const std::filesystem::path& path) {
  const Json object = parse_object(path);
  if (!object.is_object()) detail::fail(path, "expected a JSON object, in braces");
  std::vector<NamedArray> members;
  for (const auto& member : object.items()) {
    members.push_back({member.key(), array_of(member.value())});
  }
  return members;
}

}  // namespace pairfold::io
