#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <memory>

#include <pairfold/options.hpp>
#include <pairfold/span.hpp>

namespace pairfold::detail {

/// One call's share of a workspace, returned when the call ends.
template <class ExecutionSpace>
class Scratch {
 public:
  Scratch(const ExecutionSpace& space, const Options& options)
      : space_(space),
        options_(options),
        workspace_(options.workspace != nullptr ? *options.workspace : own_),
        first_buffer_(workspace_.in_use_) {}

  ~Scratch() {
    workspace_.in_use_ = first_buffer_;
    if (own_.bytes() > 0) space_.fence();
  }

  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  Scratch(Scratch&&) = delete;
  Scratch& operator=(Scratch&&) = delete;

  /// An uninitialised row-major array.
  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> take(Extents... extents) {
    const std::size_t bytes = (sizeof(T) * ... * static_cast<std::size_t>(extents));
    return {static_cast<T*>(take_bytes(bytes)),
            {static_cast<std::int64_t>(extents)...},
            Reach::of<MemorySpace>()};
  }

  /// Options for an inner call that does the part of the work between two fractions.
  Options stage(double from, double to) {
    Options inner = silent_stage();
    if (options_.progress) {
      inner.progress = [&outer = options_.progress, from, to](double done) {
        return outer(done < 1 ? from + (to - from) * done : to);
      };
    }
    return inner;
  }

  /// Options for an inner call that does one of several equal parts.
  Options part(std::int64_t number, std::int64_t parts) {
    return stage(static_cast<double>(number) / static_cast<double>(parts),
                 static_cast<double>(number + 1) / static_cast<double>(parts));
  }

  /// Options for an inner call that is too short to report.
  Options silent_stage() { return {&workspace_, {}}; }

  /// Waits for a value that a kernel has left in scratch memory.
  template <class T>
  T fetch(const Span<T, 1>& slot) const {
    T value{};
    Kokkos::deep_copy(space_, Kokkos::View<T, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(&value),
                      Kokkos::View<T, MemorySpace, Kokkos::MemoryUnmanaged>(slot.data()));
    space_.fence();
    return value;
  }

 private:
  using MemorySpace = typename ExecutionSpace::memory_space;

  void* take_bytes(std::size_t bytes) {
    if (workspace_.in_use_ == workspace_.buffers_.size()) workspace_.buffers_.emplace_back();
    Workspace::Buffer& buffer = workspace_.buffers_[workspace_.in_use_++];
    if (bytes > 0 && (bytes > buffer.bytes || *buffer.memory_space != typeid(MemorySpace))) {
      if (buffer.owner) space_.fence();  // an earlier kernel may still be using the old buffer
      buffer = {};
      const auto view = std::make_shared<Kokkos::View<char*, MemorySpace>>(
          Kokkos::view_alloc(Kokkos::WithoutInitializing, "pairfold::workspace"), bytes);
      buffer = {view, &typeid(MemorySpace), view->data(), bytes};
    }
    return buffer.data;
  }

  ExecutionSpace space_;
  const Options& options_;
  Workspace own_;
  Workspace& workspace_;
  std::size_t first_buffer_;
};

}  // namespace pairfold::detail
