#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace pairfold::io {

/// An array of any rank, in C order: the last index is the fastest.
struct NpyArray {
  std::vector<std::size_t> shape;
  std::vector<double> values;     ///< The real parts, if the array is complex.
  std::vector<double> imaginary;  ///< Empty unless the array is complex.
};

/// Reads NumPy's .npy format: booleans, integers, and real or complex floats up to double
/// precision, in either order and byte order. NaN and infinity are kept. Throws Error.
NpyArray read_npy(const std::filesystem::path& path);

/// Writes real or complex doubles given in C order, whole or not at all. Throws Error.
void write_npy(const std::filesystem::path& path, const std::vector<std::size_t>& shape,
               const std::vector<double>& values, const std::vector<double>& imaginary = {});

}  // namespace pairfold::io
