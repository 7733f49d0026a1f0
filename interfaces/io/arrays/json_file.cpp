#include "json_file.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>

#include <limits>
#include <set>

namespace pairfold::io::detail {
namespace {

/// Where the string or comment that starts at `at` ends; or else the next character.
std::size_t token_end(std::string_view text, std::size_t at) {
  const std::string_view start = text.substr(at, 2);
  if (start == "//") return std::min(text.find('\n', at), text.size());
  if (start == "/*") return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  if (start[0] != '"') return at + 1;
  std::size_t end = at + 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

// Python writes NaN and Infinity, which JSON lacks. Infinity passes the parser as a string that
// starts with a NUL.
std::string in_strict_json(std::string text) {
  if (text.find("NaN") == npos && text.find("Infinity") == npos) return text;
  constexpr std::pair<std::string_view, std::string_view> words[] = {
      {"NaN", "null"}, {"Infinity", R"("\u0000+")"}, {"-Infinity", R"("\u0000-")"}};
  std::string strict;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = std::string_view(text).substr(at);
    const auto* word = std::find_if(std::begin(words), std::end(words), [&](const auto& pair) {
      return starts_with(rest, pair.first);
    });
    const bool found = word != std::end(words);
    const std::size_t length = found ? word->first.size() : token_end(rest, 0);
    strict += found ? word->second : rest.substr(0, length);
    at += length;
  }
  return strict;
}

void restore_infinity(nlohmann::json& value) {
  const auto* text = value.get_ptr<const std::string*>();
  if (text == nullptr || text->size() != 2 || text->front() != '\0') return;
  value = (text->back() == '-' ? -1 : 1) * std::numeric_limits<double>::infinity();
}

}  // namespace

nlohmann::json parse_json_object(std::string text, const std::filesystem::path& path) {
  using Json = nlohmann::json;
  using Event = Json::parse_event_t;
  std::set<std::string> names;
  std::size_t objects = 0;
  const auto watch = [&](int depth, Event event, Json& parsed) {
    if (event == Event::value) restore_infinity(parsed);
    if (static_cast<std::size_t>(depth) > max_nesting) {
      fail(path, "the JSON is nested over the limit of " + counted(max_nesting, "level"));
    }
    // At the end of each object, the parser goes through all that came before it in its list.
    if (event == Event::object_start && ++objects > max_json_objects) {
      fail(path, "the JSON is over the limit of " + counted(max_json_objects, "object"));
    }
    if (depth == 1 && event == Event::key && !names.insert(parsed.get<std::string>()).second) {
      fail(path, in_quotes(parsed.get<std::string>()) + " is given twice");
    }
    return true;
  };
  try {
    Json object =
        Json::parse(in_strict_json(std::move(text)), watch, true, /*ignore_comments=*/true);
    if (!object.is_object()) fail(path, "expected a JSON object, in braces");
    return object;
  } catch (const Json::exception& error) {
    const std::string cause = error.what();  // "[json.exception.KIND] CAUSE"
    fail(path, "this is not valid JSON: " + cause.substr(cause.find(' ') + 1, 200));
  }
}

}  // namespace pairfold::io::detail
