#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <pairfold/backends/math.hpp>

namespace pairfold {

/// The position of a target or a source in the caller's array.
using Index = std::int32_t;

namespace detail {

KOKKOS_INLINE_FUNCTION constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}

template <class T>
PAIRFOLD_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
PAIRFOLD_INLINE constexpr T larger(T a, T b) {
  return b > a ? b : a;
}

template <class Function, int... I>
PAIRFOLD_INLINE void unroll(const Function& function, std::integer_sequence<int, I...> /*all*/) {
  (function(I), ...);
}

/// Calls function(0) to function(Count - 1) with no loop: only an innermost loop vectorises.
template <int Count, class Function>
PAIRFOLD_INLINE void unroll(const Function& function) {
  unroll(function, std::make_integer_sequence<int, Count>{});
}

}  // namespace detail

/// A small vector, held by value: `Vec<float, 3>{1, 2, 3}`. `Vec<float, 3>{}` is zero.
template <class T, int D>
struct Vec {
  static_assert(D > 0, "a Vec has at least one component");
  using value_type = T;

  T components[D];

  PAIRFOLD_INLINE T& operator[](int d) { return components[d]; }
  PAIRFOLD_INLINE const T& operator[](int d) const { return components[d]; }

  PAIRFOLD_INLINE Vec& operator+=(const Vec& other) { return *this = *this + other; }
  PAIRFOLD_INLINE Vec& operator-=(const Vec& other) { return *this = *this - other; }

  /// The vector whose component d is `function(d)`.
  template <class Function>
  PAIRFOLD_INLINE static Vec from(const Function& function) {
    Vec result{};
    detail::unroll<D>([&](int d) { result[d] = function(d); });
    return result;
  }
};

template <class T, int D>
PAIRFOLD_INLINE Vec<T, D> operator+(const Vec<T, D>& a, const Vec<T, D>& b) {
  return Vec<T, D>::from([&](int d) { return a[d] + b[d]; });
}

template <class T, int D>
PAIRFOLD_INLINE Vec<T, D> operator-(const Vec<T, D>& a, const Vec<T, D>& b) {
  return Vec<T, D>::from([&](int d) { return a[d] - b[d]; });
}

template <class T, int D>
PAIRFOLD_INLINE Vec<T, D> operator-(const Vec<T, D>& a) {
  return Vec<T, D>::from([&](int d) { return -a[d]; });
}

template <class T, int D>
PAIRFOLD_INLINE Vec<T, D> operator*(const typename Vec<T, D>::value_type& s, const Vec<T, D>& a) {
  return Vec<T, D>::from([&](int d) { return s * a[d]; });
}

template <class T, int D>
PAIRFOLD_INLINE Vec<T, D> operator*(const Vec<T, D>& a, const typename Vec<T, D>::value_type& s) {
  return s * a;
}

template <class T, int D>
PAIRFOLD_INLINE Vec<T, D> operator/(const Vec<T, D>& a, const typename Vec<T, D>::value_type& s) {
  return Vec<T, D>::from([&](int d) { return a[d] / s; });
}

/// The same operands give the same bits in every kernel: the compiler has no products to fuse.
template <class T, int D>
PAIRFOLD_INLINE T dot(const Vec<T, D>& a, const Vec<T, D>& b) {
  T sum = a[0] * b[0];
  detail::unroll<D - 1>([&](int d) { sum = backends::multiply_add(a[d + 1], b[d + 1], sum); });
  return sum;
}

/// The squared length.
template <class T, int D>
PAIRFOLD_INLINE T norm2(const Vec<T, D>& a) {
  return dot(a, a);
}

template <class T>
PAIRFOLD_INLINE Vec<T, 3> cross(const Vec<T, 3>& a, const Vec<T, 3>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// A point with a weight: the usual source of a kernel sum.
template <class T, int D>
struct Weighted {
  Vec<T, D> point;
  T weight;
};

}  // namespace pairfold
