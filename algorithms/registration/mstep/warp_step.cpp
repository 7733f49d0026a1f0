#include "warp_step.hpp"

#include <pairfold/detail/items.hpp>

#include "registration/algebra/elimination.hpp"

namespace pairfold::registration {

MergedFeatures merge_features(Executor& executor, const Cloud& cloud, Span<Index, 1> starts,
                              double weight) {
  const Cloud cells = merge_cells(executor, cloud, starts);
  const std::int64_t size = cloud.features.extent(0);
  const Matrices spread = executor.take<double>(1, size, size);
  add_weighted_grams(executor, cells.features, detail::shared_by_all(cells.masses), weight, true,
                     spread);
  executor.for_each(
      "pairfold::registration::negate", spread.size(),
      KOKKOS_LAMBDA(std::int64_t at) { spread.data()[at] *= -1; });
  add_weighted_grams(executor, cloud.features, detail::shared_by_all(cloud.masses), weight, false,
                     spread);
  return {starts, cells.features, spread.layer(0, 0), executor.take<double>(1, size, size)};
}

void find_warp_sums(Executor& outer, Matrix features, const MergedFeatures& merged,
                    Matrices residuals, bool afresh, Matrices sums) {
  if (merged.starts.size() == 0)
    return add_weighted_grams(outer, features, residuals, 1, true, sums);
  Executor executor = outer.inner();
  const std::int64_t d = residuals.extent(1) - 1;
  const std::int64_t given = features.extent(0);
  if (afresh) {
    const Span<Index, 1> starts = merged.starts;
    const Matrices weights = executor.take<double>(1, 1, starts.size() - 1);
    executor.for_each(
        "pairfold::registration::merge_weights", weights.size(), KOKKOS_LAMBDA(std::int64_t cell) {
          double sum = 0;
          for (Index m = starts(cell); m < starts(cell + 1); ++m) sum += residuals(0, d, m);
          weights(0, 0, cell) = sum;
        });
    add_weighted_grams(executor, merged.features, weights, 1, true, merged.gram);
  }
  executor.for_each_cell(
      "pairfold::registration::warp_sums", given + d, given + d,
      KOKKOS_LAMBDA(std::int64_t i, Index j) {
        sums(0, i, j) = i < given && j < given ? merged.gram(0, i, j) + merged.spread(i, j) : 0;
      });
  multiply_rows(executor, features, residuals.layer(0, 0).slice(0, 0, d),
                sums.layer(0, 0).slice(0, 0, given).slice(1, given, d));
}

HostMatrix warp_step(Executor& outer, Matrix sums, const HostMatrix& current, double stiffness,
                     bool pose) {
  Executor executor = outer.inner();
  const int d = current.rows;
  const int rank = current.columns - d - 1;
  const Matrix w = post_matrices(executor, {block(current, 0, d, d + 1, rank)}).layer(0, 0);
  const Matrix system = take_system(executor, sums.extent(0));
  executor.for_each(
      "pairfold::registration::warp_system", sums.size(), KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t i = at / sums.extent(0);
        const std::int64_t j = at % sums.extent(0);
        // The columns of L come first, then the pose's features, and then the residual.
        const auto source = [&](std::int64_t k) {
          return k < rank ? k + d + 1 : k < rank + d + 1 ? k - rank : k;
        };
        double element =
            sums(detail::smaller(source(i), source(j)), detail::larger(source(i), source(j)));
        // The first term keeps the matrix definite when the stiffness is below its rounding.
        if (i < rank && j == i) element += 1e-15 * rank * element + stiffness;
        if (i < rank && j > rank + d) element -= stiffness * w(j - rank - d - 1, i);
        system(i, j) = element;
      });

  const HostMatrix left = eliminate(executor, system, rank);
  const NormalEquations for_pose{block(left, rank, d + 1, 0, d + 1),
                                 block(left, rank + d + 1, d, 0, d + 1)};
  const HostMatrix of_pose =
      pose ? rigid_step(for_pose, block(current, 0, d, 0, d + 1), true) : zeros(d, d + 1);
  return beside(of_pose, transposed(block(left, 0, rank, d + 1, d)) -
                             of_pose * transposed(block(left, 0, rank, 0, d + 1)));
}

Step measured_step(Executor& outer, const HostMatrix& change, Matrix features, Matrix residuals) {
  Executor executor = outer.inner();
  const int d = change.rows;
  const std::int64_t count = features.extent(1);
  const Matrices moves = executor.take<double>(1, d, count);
  const Matrices terms = executor.take<double>(1, 3, count);
  multiply(executor, {change}, features, moves);
  executor.for_each(
      "pairfold::registration::gains", count, KOKKOS_LAMBDA(std::int64_t m) {
        double along = 0;
        double length2 = 0;
        for (int k = 0; k < d; ++k) {
          along += residuals(k, m) * moves(0, k, m);
          length2 += moves(0, k, m) * moves(0, k, m);
        }
        terms(0, 0, m) = 2 * along - residuals(d, m) * length2;
        terms(0, 1, m) = residuals(d, m);
        terms(0, 2, m) = residuals(d, m) * length2;
      });
  const HostMatrix sums = products(executor, terms, ones(executor, count)).front();
  return {change, sums(0, 0), sums(1, 0), sums(2, 0) / sums(1, 0)};
}

}  // namespace pairfold::registration
