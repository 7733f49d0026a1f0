// Each rule against a plain loop, and the FFT against the direct sum.
#include "spectra.hpp"
#include "support/cases.hpp"

namespace pairfold::test {
namespace {

template <class Real>
class KkRules : public testing::Test {};
TYPED_TEST_SUITE(KkRules, Reals, );

Request tapered(Want want, bool fft = true) {
  Request request(want, Rule::linear, fft);
  request.options.low_tail = request.options.high_tail = Tail::taper();
  return request;
}

TYPED_TEST(KkRules, LinearMatchesLongDoubleOnRaggedGrids) {
  int seed = 0;
  for (const int count : {2, 3, 4, 17, 34, 65, 130, 258, 515}) {
    for (const Want want : {Want::real_part, Want::imaginary_part}) {
      ++seed;
      const double start = std::array<double, 3>{0.0, 1e-3, 40.0}[seed % 3];
      const Column x = ragged_points(start, count, seed, 5);
      Column f = random_exact<TypeParam>(count, 1, seed + 100, -1, 1);
      if (start == 0 && want == Want::real_part) f(0) = 0;
      EXPECT_LE(
          error_over_peak(transform<TypeParam>(x, f, tapered(want)), tapered_lines(x, f, x, want)),
          by_precision<TypeParam>(1e-5, 1e-11))
          << "seed " << seed;
    }
  }
}

TYPED_TEST(KkRules, LinearKeepsItsDigitsOverTwelveDecades) {
  const Column x = geometric_points(1e-6, 1e6, 700);
  const Column f = random_exact<TypeParam>(x.rows, 1, 1);
  EXPECT_LE(error_over_peak(transform<TypeParam>(x, f), tapered_lines(x, f, x, Want::real_part)),
            by_precision<TypeParam>(2e-6, 1e-14));
}

TYPED_TEST(KkRules, LinearKeepsItsDigitsOnAFineGridFarFromZero) {
  const Column x = ragged_points(1e7, 300, 1, 1);
  const Column f = random_exact<TypeParam>(x.rows, 1, 1);
  EXPECT_LE(error_over_peak(transform<TypeParam>(x, f), tapered_lines(x, f, x, Want::real_part)),
            by_precision<TypeParam>(5e-6, 1e-14));
}

TYPED_TEST(KkRules, LinearCountsEachSegmentOnceAtTheEdgeOfNear) {
  for (const Column& x : {ragged_points(0, 30, 1, 3), even_points(0.1, 0.1, 30)}) {
    Column f = random_exact<TypeParam>(x.rows, 1, 2);
    f(0) = 0;
    const Column at = Column::from(29 * 18, 1, [&](int i, int) {
      const int j = i / 18;
      const double nudge =
          std::array<double, 9>{0.0, 2e-16, -2e-16, 3e-8, -3e-8, 6e-8, -6e-8, 1e-7, -1e-7}[i % 9];
      const double half_widths = (i % 18 < 9 ? 5 : -5) * (1 + nudge);
      return std::abs((x(j) + x(j + 1)) / 2 + half_widths * (x(j + 1) - x(j)) / 2);
    });
    Request request;
    request.settings.output_points = points_of(at);
    EXPECT_LE(error_over_peak(transform<TypeParam>(x, f, request),
                              tapered_lines(x, f, at, Want::real_part)),
              by_precision<TypeParam>(1e-5, 1e-12));
  }
}

TYPED_TEST(KkRules, LinearTakesAnyOutputPoints) {
  for (const Column& x : {ragged_points(3, 40, 1, 2), even_points(3, 0.25, 40)}) {
    const Column f = random_exact<TypeParam>(x.rows, 1, 2);
    Column at = random_matrix<double>(60, 1, 3, 0, 20);
    const std::array<double, 8> special{
        0.0, 1e-9, x(0), x(39), x(7), x(7), std::nextafter(x(7), 0.0), 1e9};
    std::copy(special.begin(), special.end(), at.values.begin());
    for (const Want want : {Want::real_part, Want::imaginary_part}) {
      Request request = tapered(want);
      request.settings.output_points = points_of(at);
      EXPECT_LE(error_over_peak(transform<TypeParam>(x, f, request), tapered_lines(x, f, at, want)),
                by_precision<TypeParam>(1e-5, 1e-13));
    }
  }
}

TYPED_TEST(KkRules, CorrectedMatchesAPlainLoopAtEveryEdge) {
  for (const int count : {2, 3, 4, 5, 6, 17, 33, 65, 97, 129, 257, 513, 2049, 2053}) {
    const Column k = random_exact<TypeParam>(count, 1, count);
    const Column expected = reference::kramers_kronig(3.25, 0.5, k);
    for (const bool fft : {true, false}) {
      const Request request(Want::real_part, Rule::corrected, fft);
      EXPECT_LE(error_over_peak(transform<TypeParam>(even_points(3.25, 0.5, count), k, request),
                                expected),
                by_precision<TypeParam>(1e-5, 1e-13))
          << count << (fft ? " by FFT" : "");
    }
  }
}

TYPED_TEST(KkRules, TheFftGivesTheDirectSum) {
  int seed = 0;
  for (const int count : {2, 3, 8, 9, 24, 25, 121, 640, 641}) {
    for (const double start : {0.0, 1e-9, 0.3, 1.0, 12345.678}) {
      for (const Rule rule : {Rule::linear, Rule::corrected}) {
        ++seed;
        const Want want = seed % 4 < 2 ? Want::real_part : Want::imaginary_part;
        Column f = random_exact<TypeParam>(count, 1 + seed % 3, seed, -1, 1);
        for (int b = 0; b < f.columns && start < 0.1 && want == Want::real_part; ++b) f(0, b) = 0;
        const auto by = [&](bool fft) {
          const Request request(want, rule, fft);
          KramersKronigPlan plan(Device{}, {start, 1, count}, request.settings);
          EXPECT_EQ(plan.uses_fft(), fft);
          return answer<TypeParam>(plan, f, request).values;
        };
        EXPECT_LE(error_over_peak(by(true), by(false)), by_precision<TypeParam>(1e-5, 1e-12))
            << "seed " << seed;
      }
    }
  }
}

TYPED_TEST(KkRules, CorrectedMatchesTheStoredLorentzian) {
  const Column x = even_points(2450, 0.01, 90001);
  const Column k = map(x, [](double v) {
    return 6.25 / (std::pow(v - 2800, 2) + 625) - 6.25 / (std::pow(v + 2800, 2) + 625);
  });
  const Column stored = stored_case("kramers_kronig/lorentzian_90001.csv");
  for (const bool fft : {true, false}) {
    const Column n = transform<TypeParam>(x, k, Request(Want::real_part, Rule::corrected, fft));
    const Column sampled =
        map(stored.column_range(0, 1), [&](double index) { return n(static_cast<int>(index)); });
    EXPECT_LE(error_over_peak(sampled, stored.column_range(3, 1)),
              by_precision<TypeParam>(1e-4, 1e-9));
  }
}

TYPED_TEST(KkRules, AGridFromZeroMatchesTheClosedForm) {
  // 1 / (1 - i x)^2, whose imaginary part falls fast enough to be cut off.
  constexpr double step = 0.0125;
  const Column x = even_points(0, step, 8001);
  const Column k = map(x, [](double v) { return 2 * v / std::pow(1 + v * v, 2); });
  const Column n = map(x, [](double v) { return (1 - v * v) / std::pow(1 + v * v, 2); });
  EXPECT_LE(error_over_peak(transform<TypeParam>(x, k), n), 2e-4);
  for (const Rule rule : {Rule::linear, Rule::corrected}) {
    Request request(Want::imaginary_part, rule);
    request.options.high_tail = Tail::power(-2);
    EXPECT_LE(error_over_peak(transform<TypeParam>(x, n, request), k), 2e-4);
  }
  EXPECT_LE(
      error_over_peak(transform<TypeParam>(x, k, Request(Want::real_part, Rule::corrected)), n),
      1e-4);
}

}  // namespace
}  // namespace pairfold::test
