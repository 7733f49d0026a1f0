#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <pairfold/backends/shape.hpp>
#include <pairfold/detail/scratch.hpp>

namespace pairfold::detail::picard {

template <class T, class MemorySpace>
using Unowned = Kokkos::View<T*, MemorySpace, Kokkos::MemoryUnmanaged>;

/// Host values where a kernel can read them. They must last until the kernel has been launched.
template <class ExecutionSpace, class T>
Span<const T, 1> lend([[maybe_unused]] const ExecutionSpace& space,
                      [[maybe_unused]] Scratch<ExecutionSpace>& scratch, const T* values,
                      std::size_t count) {
  if constexpr (std::is_same_v<backends::ShapeFor<ExecutionSpace>, backends::CpuShape>) {
    return {values, {static_cast<std::int64_t>(count)}};
  } else {
    const auto copy = scratch.template take<T>(count);
    if (count == 0) return copy;
    Kokkos::deep_copy(space, Unowned<T, typename ExecutionSpace::memory_space>(copy.data(), count),
                      Unowned<const T, Kokkos::HostSpace>(values, count));
    space.fence();
    return copy;
  }
}

template <class ExecutionSpace, class T>
Span<const T, 1> lend(const ExecutionSpace& space, Scratch<ExecutionSpace>& scratch,
                      const std::vector<T>& values) {
  return lend(space, scratch, values.data(), values.size());
}

/// Waits for a kernel's values, and fills `values` with the first of them.
template <class ExecutionSpace, class T>
void fetch(const ExecutionSpace& space, const Span<T, 1>& source, std::vector<T>& values) {
  Kokkos::deep_copy(
      space, Unowned<T, Kokkos::HostSpace>(values.data(), values.size()),
      Unowned<const T, typename ExecutionSpace::memory_space>(source.data(), values.size()));
  space.fence();
}

}  // namespace pairfold::detail::picard
