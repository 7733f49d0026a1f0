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

KOKKOS_INLINE_FUNCTION double squared_gap(const Matrix& coordinates, std::int64_t m,
                                          std::int64_t k) {
  double sum = 0;
  for (std::int64_t d = 0; d < coordinates.extent(0); ++d) {
    sum += (coordinates(d, m) - coordinates(d, k)) * (coordinates(d, m) - coordinates(d, k));
  }
  return sum;
}

/// Writes the last row of `features`: the pivot's column of E, over the root of its diagonal.
void add_column(const Executor& executor, Matrix features, std::int64_t given, double beta, Index p,
                double pivot_element, Span<double, 1> diagonal) {
  constexpr int lanes = 8;
  const std::int64_t row = features.extent(0) - 1;
  const std::int64_t count = features.extent(1);
  const Matrix coordinates = features.slice(0, 0, given - 1);
  const double gamma = 1 / (2 * beta * beta);
  const double factor = 1 / std::sqrt(pivot_element);
  executor.for_each(
      "pairfold::registration::factor", detail::divide_up(count, lanes),
      KOKKOS_LAMBDA(std::int64_t group) {
        const auto point = [&](int lane) {
          return detail::smaller(group * lanes + lane, count - 1);
        };
        Vec<double, lanes> explained{};
        for (std::int64_t k = given; k < row; ++k) {
          explained += features(k, p) *
                       Vec<double, lanes>::from([&](int lane) { return features(k, point(lane)); });
        }
        detail::unroll<lanes>([&](int lane) {
          const std::int64_t m = group * lanes + lane;
          if (m >= count) return;
          // The pivot's own element is known to more digits than this difference has.
          const double left =
              m == p ? diagonal(m)
                     : pairfold::exp(-gamma * squared_gap(coordinates, m, p)) - explained[lane];
          features(row, m) = left * factor;
          diagonal(m) = m == p ? 0 : diagonal(m) - left * factor * left * factor;
        });
      });
}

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
          sum += pairfold::exp(-squared_gap(coordinates, m, j * count / n) / (beta * beta));
        }
        squares(0, i) = sum;
      });
  return static_cast<double>(n) - std::sqrt(static_cast<double>(rank) * total(executor, squares));
}

}  // namespace

GramFactor::GramFactor(Executor& executor, Matrix features, double beta)
    : storage_(features),
      given_(features.extent(0)),
      beta_(beta),
      left_over_(executor.take<double>(features.extent(1))) {
  fill_with_ones(executor, left_over_);
}

void GramFactor::refine(Executor& executor, double limit, double done) {
  const std::int64_t count = left_over_.size();
  const std::int64_t most = std::min({count, most_columns, most_values / count});
  const auto hopeless = [&] {
    return most < count && least_left_over(executor, storage_.slice(0, 0, given_ - 1), beta_,
                                           most) > limit * static_cast<double>(count);
  };
  while (coarser_than(limit)) {
    if (rank() == most || (rank() == rank_to_look_ahead && hopeless())) {
      executor.call().fail("the non-rigid motion needs more than " + std::to_string(most) +
                           " Gaussians, the limit for " + std::to_string(count) +
                           " moving points; raise beta or the tolerance, or fit a subsample");
    }
    if (given_ + rank() == storage_.extent(0)) {
      storage_ = with_more_rows(executor, storage_, given_ + std::min(most, 2 * rank() + 96));
    }
    pivots_.push_back(next_pivot_);
    add_column(executor, features(), given_, beta_, next_pivot_, largest_left_over_, left_over_);
    const LeftOver left = survey(executor, left_over_);
    mean_left_over_ = left.sum / static_cast<double>(count);
    largest_left_over_ = left.largest;
    next_pivot_ = left.place;
    executor.report(done);
  }
}

HostMatrix GramFactor::gaussian_coefficients(Executor& outer,
                                             const HostMatrix& coefficients) const {
  Executor executor = outer.inner();
  const Matrix at_pivots =
      gather(executor, storage_.slice(0, given_, rank()), executor.upload(pivots_));
  return divide_by_lower(coefficients, transposed({coefficients.columns, coefficients.columns,
                                                   executor.download(at_pivots)}));
}

}  // namespace pairfold::registration
