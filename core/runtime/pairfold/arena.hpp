#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include <pairfold/detail/memory.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>

namespace pairfold {

/// Arrays in the memory of an execution space, and the way between that and the host. The arrays
/// last as long as the arena. Arenas that share a workspace nest like a stack, so only the newest
/// may hand out arrays. Every copy waits for the space.
class Arena {
 public:
  /// For one call. The memory is that of `options.workspace` if there is one, and `options` must
  /// outlive the arena. `space` is any execution space instance, or a Space.
  template <class ExecutionSpace>
  Arena(const ExecutionSpace& space, const Options& options)
      : memory_(detail::memory_of(space)),
        options_(options),
        workspace_(options.workspace != nullptr ? *options.workspace : own_),
        first_buffer_(workspace_.in_use_) {}

  /// With memory of its own, as for a plan's tables.
  template <class ExecutionSpace>
  explicit Arena(const ExecutionSpace& space) : Arena(space, no_options()) {}

  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// An uninitialised row-major array.
  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> take(Extents... extents) {
    if (workspace_.in_use_ == workspace_.buffers_.size()) workspace_.buffers_.emplace_back();
    return array_in<T>(workspace_.buffers_[workspace_.in_use_++], extents...);
  }

  /// The same until the next such array is taken from this workspace, since all share their memory.
  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> take_briefly(Extents... extents) {
    return array_in<T>(workspace_.brief_, extents...);
  }

  /// Copies host values into a contiguous array.
  template <class T, int Rank>
  Span<T, Rank> upload(const T* values, const Span<T, Rank>& array) const {
    memory_->copy_in(array.data(), values, array.size() * sizeof(T));
    return array;
  }

  /// A new copy of host values.
  template <class T>
  Span<T, 1> upload(const std::vector<T>& values) {
    return upload(values.data(), take<T>(values.size()));
  }

  /// The same in another precision.
  template <class Real>
  Span<Real, 1> upload_as(const std::vector<double>& values) {
    return upload(std::vector<Real>(values.begin(), values.end()));
  }

  /// Host values where kernels can read them. On the host that takes no copy, so they must last
  /// until the kernels have been launched.
  template <class T>
  Span<const T, 1> lend(const T* values, std::size_t count) {
    if (on_host()) return {values, {static_cast<std::int64_t>(count)}};
    return upload(values, take<T>(count));
  }

  template <class T>
  Span<const T, 1> lend(const std::vector<T>& values) {
    return lend(values.data(), values.size());
  }

  /// Copies a contiguous array to the host.
  template <class T, int Rank>
  void download(const Span<T, Rank>& array, std::remove_const_t<T>* values) const {
    memory_->copy_out(values, array.data(), array.size() * sizeof(T));
  }

  template <class T, int Rank>
  auto download(const Span<T, Rank>& array) const {
    std::vector<std::remove_const_t<T>> values(array.size());
    download(array, values.data());
    return values;
  }

  bool on_host() const { return memory_->on_host; }
  Reach reach() const { return memory_->reach; }
  void wait() const { memory_->wait(); }

  /// Options for an inner call that does the part of the work between two fractions.
  Options stage(double from, double to);

  /// Options for an inner call that does one of several equal parts.
  Options part(std::int64_t number, std::int64_t parts);

  /// Options for an inner call that is too short to report, or to share among ranks.
  Options silent_stage() { return {&workspace_, {}}; }

 private:
  static const Options& no_options();
  void* grown(Workspace::Buffer& buffer, std::size_t bytes);

  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> array_in(Workspace::Buffer& buffer, Extents... extents) {
    const std::size_t bytes = (sizeof(T) * ... * static_cast<std::size_t>(extents));
    return {
        static_cast<T*>(grown(buffer, bytes)), {static_cast<std::int64_t>(extents)...}, reach()};
  }

  std::unique_ptr<const detail::Memory> memory_;
  const Options& options_;
  Workspace own_;
  Workspace& workspace_;
  std::size_t first_buffer_;
};

/// The position of the first value that is not finite, or else the array's size. It waits.
std::int64_t first_not_finite(const Space& space, Span<const double, 1> values);
std::int64_t first_not_finite(const Space& space, Span<const float, 1> values);

namespace detail {

/// A call's options, with a plan's own workspace unless they bring one.
template <class CallOptions>
CallOptions with_workspace(CallOptions options, Workspace& own) {
  if (options.workspace == nullptr) options.workspace = &own;
  return options;
}

}  // namespace detail
}  // namespace pairfold
