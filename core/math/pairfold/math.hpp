// Elementary functions for formulas, in float and double. They vectorise on CPUs, where those of
// <cmath> do not, and use the special function units on GPUs. docs/guides/engine.md has their error
// bounds.
#pragma once

#include <cmath>

#include <pairfold/backends/math.hpp>

namespace pairfold {

/// A struct of `sin` and `cos`.
using backends::SinCos;

template <class Real>
PAIRFOLD_INLINE Real exp(Real x) {
  return backends::exp(x);
}

template <class Real>
PAIRFOLD_INLINE Real log(Real x) {
  return backends::log(x);
}

/// 1 / sqrt(x)
template <class Real>
PAIRFOLD_INLINE Real rsqrt(Real x) {
  return backends::rsqrt(x);
}

/// The sine and cosine of 2 pi `turns`. Whole turns are removed exactly, however many there are.
template <class Real>
PAIRFOLD_INLINE SinCos<Real> sincos_turns(Real turns) {
  return backends::sincos_half_turn(turns - std::rint(turns));
}

/// The sine and cosine of an angle in radians.
template <class Real>
PAIRFOLD_INLINE SinCos<Real> sincos(Real radians) {
  // 1 / (2 pi) in two parts, which gives the number of turns to twice the working precision.
  constexpr auto high = static_cast<Real>(0.15915494309189535);
  constexpr auto low = static_cast<Real>((0.15915494309189535 - high) - 9.839338337591243e-18);
  const Real fraction = std::fma(radians, high, -std::rint(radians * high));
  return sincos_turns(radians * low + fraction);
}

}  // namespace pairfold
