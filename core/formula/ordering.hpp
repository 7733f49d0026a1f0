// The orders in which a pass takes its items.
#pragma once

#include <numeric>

#include <pairfold/detail/curve.hpp>

namespace pairfold::formula {

/// A row of a table with three columns, for every `step`-th item.
template <class Real>
struct PositionIn {
  Span<Real, 2> table;
  Span<const Index, 1> order = {};
  Index step = 1;

  PAIRFOLD_INLINE Vec<double, 3> operator()(Index number) const {
    const auto item = detail::smaller<std::int64_t>(number * step + step / 2, table.extent(0) - 1);
    const std::int64_t row = order.size() > 0 ? order(item) : item;
    return Vec<double, 3>::from([&](int d) { return table(row, d); });
  }
};

template <class Real>
struct BoundsIn {
  Span<Real, 2> table;

  PAIRFOLD_INLINE detail::Bounds<Real, 3> operator()(Index /*problem*/, Index j) const {
    return detail::bounds_of(Ball<Real, 3>{{table(j, 0), table(j, 1), table(j, 2)}, 0});
  }
};

inline Span<const Index, 1> order_of(const detail::Curve& curve) {
  return {&curve.points.data()->index,
          {curve.points.size()},
          {sizeof(detail::CurvePoint) / sizeof(Index)},
          curve.points.reach()};
}

struct FindOnCurve {
  Span<detail::CurvePoint, 1> curve;
  Span<detail::CurvePoint, 1> sought;
  Span<Index, 1> places;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    std::int64_t low = 0;
    for (std::int64_t high = curve.size() - 1; low < high;) {
      const std::int64_t middle = (low + high) / 2;
      if (curve(middle).key < sought(number).key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    places(number) = static_cast<Index>(low);
  }
};

/// Where some positions would stand on another set's curve.
template <class ExecutionSpace, class Position>
Span<Index, 1> places_on(const ExecutionSpace& space, Arena& arena, const detail::Curve& curve,
                         const Position& position, std::int64_t count, int axes) {
  const auto keys = arena.take<detail::CurvePoint>(count);
  const auto places = arena.take<Index>(count);
  detail::for_each(
      "pairfold::formula::keys", space, count,
      detail::FindKeys<Position>{position, axes, detail::shared_by_all(curve.box), keys});
  detail::for_each("pairfold::formula::places", space, count,
                   FindOnCurve{curve.points, keys, places});
  return places;
}

struct StepThrough {
  Span<Index, 1> order;
  std::int64_t step;

  KOKKOS_FUNCTION void operator()(std::int64_t j) const {
    order(j) = static_cast<Index>(j * step % order.size());
  }
};

/// In a sorted order, every other source would enter a list of the least. Steps of the golden ratio
/// sample all parts early.
template <class ExecutionSpace>
Span<const Index, 1> scattered_order(const ExecutionSpace& space, Arena& arena, Index count) {
  auto step = static_cast<std::int64_t>(0.618034 * count) + 1;
  while (std::gcd(step, std::int64_t{count}) > 1) ++step;
  const auto order = arena.take<Index>(count);
  detail::for_each("pairfold::formula::scatter", space, count, StepThrough{order, step});
  return order;
}

}  // namespace pairfold::formula
