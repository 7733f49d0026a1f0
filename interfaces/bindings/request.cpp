#include "request.hpp"

#include <cstdint>

#include <pairfold/backends/shape.hpp>

namespace pairfold::bindings {
namespace {

/// The GPU's shape on a CPU copies too, so that this path can be tested.
constexpr bool shares_memory = std::is_same_v<backends::ShapeFor<Device>, backends::CpuShape>;

/// Kokkos aligns a complex number to its whole size.
bool is_aligned(const Array& array) {
  return reinterpret_cast<std::uintptr_t>(array.data) % bytes_of(array.type) == 0;
}

}  // namespace

Request::Request(const std::string& operation, const Record& arguments, Language language,
                 Plans& plans, Progress progress, Allocator allocate)
    : Arguments("pairfold." + operation.substr(0, operation.find('/')) + ": ", arguments, language),
      plans_(plans),
      progress_(std::move(progress)),
      allocate_(std::move(allocate)) {}

// After an error, kernels may still be reading the caller's memory.
Request::~Request() { Device{}.fence(); }

bool Request::all_single(std::initializer_list<const char*> names) {
  return std::all_of(names.begin(), names.end(), [this](const char* name) {
    if (!has(name)) return true;
    const Type type = array(name).type;
    return type == Type::float32 || type == Type::complex64 || type == Type::int16;
  });
}

Array Request::stage_input(const std::string& name, Array given, Type type) {
  if (is_complex(given.type) && !is_complex(type)) refuse(name, "is complex but must be real");
  const bool usable = given.type == type && is_aligned(given);
  if (given.on_device) {
    if (backends::runs_on_host<Device>) refuse(name, "is on a GPU, but this build has none");
    if (!usable) refuse(name, "is on a GPU, so it must have the precision of the other arrays");
    Kokkos::fence();  // its maker may have used any stream
    return given;
  }
  if (!usable) given = copies_.emplace_back(converted(given, type));
  if constexpr (!shares_memory) {
    const Footprint footprint = footprint_of(given);
    const auto size = static_cast<std::int64_t>(bytes_of(type));
    char* device = temporary<char>(footprint.count * size).data();
    detail::transfer<false>(Device{}, device,
                            static_cast<const char*>(given.data) + footprint.lowest * size,
                            footprint.count * size);
    given.data = device - footprint.lowest * size;
  }
  return given;
}

Array Request::stage_output(const std::string& name, Type type, std::vector<std::int64_t> extents) {
  Array array = new_array(type, std::move(extents), language(), allocate_);
  set(name, array);
  if constexpr (!shares_memory) {
    char* device = temporary<char>(array.size() * bytes_of(type)).data();
    downloads_.push_back({array, device});
    array.data = device;
  }
  return array;
}

Record Request::finish() {
  require_all_read();
  Device{}.fence();
  for (const auto& [host, device] : downloads_) {
    detail::transfer<true>(Device{}, static_cast<char*>(host.data), device,
                           host.size() * bytes_of(host.type));
  }
  return std::move(results_);
}

}  // namespace pairfold::bindings
