#include <pairfold/io/text.hpp>

namespace pairfold::io {

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string name_key(std::string_view name) {
  std::string key = lower_case(name.substr(0, name.find_first_of("([", 1)));
  const auto is_filler = [](char c) { return is_blank(c) || c == '_'; };
  key.erase(std::remove_if(key.begin(), key.end(), is_filler), key.end());
  return key;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::size_t length = std::min(text.size(), longest);
  const auto inside_character = [](char c) { return (static_cast<unsigned char>(c) >> 6) == 2; };
  while (length > 0 && length < text.size() && inside_character(text[length])) --length;

  std::string shown(text.substr(0, length));
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' '; };
  std::replace_if(shown.begin(), shown.end(), is_control, ' ');
  return '"' + shown + (length < text.size() ? "...\"" : "\"");
}

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace pairfold::io
