// How pairfold::reduce folds one target's values into its result.
//
// A reducer of your own is a copyable struct with four const KOKKOS_FUNCTION members:
//
//     State  start();                                   // the fold of no sources
//     void   add(State&, Value, Index source);          // called in the order of the sources
//     void   merge(State&, const State& later);         // appends the fold of later sources
//     Result finish(const State&);
//
// The fold must be associative. It need not be commutative.
#pragma once

#include <type_traits>

#include <pairfold/detail/extremes.hpp>
#include <pairfold/detail/sums.hpp>

namespace pairfold {

/// The sum of numbers, complex numbers or Vecs. Values of type bool are counted.
struct Sum {
  template <class Value>
  using For = detail::SumOf<std::conditional_t<std::is_same_v<Value, bool>, Index, Value>>;
};

/// The smallest value that is not NaN; infinity if there is none.
struct Min {
  template <class Value>
  using For = detail::ExtremeOf<Value, true>;
};

/// The largest value that is not NaN; minus infinity if there is none.
struct Max {
  template <class Value>
  using For = detail::ExtremeOf<Value, false>;
};

/// Min as an Indexed<Value>. The first source wins a tie; the index is -1 if no value is below
/// infinity.
struct ArgMin {
  template <class Value>
  using For = detail::ArgExtremeOf<Value, true>;
};

/// Max as an Indexed<Value>, in the same way.
struct ArgMax {
  template <class Value>
  using For = detail::ArgExtremeOf<Value, false>;
};

/// The K smallest values in rising order, as an Indexed<Vec<Value, K>, Vec<Index, K>>. Places left
/// over hold infinity and -1.
template <int K>
struct KSmallest {
  template <class Value>
  using For = detail::KSmallestOf<Value, K>;
};

/// ln sum exp(value), with no overflow or underflow.
struct LogSumExp {
  template <class Value>
  using For = detail::LogSumExpOf<Value>;
};

/// What a formula returns to SoftmaxSum. The value is a number, a complex number or a Vec.
template <class Real, class Value>
struct Scored {
  Real score;
  Value value;
};

/// sum exp(score) value / sum exp(score), with no overflow or underflow; zero if there are no
/// scores above minus infinity.
struct SoftmaxSum {
  template <class Value>
  using For = detail::SoftmaxSumOf<Value>;
};

namespace detail {

/// A reducer that does not care about blocks: each block continues the state.
template <class Reducer>
struct Unblocked : Reducer {
  template <class State>
  PAIRFOLD_INLINE State open(const State& state) const {
    return state;
  }
  template <class State>
  PAIRFOLD_INLINE void close(State& state, const State& block) const {
    state = block;
  }
};

template <class Reducer, class Value, class = void>
inline constexpr bool is_generic = false;
template <class Reducer, class Value>
inline constexpr bool
    is_generic<Reducer, Value, std::void_t<typename Reducer::template For<Value>>> = true;

template <class Reducer, class = void>
inline constexpr bool is_blocked = false;
template <class Reducer>
inline constexpr bool is_blocked<Reducer, std::void_t<decltype(&Reducer::close)>> = true;

/// The reducer that the kernel runs for values of one type.
template <class Value, class Reducer>
auto bind(const Reducer& reducer) {
  if constexpr (is_generic<Reducer, Value>) {
    return bind<Value>(typename Reducer::template For<Value>{});
  } else if constexpr (is_blocked<Reducer>) {
    return reducer;
  } else {
    return Unblocked<Reducer>{reducer};
  }
}

}  // namespace detail
}  // namespace pairfold
