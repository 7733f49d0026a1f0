#include "products.hpp"

#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_Gemm_Serial_Impl.hpp>
#include <KokkosBatched_LU_Decl.hpp>
#include <KokkosBatched_LU_Serial_Impl.hpp>
#include <KokkosBatched_Trsm_Decl.hpp>
#include <KokkosBatched_Trsm_Serial_Impl.hpp>
#include <algorithm>

#include <pairfold/detail/items.hpp>

namespace pairfold::registration {
namespace {

namespace kk = KokkosBatched;
using detail::divide_up;
using detail::smaller;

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
  static constexpr std::int64_t chunk = 256;

  Matrices left;
  Matrix right;
  bool lower_only;
  Span<double, 4> out;  // problem, chunk, left row, right row

  KOKKOS_FUNCTION std::int64_t tiles(int axis) const { return divide_up(out.extent(axis), tile); }

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const std::int64_t j = number % tiles(3) * tile;
    const std::int64_t i = number / tiles(3) % tiles(2) * tile;
    if (lower_only && j > i) return;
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

/// totals += left right^T, on the device; `first` overwrites them instead.
void add_products(Executor& outer, Matrices left, Matrix right, bool lower_only, bool first,
                  Matrices totals) {
  Executor executor = outer.inner();
  const std::int64_t rows = left.extent(1);
  const std::int64_t columns = right.extent(0);
  const std::int64_t chunks = divide_up(right.extent(1), ChunkProducts::chunk);
  const auto parts = executor.take<double>(left.extent(0), chunks, rows, columns);
  const ChunkProducts kernel{left, right, lower_only, parts};
  executor.for_each("pairfold::registration::products",
                    left.extent(0) * chunks * kernel.tiles(2) * kernel.tiles(3), kernel);
  executor.for_each(
      "pairfold::registration::add_products", left.extent(0) * rows * columns,
      KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t problem = at / (rows * columns);
        const std::int64_t i = at / columns % rows;
        const std::int64_t j = at % columns;
        double sum = first ? 0 : totals(problem, i, j);
        if (!lower_only || j <= i) {
          for (std::int64_t part = 0; part < chunks; ++part) sum += parts(problem, part, i, j);
        }
        totals(problem, i, j) = sum;
      });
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

}  // namespace

Matrix ones(Executor& executor, std::int64_t count) {
  const auto one = executor.upload(std::vector<double>{1});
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

std::vector<HostMatrix> products(Executor& outer, Matrices left, Matrix right) {
  Executor executor = outer.inner();
  const Matrices totals = executor.take<double>(left.extent(0), left.extent(1), right.extent(0));
  add_products(executor, left, right, false, true, totals);
  return download_matrices(executor, totals);
}

double total(Executor& outer, Matrix row) {
  Executor executor = outer.inner();
  return products(executor, detail::shared_by_all(row), ones(executor, row.extent(1)))[0](0, 0);
}

std::vector<HostMatrix> weighted_grams(Executor& outer, Matrix matrix, Matrices weights) {
  Executor executor = outer.inner();
  const std::int64_t problems = weights.extent(0);
  const std::int64_t size = matrix.extent(0);
  // Panels of points bound the weighted copy and the partial sums.
  const std::int64_t panel =
      2 * ChunkProducts::chunk * std::max<std::int64_t>((1 << 10) / (problems * size), 1);
  const Matrices totals = executor.take<double>(problems, size, size);
  const Matrices copy =
      executor.take<double>(problems, size, std::min(panel, matrix.extent(1)) + 8);
  for (std::int64_t first = 0; first < matrix.extent(1); first += panel) {
    const std::int64_t count = std::min(panel, matrix.extent(1) - first);
    const std::int64_t runs = divide_up(count, 16);
    executor.for_each(
        "pairfold::registration::weigh", problems * runs, KOKKOS_LAMBDA(std::int64_t at) {
          const std::int64_t problem = at / runs;
          const std::int64_t begin = at % runs * 16;
          for (std::int64_t k = 0; k < size; ++k) {
            for (std::int64_t i = begin; i < smaller(begin + 16, count); ++i) {
              copy(problem, k, i) = weights(problem, 0, first + i) * matrix(k, first + i);
            }
          }
        });
    add_products(executor, copy.slice(2, 0, count), matrix.slice(1, first, count), true, first == 0,
                 totals);
  }
  std::vector<HostMatrix> grams = download_matrices(executor, totals);
  for (HostMatrix& gram : grams) {
    for (int i = 0; i < gram.rows; ++i) {
      for (int j = 0; j < i; ++j) gram(j, i) = gram(i, j);
    }
  }
  return grams;
}

void multiply(Executor& outer, const std::vector<HostMatrix>& matrices, Matrix matrix,
              Matrices out) {
  constexpr std::int64_t run = 32;
  Executor executor = outer.inner();
  std::vector<double> values;
  for (const HostMatrix& a : matrices)
    values.insert(values.end(), a.values.begin(), a.values.end());
  const std::int64_t rows = out.extent(1);
  const std::int64_t size = matrix.extent(0);
  const Matrices factors =
      executor.upload(values.data(), executor.take<double>(out.extent(0), rows, size));
  const std::int64_t runs = divide_up(matrix.extent(1), run);
  executor.for_each(
      "pairfold::registration::multiply", out.extent(0) * runs, KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t problem = at / runs;
        const std::int64_t first = at % runs * run;
        const std::int64_t count = smaller(matrix.extent(1) - first, std::int64_t{run});
        gemm(block_at(factors(problem, 0, 0), rows, size, size, 1),
             block_at(matrix(0, first), size, matrix.stride(0), count, matrix.stride(1)),
             block_at(out(problem, 0, first), rows, out.stride(1), count, out.stride(2)));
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
