#pragma once

#include <pairfold/io/table.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The parsers take `path` only for their messages.
namespace pairfold::io::detail {

struct PlyType {
  enum class Kind { signed_integer, unsigned_integer, real };
  Kind kind;
  std::size_t bytes;
};

struct PlyProperty {
  std::string name;
  PlyType type;
  std::optional<PlyType> length_type;  ///< for a list
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties;
};

/// Hands out lines that end in LF, CRLF or CR, and counts them.
struct PlyLines {
  std::string_view rest;
  std::size_t number = 0;

  /// The words of the next line that has any; none at the end.
  void next(std::vector<std::string_view>& words);
};

struct PlyHeader {
  enum class Format { ascii, little_endian, big_endian };
  Format format = Format::ascii;
  std::vector<PlyElement> elements;
  PlyLines body;
};

PlyHeader parse_ply_header(std::string_view bytes, const std::filesystem::path& path);

/// The x, y and, if there is one, z of the vertices.
Table parse_ply(std::string_view bytes, const std::filesystem::path& path);

}  // namespace pairfold::io::detail
