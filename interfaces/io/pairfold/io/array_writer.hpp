#pragma once

#include <pairfold/io/named_arrays.hpp>

#include <cstdint>
#include <memory>

namespace pairfold::io {
namespace detail {
class OutputFile;
}

/// Writes an array of doubles that is too large to hold, to a .npy or a .mat file, whole or not at
/// all. The values come in Fortran's order, and the file keeps that order. Throws Error.
class ArrayWriter {
 public:
  /// A .mat file has the array under `name`, after the variables `beside` it.
  ArrayWriter(const std::filesystem::path& path, const std::vector<std::size_t>& shape,
              bool is_complex, const std::string& name, const std::vector<NamedArray>& beside);
  ~ArrayWriter();
  ArrayWriter(const ArrayWriter&) = delete;
  ArrayWriter& operator=(const ArrayWriter&) = delete;

  /// The next `count` values, with the two parts of a complex one side by side.
  void append(const double* numbers, std::size_t count);
  void commit();

 private:
  std::unique_ptr<detail::OutputFile> file_;
  std::size_t parts_;
  /// Where the next values go. MATLAB keeps the imaginary parts apart, in a second place.
  std::vector<std::uint64_t> places_;
};

}  // namespace pairfold::io
