#pragma once

#include <cstddef>

namespace pairfold::io {

// The readers refuse larger input. Below these sizes their time and memory are linear.
inline constexpr std::size_t max_file_bytes = std::size_t{2} << 30;
inline constexpr std::size_t max_line_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_lines = 50'000'000;
inline constexpr std::size_t max_values = 250'000'000;
inline constexpr std::size_t max_rank = 64;  // NumPy's own limit
inline constexpr std::size_t max_nesting = 64;
inline constexpr std::size_t max_json_objects = 1000;
/// The values that one byte of a compressed file may stand for. It is the most that zlib can pack.
inline constexpr std::size_t max_expansion = 1032;

}  // namespace pairfold::io
