#pragma once

#include <cstdint>

#include "formula/language/operation.hpp"

namespace pairfold::formula {

/// Each step works on a block: a tile of targets by a few sources. A slot holds a number for each
/// of its pairs. What varies only with the target, or only with the source, is worked out before,
/// as a column of their tables.
enum class Step : std::uint8_t {
  apply,  ///< out = op(in...)

  // These fill a table. Their block is a tile of its items.
  fill,    ///< out = value
  load,    ///< out = part `count` of component `column` of variable `source`
  number,  ///< out = the item's index
  store,   ///< `column` = in

  // t and s are the target's and the source's columns from `column` and `source` on.
  broadcast,          ///< out = s
  apply_with_source,  ///< out = op(in..., s)
  distance,           ///< out = the sum of `count` squares of t - s
  length,             ///< the root of that
  dot,                ///< out = the sum of `count` products t s
  expanded_distance,  ///< the same as `distance`, from the dot product and the norms that are `in`

  // These fold the block into accumulators, from `accumulator` on. The first two multiply by `op`.
  add_weighted,     ///< `count` sums of in s
  add_differences,  ///< `count` sums of in (t - s)
  add_products,     ///< the sum of in[0] in[1] s
  score,            ///< out = in[0] in[1] + s, and the shift is raised if it must be
  weigh,            ///< out = exp(in - shift), and its sum
  keep_least,       ///< the least value, and in the next accumulator its source
  keep_listed  ///< list number `accumulator` of the k least, whose worst is in that accumulator
};

/// An operand is a slot's number, or the complement of a target's column.
struct Instruction {
  Step step;
  Op op = Op::constant;
  int out = -1;
  int in[3] = {-1, -1, -1};
  int column = 0;
  int source = 0;
  int accumulator = 0;
  int count = 0;
  double value = 0;
};

/// One real number of a result: an accumulator's fold, times a target's column.
struct Channel {
  int accumulator;
  int factor;
};

}  // namespace pairfold::formula
