#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace pairfold {

template <class Real>
using Complex = Kokkos::complex<Real>;

/// Which processors can address some memory.
struct Reach {
  bool host = true;
  bool device = true;

  template <class MemorySpace>
  static constexpr Reach of() {
    return {Kokkos::SpaceAccessibility<Kokkos::DefaultHostExecutionSpace, MemorySpace>::accessible,
            Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, MemorySpace>::accessible};
  }

  template <class ExecutionSpace>
  constexpr bool includes() const {
    return Kokkos::SpaceAccessibility<ExecutionSpace, Kokkos::HostSpace>::accessible ? host
                                                                                     : device;
  }
};

/// A strided array that owns nothing. A View of any layout and memory space converts to the Span of
/// its element type and rank, so one compiled function serves them all.
template <class T, int Rank>
class Span {
 public:
  using value_type = T;
  using Sizes = std::array<std::int64_t, Rank>;
  static constexpr int rank = Rank;

  /// Empty: stands for an optional argument that is left out.
  Span() = default;

  /// Other people's memory. Strides count elements, and may be zero or negative.
  Span(T* data, const Sizes& extents, const Sizes& strides,
       Reach reach = Reach::of<Kokkos::HostSpace>())
      : data_(data), reach_(reach) {
    for (int axis = 0; axis < Rank; ++axis) {
      extents_[axis] = extents[axis];
      strides_[axis] = strides[axis];
    }
  }

  /// Other people's memory, contiguous with the last index fastest. A template, so that a braced
  /// list in third place can only mean strides.
  template <class R, std::enable_if_t<std::is_same_v<R, Reach>, int> = 0>
  Span(T* data, const Sizes& extents, R reach)
      : Span(data, extents, row_major_strides(extents), reach) {}
  Span(T* data, const Sizes& extents) : Span(data, extents, row_major_strides(extents)) {}

  template <class Data, class... Properties, class View = Kokkos::View<Data, Properties...>,
            std::enable_if_t<static_cast<int>(View::rank) == Rank &&
                                 std::is_convertible_v<typename View::value_type*, T*>,
                             int> = 0>
  Span(const Kokkos::View<Data, Properties...>& view)  // NOLINT(*explicit*)
      : data_(view.data()), reach_(Reach::of<typename View::memory_space>()) {
    for (int axis = 0; axis < Rank; ++axis) {
      extents_[axis] = static_cast<std::int64_t>(view.extent(axis));
      strides_[axis] = static_cast<std::int64_t>(view.stride(axis));
    }
  }

  template <class Mutable, std::enable_if_t<std::is_same_v<const Mutable, T>, int> = 0>
  Span(const Span<Mutable, Rank>& other)  // NOLINT(*explicit*)
      : Span(other.data(), other.extents(), other.strides(), other.reach()) {}

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "give one index per axis");
    std::int64_t offset = 0;
    int axis = 0;
    ((offset += static_cast<std::int64_t>(indices) * strides_[axis++]), ...);
    return data_[offset];
  }

  KOKKOS_FUNCTION T* data() const { return data_; }
  KOKKOS_FUNCTION std::int64_t extent(int axis) const { return extents_[axis]; }
  KOKKOS_FUNCTION std::int64_t stride(int axis) const { return strides_[axis]; }
  KOKKOS_FUNCTION std::int64_t size() const {
    std::int64_t product = 1;
    for (int axis = 0; axis < Rank; ++axis) product *= extents_[axis];
    return product;
  }
  Sizes extents() const { return to_sizes(extents_); }
  Sizes strides() const { return to_sizes(strides_); }
  Reach reach() const { return reach_; }

  /// `count` indices of one axis, from `first` on in steps of `step`, which may be negative.
  Span slice(int axis, std::int64_t first, std::int64_t count, std::int64_t step = 1) const {
    Span part = *this;
    if (size() > 0) part.data_ += first * strides_[axis];
    part.extents_[axis] = count;
    part.strides_[axis] *= step;
    return part;
  }

  /// The same elements with two axes exchanged.
  Span transposed(int axis = 0, int other = 1) const {
    Span turned = *this;
    std::swap(turned.extents_[axis], turned.extents_[other]);
    std::swap(turned.strides_[axis], turned.strides_[other]);
    return turned;
  }

  /// The elements at one index of an axis, without that axis.
  auto layer(int axis, std::int64_t index) const {
    std::array<std::int64_t, Rank - 1> extents{};
    std::array<std::int64_t, Rank - 1> strides{};
    for (int kept = 0; kept < Rank - 1; ++kept) {
      extents[kept] = extents_[kept < axis ? kept : kept + 1];
      strides[kept] = strides_[kept < axis ? kept : kept + 1];
    }
    return Span<T, Rank - 1>(slice(axis, index, 1).data(), extents, strides, reach_);
  }

 private:
  static Sizes to_sizes(const std::int64_t* values) {
    Sizes sizes{};
    for (int axis = 0; axis < Rank; ++axis) sizes[axis] = values[axis];
    return sizes;
  }

  static Sizes row_major_strides(const Sizes& extents) {
    Sizes strides{};
    std::int64_t stride = 1;
    for (int axis = Rank - 1; axis >= 0; --axis) {
      strides[axis] = stride;
      stride *= extents[axis];
    }
    return strides;
  }

  T* data_ = nullptr;
  std::int64_t extents_[Rank] = {};
  std::int64_t strides_[Rank] = {};
  Reach reach_;
};

template <class Data, class... Properties>
Span(const Kokkos::View<Data, Properties...>&)
    -> Span<typename Kokkos::View<Data, Properties...>::value_type,
            static_cast<int>(Kokkos::View<Data, Properties...>::rank)>;

}  // namespace pairfold
