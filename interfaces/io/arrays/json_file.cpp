#include <pairfold/io/detail/json_file.hpp>

#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/limits.hpp>

#include <set>

namespace pairfold::io::detail {

nlohmann::json read_json_object(const std::filesystem::path& path) {
  using Json = nlohmann::json;
  using Event = Json::parse_event_t;
  std::set<std::string> names;
  std::size_t objects = 0;
  const auto watch = [&](int depth, Event event, const Json& name) {
    if (static_cast<std::size_t>(depth) > max_nesting) {
      fail(path, "the JSON is nested over the limit of " + counted(max_nesting, "level"));
    }
    // At the end of each object, the parser goes through all that came before it in its list.
    if (event == Event::object_start && ++objects > max_json_objects) {
      fail(path, "the JSON is over the limit of " + counted(max_json_objects, "object"));
    }
    if (depth == 1 && event == Event::key && !names.insert(name.get<std::string>()).second) {
      fail(path, in_quotes(name.get<std::string>()) + " is given twice");
    }
    return true;
  };
  try {
    Json object = Json::parse(read_bytes(path), watch, true, /*ignore_comments=*/true);
    if (!object.is_object()) fail(path, "expected a JSON object, in braces");
    return object;
  } catch (const Json::exception& error) {
    const std::string cause = error.what();  // "[json.exception.KIND] CAUSE"
    fail(path, "this is not valid JSON: " + cause.substr(cause.find(' ') + 1, 200));
  }
}

}  // namespace pairfold::io::detail
