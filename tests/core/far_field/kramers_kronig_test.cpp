#include <pairfold/kramers_kronig.hpp>

#include <complex>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

/// Twelve decades, with uneven steps.
std::vector<double> wide_axis(int count) {
  const Matrix<double> jitter = random_matrix<double>(count, 1, 3);
  std::vector<double> x(count);
  for (int i = 0; i < count; ++i) x[i] = 1e-3 * std::pow(1e12, (i + 0.9 * jitter(i)) / count);
  return x;
}

std::complex<double> oscillator(double x, double at) {
  return at * at / std::complex(at * at - x * x, -0.5 * at * x);
}

template <class Real>
void expect_like_direct(double tolerance) {
  const int count = 12000;
  const std::vector<double> x = wide_axis(count);
  const auto spectra = [&](const auto& part) {
    return Matrix<Real>::from(2, count,
                              [&](int b, int i) { return part(oscillator(x[i], 100 + 900 * b)); });
  };
  const auto imaginary = upload(spectra([](auto z) { return z.imag(); }));
  const Kokkos::View<Real**> real("real", 2, count);
  const auto transform = [&](double allowed) {
    KramersKronigSettings settings;
    settings.tolerance = allowed;
    KramersKronigPlan plan(Device{}, Span<const double, 1>(x.data(), {count}), settings);
    return plan.real_part(imaginary, real, {}, {{}, 0});
  };
  EXPECT_EQ(transform(0).method, Method::direct);
  const Matrix<Real> direct = download(real);

  const KramersKronigReport report = transform(tolerance);
  EXPECT_EQ(report.method, Method::far_field);
  EXPECT_LT(report.work, 0.2);
  EXPECT_LE(error_over_peak(download(real), direct), tolerance);
  EXPECT_LT(error_over_peak(download(real), spectra([](auto z) { return z.real(); })), 5e-4);
}

TEST(KramersKronigWithATolerance, MatchesTheDirectSumAndTheOscillatorInDouble) {
  expect_like_direct<double>(1e-10);
}

TEST(KramersKronigWithATolerance, MatchesTheDirectSumAndTheOscillatorInFloat) {
  expect_like_direct<float>(1e-5);
}

// A gap is one long segment, which is near to many frequencies.
TEST(KramersKronigWithATolerance, TakesNoiseGapsAndAnAnchor) {
  const int count = 6000;
  const Matrix<double> noise = random_matrix<double>(count, 2, 4);
  std::vector<double> x{0};
  for (int i = 1; i < count; ++i)
    x.push_back(x.back() + (i % 1500 == 0 ? 300 : 0.01 + noise(i, 1)));
  const auto k = upload_column(
      Matrix<double>::from(count, 1, [&](int i, int) { return i > 0 ? noise(i) : 0; }));
  const Kokkos::View<double*> n("n", count);
  const auto both_ways = [&](double tolerance) {
    KramersKronigSettings settings;
    settings.tolerance = tolerance;
    KramersKronigPlan plan(Device{}, Span<const double, 1>(x.data(), {count}), settings);
    const Method expected = tolerance > 0 ? Method::far_field : Method::direct;
    EXPECT_EQ(plan.real_part(k, n, {}, {{}, 1, Anchor{500, 0}}).method, expected);
    const Matrix<double> forth = download(n);
    EXPECT_EQ(plan.imaginary_part(k, n, {}, {{}, 0}).method, expected);
    return std::pair{forth, download(n)};
  };
  const auto direct = both_ways(0);
  const auto far = both_ways(1e-7);
  EXPECT_LE(error_over_peak(far.first, direct.first), 1e-7);
  EXPECT_LE(error_over_peak(far.second, direct.second), 1e-7);
}

TEST(KramersKronigWithATolerance, RefusesOneOutOfRange) {
  KramersKronigSettings settings;
  settings.tolerance = -1;
  EXPECT_THAT(refusal([&] {
                KramersKronigPlan(Device{}, UniformGrid{1, 1, 9}, settings);
              }),
              testing::HasSubstr("tolerance is -1"));
}

}  // namespace
}  // namespace pairfold::test
