// The arithmetic of a sweep, with a matrix of the right shape but arbitrary values.
#include "bare_sweeps.hpp"

#include <array>
#include <cmath>

namespace pairfold::perf {
namespace {

constexpr int lanes = 4;
constexpr int half = 12;
using Pack = double __attribute__((vector_size(lanes * sizeof(double))));
using Vector = std::array<Pack, 3>;

struct Weights {
  Pack rows[2][half][half / lanes];

  Weights() : rows() {
    for (int i = 0; i < 2 * half * half; ++i)
      rows[i % 2][i / 2 % half][i / 2 / half / lanes][i / 2 / half % lanes] = 1e-3 * std::sin(i);
  }
};

Vector gravity(const Vector& x) {
  const Pack r2 = x[0] * x[0] + x[1] * x[1] + x[2] * x[2];
  Pack r;
  for (int lane = 0; lane < lanes; ++lane) r[lane] = std::sqrt(r2[lane]);
  const Pack pull = -1 / (r * r2);
  return {pull * x[0], pull * x[1], pull * x[2]};
}

/// The end point after the sweeps, with `Count` packs in each half of the nodes.
template <int Count>
Vector sweep(const Weights& weights, const Vector& start, int sweeps) {
  Vector x[2][Count];
  for (int j = 0; j < Count; ++j) x[0][j] = x[1][j] = start;
  while (sweeps-- > 0) {
    Vector folded[2][Count];
    for (int j = 0; j < Count; ++j) {
      const Vector later = gravity(x[0][j]);
      const Vector earlier = gravity(x[1][j]);
      for (int d = 0; d < 3; ++d) {
        folded[0][j][d] = later[d] + earlier[d];
        folded[1][j][d] = later[d] - earlier[d];
      }
    }
    Vector product[2][Count];
    for (int side = 0; side < 2; ++side) {
      for (int first = 0; first < Count; first += 3) {
        Vector sums[3] = {};
#pragma GCC unroll 1
        for (int k = 0; k < half; ++k) {
          for (int n = 0; n < 3; ++n) {
            for (int d = 0; d < 3; ++d) {
              if constexpr (Count == half) {
                sums[n][d] += reinterpret_cast<const double*>(weights.rows[side][k])[first + n] *
                              folded[side][k][d];
              } else {
                sums[n][d] += weights.rows[side][k][n] * folded[side][k / lanes][d][k % lanes];
              }
            }
          }
        }
        for (int n = 0; n < 3; ++n) {
          for (int d = 0; d < 3; ++d) product[side][first + n][d] = sums[n][d];
        }
      }
    }
    for (int j = 0; j < Count; ++j) {
      for (int d = 0; d < 3; ++d) {
        x[0][j][d] = start[d] + (product[0][j][d] + product[1][j][d]);
        x[1][j][d] = start[d] + (product[0][j][d] - product[1][j][d]);
      }
    }
  }
  return x[0][0];
}

}  // namespace

double sweep_over_members(int sweeps) {
  const Vector end = sweep<half>(Weights(), {Pack{1, 2, 3, 4}, Pack{} + 1, Pack{} + 1}, sweeps);
  const Pack sums = end[0] + end[1] + end[2];
  return sums[0] + sums[1] + sums[2] + sums[3];
}

double sweep_over_nodes(int sweeps) {
  const Weights weights;
  double sum = 0;
  for (const double x : {1, 2, 3, 4}) {
    const Vector end = sweep<half / lanes>(weights, {Pack{} + x, Pack{} + 1, Pack{} + 1}, sweeps);
    sum += end[0][0] + end[1][0] + end[2][0];
  }
  return sum;
}

}  // namespace pairfold::perf
