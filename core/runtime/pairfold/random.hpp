// Random numbers written where the array lives. They depend on the seed and the shape, and not on
// the layout or the number of threads.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include <pairfold/detail/checks.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/detail/scramble.hpp>
#include <pairfold/math.hpp>

namespace pairfold {
namespace detail {

/// Draw number `count` of a seed's stream, in [0, 1).
template <class Real>
KOKKOS_FUNCTION Real unit_draw(std::uint64_t seed, std::uint64_t count) {
  constexpr int digits = sizeof(Real) == 4 ? 24 : 53;
  const std::uint64_t bits = scramble(scramble(seed) + (count + 1) * 0x9e3779b97f4a7c15);
  return static_cast<Real>(bits >> (64 - digits)) / static_cast<Real>(std::uint64_t{1} << digits);
}

struct UniformDraw {
  std::uint64_t seed;
  double low;
  double high;

  template <class Real>
  KOKKOS_FUNCTION void operator()(Real& x, std::uint64_t count) const {
    x = static_cast<Real>(low + (high - low) * unit_draw<Real>(seed, count));
    if (x >= static_cast<Real>(high)) x = static_cast<Real>(low);  // rounding reached the open end
  }
};

struct NormalDraw {
  std::uint64_t seed;
  double mean;
  double deviation;

  template <class Real>
  KOKKOS_FUNCTION void operator()(Real& x, std::uint64_t count) const {
    const double radius = std::sqrt(-2 * pairfold::log(1 - unit_draw<double>(seed, 2 * count)));
    const double cosine = sincos_turns(unit_draw<double>(seed, 2 * count + 1)).cos;
    x = static_cast<Real>(mean + deviation * radius * cosine);
  }
};

template <class T, int Rank, class Draw>
struct RandomFill {
  Span<T, Rank> array;
  Draw draw;

  KOKKOS_FUNCTION void operator()(std::int64_t position) const {
    T& element = element_at(array, position);
    if constexpr (std::is_floating_point_v<T>) {
      draw(element, position);
    } else {
      draw(element.real(), 2 * position);
      draw(element.imag(), 2 * position + 1);
    }
  }
};

template <class ExecutionSpace, class T, int Rank, class Draw>
void fill(const Call& call, const ExecutionSpace& space, const Span<T, Rank>& array,
          const Draw& draw) {
  call.require_reach("array", array.reach().template includes<ExecutionSpace>(),
                     ExecutionSpace::name());
  for_each(call.name(), space, array.size(), RandomFill<T, Rank, Draw>{array, draw});
}

}  // namespace detail

/// Fills a real or complex array of any rank with numbers spread evenly over [low, high).
template <class ExecutionSpace, class Array>
void fill_uniform(const ExecutionSpace& space, const Array& array, std::uint64_t seed,
                  double low = 0, double high = 1) {
  const detail::Call call("pairfold::fill_uniform");
  call.require("low", low, true, "finite");
  call.require("high", high, high >= low, "at least low");
  detail::fill(call, space, Span(array), detail::UniformDraw{seed, low, high});
}

/// Fills a real or complex array of any rank with normally distributed numbers.
template <class ExecutionSpace, class Array>
void fill_normal(const ExecutionSpace& space, const Array& array, std::uint64_t seed,
                 double mean = 0, double deviation = 1) {
  const detail::Call call("pairfold::fill_normal");
  call.require("mean", mean, true, "finite");
  call.require("deviation", deviation, deviation >= 0, "at least 0");
  detail::fill(call, space, Span(array), detail::NormalDraw{seed, mean, deviation});
}

}  // namespace pairfold
