#include <pairfold/backends/fft.hpp>

#include "spectra.hpp"

namespace pairfold::test {
namespace {

template <class Real>
class Fft : public testing::Test {};
TYPED_TEST_SUITE(Fft, Reals, );

template <class Real>
Matrix<std::complex<double>> fourier_sum(const Matrix<std::complex<Real>>& in, int rows,
                                         int columns, double sign) {
  return Matrix<std::complex<double>>::from(in.rows, in.columns, [&](int b, int k) {
    std::complex<double> sum;
    for (int j = 0; j < in.columns; ++j) {
      const int down = j / columns * (k / columns) % rows;
      const int across = j % columns * (k % columns) % columns;
      const double turns = 1.0 * down / rows + 1.0 * across / columns;
      sum += std::complex<double>(in(b, j)) * std::polar(1.0, sign * 2 * pi * turns);
    }
    return sum;
  });
}

/// Keeps each member's constant term alone, and scales it by the member's number.
template <class Real>
struct KeepMean {
  Complex<Real>* spectrum;
  int size;

  KOKKOS_FUNCTION void operator()(std::int64_t member, std::int64_t k) const {
    spectrum[member * size + k] *= k == 0 ? static_cast<Real>(member + 1) : Real{0};
  }
};

template <class Real, class Transform>
void expect_the_defining_sum() {
  const std::vector<std::array<int, 3>> shapes{{0, 1, 4},  {1, 1, 1},  {3, 1, 7},
                                               {5, 1, 45}, {2, 1, 64}, {3, 5, 9},
                                               {2, 12, 1}, {1, 8, 6},  {1, 1, 286}};
  for (const auto [batch, rows, columns] : shapes) {
    const auto values = reference::random_complex_matrix<Real>(batch, rows * columns, rows);
    const auto in = upload(values);
    const auto out = upload(Matrix<std::complex<Real>>(batch, rows * columns));
    const Transform fft(Device{}, {batch, rows, columns});
    const double limit = by_precision<Real>(1e-6, 1e-14);
    fft.forward(in.data(), out.data());
    EXPECT_LE(error_over_peak(download(out), fourier_sum(values, rows, columns, -1)), limit);
    fft.backward(in.data(), out.data());
    EXPECT_LE(error_over_peak(download(out), fourier_sum(values, rows, columns, 1)), limit);
    EXPECT_EQ(download(in).values, values.values);

    fft.filter(in.data(), out.data(), KeepMean<Real>{out.data(), rows * columns});
    const auto sums = fourier_sum(values, rows, columns, -1);
    const auto kept = decltype(sums)::from(batch, rows * columns,
                                           [&](int b, int) { return sums(b, 0) * (b + 1.0); });
    EXPECT_LE(error_over_peak(download(in), kept), 10 * limit);
  }
}

TYPED_TEST(Fft, MatchesTheDefiningSumAndKeepsItsInput) {
  expect_the_defining_sum<TypeParam, backends::Fft<Device, TypeParam>>();
}

TYPED_TEST(Fft, InStockhamsPassesDoesSoOnAnyBackend) {
  expect_the_defining_sum<TypeParam, backends::StockhamFft<Device, TypeParam>>();
}

TEST(Fft, FastLengthsWasteLittle) {
  for (std::int64_t least = 1; least < 100'000'000; least += least / 50 + 1) {
    EXPECT_GE(backends::fast_fft_length(least), least);
    EXPECT_LE(backends::fast_fft_length(least), least + least / 7 + 8);
  }
}

}  // namespace
}  // namespace pairfold::test
