#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "value.hpp"

namespace pairfold::operations {

/// A complex type is any that has a `value_type`.
template <class T>
constexpr Type type_of() {
  if constexpr (std::is_class_v<T>) {
    return std::is_same_v<typename T::value_type, float> ? Type::complex64 : Type::complex128;
  }
  if constexpr (std::is_same_v<T, bool>) return Type::boolean;
  if constexpr (std::is_same_v<T, std::int16_t>) return Type::int16;
  if constexpr (std::is_same_v<T, std::int32_t>) return Type::int32;
  if constexpr (std::is_same_v<T, std::int64_t>) return Type::int64;
  return std::is_same_v<T, float> ? Type::float32 : Type::float64;
}

/// Gives a contiguous array other extents of the same size, in the order of the language.
void reshape(Array& array, std::vector<std::int64_t> extents, Language language);

/// Contiguous and uninitialised, in the order of the language. Throws std::bad_alloc.
Array new_array(Type type, std::vector<std::int64_t> extents, Language language,
                const Allocator& allocate = {});

/// The same in the device's memory, which the array owns.
Array new_device_array(Type type, std::vector<std::int64_t> extents, Language language);

/// A row-major copy of a host array, as floating-point numbers that are complex if it is, or as
/// int16 if it is that.
Array converted(const Array& array, Type type);

/// A real host array's values, row-major.
std::vector<double> doubles_of(const Array& array);

/// Row-major values as an array: a vector, unless its extents are given.
template <class T>
Array array_of(std::vector<T> values, std::vector<std::int64_t> extents = {}) {
  if (extents.empty()) extents = {static_cast<std::int64_t>(values.size())};
  if constexpr (!std::is_same_v<T, bool>) {
    if (!values.empty()) {
      auto held = std::make_shared<std::vector<T>>(std::move(values));
      Array array{type_of<T>(), held->data(), {}, {}, {}, held};
      reshape(array, std::move(extents), Language::python);
      return array;
    }
  }
  Array array = new_array(type_of<T>(), std::move(extents), Language::python);
  std::copy(values.begin(), values.end(), static_cast<T*>(array.data));
  return array;
}

template <class T>
Array scalar(T value) {
  Array array = new_array(type_of<T>(), {}, Language::python);
  *static_cast<T*>(array.data) = value;
  return array;
}

Array rows_of(std::vector<double> values, std::size_t columns);

/// The same without a copy, for values that outlast the array.
Array view_of_rows(const std::vector<double>& values, std::size_t columns);

/// One member of each of some structs.
template <class Struct, class Member>
Array member_array(const std::vector<Struct>& structs, Member Struct::*member) {
  std::vector<Member> values;
  values.reserve(structs.size());
  for (const Struct& one : structs) values.push_back(one.*member);
  return array_of(std::move(values));
}

inline bool overflows_float(double value) {
  return std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max();
}

/// Where an array's elements lie around its first, in elements.
struct Footprint {
  std::int64_t lowest;
  std::int64_t count;
};
Footprint footprint_of(const Array& array);

inline bool is_complex(Type type) { return type == Type::complex64 || type == Type::complex128; }

/// "3 x 4"
std::string shape_text(const Array& array);

}  // namespace pairfold::operations
