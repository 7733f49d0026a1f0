#include "gram_factor.hpp"

#include <algorithm>
#include <string>

#include <pairfold/math.hpp>

namespace pairfold::registration {
namespace {

/// Some elements of E's diagonal: their sum, and the largest with its place.
struct LeftOver {
  double sum = 0;
  double largest = -1;
  Index place = 0;

  KOKKOS_FUNCTION void include(const LeftOver& other) {
    sum += other.sum;
    if (other.largest <= largest) return;
    largest = other.largest;
    place = other.place;
  }
};

LeftOver survey(Executor& outer, Span<double, 1> diagonal) {
  constexpr std::int64_t run = 512;
  Executor executor = outer.inner();
  const auto parts = executor.take<LeftOver>(detail::divide_up(diagonal.size(), run));
  executor.for_each(
      "pairfold::registration::pivot", parts.size(), KOKKOS_LAMBDA(std::int64_t part) {
        LeftOver some;
        for (auto m = part * run; m < detail::smaller((part + 1) * run, diagonal.size()); ++m) {
          some.include({diagonal(m), diagonal(m), static_cast<Index>(m)});
        }
        parts(part) = some;
      });
  LeftOver all;
  for (const LeftOver& part : executor.download(parts)) all.include(part);
  return all;
}

/// Writes the last row of `features`: the pivot's column of E, over the root of its diagonal.
struct AddColumn {
  Matrix features;
  Matrix coordinates;
  WarpKernel kernel;
  Index pivot;
  double factor;
  Span<double, 1> diagonal;

  /// The squared distances from the pivot, over 2 beta^2.
  PAIRFOLD_INLINE void find_exponents(const Matrix& points, std::int64_t first, int size,
                                      double* exponents) const {
    const double gamma = 1 / (2 * kernel.beta * kernel.beta);
    for (int i = 0; i < size; ++i) exponents[i] = 0;
    for (std::int64_t d = 0; d < points.extent(0); ++d) {
      const double* x = &points(d, first);
      const double p = points(d, pivot);
      for (int i = 0; i < size; ++i) exponents[i] -= gamma * (x[i] - p) * (x[i] - p);
    }
  }

  KOKKOS_FUNCTION void operator()(std::int64_t first, int size) const {
    const std::int64_t row = features.extent(0) - 1;
    double left[longest_run];
    find_exponents(coordinates, first, size, left);
    for (int i = 0; i < size; ++i) left[i] = (1 - kernel.geodesic) * pairfold::exp(left[i]);
    if (kernel.geodesic > 0) {
      double along[longest_run];
      find_exponents(kernel.unfolded, first, size, along);
      for (int i = 0; i < size; ++i) {
        left[i] += kernel.geodesic *
                   (0.94 * pairfold::exp(along[i]) + 0.06 * pairfold::exp(along[i] / 0.09));
      }
    }
    double explained[longest_run];
    for (int i = 0; i < size; ++i) explained[i] = 0;
    for (std::int64_t k = coordinates.extent(0) + 1; k < row; ++k) {
      const double* column = &features(k, first);
      const double at_pivot = features(k, pivot);
      for (int i = 0; i < size; ++i) explained[i] += at_pivot * column[i];
    }
    for (int i = 0; i < size; ++i) {
      const std::int64_t m = first + i;
      // The pivot's own element is known to more digits than this difference has.
      const double element = (m == pivot ? diagonal(m) : left[i] - explained[i]) * factor;
      features(row, m) = element;
      diagonal(m) = m == pivot ? 0 : diagonal(m) - element * element;
    }
  }
};

Matrix with_more_rows(Executor& executor, Matrix matrix, std::int64_t rows) {
  const Matrix larger = executor.take<double>(rows, matrix.extent(1));
  executor.for_each(
      "pairfold::registration::grow", matrix.size(),
      KOKKOS_LAMBDA(std::int64_t at) { larger.data()[at] = matrix.data()[at]; });
  return larger;
}

void fill_with_ones(const Executor& executor, Span<double, 1> values) {
  executor.for_each(
      "pairfold::registration::fill", values.size(),
      KOKKOS_LAMBDA(std::int64_t m) { values(m) = 1; });
}

/// The least trace of E that `rank` columns can leave. On n of the points they explain at most the
/// `rank` largest eigenvalues of G, whose sum is at most sqrt(rank) |G|_F, of a trace of n.
double least_left_over(Executor& outer, Matrix coordinates, double beta, std::int64_t rank) {
  Executor executor = outer.inner();
  const std::int64_t count = coordinates.extent(1);
  const std::int64_t n = std::min(count, 2 * rank);
  const Matrix squares = executor.take<double>(1, n);
  executor.for_each(
      "pairfold::registration::gram_norm", n, KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t m = i * count / n;
        double sum = 0;
        for (std::int64_t j = 0; j < n; ++j) {
          sum += pairfold::exp(-squared_distance(coordinates, m, coordinates, j * count / n) /
                               (beta * beta));
        }
        squares(0, i) = sum;
      });
  return static_cast<double>(n) - std::sqrt(static_cast<double>(rank) * total(executor, squares));
}

}  // namespace

