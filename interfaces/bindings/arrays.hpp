#pragma once

#include <string>
#include <vector>

#include "value.hpp"

namespace pairfold::bindings {

/// Contiguous and uninitialised, in the order of the language. Throws std::bad_alloc.
Array new_array(Type type, std::vector<std::int64_t> extents, Language language,
                const Allocator& allocate = {});

/// A row-major copy of a host array, as floating-point numbers that are complex if it is.
Array converted(const Array& array, Type type);

/// Where an array's elements lie around its first, in elements.
struct Footprint {
  std::int64_t lowest;
  std::int64_t count;
};
Footprint footprint_of(const Array& array);

inline bool is_complex(Type type) { return type == Type::complex64 || type == Type::complex128; }

/// "3 x 4"
std::string shape_text(const Array& array);

}  // namespace pairfold::bindings
