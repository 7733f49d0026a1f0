#include "products.hpp"

#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_Gemm_Serial_Impl.hpp>
#include <KokkosBatched_LU_Decl.hpp>
#include <KokkosBatched_LU_Serial_Impl.hpp>
#include <KokkosBatched_Trsm_Decl.hpp>
#include <KokkosBatched_Trsm_Serial_Impl.hpp>
#include <algorithm>

#include <pairfold/backends/pack.hpp>
#include <pairfold/detail/items.hpp>

namespace pairfold::registration {
namespace {

namespace kk = KokkosBatched;
using detail::divide_up;
using detail::smaller;

constexpr std::int64_t chunk = 256;

using Block =
    Kokkos::View<double**, Kokkos::LayoutStride, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

KOKKOS_INLINE_FUNCTION Block block_at(double& first, std::int64_t rows, std::int64_t row_stride,
                                      std::int64_t columns, std::int64_t column_stride) {
  return Block(&first, Kokkos::LayoutStride(rows, row_stride, columns, column_stride));
}

Block whole(HostMatrix& a) { return block_at(a(0, 0), a.rows, a.columns, a.columns, 1); }
Block whole_transposed(HostMatrix& a) { return block_at(a(0, 0), a.columns, 1, a.rows, a.columns); }

KOKKOS_INLINE_FUNCTION void gemm(const Block& a, const Block& b, const Block& product) {
  kk::SerialGemm<kk::Trans::NoTranspose, kk::Trans::NoTranspose, kk::Algo::Gemm::Blocked>::invoke(
      1.0, a, b, 0.0, product);
}

template <class Triangle, class Diagonal>
void solve_triangle(const Block& triangle, const Block& right) {
  kk::SerialTrsm<kk::Side::Left, Triangle, kk::Trans::NoTranspose, Diagonal,
                 kk::Algo::Trsm::Unblocked>::invoke(1.0, triangle, right);
}

/// A thread multiplies a few rows of each matrix over one chunk of the points.
struct ChunkProducts {
  static constexpr std::int64_t tile = 4;  // as many as the routine holds in registers

  Matrices left;
  Matrix right;
  Span<double, 4> out;  // problem, chunk, left row, right row

  KOKKOS_FUNCTION std::int64_t tiles(int axis) const { return divide_up(out.extent(axis), tile); }

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const std::int64_t j = number % tiles(3) * tile;
    const std::int64_t i = number / tiles(3) % tiles(2) * tile;
    const std::int64_t part = number / tiles(3) / tiles(2) % out.extent(1);
    const std::int64_t problem = number / tiles(3) / tiles(2) / out.extent(1);
    const std::int64_t rows = smaller(out.extent(2) - i, tile);
    const std::int64_t columns = smaller(out.extent(3) - j, tile);
    const std::int64_t points = smaller(right.extent(1) - part * chunk, chunk);
    gemm(block_at(left(problem, i, part * chunk), rows, left.stride(1), points, left.stride(2)),
         block_at(right(j, part * chunk), points, right.stride(1), columns, right.stride(0)),
         block_at(out(problem, part, i, j), rows, out.stride(2), columns, 1));
  }
};

/// A thread multiplies a few rows by a few others over one chunk of the points. It takes much of a
/// warp's time, so it keeps its sums in a CPU's vector registers.
template <int Width>
struct PackedProducts {
  static constexpr int tile = 3;
  using Packs = backends::Packs<double, Width>;

  Matrices rows;
  Matrices columns;
  bool upper_only;
  Span<double, 4> out;  // problem, chunk, row, column

  KOKKOS_FUNCTION std::int64_t tiles(int axis) const { return divide_up(out.extent(axis), tile); }

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const std::int64_t j = number % tiles(3) * tile;
    const std::int64_t i = number / tiles(3) % tiles(2) * tile;
    if (upper_only && j < i) return;
    const std::int64_t part = number / tiles(3) / tiles(2) % out.extent(1);
    const std::int64_t problem = number / tiles(3) / tiles(2) / out.extent(1);
    const auto start = [&](const Matrices& matrices, std::int64_t first) {
      return Vec<const double*, tile>::from([&](int k) {
        return &matrices(problem, smaller(first + k, matrices.extent(1) - 1), part * chunk);
      });
    };
    const auto left = start(rows, i);
    const auto right = start(columns, j);
    const std::int64_t points = smaller(rows.extent(2) - part * chunk, chunk);
    const std::int64_t whole = points / Width * Width;
    typename Packs::Pack sums[tile * tile] = {};
    for (std::int64_t at = 0; at < whole; at += Width) {
      detail::unroll<tile * tile>([&](int k) {
        sums[k] += Packs::load(left[k / tile] + at) * Packs::load(right[k % tile] + at);
      });
    }
    detail::unroll<tile * tile>([&](int k) {
      double sum = Packs::sum_of_lanes(sums[k]);
      for (auto at = whole; at < points; ++at) sum += left[k / tile][at] * right[k % tile][at];
      if (i + k / tile < out.extent(2) && j + k % tile < out.extent(3)) {
        out(problem, part, i + k / tile, j + k % tile) = sum;
      }
    });
  }
};

