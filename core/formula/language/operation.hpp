#pragma once

#include <cstdint>

namespace pairfold::formula {

/// What a formula comes down to: operations on single real numbers. They are in the order of their
/// numbers of operands, which are a, b and c.
enum class Op : std::uint8_t {
  constant,
  input,  ///< one number of a variable
  index,  ///< of the target or of the source

  abs,
  sqrt,
  inverse,  ///< 1 / a, but 0 at 0
  exp,
  expm1,
  log,
  log1p,
  log2,
  log10,
  sin,
  cos,
  tanh,
  erf,
  erfc,
  floor,
  round,

  add,
  subtract,
  subtract_from,  ///< b - a
  multiply,
  divide,
  mask,  ///< a b, but 0 where a is 0 whatever b is
  power,
  atan2,
  min,
  max,
  less,
  less_equal,
  equal,
  exp_of_product,
  quick_power,        ///< It vectorises, but is not exact for whole numbers.
  expanded_distance,  ///< b - 2 a, from a dot product and the sum of two squared norms

  select,  ///< b where a is not 0, and else c
  multiply_add,

  // Sums over a list of terms, each of which has a number of the target and one of the source.
  distance,  ///< of their squared differences
  dot
};

/// Not counting a list of terms.
constexpr int operand_count(Op op) {
  if (op < Op::abs || op >= Op::distance) return 0;
  return op < Op::add ? 1 : op < Op::select ? 2 : 3;
}

}  // namespace pairfold::formula
