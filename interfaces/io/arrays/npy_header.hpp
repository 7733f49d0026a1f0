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

inline constexpr std::size_t longest_npy_header = std::size_t{1} << 20;

struct ElementType {
  std::string_view code;
  std::size_t bytes;
  double (*decode)(const char* bytes, bool swapped);  ///< Gives one part of a complex number.

  bool is_complex() const { return code.front() == 'c'; }
};

ElementType find_type(std::string_view type, const std::filesystem::path& path);

NpyHeader parse_npy_header(std::string_view bytes, const std::filesystem::path& path);

/// All that precedes the data of an array of this machine's doubles.
std::string format_npy_header(const std::vector<std::size_t>& shape, bool complex,
                              bool fortran_order = false);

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

inline bool is_swapped(std::string_view type) {
  return type.front() == (native_byte_order() == '<' ? '>' : '<');
}

}  // namespace pairfold::io::detail
