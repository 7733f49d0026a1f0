// Elementary functions without branches, tables or calls, so that loops over them vectorise.
// The polynomials are minimax fits on the stated intervals.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include <pairfold/backends/compiler.hpp>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || __FINITE_MATH_ONLY__
#error "pairfold's math functions and sums give wrong answers under -ffast-math or -Ofast"
#endif

namespace pairfold::backends {

template <class Real>
inline constexpr Real infinity = std::numeric_limits<Real>::infinity();

template <class Real>
struct SinCos {
  Real sin;
  Real cos;
};

/// a b + c with the same rounding wherever it is written: fused if the hardware can.
template <class T>
PAIRFOLD_INLINE T multiply_add(T a, T b, T c) {
#if defined(PAIRFOLD_DEVICE_CODE) || defined(__FMA__) || defined(__ARM_FEATURE_FMA) || \
    defined(FP_FAST_FMA)
  if constexpr (std::is_floating_point_v<T>) {
    return std::fma(a, b, c);
  } else {
    return a * b + c;
  }
#else
  return a * b + c;
#endif
}

namespace polynomial {

template <class Real>
struct Format {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "pairfold's math functions take float or double");
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  static constexpr bool single = sizeof(Real) == 4;
  static constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
  static constexpr int bias = std::numeric_limits<Real>::max_exponent - 1;
  /// From here up to twice this, neighbouring values are neighbouring integers.
  static constexpr Real integers = static_cast<Real>(Bits{1} << fraction_bits);
  static constexpr Real smallest_normal = std::numeric_limits<Real>::min();
  static constexpr Real nan = std::numeric_limits<Real>::quiet_NaN();
  // The first part is short, so that its product with an exponent is exact.
  static constexpr Real ln2_high = single ? 0x1.62ep-1 : 0x1.62e42fefap-1;
  static constexpr Real ln2_low =
      static_cast<Real>(single ? 3.1946183e-05 : 1.6465949582897082e-12);
};

template <class To, class From>
PAIRFOLD_INLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to{};
  memcpy(&to, &from, sizeof to);
  return to;
}

/// c0 + c1 x + c2 x^2 + ...
template <class Real, class... Higher>
PAIRFOLD_INLINE Real horner([[maybe_unused]] Real x, double c0, Higher... higher) {
  if constexpr (sizeof...(Higher) == 0) {
    return static_cast<Real>(c0);
  } else {
    return horner(x, higher...) * x + static_cast<Real>(c0);
  }
}

/// (exp(r/2) - 1) / r for |r| <= ln 2
PAIRFOLD_INLINE float half_exp_series(float r) {
  return horner(r, 0.500000016, 0.124999986, 0.020833039, 2.60425014e-3, 2.61692624e-4,
                2.16307291e-5);
}

PAIRFOLD_INLINE double half_exp_series(double r) {
  const double r2 = r * r;  // two short chains keep the pipeline fuller than one long one
  const double even = horner(r2, 0.5, 0.020833333333332771, 2.6041666667343214e-4,
                             1.5500991747381847e-6, 5.3823489689460002e-9, 1.2202859743995079e-11);
  const double odd = horner(r2, 0.12500000000000031, 2.6041666666573564e-3, 2.1701388978733359e-5,
                            9.6880822638117066e-8, 2.6983447009551549e-10);
  return odd * r + even;
}

template <class Real>
struct Interval {
  Real low;
  Real high;
};

/// Outside these, exp is 0 or infinite.
template <class Real>
inline constexpr Interval<Real> exp_range{-Format<Real>::bias - 1, Format<Real>::bias + 1};

#if defined(PAIRFOLD_DEVICE_CODE)
template <class Real>
constexpr Interval<Real> exp_bounds(Real /*x*/) {
  return exp_range<Real>;
}
#else
// The values are hidden from GCC, which clamps to a variable with one instruction but to a constant
// with two.
extern const Interval<float> exp_bounds_float;
extern const Interval<double> exp_bounds_double;
inline Interval<float> exp_bounds(float /*x*/) { return exp_bounds_float; }
inline Interval<double> exp_bounds(double /*x*/) { return exp_bounds_double; }
#endif

/// The square of exp(x/2) = 2^n exp(r/2). The half never leaves the normal range, so the last
/// multiplication overflows or underflows gradually with no test for either.
template <class Real>
inline Real exp(Real x) {
  using F = Format<Real>;
  constexpr Real rounder = Real{1.5} * F::integers + F::bias;
  const Interval<Real> bounds = exp_bounds(x);
  const Real raised = x < bounds.low ? bounds.low : x;
  const Real bounded = bounds.high < raised ? bounds.high : raised;
  const Real biased = bounded * static_cast<Real>(0.72134752044448170) + rounder;
  const Real n = biased - rounder;
  const Real r = (bounded - n * (2 * F::ln2_high)) - n * (2 * F::ln2_low);
  const auto power = bit_cast<Real>(bit_cast<typename F::Bits>(biased) << F::fraction_bits);
  const Real half = (power * r) * half_exp_series(r) + power;
  return half * half;
}