void add_packed_products(Executor& outer, Matrices rows, Matrices columns, bool symmetric,
                         bool first, Matrices totals) {
  Executor executor = outer.inner();
  const std::int64_t chunks = divide_up(rows.extent(2), chunk);
  const auto parts =
      executor.take<double>(rows.extent(0), chunks, rows.extent(1), columns.extent(1));
  executor.space().visit([&](const auto& space) {
    using Shape = backends::ShapeFor<std::decay_t<decltype(space)>>;
    const PackedProducts<backends::pack_width<Shape, double>> kernel{rows, columns, symmetric,
                                                                     parts};
    detail::for_each("pairfold::registration::packed_products", space,
                     rows.extent(0) * chunks * kernel.tiles(2) * kernel.tiles(3), kernel);
  });
  executor.for_each_cell(
      "pairfold::registration::add_parts", rows.extent(0) * rows.extent(1), columns.extent(1),
      KOKKOS_LAMBDA(std::int64_t row, Index j) {
        const std::int64_t problem = row / rows.extent(1);
        const std::int64_t i = row % rows.extent(1);
        if (symmetric && j < i) return;
        double sum = first ? 0 : totals(problem, i, j);
        for (std::int64_t part = 0; part < chunks; ++part) sum += parts(problem, part, i, j);
        totals(problem, i, j) = sum;
        if (symmetric) totals(problem, j, i) = sum;
      });
}

}  // namespace

Matrix ones(Executor& executor, std::int64_t count) {
  const auto one = executor.post({1});
  return {one.data(), {1, count}, {0, 0}, one.reach()};
}

Matrix gather(Executor& executor, Matrix matrix, Span<Index, 1> columns) {
  const Matrix chosen = executor.take<double>(matrix.extent(0), columns.size());
  executor.for_each(
      "pairfold::registration::gather", columns.size(), KOKKOS_LAMBDA(std::int64_t i) {
        for (std::int64_t k = 0; k < matrix.extent(0); ++k) chosen(k, i) = matrix(k, columns(i));
      });
  return chosen;
}

std::vector<HostMatrix> download_matrices(const Executor& executor, Matrices all) {
  const std::vector<double> values = executor.download(all);
  const std::int64_t size = all.extent(1) * all.extent(2);
  std::vector<HostMatrix> matrices;
  for (std::int64_t problem = 0; problem < all.extent(0); ++problem) {
    const auto first = values.begin() + problem * size;
    matrices.push_back({static_cast<int>(all.extent(1)), static_cast<int>(all.extent(2)),
                        std::vector<double>(first, first + size)});
  }
  return matrices;
}

Matrices post_matrices(Executor& executor, const std::vector<HostMatrix>& matrices) {
  std::vector<double> values;
  for (const HostMatrix& a : matrices) {
    values.insert(values.end(), a.values.begin(), a.values.end());
  }
  const HostMatrix& first = matrices.front();
  return {executor.post(values).data(),
          {static_cast<std::int64_t>(matrices.size()), first.rows, first.columns},
          executor.reach()};
}

std::vector<HostMatrix> products(Executor& outer, Matrices left, Matrix right) {
  Executor executor = outer.inner();
  const std::int64_t rows = left.extent(1);
  const std::int64_t columns = right.extent(0);
  const std::int64_t chunks = divide_up(right.extent(1), chunk);
  const Matrices totals = executor.take<double>(left.extent(0), rows, columns);
  const auto parts = executor.take<double>(left.extent(0), chunks, rows, columns);
  const ChunkProducts kernel{left, right, parts};
  executor.for_each("pairfold::registration::products",
                    left.extent(0) * chunks * kernel.tiles(2) * kernel.tiles(3), kernel);
  executor.for_each(
      "pairfold::registration::add_products", totals.size(), KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t problem = at / (rows * columns);
        double sum = 0;
        for (std::int64_t part = 0; part < chunks; ++part) {
          sum += parts(problem, part, at / columns % rows, at % columns);
        }
        totals.data()[at] = sum;
      });
  return download_matrices(executor, totals);
}

double total(Executor& outer, Matrix row) {
  Executor executor = outer.inner();
  return products(executor, detail::shared_by_all(row), ones(executor, row.extent(1)))[0](0, 0);
}

void add_grams(Executor& outer, Matrices rows, bool first, Matrices totals) {
  add_packed_products(outer, rows, rows, true, first, totals);
}

