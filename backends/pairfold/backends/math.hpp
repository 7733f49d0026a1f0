// Each elementary function by the fastest means of the processor that runs it.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include <pairfold/backends/compiler.hpp>
#include <pairfold/backends/polynomial_math.hpp>

#if defined(PAIRFOLD_DEVICE_CODE) && defined(KOKKOS_ENABLE_CUDA)
#define PAIRFOLD_CUDA_INTRINSICS
#endif

namespace pairfold::backends {

#if defined(PAIRFOLD_CUDA_INTRINSICS)

PAIRFOLD_INLINE float exp(float x) { return ::expf(x); }
PAIRFOLD_INLINE double exp(double x) { return ::exp(x); }
PAIRFOLD_INLINE float log(float x) { return __logf(x); }
PAIRFOLD_INLINE double log(double x) { return ::log(x); }
PAIRFOLD_INLINE float rsqrt(float x) { return ::rsqrtf(x); }
PAIRFOLD_INLINE double rsqrt(double x) { return ::rsqrt(x); }

/// For |turns| <= 1/2, the range in which the special function unit is accurate.
PAIRFOLD_INLINE SinCos<float> sincos_half_turn(float turns) {
  SinCos<float> result{};
  __sincosf(6.28318531F * turns, &result.sin, &result.cos);
  return result;
}

/// GPUs have no unit for this in double.
PAIRFOLD_INLINE SinCos<double> sincos_half_turn(double turns) {
  return polynomial::sincos_half_turn(turns);
}

#else

using polynomial::exp;
using polynomial::log;
using polynomial::sincos_half_turn;

template <class Real>
PAIRFOLD_INLINE Real rsqrt(Real x) {
  return 1 / std::sqrt(x);
}

#endif

/// exp(rate x) below overflow, in two thirds of the time of `exp`. It is 1 at 0, and 0 instead
/// of a subnormal number. Its error, 2e-7 in float and 2e-14 in double, is about what the rounding
/// of a Gaussian's argument costs anyway.
template <class Real>
class Decay {
 public:
  explicit Decay(double rate)
      : rate_(static_cast<Real>(
            std::min<double>(rate / std::log(2.0), std::numeric_limits<Real>::max()))),
        floor_(-polynomial::Format<Real>::bias / rate_) {}

  PAIRFOLD_INLINE Real operator()(Real x) const {
#if defined(PAIRFOLD_CUDA_INTRINSICS)
    if constexpr (std::is_same_v<Real, float>) return ::exp2f(rate_ * x);
#endif
    return polynomial::exp2_falling(x, rate_, floor_);
  }

 private:
  Real rate_;  // in base 2
  Real floor_;
};

}  // namespace pairfold::backends
