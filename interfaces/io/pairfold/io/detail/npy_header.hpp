#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

struct NpyHeader {
  std::string type;  ///< As NumPy spells it: "<f8".
  bool fortran_order = false;
  std::vector<std::size_t> shape;
  std::size_t data_offset = 0;
};

NpyHeader parse_npy_header(std::string_view bytes, const std::filesystem::path& path);

/// All that precedes the data of a C-ordered array of this machine's doubles.
std::string format_npy_header(const std::vector<std::size_t>& shape);

/// '<' on a little-endian machine, '>' on a big-endian one.
inline char native_byte_order() {
  const std::uint16_t one = 1;
  char first_byte = 0;
  std::memcpy(&first_byte, &one, 1);
  return first_byte == 1 ? '<' : '>';
}

}  // namespace pairfold::io::detail
