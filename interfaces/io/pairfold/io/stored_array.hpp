// Arrays that stay in their files and are read in parts, so that they may be larger than memory.
// Every function throws an Error that names the file and the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pairfold::io {

using Shape = std::vector<std::size_t>;

/// Each holds all values of those before it.
enum class SampleType { int16, float32, float64 };

constexpr std::size_t bytes_of(SampleType type) { return std::size_t{2} << static_cast<int>(type); }

/// Calls `function` with a number of that type.
template <class Function>
void with_sample_type(SampleType type, const Function& function) {
  if (type == SampleType::int16) return function(std::int16_t{});
  if (type == SampleType::float32) return function(float{});
  function(double{});
}

class StoredArray {
 public:
  StoredArray() = default;
  virtual ~StoredArray() = default;
  StoredArray(const StoredArray&) = delete;
  StoredArray& operator=(const StoredArray&) = delete;

  /// Fills `values` with a box of the array in C order, with the two parts of a complex number side
  /// by side. `as` is `type` or a wider one. One thread at a time may read.
  virtual void read(const Shape& start, const Shape& count, SampleType as, void* values) = 0;

  Shape shape;                ///< With the slowest axis first.
  bool column_major = false;  ///< Whether its writer lists the axes the other way round.
  SampleType type = SampleType::float64;  ///< The narrowest that holds its numbers.
  bool is_complex = false;
};

/// A pipe is read whole.
std::unique_ptr<StoredArray> open_npy(const std::filesystem::path& path);

/// A variable of a .mat file, or one of its cells, counted from 0. An array is its own first cell.
std::unique_ptr<StoredArray> open_mat_array(const std::filesystem::path& path,
                                            const std::string& name,
                                            std::optional<std::size_t> cell = {});

/// The two are real, and have one shape.
std::unique_ptr<StoredArray> complex_of(std::unique_ptr<StoredArray> real,
                                        std::unique_ptr<StoredArray> imaginary);

}  // namespace pairfold::io
