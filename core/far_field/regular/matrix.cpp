#include "matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "far_field/problem.hpp"

namespace pairfold::detail::far_field {
namespace {

using HostProducts = RowProducts<backends::CpuShape>;
using HostPacks = HostProducts::Packs;

/// The sum of term(at) over the packs of a padded row, in four chains.
template <class Term>
PAIRFOLD_INLINE double sum_over_packs(int length, const Term& term) {
  constexpr int width = HostProducts::width;
  HostPacks::Pack sums[4] = {};
  int at = 0;
  for (; at + 4 * width <= length; at += 4 * width) {
    unroll<4>([&](int chain) { sums[chain] += term(at + chain * width); });
  }
  for (; at < length; at += width) sums[0] += term(at);
  return HostPacks::sum_of_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

double dot_of_rows(const double* a, const double* b, int length) {
  return sum_over_packs(length,
                        [&](int at) { return HostPacks::load(a + at) * HostPacks::load(b + at); });
}

/// row -= share other. Returns its squared length.
double subtract_from(double* row, double share, const double* other, int length) {
  return sum_over_packs(length, [&](int at) {
    const HostPacks::Pack rest = HostPacks::load(row + at) - share * HostPacks::load(other + at);
    HostPacks::store(row + at, rest);
    return rest * rest;
  });
}

double* added_row(Dense& a) {
  a.values.resize(a.values.size() + a.stride());
  return a[a.rows++];
}

}  // namespace

Dense transposed(const Dense& a) {
  Dense turned(a.columns, a.rows);
  for (int i = 0; i < a.rows; ++i) {
    for (int j = 0; j < a.columns; ++j) turned[j][i] = a[i][j];
  }
  return turned;
}

Dense operator*(const Dense& a, const Dense& b) {
  constexpr int panel = 256;  // rows of b, which then stay in cache
  Dense product(a.rows, b.columns);
  for (int first = 0; first < b.rows; first += panel) {
    HostProducts::multiply<true>(
        0, a.rows, [&](int i) { return a[i] + first; },
        {b[first], std::min(panel, b.rows - first), b.columns, b.stride()},
        [&](int i) { return product[i]; });
  }
  return product;
}

LowRank low_rank(Dense a, double error) {
  const int length = a.stride();
  LowRank factors{{}, Dense(0, a.rows), Dense(0, a.columns)};
  std::vector<double> squares(a.rows);
  for (int i = 0; i < a.rows; ++i) squares[i] = dot_of_rows(a[i], a[i], length);
  while (factors.basis.rows < std::min(a.rows, a.columns)) {
    const auto pivot =
        static_cast<int>(std::max_element(squares.begin(), squares.end()) - squares.begin());
    if (!(squares[pivot] > error * error * a.columns)) break;
    factors.pivots.push_back(pivot);
    double* shares = added_row(factors.shares);
    double* unit = added_row(factors.basis);
    shares[pivot] = std::sqrt(squares[pivot]);
    subtract_from(unit, -1 / shares[pivot], a[pivot], length);
    squares[pivot] = 0;
    for (int i = 0; i < a.rows; ++i) {
      if (squares[i] == 0) continue;
      shares[i] = dot_of_rows(a[i], unit, length);
      squares[i] = subtract_from(a[i], shares[i], unit, length);
    }
  }
  return factors;
}

LowRank low_rank_in_blocks(Dense a, double error) {
  constexpr int candidates = 64;
  constexpr int rows_per_task = 24;
  const int length = a.stride();
  LowRank factors{{}, Dense(0, a.rows), {}};
  std::vector<double> squares(a.rows);
  for (int i = 0; i < a.rows; ++i) squares[i] = dot_of_rows(a[i], a[i], length);
  std::vector<int> order(a.rows);
  while (factors.shares.rows < std::min(a.rows, a.columns)) {
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int i, int j) { return squares[i] > squares[j]; });
    Dense largest(std::min(candidates, a.rows), a.columns);
    for (int k = 0; k < largest.rows; ++k) std::copy_n(a[order[k]], length, largest[k]);
    // A pivot far below the largest row would magnify errors.
    LowRank block = low_rank(std::move(largest),
                             std::max(error, 0.6 * std::sqrt(squares[order[0]] / a.columns)));
    const int count = block.basis.rows;
    if (count == 0) break;

    const Dense across = transposed(block.basis);
    for (double& value : block.basis.values) value = -value;
    Dense shares(a.rows, count);
    on_host_threads(divide_up(a.rows, rows_per_task), [&](std::int64_t task) {
      const int first = static_cast<int>(task) * rows_per_task;
      const int rows = std::min(rows_per_task, a.rows - first);
      const auto row = [&](int r) { return a[first + r]; };
      const auto share = [&](int r) { return shares[first + r]; };
      HostProducts::multiply<false>(0, rows, row, across.factor(), share);
      HostProducts::multiply<true>(0, rows, share, block.basis.factor(), row);
      for (int r = 0; r < rows; ++r) squares[first + r] = dot_of_rows(row(r), row(r), length);
    });
    for (int k = 0; k < count; ++k) {
      factors.pivots.push_back(order[block.pivots[k]]);
      squares[factors.pivots.back()] = 0;
      double* own = added_row(factors.shares);
      for (int i = 0; i < a.rows; ++i) own[i] = shares[i][k];
    }
  }
  return factors;
}

// The pivots' columns of the shares are a triangle, and this is back substitution.
Dense interpolation_from(const LowRank& factors) {
  Dense result = factors.shares;
  for (int k = result.rows - 1; k >= 0; --k) {
    for (int later = k + 1; later < result.rows; ++later) {
      subtract_from(result[k], factors.shares[k][factors.pivots[later]], result[later],
                    result.stride());
    }
    const double inverse = 1 / factors.shares[k][factors.pivots[k]];
    for (int i = 0; i < result.columns; ++i) result[k][i] *= inverse;
  }
  return result;
}

}  // namespace pairfold::detail::far_field