void multiply_rows(Executor& outer, Matrix left, Matrix right, Matrix out) {
  add_packed_products(outer, detail::shared_by_all(left), detail::shared_by_all(right), false, true,
                      detail::shared_by_all(out));
}

void add_weighted_grams(Executor& outer, Matrix features, Matrices moments, double factor,
                        bool first, Matrices totals) {
  Executor executor = outer.inner();
  const std::int64_t problems = moments.extent(0);
  const std::int64_t given = features.extent(0);
  const std::int64_t weight = moments.extent(1) - 1;
  // Panels of points bound the weighted copy and the partial sums.
  const std::int64_t panel =
      2 * chunk * std::max<std::int64_t>((1 << 10) / (problems * (given + weight)), 1);
  const Matrices copy =
      executor.take<double>(problems, given + weight, std::min(panel, features.extent(1)) + 8);
  for (std::int64_t start = 0; start < features.extent(1); start += panel) {
    const std::int64_t count = std::min(panel, features.extent(1) - start);
    executor.for_each_run(
        "pairfold::registration::weigh", count, KOKKOS_LAMBDA(std::int64_t begin, int size) {
          const std::int64_t from = start + begin;
          for (std::int64_t b = 0; b < problems; ++b) {
            double roots[longest_run];
            backends::for_each_independent(0, size, [&](std::int64_t i) {
              roots[i] = std::sqrt(detail::larger(factor * moments(b, weight, from + i), 0.0));
            });
            for (std::int64_t k = 0; k < given; ++k) {
              backends::for_each_independent(0, size, [&](std::int64_t i) {
                copy(b, k, begin + i) = roots[i] * features(k, from + i);
              });
            }
            for (std::int64_t k = 0; k < weight; ++k) {
              backends::for_each_independent(0, size, [&](std::int64_t i) {
                const double moment = factor * moments(b, k, from + i);
                copy(b, given + k, begin + i) = roots[i] > 0 ? moment / roots[i] : 0;
              });
            }
          }
        });
    add_grams(executor, copy.slice(2, 0, count), first && start == 0, totals);
  }
}

std::vector<HostMatrix> weighted_grams(Executor& outer, Matrix features, Matrices moments) {
  Executor executor = outer.inner();
  const std::int64_t size = features.extent(0) + moments.extent(1) - 1;
  const Matrices totals = executor.take<double>(moments.extent(0), size, size);
  add_weighted_grams(executor, features, moments, 1, true, totals);
  return download_matrices(executor, totals);
}

void multiply(Executor& outer, const std::vector<HostMatrix>& matrices, Matrix matrix,
              Matrices out) {
  Executor executor = outer.inner();
  const Matrices factors = post_matrices(executor, matrices);
  executor.for_each_run(
      "pairfold::registration::multiply", matrix.extent(1),
      KOKKOS_LAMBDA(std::int64_t first, int size) {
        constexpr int together = 3;  // rows, which then share the pass over the matrix
        for (std::int64_t b = 0; b < out.extent(0); ++b) {
          for (std::int64_t row = 0; row < out.extent(1); row += together) {
            const auto own = [&](int r) { return smaller(row + r, out.extent(1) - 1); };
            double sums[together][longest_run];
            for (int i = 0; i < size; ++i) detail::unroll<together>([&](int r) { sums[r][i] = 0; });
            for (std::int64_t k = 0; k < matrix.extent(0); ++k) {
              const auto factor =
                  Vec<double, together>::from([&](int r) { return factors(b, own(r), k); });
              for (int i = 0; i < size; ++i) {
                detail::unroll<together>(
                    [&](int r) { sums[r][i] += factor[r] * matrix(k, first + i); });
              }
            }
            detail::unroll<together>([&](int r) {
              for (int i = 0; i < size; ++i) out(b, own(r), first + i) = sums[r][i];
            });
          }
        }
      });
}

HostMatrix operator*(HostMatrix a, HostMatrix b) {
  HostMatrix product = zeros(a.rows, b.columns);
  if (!a.values.empty() && !b.values.empty()) gemm(whole(a), whole(b), whole(product));
  return product;
}

HostMatrix divide_by_definite(HostMatrix right, HostMatrix matrix) {
  kk::SerialLU<kk::Algo::LU::Blocked>::invoke(whole(matrix));
  solve_triangle<kk::Uplo::Lower, kk::Diag::Unit>(whole(matrix), whole_transposed(right));
  solve_triangle<kk::Uplo::Upper, kk::Diag::NonUnit>(whole(matrix), whole_transposed(right));
  return right;
}

HostMatrix divide_by_lower(HostMatrix right, HostMatrix lower) {
  solve_triangle<kk::Uplo::Upper, kk::Diag::NonUnit>(whole_transposed(lower),
                                                     whole_transposed(right));
  return right;
}

}  // namespace pairfold::registration
