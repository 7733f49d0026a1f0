#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>
#include "ply.hpp"

#include <charconv>

namespace pairfold::io::detail {
namespace {

using HeaderWords = std::vector<std::string_view>;

/// The first names of PLY's types, which more programs know than "uint8" and its like.
std::string ply_name(NumberType type) {
  if (type.kind == NumberType::Kind::real) return type.bytes == 4 ? "float" : "double";
  if (type.bytes == 8) return type.name();
  const std::string sign = type.kind == NumberType::Kind::unsigned_integer ? "u" : "";
  return sign + (type.bytes == 1 ? "char" : type.bytes == 2 ? "short" : "int");
}

std::optional<NumberType> type_named(std::string_view name) {
  for (const NumberType type : number_types) {
    if (name == ply_name(type) || name == type.name()) return type;
  }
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

std::string ply_declaration(const PlyProperty& property) {
  const std::string list =
      property.length_type ? "list " + ply_name(*property.length_type) + ' ' : "";
  return "property " + list + ply_name(property.type) + ' ' + property.name + '\n';
}

PlyHeader parse_ply_header(WordLines& lines) {
  const std::filesystem::path& path = lines.path;
  const HeaderWords& words = lines.words;
  lines.next();
  if (words.size() != 1 || lower_case(words[0]) != "ply") {
    fail(path, "this is not a PLY file: its first line is not \"ply\"");
  }

  std::optional<PlyHeader::Format> format;
  std::vector<PlyElement> elements;
  std::string comments;
  const auto require = [&](const auto& found, const std::string& form) {
    if (!found) lines.refuse("expected " + form);
    return *found;
  };
  for (lines.next(); words != HeaderWords{"end_header"}; lines.next()) {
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
    } else if (is_one_of(words[0], {"comment", "obj_info"})) {
      comments += lines.text() + '\n';
    } else {
      lines.refuse(in_quotes(words[0]) + " does not belong here in a PLY header");
    }
  }
  return {require(format, "a \"format\" line in the header"), elements, comments};
}

}  // namespace pairfold::io::detail
