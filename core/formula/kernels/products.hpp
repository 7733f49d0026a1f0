// A block's matrix products: distances and dot products over the dimensions, and weighted sums over
// the sources. BLAS cannot be called for one tile from inside a kernel, and knows no differences.
#pragma once

#include <pairfold/backends/pack.hpp>
#include <pairfold/backends/streaming.hpp>

#include "cells.hpp"

namespace pairfold::formula {

template <class Shape, class Real>
struct Products {
  static constexpr int lanes = lanes_of<Shape, Real>;
  static constexpr int tile = tile_of<Shape, Real>;

  /// A block's sources. Each has a row of numbers.
  using Rows = Operand<Real>;

  /// out(source) = the sum over `depth` columns of (target - source)^2
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION static void distances(Real* out, int rows,
                                                                              const Real* targets,
                                                                              Rows sources,
                                                                              int depth) {
    contract<6>({targets, tile}, depth, rows, SquaredDifference{sources}, Store{out});
  }

  /// The roots of those. The divider works on them beside the next sources' multiplications.
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION static void lengths(Real* out, int rows,
                                                                            const Real* targets,
                                                                            Rows sources,
                                                                            int depth) {
    contract<2>({targets, tile}, depth, rows, SquaredDifference{sources},
                [&](int row, int lane, auto squares) {
                  Real* const roots = out + row * tile + lane;
                  store(roots, squares);
                  backends::for_each_lane<sizeof squares / sizeof(Real)>(
                      [&](int k) { roots[k] = std::sqrt(roots[k]); });
                });
  }

  /// out(source) = the sum over `depth` columns of target source
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION static void dots(Real* out, int rows,
                                                                         const Real* targets,
                                                                         Rows sources, int depth) {
    contract<6>(
        {targets, tile}, depth, rows,
        [&](auto sum, auto x, int row, int d, int /*lane*/) {
          return add_product(sum, x, sources.row(row)[d]);
        },
        Store{out});
  }

  /// norms - 2 dots, where that loses at most three bits. Nearer pairs are summed directly.
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION static void expanded_distances(
      Real* __restrict__ out, int rows, Operand<Real> dots, Operand<Real> norms,
      const Real* targets, Rows sources, int depth) {
    for (int row = 0; row < rows; ++row) {
      Real* const distances = out + row * tile;
      int near = 0;
      backends::for_each_lane<lanes>([&](int lane) {
        const Real expanded = norms.row(row)[lane] - 2 * dots.row(row)[lane];
        const bool is_sound = expanded > norms.row(row)[lane] / 8;
        distances[lane] = is_sound ? expanded : Real{-1};
        near |= is_sound ? 0 : 1;
      });
      if (near == 0) continue;
      contract<1>({targets, tile}, depth, 1, SquaredDifference{{sources.row(row), 0}},
                  [&](int /*row*/, int lane, auto direct) {
                    const auto expanded = load(distances + lane);
                    store(distances + lane, expanded < decltype(direct){} ? direct : expanded);
                  });
    }
  }

  /// sums(c) += the sum over the sources of value source(c)
  template <bool Masks>
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION static void add_weighted(
      Real* sums, int count, Operand<Real> values, Rows sources, int rows) {
    constexpr int together = 6;
    constexpr int ahead = 128 / sizeof(Real);
    for (int first = 0; first < count; first += together) {
      // Long rows of weights are more streams than a CPU follows by itself.
      for (int row = first / together % 2; first + ahead < count && row < rows; row += 2) {
        backends::prefetch(sources.row(row) + first + ahead);
      }
      contract<together>(
          values, rows, detail::smaller(together, count - first),
          [&](auto sum, auto value, int c, int row, int /*lane*/) {
            return add_product<Masks>(sum, value, sources.row(row)[first + c]);
          },
          Add{sums + first * tile});
    }
  }

  /// sums(c) += the sum over the sources of value (target(c) - source(c))
  template <bool Masks>
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION static void add_differences(
      Real* sums, int count, Operand<Real> values, const Real* targets, Rows sources, int rows) {
    contract<3>(
        values, rows, count,
        [&](auto sum, auto value, int c, int row, int lane) {
          return add_product<Masks>(sum, value,
                                    load(targets + c * tile + lane) - sources.row(row)[c]);
        },
        Add{sums});
  }

