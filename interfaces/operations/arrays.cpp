#include "arrays.hpp"

#include <algorithm>
#include <complex>
#include <new>
#include <utility>

namespace pairfold::operations {
namespace {

/// Far more than any memory, and far from overflow.
constexpr double most_bytes = 1e15;

template <class Function>
void visit_type(Type type, const Function& function) {
  switch (type) {
    case Type::boolean:
      return function(bool{});
    case Type::int16:
      return function(std::int16_t{});
    case Type::int32:
      return function(std::int32_t{});
    case Type::int64:
      return function(std::int64_t{});
    case Type::float32:
      return function(float{});
    case Type::float64:
      return function(double{});
    case Type::complex64:
      return function(std::complex<float>{});
    case Type::complex128:
      return function(std::complex<double>{});
  }
}

template <class From, class To>
To* copy_from_axis(const Array& array, std::size_t axis, const From* from, To* to) {
  if (axis == array.extents.size()) {
    *to = static_cast<To>(*from);
    return to + 1;
  }
  for (std::int64_t i = 0; i < array.extents[axis]; ++i) {
    to = copy_from_axis(array, axis + 1, from + i * array.strides[axis], to);
  }
  return to;
}

template <class To>
void copy_as(const Array& array, void* to) {
  visit_type(array.type, [&](auto from) {
    using From = decltype(from);
    if constexpr (std::is_constructible_v<To, From>) {
      copy_from_axis(array, 0, static_cast<const From*>(array.data), static_cast<To*>(to));
    }
  });
}

Array without_memory(Type type, std::vector<std::int64_t> extents, Language language) {
  auto bytes = static_cast<double>(bytes_of(type));
  for (const std::int64_t extent : extents)
    bytes *= static_cast<double>(std::max<std::int64_t>(extent, 1));
  if (bytes > most_bytes) throw std::bad_alloc();
  Array array{type};
  reshape(array, std::move(extents), language);
  return array;
}

}  // namespace

void reshape(Array& array, std::vector<std::int64_t> extents, Language language) {
  array.extents = std::move(extents);
  const std::size_t rank = array.extents.size();
  array.strides.resize(rank);
  std::int64_t stride = 1;
  for (std::size_t k = 0; k < rank; ++k) {
    const std::size_t axis = language == Language::matlab ? k : rank - 1 - k;
    array.strides[axis] = std::exchange(stride, stride * array.extents[axis]);
  }
}

Array new_device_array(Type type, std::vector<std::int64_t> extents, Language language) {
  Array array = without_memory(type, std::move(extents), language);
  array.device = backends::device_id();
  array.owner = backends::lasting_device_memory(array.size() * bytes_of(type));
  array.data = array.owner.get();
  return array;
}

Array new_array(Type type, std::vector<std::int64_t> extents, Language language,
                const Allocator& allocate) {
  Array array = without_memory(type, std::move(extents), language);
  if (allocate) array.data = allocate(array.size() * bytes_of(type));
  if (array.data != nullptr) return array;
  constexpr std::align_val_t cache_line{64};
  array.data = operator new(array.size() * bytes_of(type), cache_line);
  array.owner = {array.data, [](void* data) { operator delete(data, cache_line); }};
  return array;
}

Array converted(const Array& array, Type type) {
  Array copy = new_array(type, array.extents, Language::python);
  if (copy.size() == 0) return copy;
  if (type == Type::int16) copy_as<std::int16_t>(array, copy.data);
  if (type == Type::float32) copy_as<float>(array, copy.data);
  if (type == Type::float64) copy_as<double>(array, copy.data);
  if (type == Type::complex64) copy_as<std::complex<float>>(array, copy.data);
  if (type == Type::complex128) copy_as<std::complex<double>>(array, copy.data);
  return copy;
}

std::vector<double> doubles_of(const Array& array) {
  std::vector<double> values(array.size());
  if (!values.empty()) copy_as<double>(array, values.data());
  return values;
}

Array rows_of(std::vector<double> values, std::size_t columns) {
  const std::vector<std::int64_t> extents = view_of_rows(values, columns).extents;
  return array_of(std::move(values), extents);
}

Array view_of_rows(const std::vector<double>& values, std::size_t columns) {
  const auto width = static_cast<std::int64_t>(columns);
  const auto rows = static_cast<std::int64_t>(columns == 0 ? 0 : values.size() / columns);
  return {Type::float64, const_cast<double*>(values.data()), {rows, width}, {width, 1}};
}

Footprint footprint_of(const Array& array) {
  if (array.size() == 0) return {0, 0};
  Footprint footprint{0, 1};
  for (std::size_t axis = 0; axis < array.extents.size(); ++axis) {
    const std::int64_t span = (array.extents[axis] - 1) * array.strides[axis];
    footprint = {footprint.lowest + std::min<std::int64_t>(span, 0),
                 footprint.count + std::abs(span)};
  }
  return footprint;
}

std::string shape_text(const Array& array) {
  if (array.extents.empty()) return "a number";
  std::string text = "an array of ";
  for (const std::int64_t extent : array.extents) text.append(std::to_string(extent)).append(" x ");
  return text.substr(0, text.size() - 3);
}

}  // namespace pairfold::operations
