// The engine's view of an argument: a number of items per problem, each loaded or stored by index.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <type_traits>

#include <pairfold/detail/fields.hpp>
#include <pairfold/detail/lanes.hpp>
#include <pairfold/error.hpp>
#include <pairfold/span.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail {

struct ItemCounts {
  /// The number of problems of an argument that all problems share.
  static constexpr std::int64_t shared = -1;

  std::int64_t items = 0;
  std::int64_t problems = shared;
  Reach reach;
};

/// The counts of arrays that hold parts of the same items. Throws if they disagree.
ItemCounts combine(const char* call, std::initializer_list<ItemCounts> parts);

/// Gives an array a first axis, along which nothing changes.
template <class T, int Rank>
Span<T, Rank + 1> shared_by_all(const Span<T, Rank>& array) {
  typename Span<T, Rank + 1>::Sizes extents{1};
  typename Span<T, Rank + 1>::Sizes strides{0};
  for (int axis = 0; axis < Rank; ++axis) {
    extents[axis + 1] = array.extent(axis);
    strides[axis + 1] = array.stride(axis);
  }
  return {array.data(), extents, strides, array.reach()};
}

/// Each element is an item.
template <class T>
struct Elements {
  ItemCounts counts;
  Span<T, 2> array;  // problem, item

  PAIRFOLD_INLINE std::remove_const_t<T> load(Index problem, Index i) const {
    return copy_of(array(problem, i));
  }
  template <class Result>
  PAIRFOLD_INLINE void store(Index problem, Index i, const Result& result) const {
    array(problem, i) = result;
  }
};

/// Each row is a Vec.
template <class T, int D>
struct Rows {
  ItemCounts counts;
  Span<T, 3> array;  // problem, item, component

  PAIRFOLD_INLINE auto load(Index problem, Index i) const {
    return Vec<std::remove_const_t<T>, D>::from([&](int d) { return array(problem, i, d); });
  }
  template <class Component>
  PAIRFOLD_INLINE void store(Index problem, Index i, const Vec<Component, D>& result) const {
    unroll<D>([&](int d) { array(problem, i, d) = result[d]; });
  }
};

/// Each member of a struct has an array of its own.
template <class Record, class... Parts>
struct Zipped {
  ItemCounts counts;
  Tuple<Parts...> parts;

  PAIRFOLD_INLINE Record load(Index problem, Index i) const {
    return parts.apply([&](const auto&... part) { return Record{part.load(problem, i)...}; });
  }
  template <class Result>
  PAIRFOLD_INLINE void store(Index problem, Index i, const Result& result) const {
    static_assert(fields_of<Result> == sizeof...(Parts), "give one array per member of the result");
    parts.apply([&](const auto&... part) {
      apply_to_fields(result, [&](const auto&... field) { (part.store(problem, i, field), ...); });
    });
  }
};

/// A function makes or takes each item. It sees the problem's index only in a batch.
template <class Function, bool Batched>
struct Computed {
  ItemCounts counts;
  Function function;

  PAIRFOLD_INLINE auto load([[maybe_unused]] Index problem, Index i) const {
    if constexpr (Batched) {
      return function(problem, i);
    } else {
      return function(i);
    }
  }
  template <class Result>
  PAIRFOLD_INLINE void store([[maybe_unused]] Index problem, Index i, const Result& result) const {
    if constexpr (Batched) {
      function(problem, i, result);
    } else {
      function(i, result);
    }
  }
};

template <class Items>
using ItemOf = decltype(std::declval<const Items&>().load(0, 0));

template <class T, class = void>
inline constexpr bool is_items = false;
template <class T>
inline constexpr bool
    is_items<T, std::enable_if_t<std::is_same_v<decltype(T::counts), ItemCounts>>> = true;

/// The last extent of a View, if it is part of the type; else 0.
template <class Array>
inline constexpr int static_columns = 0;
template <class Data, class... Properties>
inline constexpr int static_columns<Kokkos::View<Data, Properties...>> =
    static_cast<int>(std::extent_v<Data, std::rank_v<Data> == 0 ? 0 : std::rank_v<Data> - 1>);

}  // namespace pairfold::detail