  /// sums(0) += the sum over the sources of first second source
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION static void add_products(
      Real* sums, Operand<Real> first, Operand<Real> second, Rows sources, int rows) {
    contract<1>(
        first, rows, 1,
        [&](auto sum, auto value, int /*c*/, int row, int lane) {
          return add_product(sum, value * load(second.row(row) + lane), *sources.row(row));
        },
        Add{sums});
  }

 private:
  // Functions, since a pack's width differs between the passes of a device's compiler.
  PAIRFOLD_INLINE static auto load(const Real* from) {
    return backends::Packs<Real, backends::pack_width<Shape, Real>>::load(from);
  }
  template <class Pack>
  PAIRFOLD_INLINE static void store(Real* to, Pack pack) {
    backends::Packs<Real, backends::pack_width<Shape, Real>>::store(to, pack);
  }

  /// It rounds alike wherever it stands, so a pair's distance has the same bits over either axis.
  /// With a mask, a value of 0 adds nothing even if the factor is not finite.
  template <bool Masks = false, class Pack, class Factor>
  PAIRFOLD_INLINE static Pack add_product(Pack sum, Pack value, Factor factor) {
    const Pack more = backends::multiply_add(value, factor - Pack{}, sum);
    if constexpr (Masks) {
      return value == Pack{} ? sum : more;
    } else {
      return more;
    }
  }

  struct SquaredDifference {
    Rows sources;

    template <class Pack>
    PAIRFOLD_INLINE Pack operator()(Pack sum, Pack x, int row, int d, int /*lane*/) const {
      const Pack difference = x - sources.row(row)[d];
      return add_product(sum, difference, difference);
    }
  };

  struct Store {
    Real* cells;

    template <class Pack>
    PAIRFOLD_INLINE void operator()(int cell, int lane, Pack sum) const {
      store(cells + cell * tile + lane, sum);
    }
  };

  struct Add {
    Real* cells;

    template <class Pack>
    PAIRFOLD_INLINE void operator()(int cell, int lane, Pack sum) const {
      store(cells + cell * tile + lane, load(cells + cell * tile + lane) + sum);
    }
  };

  /// Calls end(n, lane, sum) for each n below `count` and each pack of lanes, after sum =
  /// term(sum, left(k), n, k, lane) for each k. `Together` of them share the loads of `left`.
  template <int Together, class Term, class End>
  PAIRFOLD_INLINE static void contract(Operand<Real> left, int depth, int count, const Term& term,
                                       const End& end) {
    int first = 0;
    for (; first + Together <= count; first += Together) {
      contract_from<Together>(first, left, depth, term, end);
    }
    if constexpr (Together > 1) {
      for (; first < count; ++first) contract_from<1>(first, left, depth, term, end);
    }
  }

  template <int Together, class Term, class End>
  PAIRFOLD_INLINE static void contract_from(int first, Operand<Real> left, int depth,
                                            const Term& term, const End& end) {
    constexpr int width = backends::pack_width<Shape, Real>;
    // As many sums as there are registers for: 24 of 32, or 12 of 16.
    constexpr int packs =
        detail::smaller(lanes / width, Together == 1 || backends::cpu_vector_bytes == 64 ? 4 : 2);
    using Pack = typename backends::Packs<Real, width>::Pack;
    for (int lane = 0; lane < lanes; lane += packs * width) {
      Pack sums[Together * packs] = {};
      for (int k = 0; k < depth; ++k) {
        Pack x[packs];
        detail::unroll<packs>([&](int p) { x[p] = load(left.row(k) + lane + p * width); });
        detail::unroll<Together * packs>([&](int s) {
          sums[s] = term(sums[s], x[s % packs], first + s / packs, k, lane + s % packs * width);
        });
      }
      detail::unroll<Together * packs>(
          [&](int s) { end(first + s / packs, lane + s % packs * width, sums[s]); });
    }
  }
};

}  // namespace pairfold::formula
