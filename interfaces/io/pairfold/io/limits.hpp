#pragma once

#include <cstddef>

namespace pairfold::io {

// The readers refuse larger input. Below these sizes their time and memory are linear.
inline constexpr std::size_t max_file_bytes = std::size_t{2} << 30;
inline constexpr std::size_t max_line_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_lines = 50'000'000;
inline constexpr std::size_t max_values = 250'000'000;

}  // namespace pairfold::io
