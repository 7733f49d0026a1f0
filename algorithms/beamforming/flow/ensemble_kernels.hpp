// The kernels over an ensemble's frames. Their products are real: row 2 f of a matrix holds frame
// f's real parts, and the next row its imaginary ones.
#pragma once

#include <KokkosBatched_Gemm_Decl.hpp>

#include <pairfold/span.hpp>

#include "beamforming/names.hpp"

namespace pairfold::bf {

/// The part of a matrix that one thread takes, with its rows contiguous.
template <class T>
PAIRFOLD_INLINE auto block_at(T* first, int rows, int columns, std::int64_t row_stride) {
  return Kokkos::View<T**, Kokkos::LayoutStride, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>(
      first, Kokkos::LayoutStride(rows, row_stride, columns, 1));
}

using KokkosBatched::Trans;

/// c = beta c + alpha op(a) b. This form runs along the rows of b and c, and so vectorises.
template <class Op, class Real, class Block>
PAIRFOLD_INLINE void multiply(Real alpha, const Block& a, const Block& b, Real beta,
                              const Block& c) {
  KokkosBatched::SerialGemm<Op, Trans::NoTranspose, KokkosBatched::Algo::Gemm::Unblocked>::invoke(
      alpha, a, b, beta, c);
}

/// Adds a slice of pixels to one block of X^T X, unless that lies below the diagonal.
template <int Rows, int Columns>
struct AddToGram {
  Span<double, 2> pixels;  ///< [pixel, row of the ensemble]
  Span<double, 3> grams;   ///< For each slice.
  bool accumulates;

  KOKKOS_FUNCTION int size() const { return static_cast<int>(pixels.extent(1)); }
  KOKKOS_FUNCTION int across() const { return divide_up(size(), Columns); }
  KOKKOS_FUNCTION int blocks() const { return divide_up(size(), Rows) * across(); }

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t slice = item / blocks();
    const int row = static_cast<int>(item % blocks()) / across() * Rows;
    const int column = static_cast<int>(item % across()) * Columns;
    if (column + Columns <= row) return;
    const std::int64_t first = pixels.extent(0) * slice / grams.extent(0);
    const auto count = static_cast<int>(pixels.extent(0) * (slice + 1) / grams.extent(0) - first);
    const int rows = smaller(Rows, size() - row);
    const int columns = smaller(Columns, size() - column);
    double* const values = pixels.data() + first * size();
    multiply<Trans::Transpose>(1.0, block_at(values + row, count, rows, size()),
                               block_at(values + column, count, columns, size()),
                               accumulates ? 1.0 : 0.0,
                               block_at(&grams(slice, row, column), rows, columns, size()));
  }
};

/// y = x - Q Q^T x for a run of pixels, and then its power and its correlation at the lag.
template <class Real, int Run>
struct FilterAndCorrelate {
  Span<const Complex<Real>, 2> image;
  Span<Real, 2> basis;  ///< Q^T
  Span<Real, 2> work;   ///< The ensemble's rows and then the basis's, by pixel.
  int lag;
  Complex<double>* correlation;
  Span<Real, 1> power;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t first = item * Run;
    const auto count = static_cast<int>(smaller<std::int64_t>(Run, image.extent(0) - first));
    const auto frames = static_cast<int>(image.extent(1));
    const auto rank = static_cast<int>(basis.extent(0));
    const std::int64_t stride = work.extent(1);
    Real* const y = &work(0, first);
    const auto each = [&](const auto& body) {
      backends::for_each_independent(0, smaller(count, Run), body);
    };
    for (int f = 0; f < frames; ++f) {
      const Complex<Real>* const x = &image(first, f);
      const std::int64_t step = image.stride(0);
      each([&](std::int64_t p) {
        y[2 * f * stride + p] = x[p * step].real();
        y[(2 * f + 1) * stride + p] = x[p * step].imag();
      });
    }

    if (rank > 0) {
      const auto q = block_at(basis.data(), rank, 2 * frames, basis.extent(1));
      const auto ensemble = block_at(y, 2 * frames, count, stride);
      const auto clutter = block_at(y + 2 * frames * stride, rank, count, stride);
      multiply<Trans::NoTranspose>(Real{1}, q, ensemble, Real{0}, clutter);
      multiply<Trans::Transpose>(Real{-1}, q, clutter, Real{1}, ensemble);
    }

    // In double, where the squares of faint echoes do not vanish.
    double energy[Run] = {};
    double real[Run] = {};
    double imaginary[Run] = {};
    for (int f = 0; f < frames; ++f) {
      const Real* const now = y + 2 * f * stride;
      each([&](std::int64_t p) {
        energy[p] += double{now[p]} * now[p] + double{now[stride + p]} * now[stride + p];
      });
      if (correlation == nullptr || f + lag >= frames) continue;
      const Real* const later = now + 2 * lag * stride;
      each([&](std::int64_t p) {
        real[p] += double{later[p]} * now[p] + double{later[stride + p]} * now[stride + p];
        imaginary[p] += double{later[stride + p]} * now[p] - double{later[p]} * now[stride + p];
      });
    }
    each([&](std::int64_t p) {
      if (power.size() > 0) power(first + p) = static_cast<Real>(energy[p] / frames);
      if (correlation != nullptr) correlation[first + p] = Complex<double>(real[p], imaginary[p]);
    });
  }
};

}  // namespace pairfold::bf
