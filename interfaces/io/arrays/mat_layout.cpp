#include "mat_layout.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>
#include "npy_header.hpp"

#include <matio.h>

#include <cerrno>
#include <cstring>

namespace pairfold::io::detail {
namespace {

constexpr std::uint64_t header_bytes = 128;
constexpr std::uint64_t tag_bytes = 8;
constexpr std::size_t most_listed_cells = 1024;

/// A type, and where its data lies in the stream.
struct Element {
  std::uint32_t type;
  std::uint64_t start;
  std::uint64_t bytes;
  bool in_tag = false;  ///< Up to four bytes may lie in the tag itself.
};

/// The bytes of one number, or 0 for a type that holds none.
std::uint64_t width_of(const Element& element) {
  constexpr std::array<std::uint8_t, 14> widths{0, 1, 1, 2, 2, 4, 4, 4, 0, 8, 0, 0, 8, 8};
  return element.type < widths.size() ? widths.at(element.type) : 0;
}

/// Follows the tags of one variable, and reads none of its values.
class VariableCheck {
 public:
  /// Of the layout's last block.
  VariableCheck(const std::filesystem::path& path, MatLayout& layout)
      : path_(path),
        layout_(layout),
        stream_(path, layout.blocks.back()),
        name_("variable " + std::to_string(layout.blocks.size())) {}

  void run(std::uint64_t most_bytes) {
    Element whole{0, 0, most_bytes};
    check_array(take(whole), 1, false);
  }

 private:
  void require(bool satisfied, const char* cause) const {
    if (!satisfied) fail(path_, name_ + " is damaged: " + cause);
  }

  std::uint32_t word_at(std::uint64_t place) {
    const std::optional<std::uint32_t> word = stream_.word_at(place);
    require(word.has_value(), "it cannot be unpacked");
    return *word;
  }

  /// Removes the first element from `rest`.
  Element take(Element& rest) {
    require(rest.bytes >= tag_bytes, "it holds less than its shape needs");
    const std::uint32_t first = word_at(rest.start);
    const bool in_tag = first >> 16 != 0;
    const std::uint64_t bytes = in_tag ? first >> 16 : word_at(rest.start + 4);
    require(bytes <= (in_tag ? 4 : rest.bytes - tag_bytes), "a part claims more bytes than it has");
    const Element element{first & 0xffff, rest.start + (in_tag ? 4 : tag_bytes), bytes, in_tag};
    const std::uint64_t padded = tag_bytes + (in_tag ? 0 : (bytes + 7) / 8 * 8);
    rest.start += padded;
    rest.bytes -= std::min(padded, rest.bytes);
    return element;
  }

  std::vector<std::size_t> take_shape(Element& rest) {
    const Element extents = take(rest);
    require(extents.type == MAT_T_INT32 && !extents.in_tag && extents.bytes % 4 == 0 &&
                extents.bytes > 0 && extents.bytes / 4 <= max_rank,
            "it has no valid shape");
    std::vector<std::size_t> shape;
    for (std::uint64_t at = 0; at < extents.bytes; at += 4) {
      shape.push_back(word_at(extents.start + at));
    }
    return shape;
  }

  std::uint64_t take_field_count(Element& rest) {
    constexpr const char* cause = "its fields have no valid names";
    constexpr std::uint64_t longest_name = 4096;
    const Element length = take(rest);
    require(length.type == MAT_T_INT32 && length.in_tag, cause);
    const std::uint64_t each = word_at(length.start);
    const Element names = take(rest);
    if (names.bytes == 0) return 0;
    require(names.type == MAT_T_INT8 && each > 0 && each <= longest_name, cause);
    require(names.bytes % each == 0, cause);
    return names.bytes / each;
  }

  void check_numbers(const Element& data, const std::vector<std::size_t>& shape) const {
    double count = 1;
    for (const std::size_t extent : shape) count *= static_cast<double>(extent);
    if (count * static_cast<double>(width_of(data)) == static_cast<double>(data.bytes) &&
        (count == 0 || data.bytes > 0)) {
      return;
    }
    fail(path_, name_ + " is damaged: a shape of " +
                    counted(count_elements(shape, path_), "value") + " has " +
                    counted(data.bytes, "byte") + " of data");
  }

