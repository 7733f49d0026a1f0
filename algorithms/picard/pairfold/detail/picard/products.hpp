// Products of the matrices in tables.hpp with D rows of node values. Kokkos Kernels takes
// several times as long for these shapes, as perf_picard shows.
#pragma once

#include <pairfold/detail/picard/threads.hpp>

namespace pairfold::detail::picard {

template <class Threads, class Real>
PAIRFOLD_INLINE void fold(const Threads& threads, int count, Rows<Real> values, Rows<Real> folded) {
  const int half = values.length / 2;
  threads.each_pack_of(count, half, [&](int d, int j) {
    const auto later = Threads::load(values[d] + j);
    const auto earlier = Threads::load(values[d] + half + j);
    Threads::store(folded[d] + j, later + earlier);
    Threads::store(folded[d] + half + j, later - earlier);
  });
}

/// Count packs of each of D rows of the product, from item j, summed in registers.
template <int D, int Count, class Threads, class Real>
PAIRFOLD_INLINE void multiply_block(const Threads& threads, const Real* matrix, int pairs,
                                    Rows<Real> folded, int side, int j, Rows<Real> product) {
  using Pack = typename Threads::Pack;
  auto sums = Vec<Vec<Pack, Count>, D>{};
  const Real* weights = matrix + threads.node_of(j);
  const int nodes = threads.node_of(folded.length);
  const Real* values = folded[0] + side;
  for (int k = 0; k < pairs; ++k, weights += nodes, values += threads.members()) {
    const auto value = Vec<Pack, D>::from([&](int d) {
      return backends::in_register(threads.of_member(values + d * folded.length, j));
    });
    unroll<Count>([&](int n) {
      const Pack weight = threads.of_node(weights, n * Threads::width);
      unroll<D>([&](int d) { sums[d][n] += weight * value[d]; });
    });
    if constexpr (D * Count == 1) sums[0][0] = always_fused(sums[0][0]);
  }
  unroll<D>([&](int d) {
    unroll<Count>([&](int n) { Threads::store(product[d] + j + n * Threads::width, sums[d][n]); });
  });
}

/// For `count` rows, which is D unless that is 0.
template <int D, class Threads, class Real>
PAIRFOLD_INLINE void multiply(const Threads& threads, const Real* matrix, int pairs, int count,
                              Rows<Real> folded, Rows<Real> product) {
  // Three rows by three or four packs hide the latency of a multiply-add in 16 registers.
  constexpr int group = D == 0 ? 3 : smaller(D, 3);
  constexpr int rest = D == 0 ? 1 : D % group;
  const auto block = [&](auto size, int side, int j) {
    constexpr int packs = decltype(size)::value;
    int d = 0;
    for (; d + group <= count; d += group)
      multiply_block<group, packs>(threads, matrix, pairs, folded.from(d), side, j,
                                   product.from(d));
    if constexpr (rest > 0) {
      for (; d < count; d += rest)
        multiply_block<rest, packs>(threads, matrix, pairs, folded.from(d), side, j,
                                    product.from(d));
    }
    return packs * Threads::width;
  };
  const int half = folded.length / 2;
  threads.each_run(folded.length, [&](int j) {
    const int side = j < half ? 0 : half;
    const int left = Threads::run((side + half - j) / Threads::width);
    if (left % 3 == 0 || left == 5)
      return block(std::integral_constant<int, Threads::run(3)>{}, side, j);
    if (left >= 4) return block(std::integral_constant<int, Threads::run(4)>{}, side, j);
    if (left == 2) return block(std::integral_constant<int, Threads::run(2)>{}, side, j);
    return block(std::integral_constant<int, 1>{}, side, j);
  });
}

/// sum_k coefficient(k) T_k(tau), for a number or a pack, by Clenshaw's recurrence.
template <class Value, class Tau, class Coefficient>
PAIRFOLD_INLINE Value chebyshev_sum(int degree, Tau tau, const Coefficient& coefficient) {
  Value next{};
  Value after_next{};
  PAIRFOLD_KEEP_ROLLED
  for (int k = degree; k > 0; --k) {
    const Value current = (tau + tau) * next + (coefficient(k) - after_next);
    after_next = next;
    next = current;
  }
  return tau * next + (coefficient(0) - after_next);
}

}  // namespace pairfold::detail::picard