GramFactor::GramFactor(Executor& executor, Matrix features, const WarpKernel& kernel,
                       std::int64_t room)
    : storage_(room > 0 ? with_more_rows(executor, features, features.extent(0) + room) : features),
      given_(features.extent(0)),
      kernel_(kernel),
      left_over_(executor.take<double>(features.extent(1))) {
  fill_with_ones(executor, left_over_);
}

void GramFactor::refine(Executor& executor, double limit, double done) {
  const std::int64_t count = left_over_.size();
  const std::int64_t most = std::min({count, most_columns, most_values / count});
  const auto hopeless = [&] {
    return most < count && least_left_over(executor, storage_.slice(0, 0, given_ - 1), kernel_.beta,
                                           most) > limit * static_cast<double>(count);
  };
  while (coarser_than(limit)) {
    if (rank() == most || (rank() == rank_to_look_ahead && hopeless())) {
      executor.call().fail("the non-rigid motion needs more than " + std::to_string(most) +
                           " Gaussians, the limit for " + std::to_string(count) +
                           " moving points; raise beta or the tolerance, or fit a subsample");
    }
    grow(executor, most, done);
  }
}

void GramFactor::refine_up_to(Executor& executor, double limit, std::int64_t most, double done) {
  while (coarser_than(limit) && rank() < most) grow(executor, most, done);
}

void GramFactor::grow(Executor& executor, std::int64_t most, double done) {
  if (given_ + rank() == storage_.extent(0)) {
    storage_ = with_more_rows(executor, storage_, given_ + std::min(most, 2 * rank() + 96));
  }
  pivots_.push_back(next_pivot_);
  executor.for_each_run("pairfold::registration::factor", left_over_.size(),
                        AddColumn{features(), storage_.slice(0, 0, given_ - 1), kernel_,
                                  next_pivot_, 1 / std::sqrt(largest_left_over_), left_over_});
  const LeftOver left = survey(executor, left_over_);
  mean_left_over_ = left.sum / static_cast<double>(left_over_.size());
  largest_left_over_ = left.largest;
  next_pivot_ = left.place;
  executor.report(done);
}

void GramFactor::describe(Executor& outer, const HostMatrix& coefficients, Matrix points,
                          double unit, Transform& transform) const {
  const int d = coefficients.rows;
  const int count = coefficients.columns - d - 1;
  if (count == 0) return;
  Executor executor = outer.inner();
  const Span<Index, 1> pivots = executor.upload(pivots_).slice(0, 0, count);
  const auto at_pivots = [&](Matrix matrix) {
    return transposed({static_cast<int>(matrix.extent(0)), count,
                       executor.download(gather(executor, matrix, pivots))});
  };
  // The kernel's columns at the pivots span those of L.
  const HostMatrix weights = divide_by_lower(block(coefficients, 0, d, d + 1, count),
                                             at_pivots(storage_.slice(0, given_, count)));
  transform.centres = at_pivots(points).values;
  transform.coefficients = transposed(unit * (1 - kernel_.geodesic) * weights).values;
  transform.width = kernel_.beta * unit * scale_of(block(coefficients, 0, d, 0, d));
}

}  // namespace pairfold::registration
