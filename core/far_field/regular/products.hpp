// Rows that lie anywhere, times one matrix. The gemm of Kokkos Kernels needs its rows in one array,
// and reaches a fifth of a CPU's rate without an outside BLAS, whose bits vary with the threads.
#pragma once

#include <cstdint>

#include <pairfold/backends/pack.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail::far_field {

/// The length in memory of a row. Its end is padded with zeros to a whole vector of any CPU.
KOKKOS_INLINE_FUNCTION constexpr int padded_row(int columns) { return (columns + 7) / 8 * 8; }

/// A row-major matrix.
struct Factor {
  const double* values;
  int rows;
  int columns;
  int stride;
};

template <class Shape>
struct RowProducts {
  static constexpr int width = backends::pack_width<Shape, double>;
  /// With two packs for each, they fill the registers of AVX2.
  static constexpr int rows_at_once = 6;
  using Packs = backends::Packs<double, width>;
  using Pack = typename Packs::Pack;

  /// to(r) = from(r) factor, or += that, for `count` rows. The team must then pass a barrier.
  template <bool Add, class Team, class From, class To>
  PAIRFOLD_INLINE static void multiply(const Team& team, int count, const From& from,
                                       const Factor& factor, const To& to) {
    const int packs = (factor.columns + width - 1) / width;
    Shape::for_each_cell(
        team, (count + rows_at_once - 1) / rows_at_once, (packs + 1) / 2, [&](int block, int pair) {
          const int first = block * rows_at_once;
          if (2 * pair + 1 < packs) {
            multiply_block<Add, 2>(first, count, from, factor, 2 * pair * width, to);
          } else {
            multiply_block<Add, 1>(first, count, from, factor, 2 * pair * width, to);
          }
        });
  }

  template <bool Add, int Count, class From, class To>
  PAIRFOLD_INLINE static void multiply_block(int first, int count, const From& from,
                                             const Factor& factor, int column, const To& to) {
    const auto rows = Vec<const double*, rows_at_once>::from(
        [&](int r) { return from(smaller(first + r, count - 1)); });
    Pack sums[rows_at_once * Count] = {};
    const double* right = factor.values + column;
    for (int k = 0; k < factor.rows; ++k, right += factor.stride) {
      Pack loaded[Count];
      unroll<Count>(
          [&](int p) { loaded[p] = backends::in_register(Packs::load(right + p * width)); });
      unroll<rows_at_once * Count>(
          [&](int at) { sums[at] += rows[at / Count][k] * loaded[at % Count]; });
    }
    unroll<rows_at_once>([&](int r) {
      if (first + r >= count) return;
      double* out = to(first + r) + column;
      unroll<Count>([&](int p) {
        const Pack sum = sums[r * Count + p];
        Packs::store(out + p * width, Add ? Packs::load(out + p * width) + sum : sum);
      });
    });
  }
};

}  // namespace pairfold::detail::far_field
