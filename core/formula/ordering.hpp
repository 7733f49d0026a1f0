// The orders in which a pass takes its items.
#pragma once

#include <numeric>

#include <pairfold/detail/curve.hpp>
#include <pairfold/math.hpp>
#include <pairfold/reducers.hpp>

namespace pairfold::formula {

/// The box that holds most of a sample of the points.
template <class Real>
struct FindCore {
  static constexpr int samples = 32;
  static constexpr int spared = 3;  // at each end

  Span<Real, 2> table;
  Span<double, 2> core;  // axis, low and high

  KOKKOS_FUNCTION void operator()(std::int64_t d) const {
    const auto sample = [&](int n) { return table(n * table.extent(0) / samples, d); };
    core(d, 0) = core(d, 1) = 0;
    for (int n = 0; n < samples; ++n) {
      int rank = 0;
      for (int m = 0; m < samples; ++m) {
        rank += sample(m) < sample(n) || (sample(m) == sample(n) && m < n) ? 1 : 0;
      }
      if (rank == spared) core(d, 0) = sample(n);
      if (rank == samples - 1 - spared) core(d, 1) = sample(n);
    }
  }
};

/// A row of a table with three columns, for every `step`-th item. Away from the core it grows only
/// as a logarithm, so that a stray point does not take all of a curve's resolution.
template <class Real>
struct PositionIn {
  Span<Real, 2> table;
  Span<double, 2> core;
  Span<const Index, 1> order = {};
  Index step = 1;

  PAIRFOLD_INLINE Vec<double, 3> operator()(Index number) const {
    const auto item = detail::smaller<std::int64_t>(number * step + step / 2, table.extent(0) - 1);
    const std::int64_t row = order.size() > 0 ? order(item) : item;
    double reach = 0;
    for (int d = 0; d < 3; ++d) reach = detail::larger(reach, 4 * (core(d, 1) - core(d, 0)));
    return Vec<double, 3>::from([&](int d) {
      const double x = table(row, d) - detail::FiniteOrZero{}(core(d, 0));
      if (!(reach > 0 && std::abs(x) > reach)) return x;
      return std::copysign(reach * (1 + pairfold::log(std::abs(x) / reach)), x);
    });
  }
};

template <class ExecutionSpace, class Real>
PositionIn<Real> positions_in(const ExecutionSpace& space, Arena& arena, Span<Real, 2> table) {
  const auto core = arena.take<double>(3, 2);
  detail::for_each("pairfold::formula::core", space, 3, FindCore<Real>{table, core});
  return {table, core};
}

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
