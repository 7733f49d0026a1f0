#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include <pairfold/backends/queue.hpp>
#include <pairfold/options.hpp>
#include <pairfold/span.hpp>

namespace pairfold::detail {

/// Copies `count` values between the host and the memory of `space`, and waits for them.
template <bool ToHost, class ExecutionSpace, class T>
void transfer(const ExecutionSpace& space, T* to, const T* from, std::size_t count) {
  using Memory = typename ExecutionSpace::memory_space;
  using To = std::conditional_t<ToHost, Kokkos::HostSpace, Memory>;
  using From = std::conditional_t<ToHost, Memory, Kokkos::HostSpace>;
  if (count == 0) return;
  Kokkos::deep_copy(space,
                    Kokkos::View<char*, To, Kokkos::MemoryUnmanaged>(reinterpret_cast<char*>(to),
                                                                     count * sizeof(T)),
                    Kokkos::View<const char*, From, Kokkos::MemoryUnmanaged>(
                        reinterpret_cast<const char*>(from), count * sizeof(T)));
  backends::wait(space);
}

/// Waits for a contiguous array, and copies it to the host.
template <class ExecutionSpace, class T, int Rank>
auto fetch_all(const ExecutionSpace& space, const Span<T, Rank>& array) {
  std::vector<std::remove_const_t<T>> values(array.size());
  transfer<true>(space, values.data(), array.data(), values.size());
  return values;
}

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
    if (own_.bytes() > 0) backends::wait(space_);
  }

  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  Scratch(Scratch&&) = delete;
  Scratch& operator=(Scratch&&) = delete;

  /// An uninitialised row-major array.
  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> take(Extents... extents) {
    if (workspace_.in_use_ == workspace_.buffers_.size()) workspace_.buffers_.emplace_back();
    return array_in<T>(workspace_.buffers_[workspace_.in_use_++], extents...);
  }

  /// The same for the next few kernels only: all such arrays share their memory.
  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> take_briefly(Extents... extents) {
    return array_in<T>(workspace_.brief_, extents...);
  }

  /// A copy of host values.
  template <class T>
  Span<T, 1> send(const std::vector<T>& values) {
    const auto array = take<T>(values.size());
    transfer<false>(space_, array.data(), values.data(), values.size());
    return array;
  }

  /// Options for an inner call that does the part of the work between two fractions.
  Options stage(double from, double to) {
    Options inner{&workspace_, {}, options_.communicator};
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

  /// Options for an inner call that is too short to report, or to share among ranks.
  Options silent_stage() { return {&workspace_, {}}; }

  /// Waits for a value that a kernel has left in scratch memory.
  template <class T>
  T fetch(const Span<T, 1>& slot) const {
    T value{};
    transfer<true>(space_, &value, slot.data(), 1);
    return value;
  }

 private:
  using MemorySpace = typename ExecutionSpace::memory_space;

  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> array_in(Workspace::Buffer& buffer, Extents... extents) {
    const std::size_t bytes = (sizeof(T) * ... * static_cast<std::size_t>(extents));
    return {static_cast<T*>(grown(buffer, bytes)),
            {static_cast<std::int64_t>(extents)...},
            Reach::of<MemorySpace>()};
  }

  void* grown(Workspace::Buffer& buffer, std::size_t bytes) {
    if (bytes > 0 && (bytes > buffer.bytes || *buffer.memory_space != typeid(MemorySpace))) {
      if (buffer.owner)
        backends::wait(space_);  // an earlier kernel may still be using the old buffer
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
