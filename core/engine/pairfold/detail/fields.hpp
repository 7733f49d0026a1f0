// Reaches the members of a plain struct without knowing their names.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <pairfold/backends/compiler.hpp>

namespace pairfold::detail {

inline constexpr int most_fields = 8;

// Each `{}` initialises exactly one member, even an array. Better matches come first.
template <int N>
struct Count : Count<N - 1> {
  static constexpr int value = N;
};
template <>
struct Count<0> {
  static constexpr int value = 0;
};
// clang-format off
template <class T> auto count_fields(Count<9>) -> decltype(void(T{{}, {}, {}, {}, {}, {}, {}, {}, {}}), Count<0>{});
template <class T> auto count_fields(Count<8>) -> decltype(void(T{{}, {}, {}, {}, {}, {}, {}, {}}), Count<8>{});
template <class T> auto count_fields(Count<7>) -> decltype(void(T{{}, {}, {}, {}, {}, {}, {}}), Count<7>{});
template <class T> auto count_fields(Count<6>) -> decltype(void(T{{}, {}, {}, {}, {}, {}}), Count<6>{});
template <class T> auto count_fields(Count<5>) -> decltype(void(T{{}, {}, {}, {}, {}}), Count<5>{});
template <class T> auto count_fields(Count<4>) -> decltype(void(T{{}, {}, {}, {}}), Count<4>{});
template <class T> auto count_fields(Count<3>) -> decltype(void(T{{}, {}, {}}), Count<3>{});
template <class T> auto count_fields(Count<2>) -> decltype(void(T{{}, {}}), Count<2>{});
template <class T> auto count_fields(Count<1>) -> decltype(void(T{{}}), Count<1>{});
template <class T> auto count_fields(Count<0>) -> Count<0>;
// clang-format on

template <class Derived>
struct AnyBaseOf {
  template <
      class Base,
      std::enable_if_t<std::is_base_of_v<Base, Derived> && !std::is_same_v<Base, Derived>, int> = 0>
  operator Base() const;  // NOLINT(*explicit*)
};

template <class T, class = void>
inline constexpr bool has_base = false;
template <class T>
inline constexpr bool has_base<T, std::void_t<decltype(T{AnyBaseOf<T>{}})>> = true;

/// The number of members of an aggregate struct with no base and at most `most_fields`; else 0.
template <class T>
constexpr int field_count() {
  if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>) {
    return has_base<T> ? 0 : decltype(count_fields<T>(Count<most_fields + 1>{}))::value;
  } else {
    return 0;
  }
}

template <class T>
inline constexpr int fields_of = field_count<std::remove_const_t<T>>();

/// Returns `function(record.first_member, record.second_member, ...)`.
template <class Record, class Function>
PAIRFOLD_INLINE auto apply_to_fields(Record& record, const Function& function) {
  constexpr int count = fields_of<Record>;
  static_assert(count > 0, "this needs a plain struct of 1 to 8 members, with no base class");
  // clang-format off
  if constexpr (count == 1) { auto& [a] = record; return function(a); }
  else if constexpr (count == 2) { auto& [a, b] = record; return function(a, b); }
  else if constexpr (count == 3) { auto& [a, b, c] = record; return function(a, b, c); }
  else if constexpr (count == 4) { auto& [a, b, c, d] = record; return function(a, b, c, d); }
  else if constexpr (count == 5) { auto& [a, b, c, d, e] = record; return function(a, b, c, d, e); }
  else if constexpr (count == 6) { auto& [a, b, c, d, e, f] = record; return function(a, b, c, d, e, f); }
  else if constexpr (count == 7) { auto& [a, b, c, d, e, f, g] = record; return function(a, b, c, d, e, f, g); }
  else { auto& [a, b, c, d, e, f, g, h] = record; return function(a, b, c, d, e, f, g, h); }
  // clang-format on
}

template <std::size_t I, class T>
struct Slot {
  T item;
};

template <class Positions, class... Ts>
struct Slots;

template <std::size_t... I, class... Ts>
struct Slots<std::index_sequence<I...>, Ts...> : Slot<I, Ts>... {
  /// Returns `function(items...)`.
  template <class Function>
  PAIRFOLD_INLINE auto apply(const Function& function) const {
    return function(static_cast<const Slot<I, Ts>&>(*this).item...);
  }
  template <class Function>
  PAIRFOLD_INLINE auto apply(const Function& function) {
    return function(static_cast<Slot<I, Ts>&>(*this).item...);
  }
};

/// A tuple that device code can use, and that is left uninitialised by default.
template <class... Ts>
using Tuple = Slots<std::index_sequence_for<Ts...>, Ts...>;

}  // namespace pairfold::detail
