// Arguments that take a View or a Span of several ranks and types.
#pragma once

#include <cstdint>
#include <type_traits>
#include <variant>

#include <pairfold/span.hpp>

namespace pairfold {

namespace detail {

/// The same array with further axes of extent 1 at its end.
template <int Rank, class T, int Given>
Span<T, Rank> with_rank(const Span<T, Given>& array) {
  typename Span<T, Rank>::Sizes extents{};
  typename Span<T, Rank>::Sizes strides{};
  for (int axis = 0; axis < Rank; ++axis) {
    extents[axis] = axis < Given ? array.extent(axis) : 1;
    strides[axis] = axis < Given ? array.stride(axis) : 0;
  }
  return {array.data(), extents, strides, array.reach()};
}

/// Admits a View or Span of T, of a rank from Least to Most.
template <class Array, class T, int Least, int Most, int Rank = static_cast<int>(Array::rank)>
using IfArrayOf =
    std::enable_if_t<Least <= Rank && Rank <= Most && std::is_convertible_v<Array, Span<T, Rank>>,
                     int>;

}  // namespace detail

/// An array of rank Rank, whose last axis counts frames and may be left out if there is one.
template <class T, int Rank>
class Frames : public Span<T, Rank> {
 public:
  template <class Array, detail::IfArrayOf<Array, T, Rank - 1, Rank> = 0>
  Frames(const Array& array)  // NOLINT(*explicit*)
      : Span<T, Rank>(detail::with_rank<Rank>(Span<T, static_cast<int>(Array::rank)>(array))) {}
};

/// [pixel] or [pixel, frame]
template <class T>
using Images = Frames<T, 2>;

/// RF as std::int16_t or Real, or IQ as Complex<Real>: [sample, channel, wave, frame]. The axis of
/// the frames may be left out if there is one, and then or otherwise that of the waves.
template <class Real>
class ChannelData {
 public:
  template <class T>
  using Of = Span<const T, 4>;
  using Values = std::variant<Of<std::int16_t>, Of<Real>, Of<Complex<Real>>>;

  template <class Array, class T = std::remove_const_t<typename Array::value_type>,
            detail::IfArrayOf<Array, const T, 2, 4> = 0,
            std::enable_if_t<std::is_constructible_v<Values, Of<T>>, int> = 0>
  ChannelData(const Array& array)  // NOLINT(*explicit*)
      : values_(detail::with_rank<4>(Span<const T, static_cast<int>(Array::rank)>(array))),
        rank_(static_cast<int>(Array::rank)) {}

  /// With axes of extent 1 after the `rank()` that were given.
  const Values& values() const { return values_; }
  int rank() const { return rank_; }

 private:
  Values values_;
  int rank_;
};

}  // namespace pairfold
