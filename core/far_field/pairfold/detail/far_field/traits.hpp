// Reads positions and weights from a formula's items, by its traits or else by the items' types.
#pragma once

#include <type_traits>
#include <utility>

#include <pairfold/detail/far_field/interface.hpp>
#include <pairfold/detail/fields.hpp>

namespace pairfold {

/// What a formula's `source_extent` returns: all points within `radius` of the straight line from
/// `start` to `end`. The formula is smooth outside it.
template <class Real, int D>
struct Capsule {
  Vec<Real, D> start;
  Vec<Real, D> end;
  Real radius;
};

namespace detail::far_field {

template <class, template <class...> class Expression, class... Ts>
inline constexpr bool detected = false;
template <template <class...> class Expression, class... Ts>
inline constexpr bool detected<std::void_t<Expression<Ts...>>, Expression, Ts...> = true;
template <template <class...> class Expression, class... Ts>
inline constexpr bool compiles = detected<void, Expression, Ts...>;

template <class Formula, class Target>
using TargetPosition =
    decltype(std::declval<const Formula&>().target_position(std::declval<Target>()));
template <class Formula, class Source>
using SourceExtent = decltype(std::declval<const Formula&>().source_extent(std::declval<Source>()));
template <class Formula>
using Softening = decltype(std::declval<const Formula&>().softening());
template <class Formula>
using LinearInWeight = std::enable_if_t<Formula::linear_in_weight>;
template <class Source>
using PointMember = decltype(Source::point);

/// The real numbers in a position, a weight or a value.
template <class T>
struct Scalars {
  static_assert(std::is_floating_point_v<T>,
                "with a tolerance, positions, weights and values are real or complex numbers, or "
                "Vecs of them; other items need target_position and target_at, or source_extent");
  using Real = T;
  static constexpr int count = 1;

  PAIRFOLD_INLINE static double get(const T& x, int /*c*/) { return x; }
  template <class Function>
  PAIRFOLD_INLINE static T from(const Function& scalar, int first = 0) {
    return static_cast<T>(scalar(first));
  }
};

template <class T>
struct Scalars<Complex<T>> {
  using Real = T;
  static constexpr int count = 2;

  PAIRFOLD_INLINE static double get(const Complex<T>& z, int c) {
    return c == 0 ? z.real() : z.imag();
  }
  template <class Function>
  PAIRFOLD_INLINE static Complex<T> from(const Function& scalar, int first = 0) {
    return {static_cast<T>(scalar(first)), static_cast<T>(scalar(first + 1))};
  }
};

template <class T, int D>
struct Scalars<Vec<T, D>> {
  using Part = Scalars<T>;
  using Real = typename Part::Real;
  static constexpr int count = D * Part::count;

  PAIRFOLD_INLINE static double get(const Vec<T, D>& v, int c) {
    return Part::get(v[c / Part::count], c % Part::count);
  }
  template <class Function>
  PAIRFOLD_INLINE static Vec<T, D> from(const Function& scalar, int first = 0) {
    return Vec<T, D>::from([&](int d) { return Part::from(scalar, first + d * Part::count); });
  }
};

template <class T>
PAIRFOLD_INLINE void write_column(Span<double, 2> table, std::int64_t column, const T& value) {
  unroll<Scalars<T>::count>([&](int c) { table(c, column) = Scalars<T>::get(value, c); });
}

template <class T>
PAIRFOLD_INLINE T read_column(Span<double, 2> table, std::int64_t column) {
  return Scalars<T>::from([&](int c) { return table(c, column); });
}

template <class Position>
PAIRFOLD_INLINE void write_position(Span<double, 2> table, std::int64_t row, int column,
                                    const Position& position) {
  constexpr int axes = Scalars<Position>::count;
  static_assert(axes <= 3, "with a tolerance, a position has 1, 2 or 3 coordinates");
  unroll<axes>([&](int d) { table(row, column + d) = Scalars<Position>::get(position, d); });
  for (int d = axes; d < 3; ++d) table(row, column + d) = 0;
}

template <class Position>
PAIRFOLD_INLINE Position narrowed(const Point& x) {
  return Scalars<Position>::from([&](int d) { return x[d]; });
}

template <class Formula, class Target>
PAIRFOLD_INLINE auto position_of([[maybe_unused]] const Formula& formula, const Target& target) {
  if constexpr (compiles<TargetPosition, Formula, Target>) {
    return formula.target_position(target);
  } else {
    return target;
  }
}

template <class Formula, class Target>
using PositionOf = decltype(position_of(std::declval<Formula>(), std::declval<Target>()));

template <class Target, class Formula>
PAIRFOLD_INLINE Target proxy_target([[maybe_unused]] const Formula& formula, const Point& x) {
  const auto position = narrowed<PositionOf<Formula, Target>>(x);
  if constexpr (compiles<TargetPosition, Formula, Target>) {
    return formula.target_at(position);
  } else {
    return position;
  }
}

template <class Formula, class Source>
PAIRFOLD_INLINE void write_extent(Span<double, 2> table, std::int64_t row,
                                  [[maybe_unused]] const Formula& formula, const Source& source) {
  if constexpr (compiles<SourceExtent, Formula, Source>) {
    const auto capsule = formula.source_extent(source);
    write_position(table, row, start_column, capsule.start);
    write_position(table, row, end_column, capsule.end);
    table(row, radius_column) = capsule.radius;
  } else if constexpr (compiles<PointMember, Source>) {
    write_position(table, row, start_column, source.point);
  } else {
    write_position(table, row, start_column, source);
  }
}

template <class Formula, class Source>
constexpr int weight_count() {
  if constexpr (compiles<LinearInWeight, Formula>) {
    static_assert(!compiles<SourceExtent, Formula, Source> && fields_of<Source> == 2,
                  "linear_in_weight needs sources that are a `point` and then a `weight`");
    return Scalars<decltype(Source::weight)>::count;
  } else {
    return 0;
  }
}

}  // namespace detail::far_field
}  // namespace pairfold
