// A user's equation behind one interface, whichever functions and arguments it has.
#pragma once

#include <type_traits>

#include <pairfold/trajectories.hpp>
#include <pairfold/vec.hpp>

namespace pairfold {

/// Which member an equation is being evaluated for: its row in `start`.
struct Member {
  Index index;
};

namespace detail::picard {

/// Where a force is wanted.
template <class Real, int D>
struct Node {
  double t;
  Vec<Real, D> x;
  Vec<Real, D> v;
  Member member;
};

struct ForceOf {
  template <class Equation, class... Arguments>
  PAIRFOLD_INLINE auto operator()(const Equation& equation, const Arguments&... arguments) const
      -> decltype(equation(arguments...)) {
    return equation(arguments...);
  }
};

struct CorrectionOf {
  template <class Equation, class... Arguments>
  PAIRFOLD_INLINE auto operator()(const Equation& equation, const Arguments&... arguments) const
      -> decltype(equation.correction(arguments...)) {
    return equation.correction(arguments...);
  }
};

struct EventsOf {
  template <class Equation, class... Arguments>
  PAIRFOLD_INLINE auto operator()(const Equation& equation, const Arguments&... arguments) const
      -> decltype(equation.events(arguments...)) {
    return equation.events(arguments...);
  }
};

// Functions are found by name, so that one with the wrong arguments is an error and is not ignored.
// A name is ambiguous in Both<Equation> exactly if the equation has it too.
struct OptionalNames {
  int correction, events, stops, central_mu, packed_correction;
};
template <class Equation>
struct Both : Equation, OptionalNames {};

// clang-format off
template <class E, class = void> inline constexpr bool has_correction = true;
template <class E> inline constexpr bool has_correction<E, std::void_t<decltype(&Both<E>::correction)>> = false;
template <class E, class = void> inline constexpr bool has_packed_correction = true;
template <class E> inline constexpr bool has_packed_correction<E, std::void_t<decltype(&Both<E>::packed_correction)>> = false;
template <class E, class = void> inline constexpr bool has_events = true;
template <class E> inline constexpr bool has_events<E, std::void_t<decltype(&Both<E>::events)>> = false;
template <class E, class = void> inline constexpr bool has_stops = true;
template <class E> inline constexpr bool has_stops<E, std::void_t<decltype(&Both<E>::stops)>> = false;
template <class E, class = void> inline constexpr bool has_mu = true;
template <class E> inline constexpr bool has_mu<E, std::void_t<decltype(&Both<E>::central_mu)>> = false;
template <class E, class = void> inline constexpr bool has_mu_per_member = false;
template <class E> inline constexpr bool has_mu_per_member<E, std::void_t<decltype(std::declval<const E&>().central_mu(Member{}))>> = true;
// clang-format on

template <class Equation, class Scalar, int Dimension, int Order>
struct System {
  using Real = Scalar;
  using Vector = Vec<Real, Dimension>;
  static constexpr int order = Order;
  /// It is 0 in a system whose dimension is known only at run time.
  static constexpr int fixed_dimension = Dimension;
  PAIRFOLD_INLINE static constexpr int dimension() { return Dimension; }
  PAIRFOLD_INLINE static constexpr int work_rows() { return 0; }

  template <class Function, class... Rest>
  static constexpr bool accepts = std::is_invocable_v<Function, Equation, double, Vector, Rest...>;
  template <class Function>
  static constexpr bool takes_velocity = Order == 2 && (accepts<Function, Vector> ||
                                                        accepts<Function, Vector, Member>);

  /// The equation of `propagate` evaluates its correction on whole packs of nodes. It has a
  /// surface, impulses and a transition matrix, and knows where its force is not smooth.
  static constexpr bool built_in = has_packed_correction<Equation>;
  static constexpr bool corrected = has_correction<Equation> || built_in;
  static constexpr bool eventful = has_events<Equation>;
  static constexpr bool orbital = has_mu<Equation> && Order == 2;
  static constexpr bool needs_velocity = takes_velocity<ForceOf>;

  Equation equation;
  bool uses_correction = corrected;
  bool uses_events = eventful;
  /// The cost of a segment, in segments of a simple force. It shortens launches.
  int cost = 1;
  bool correction_takes_velocity = takes_velocity<CorrectionOf>;

  template <class Function>
  PAIRFOLD_INLINE auto call(const Node<Real, Dimension>& node) const {
    return call<Function>(node.t, node.x, node.v, node.member);
  }

  template <class Function>
  PAIRFOLD_INLINE auto call(double t, const Vector& x, [[maybe_unused]] const Vector& v,
                            [[maybe_unused]] Member member) const {
    if constexpr (Order == 2 && accepts<Function, Vector, Member>) {
      return Function{}(equation, t, x, v, member);
    } else if constexpr (Order == 2 && accepts<Function, Vector>) {
      return Function{}(equation, t, x, v);
    } else if constexpr (accepts<Function, Member>) {
      return Function{}(equation, t, x, member);
    } else {
      static_assert(accepts<Function>,
                    "an equation's functions are const and take (double t, Vec<Real, D> x), then "
                    "optionally v (second order only), then optionally a Member");
      return Function{}(equation, t, x);
    }
  }

  PAIRFOLD_INLINE auto events(double t, const Vector& x, const Vector& v, Member member) const {
    if constexpr (std::is_arithmetic_v<decltype(call<EventsOf>(t, x, v, member))>) {
      return Vec<Real, 1>{static_cast<Real>(call<EventsOf>(t, x, v, member))};
    } else {
      return call<EventsOf>(t, x, v, member);
    }
  }

  PAIRFOLD_INLINE bool stops([[maybe_unused]] const Crossing& crossing) const {
    if constexpr (has_stops<Equation>) {
      return equation.stops(crossing);
    } else {
      return false;
    }
  }

  PAIRFOLD_INLINE Real central_mu([[maybe_unused]] Member member) const {
    if constexpr (has_mu_per_member<Equation>) {
      return equation.central_mu(member);
    } else {
      return equation.central_mu();
    }
  }
};

template <class System>
constexpr int count_events() {
  if constexpr (System::eventful) {
    return sizeof(std::declval<System>().events(0, {}, {}, {})) / sizeof(typename System::Real);
  } else {
    return 0;
  }
}
template <class System>
inline constexpr int event_count = count_events<System>();

/// How many factors of gravity's gradient an orbit needs. Only `propagate` knows its body's bulge.
template <class System>
inline constexpr int gradient_rows = System::built_in  ? 4
                                     : System::orbital ? 2
                                                       : 0;

/// How many neighbouring components share a scale of error. Those of an orbit's x are one vector.
template <class System>
inline constexpr int group_size = System::orbital ? System::fixed_dimension : 1;

}  // namespace detail::picard
}  // namespace pairfold