/// 2^r for |r| <= 1/2
PAIRFOLD_INLINE float exp2_series(float r) {
  return horner(r, 1.0, 0.693146978, 0.240222421, 0.0555073376, 9.67151492e-3, 1.32647286e-3);
}

PAIRFOLD_INLINE double exp2_series(double r) {
  return horner(r, 1.0, 0.69314718055988515, 0.24022650695722788, 0.055504108668416169,
                9.6181291811731596e-3, 1.3333557625436009e-3, 1.5403440876913301e-4,
                1.5252990017253486e-5, 1.3258337219882985e-6, 1.014834345915801e-7);
}

/// 2^(rate x) from floor to overflow, where rate floor is minus the exponent's bias; 0 below that.
template <class Real>
PAIRFOLD_INLINE Real exp2_falling(Real x, Real rate, Real floor) {
  using F = Format<Real>;
  constexpr Real rounder = Real{1.5} * F::integers + F::bias;
  const Real bounded = x < floor ? floor : x;
  const Real biased = multiply_add(bounded, rate, rounder);
  const Real r = multiply_add(bounded, rate, rounder - biased);
  return exp2_series(r) * bit_cast<Real>(bit_cast<typename F::Bits>(biased) << F::fraction_bits);
}

/// (2 atanh(s) - 2 s) / s^3 as a function of z = s^2, for |s| <= 3 - 2 sqrt 2
PAIRFOLD_INLINE float atanh_series(float z) {
  return horner(z, 0.666667767, 0.399774956, 0.298730732);
}

PAIRFOLD_INLINE double atanh_series(double z) {
  return horner(z, 0.66666666666667349, 0.39999999999411093, 0.28571428743262698,
                0.22222198475977863, 0.18183569740425456, 0.15313903227988908, 0.14797507915423584);
}

/// x = 2^n (1 + f) with 1 + f within a factor sqrt 2 of 1, and ln(1 + f) = 2 atanh(f / (2 + f)).
template <class Real>
PAIRFOLD_INLINE Real log(Real x) {
  using F = Format<Real>;
  using Bits = typename F::Bits;
  const bool subnormal = x < F::smallest_normal;
  const Real normal = subnormal ? x * F::integers : x;
  const Bits lowest = bit_cast<Bits>(static_cast<Real>(0.70710678118654752));
  const Bits bits = bit_cast<Bits>(normal) + (bit_cast<Bits>(Real{1}) - lowest);
  const Real biased = bit_cast<Real>((bits >> F::fraction_bits) | bit_cast<Bits>(F::integers));
  const Real n = biased - (F::integers + F::bias) - (subnormal ? Real{F::fraction_bits} : Real{0});
  const Real f = bit_cast<Real>((bits & ((Bits{1} << F::fraction_bits) - 1)) + lowest) - 1;
  const Real s = f / (2 + f);
  const Real z = s * s;
  // 2 s = f - s f, which leaves the rounding of s in the small term only.
  const Real result = n * F::ln2_high + (f + (s * (z * atanh_series(z) - f) + n * F::ln2_low));
  const Real positive = x < infinity<Real> ? result : x;
  const Real other = x == 0 ? -infinity<Real> : F::nan;
  return x > 0 ? positive : other;
}

/// sin(2 pi t) and cos(2 pi t) for |t| <= 1/4
PAIRFOLD_INLINE SinCos<float> sincos_series(float t) {
  const float z = t * t;
  return {t * horner(z, 6.28318527, -41.3416775, 81.6022312, -76.5749922, 39.710918),
          horner(z, 1.0, -19.7391821, 64.9352215, -85.2540074, 56.3406476)};
}

PAIRFOLD_INLINE SinCos<double> sincos_series(double t) {
  const double z = t * t;
  return {t * horner(z, 6.2831853071795856, -41.341702240398021, 81.605249275512841,
                     -76.705859683290867, 42.058689667356225, -15.094499474842734,
                     3.8172886391124501, -0.69215692551126318),
          horner(z, 1.0, -19.73920880217871, 64.939394022664711, -85.456817206058525,
                 60.244641317372688, -26.426254195385794, 7.9034647261582763, -1.7132389566270126,
                 0.27202356779646477)};
}

/// For |t| <= 1/2. The nearest half turn is taken off, which changes both signs if it is not 0.
template <class Real>
PAIRFOLD_INLINE SinCos<Real> sincos_half_turn(Real t) {
  using Bits = typename Format<Real>::Bits;
  constexpr Real rounder = Real{0.75} * Format<Real>::integers;  // its neighbours are 1/2 away
  const Real biased = t + rounder;
  const Bits sign = bit_cast<Bits>(biased) << (8 * sizeof(Real) - 1);
  const SinCos<Real> near = sincos_series(t - (biased - rounder));
  return {bit_cast<Real>(bit_cast<Bits>(near.sin) ^ sign),
          bit_cast<Real>(bit_cast<Bits>(near.cos) ^ sign)};
}

}  // namespace polynomial
}  // namespace pairfold::backends
