#pragma once

#include <pairfold/io/property.hpp>
#include "word_lines.hpp"

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

struct PlyProperty {
  std::string name;
  NumberType type;
  std::optional<NumberType> length_type;  ///< for a list
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  enum class Format { ascii, little_endian, big_endian };
  Format format = Format::ascii;
  std::vector<PlyElement> elements;
  std::string comments;  ///< Whole lines.
};

/// Leaves `lines` at the start of the data.
PlyHeader parse_ply_header(WordLines& lines);

/// The line of a header for a property, with its line feed.
std::string ply_declaration(const PlyProperty& property);

/// Appends an element, of at least one property, to the two parts of a little-endian file.
void append_ply_element(const std::string& name, const std::vector<const Property*>& properties,
                        std::string& header, std::string& body);

}  // namespace pairfold::io::detail
