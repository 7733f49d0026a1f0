// What passes between a front end and an operation: records of arrays and text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <pairfold/backends/device.hpp>

namespace pairfold::operations {

enum class Type { boolean, int16, int32, int64, float32, float64, complex64, complex128 };

constexpr std::size_t bytes_of(Type type) {
  constexpr std::size_t bytes[] = {1, 2, 4, 8, 4, 8, 8, 16};
  return bytes[static_cast<int>(type)];
}

/// A number is an array of rank 0.
struct Array {
  Type type = Type::float64;
  void* data = nullptr;
  std::vector<std::int64_t> extents = {};
  std::vector<std::int64_t> strides = {};  ///< in elements
  backends::DeviceId device = {};
  std::shared_ptr<void> owner = {};  ///< empty for the caller's memory

  bool on_device() const { return device.type != backends::DeviceId::host; }

  std::int64_t size() const {
    std::int64_t product = 1;
    for (const std::int64_t extent : extents) product *= extent;
    return product;
  }
};

/// Gives a number of bytes that the interpreter owns, or null to leave them to the library.
using Allocator = std::function<void*(std::size_t)>;

struct Field;
using Record = std::vector<Field>;
using Value = std::variant<Array, std::string, std::vector<std::string>, std::vector<Record>>;

struct Field {
  std::string name;
  Value value;
};

/// MATLAB's results are column-major. Its vectors are rows or columns, and it drops an array's last
/// axes if they have one element.
enum class Language { command, python, matlab };

/// Null if the record has no such field.
inline const Value* find_field(const Record& record, const std::string& name) {
  for (const Field& field : record) {
    if (field.name == name) return &field.value;
  }
  return nullptr;
}

}  // namespace pairfold::operations
