#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>
#include "ply.hpp"

#include <charconv>

namespace pairfold::io::detail {
namespace {

using HeaderWords = std::vector<std::string_view>;

std::optional<PlyType> type_named(std::string_view name) {
  using Kind = PlyType::Kind;
  if (is_one_of(name, {"char", "int8"})) return PlyType{Kind::signed_integer, 1};
  if (is_one_of(name, {"short", "int16"})) return PlyType{Kind::signed_integer, 2};
  if (is_one_of(name, {"int", "int32"})) return PlyType{Kind::signed_integer, 4};
  if (name == "int64") return PlyType{Kind::signed_integer, 8};
  if (is_one_of(name, {"uchar", "uint8"})) return PlyType{Kind::unsigned_integer, 1};
  if (is_one_of(name, {"ushort", "uint16"})) return PlyType{Kind::unsigned_integer, 2};
  if (is_one_of(name, {"uint", "uint32"})) return PlyType{Kind::unsigned_integer, 4};
  if (name == "uint64") return PlyType{Kind::unsigned_integer, 8};
  if (is_one_of(name, {"float", "float32"})) return PlyType{Kind::real, 4};
  if (is_one_of(name, {"double", "float64"})) return PlyType{Kind::real, 8};
  return std::nullopt;
}

std::optional<PlyHeader::Format> format_from(const HeaderWords& words) {
  if (words.size() != 3 || !is_one_of(words[2], {"1.0", "1"})) return std::nullopt;
  if (words[1] == "ascii") return PlyHeader::Format::ascii;
  if (words[1] == "binary_little_endian") return PlyHeader::Format::little_endian;
  if (words[1] == "binary_big_endian") return PlyHeader::Format::big_endian;
  return std::nullopt;
}

std::optional<PlyElement> element_from(const HeaderWords& words) {
  if (words.size() != 3) return std::nullopt;
  PlyElement element{std::string(words[1]), 0, {}};
  const char* end = words[2].data() + words[2].size();
  const auto [stop, error] = std::from_chars(words[2].data(), end, element.count);
  if (error != std::errc() || stop != end) return std::nullopt;
  return element;
}

std::optional<PlyProperty> property_from(const HeaderWords& words) {
  const bool list = words.size() == 5 && words[1] == "list";
  if (!list && words.size() != 3) return std::nullopt;
  const auto type = type_named(words[words.size() - 2]);
  const auto length_type = list ? type_named(words[2]) : std::nullopt;
  if (!type || (list && !length_type)) return std::nullopt;
  return PlyProperty{std::string(words.back()), *type, length_type};
}

}  // namespace

void PlyLines::next(std::vector<std::string_view>& words) {
  words.clear();
  while (words.empty() && !rest.empty()) {
    ++number;
    std::size_t at = 0;
    std::size_t start = 0;
    for (bool ended = false; !ended; ++at) {
      ended = at == rest.size() || rest[at] == '\n' || rest[at] == '\r';
      if (!ended && !is_blank(rest[at])) continue;
      if (at > start) words.push_back(rest.substr(start, at - start));
      start = at + 1;
    }
    if (rest.substr(at - 1, 2) == "\r\n") ++at;
    rest.remove_prefix(std::min(at, rest.size()));
  }
}

PlyHeader parse_ply_header(std::string_view bytes, const std::filesystem::path& path) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  PlyLines lines{bytes.substr(starts_with(bytes, byte_order_mark) ? byte_order_mark.size() : 0)};
  HeaderWords words;
  lines.next(words);
  if (words.size() != 1 || lower_case(words[0]) != "ply") {
    fail(path, "this is not a PLY file: its first line is not \"ply\"");
  }

  std::optional<PlyHeader::Format> format;
  std::vector<PlyElement> elements;
  const auto require = [&](const auto& found, const std::string& form) {
    if (!found) fail(path, lines.number, "expected " + form);
    return *found;
  };
  for (lines.next(words); words != HeaderWords{"end_header"}; lines.next(words)) {
    if (lines.rest.empty()) fail(path, "the file is truncated: it ends before \"end_header\"");
    if (words[0] == "format") {
      format = require(format_from(words),
                       "the format ascii, binary_little_endian or binary_big_endian, then 1.0");
    } else if (words[0] == "element") {
      elements.push_back(require(element_from(words), "\"element NAME COUNT\""));
    } else if (words[0] == "property" && !elements.empty()) {
      elements.back().properties.push_back(
          require(property_from(words),
                  "\"property TYPE NAME\" or \"property list TYPE TYPE NAME\", with PLY's types"));
    } else if (!is_one_of(words[0], {"comment", "obj_info"})) {
      fail(path, lines.number, in_quotes(words[0]) + " does not belong here in a PLY header");
    }
  }
  return {require(format, "a \"format\" line in the header"), elements, lines};
}

}  // namespace pairfold::io::detail
