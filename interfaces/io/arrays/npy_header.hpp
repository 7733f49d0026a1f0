#pragma once

#include <pairfold/io/npy.hpp>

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
std::string format_npy_header(const std::vector<std::size_t>& shape, bool complex);

/// The number of values in an array. Refuses more than `max_values`.
std::size_t count_elements(const std::vector<std::size_t>& shape,
                           const std::filesystem::path& path);

/// The array whose bytes are `data`, in C order.
NpyArray decode_array(const NpyHeader& header, std::string_view data,
                      const std::filesystem::path& path);

/// '<' on a little-endian machine, '>' on a big-endian one.
inline char native_byte_order() {
  const std::uint16_t one = 1;
  char first_byte = 0;
  std::memcpy(&first_byte, &one, 1);
  return first_byte == 1 ? '<' : '>';
}

}  // namespace pairfold::io::detail
