#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <pairfold/backends/shape.hpp>
#include <pairfold/detail/scratch.hpp>

namespace pairfold::detail::picard {

/// Host values where a kernel can read them. They must last until the kernel has been launched.
template <class ExecutionSpace, class T>
Span<const T, 1> lend([[maybe_unused]] const ExecutionSpace& space,
                      [[maybe_unused]] Scratch<ExecutionSpace>& scratch, const T* values,
                      std::size_t count) {
  if constexpr (backends::runs_on_host<ExecutionSpace>) {
    return {values, {static_cast<std::int64_t>(count)}};
  } else {
    const auto copy = scratch.template take<T>(count);
    transfer<false>(space, copy.data(), values, count);
    return copy;
  }
}

template <class ExecutionSpace, class T>
Span<const T, 1> lend(const ExecutionSpace& space, Scratch<ExecutionSpace>& scratch,
                      const std::vector<T>& values) {
  return lend(space, scratch, values.data(), values.size());
}

}  // namespace pairfold::detail::picard
