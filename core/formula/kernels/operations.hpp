// The function that each operation stands for.
#pragma once

#include "formula/language/operation.hpp"
#include "functions.hpp"

namespace pairfold::formula {

/// Hands the function to whichever of the three takes its number of operands.
template <class Real, class OfOne, class OfTwo, class OfThree>
PAIRFOLD_INLINE void with_function(Op op, const OfOne& of_one, const OfTwo& of_two,
                                   const OfThree& of_three) {
  // clang-format off
  switch (op) {
    case Op::abs: return of_one([](Real a) { return std::abs(a); });
    case Op::sqrt: return of_one([](Real a) { return std::sqrt(a); });
    case Op::inverse: return of_one([](Real a) { const Real r = 1 / a; return a == 0 ? a : r; });
    case Op::exp: return of_one([](Real a) { return pairfold::exp(a); });
    case Op::expm1: return of_one([](Real a) { return math::expm1(a); });
    case Op::log: return of_one([](Real a) { return pairfold::log(a); });
    case Op::log1p: return of_one([](Real a) { return math::log1p(a); });
    case Op::log2: return of_one([](Real a) { return std::log2(a); });
    case Op::log10: return of_one([](Real a) { return std::log10(a); });
    case Op::sin: return of_one([](Real a) { return pairfold::sincos(a).sin; });
    case Op::cos: return of_one([](Real a) { return pairfold::sincos(a).cos; });
    case Op::tanh: return of_one([](Real a) { return math::tanh(a); });
    case Op::erf: return of_one([](Real a) { return std::erf(a); });
    case Op::erfc: return of_one([](Real a) { return std::erfc(a); });
    case Op::floor: return of_one([](Real a) { return std::floor(a); });
    case Op::round: return of_one([](Real a) { return math::round(a); });
    case Op::add: return of_two([](Real a, Real b) { return a + b; });
    case Op::subtract: return of_two([](Real a, Real b) { return a - b; });
    case Op::multiply: return of_two([](Real a, Real b) { return a * b; });
    case Op::divide: return of_two([](Real a, Real b) { return a / b; });
    case Op::mask: return of_two([](Real a, Real b) { const Real p = a * b; return a == 0 ? a : p; });
    case Op::power: return of_two([](Real a, Real b) { return std::pow(a, b); });
    case Op::quick_power: return of_two([](Real a, Real b) { return math::power(a, b); });
    case Op::atan2: return of_two([](Real a, Real b) { return math::atan2(a, b); });
    case Op::min: return of_two([](Real a, Real b) { return math::min(a, b); });
    case Op::max: return of_two([](Real a, Real b) { return math::max(a, b); });
    case Op::less: return of_two([](Real a, Real b) { return a < b ? Real{1} : Real{0}; });
    case Op::less_equal: return of_two([](Real a, Real b) { return a <= b ? Real{1} : Real{0}; });
    case Op::equal: return of_two([](Real a, Real b) { return a == b ? Real{1} : Real{0}; });
    case Op::exp_of_product: return of_two([](Real a, Real b) { return pairfold::exp(a * b); });
    case Op::select: return of_three([](Real a, Real b, Real c) { return a != 0 ? b : c; });
    case Op::multiply_add: return of_three([](Real a, Real b, Real c) { return backends::multiply_add(a, b, c); });
    default: return;
  }
  // clang-format on
}

}  // namespace pairfold::formula