  void check_array(Element rest, std::size_t depth, bool is_field,
                   std::optional<std::size_t> cell = {}) {
    require(rest.type == MAT_T_MATRIX && !rest.in_tag, "it is not an array");
    if (rest.bytes == 0 && depth > 1) return;
    if (depth > max_nesting) {
      fail(path_, name_ + " is nested over the limit of " + counted(max_nesting, "level"));
    }
    const Element flags = take(rest);
    require(flags.type == MAT_T_UINT32 && flags.bytes == 8, "it has no valid class");
    const std::uint32_t bits = word_at(flags.start);
    const std::uint32_t kind = bits & 0xff;
    // Strings, tables and the like have no shape, and matio does not look inside them.
    const auto shape = kind == MAT_C_OPAQUE ? std::vector<std::size_t>() : take_shape(rest);
    const Element name = take(rest);
    require(name.type == MAT_T_INT8 && (!is_field || name.in_tag || name.bytes == 0),
            "it has no valid name");
    if (depth == 1) {
      std::string text(std::min<std::uint64_t>(name.bytes, 256), '\0');
      require(stream_.read(name.start, text.size(), text.data()), "it cannot be unpacked");
      layout_.names.push_back(text.substr(0, text.find('\0')));
    }

    if (kind == MAT_C_STRUCT || kind == MAT_C_CELL || kind == MAT_C_FUNCTION) {
      const std::uint64_t fields = kind == MAT_C_STRUCT ? take_field_count(rest) : 1;
      const std::uint64_t members = fields * count_elements(shape, path_);
      for (std::size_t k = 0; k < members; ++k) {
        const bool is_listed = depth == 1 && kind == MAT_C_CELL && k < most_listed_cells;
        check_array(take(rest), depth + 1, kind == MAT_C_STRUCT,
                    is_listed ? std::optional(k) : std::nullopt);
      }
    } else if (kind >= MAT_C_DOUBLE && kind <= MAT_C_UINT64) {
      std::vector<MatNumbers::Part> parts((bits & MAT_F_COMPLEX) != 0 ? 2 : 1);
      for (MatNumbers::Part& part : parts) {
        const Element data = take(rest);
        check_numbers(data, shape);
        part = {data.type, data.start};
      }
      if (depth == 1 || cell) {
        layout_.arrays.push_back(
            {layout_.names.back(), cell, layout_.blocks.back(), kind, shape, parts});
      }
    } else if (kind == MAT_C_SPARSE) {
      // Its rows, the starts of its columns, and its values.
      for (int parts = (bits & MAT_F_COMPLEX) != 0 ? 4 : 3; parts > 0; --parts) take(rest);
    } else if (kind == MAT_C_CHAR) {
      take(rest);
    }
  }

  const std::filesystem::path& path_;
  MatLayout& layout_;
  MatStream stream_;
  std::string name_;
};

}  // namespace

MatLayout check_mat_layout(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(path, std::string("cannot open the file: ") + std::strerror(errno));
  std::string mark(4, '\0');
  file.seekg(header_bytes - mark.size()).read(mark.data(), 4);
  const bool little_endian = mark.substr(2) == "IM";
  const char version = mark[little_endian ? 1 : 0];
  if ((!little_endian && mark.substr(2) != "MI") || (version != 1 && version != 2) ||
      mark[little_endian ? 0 : 1] != 0) {
    fail(path, "this is not a MATLAB file of version 5 to 7.3");
  }
  if (version == 2) return {true};

  const auto file_bytes = static_cast<std::uint64_t>(file.seekg(0, std::ios::end).tellg());
  MatLayout layout;
  MatStream tags(path, {0, false, little_endian});
  for (std::uint64_t at = header_bytes; at + tag_bytes <= file_bytes;) {
    const std::uint32_t type = tags.word_at(at).value_or(0);
    const std::uint64_t bytes = tags.word_at(at + 4).value_or(0);
    if (type == 0 && bytes == 0) break;  // padding
    if (at + tag_bytes + bytes > file_bytes) fail(path, "the file is cut short");
    const bool compressed = type == MAT_T_COMPRESSED;
    layout.blocks.push_back({compressed ? at + tag_bytes : at, compressed, little_endian});
    VariableCheck(path, layout).run(tag_bytes + bytes * (compressed ? max_expansion : 1));
    at += tag_bytes + bytes;
  }
  return layout;
}

}  // namespace pairfold::io::detail
