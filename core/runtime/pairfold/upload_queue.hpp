#pragma once

#include <cstddef>
#include <type_traits>

#include <pairfold/arena.hpp>
#include <pairfold/backends/side_copy.hpp>
#include <pairfold/detail/checks.hpp>

namespace pairfold {

/// Brings a stream of host arrays to a space, and copies each while the space still works on the
/// one before. Destroy it before Kokkos stops.
class UploadQueue {
 public:
  explicit UploadQueue(const Space& space);
  ~UploadQueue();
  UploadQueue(const UploadQueue&) = delete;
  UploadQueue& operator=(const UploadQueue&) = delete;

  /// Takes a View or Span in host memory, with no gaps, and returns a Span of its copy. The space
  /// has then also finished its earlier work, so that work's results can be read. Launch all that
  /// reads the copy before the next upload. On the host, the array itself is returned.
  template <class Array, class T = const typename Array::value_type,
            int Rank = static_cast<int>(Array::rank)>
  Span<T, Rank> upload(const Array& given) {
    const Span<T, Rank> array(given);
    const detail::Call call("pairfold::UploadQueue");
    if (!array.reach().host || !detail::is_dense(array)) {
      call.fail("the array must be in host memory, and have no gaps");
    }
    const Span<const char, 1> copy = upload_bytes(array.data(), array.size() * sizeof(T));
    return {reinterpret_cast<T*>(copy.data()), array.extents(), array.strides(), copy.reach()};
  }

 private:
  Span<const char, 1> upload_bytes(const void* values, std::size_t bytes);

  Space space_;
  backends::SideCopy copy_;
  Workspace buffers_[2];
  int turn_ = 0;
};

}  // namespace pairfold
