// One operation on every pair of a block.
#pragma once

#include "cells.hpp"
#include "operations.hpp"

namespace pairfold::formula {

/// out(row, lane) = value(row, lane)
template <class Shape, class Real, class Value>
PAIRFOLD_INLINE void fill_block(Real* out, int rows, const Value& value) {
  backends::for_each_item_and_lane<lanes_of<Shape, Real>>(
      0, rows, [](int row) { return row; },
      [&](int lane, int row, int /*same*/) {
        out[row * tile_of<Shape, Real> + lane] = value(row, lane);
      });
}

template <class Shape, class Real>
PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void apply(Op op, Real* __restrict__ out,
                                                                 int rows, Operand<Real> first,
                                                                 Operand<Real> second,
                                                                 Operand<Real> third) {
  const auto of_one = [&](const auto& f) {
    fill_block<Shape>(out, rows, [&](int row, int lane) { return f(first.row(row)[lane]); });
  };
  const auto of_two = [&](const auto& f) {
    fill_block<Shape>(out, rows, [&](int row, int lane) {
      return f(first.row(row)[lane], second.row(row)[lane]);
    });
  };
  const auto of_three = [&](const auto& f) {
    fill_block<Shape>(out, rows, [&](int row, int lane) {
      return f(first.row(row)[lane], second.row(row)[lane], third.row(row)[lane]);
    });
  };
  with_function<Real>(op, of_one, of_two, of_three);
}

/// The last operand is one number for each source. With no operation, it is the result.
template <class Shape, class Real>
PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION void apply_with_source(
    Op op, Real* __restrict__ out, int rows, Operand<Real> first, Operand<Real> second,
    Operand<Real> source) {
  const auto each = [&](const auto& f) {
    fill_block<Shape>(out, rows, [&](int row, int lane) {
      return f(first.row(row)[lane], second.row(row)[lane], *source.row(row));
    });
  };
  // clang-format off
  switch (op) {
    case Op::add: return each([](Real a, Real, Real s) { return a + s; });
    case Op::subtract: return each([](Real a, Real, Real s) { return a - s; });
    case Op::subtract_from: return each([](Real a, Real, Real s) { return s - a; });
    case Op::multiply: return each([](Real a, Real, Real s) { return a * s; });
    case Op::multiply_add: return each([](Real a, Real b, Real s) { return backends::multiply_add(a, b, s); });
    default: return each([](Real, Real, Real s) { return s; });
  }
  // clang-format on
}

}  // namespace pairfold::formula
