// Axes, batches, anchors and bad input.
#include "spectra.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

TEST(KkPlan, NeitherTheUnitNorTheOrderOfTheAxisMatters) {
  const Column f = random_matrix<double>(101, 2, 1, 0.1, 0.9);
  const std::vector<std::pair<Column, Rule>> grids{{ragged_points(7, 101, 1, 1), Rule::linear},
                                                   {even_points(7, 0.1, 101), Rule::linear},
                                                   {even_points(7, 0.1, 101), Rule::corrected}};
  for (const auto& [x, rule] : grids) {
    for (const Want want : {Want::real_part, Want::imaginary_part, Want::phase}) {
      Request request(want, rule);
      if (want == Want::phase) request.options.high_tail = Tail::power(-4);
      const Answer expected = answer(x, f, request);
      for (const double scale : {3e-30, 0.7, 2e25}) {
        for (const AxisUnit unit : {AxisUnit::eV, AxisUnit::nm}) {
          request.settings.unit = unit;
          const Column axis =
              map(x, [&](double w) { return unit == AxisUnit::nm ? scale / w : scale * w; });
          const Answer flipped = answer(upside_down(axis), upside_down(f), request);
          EXPECT_LE(error_over_peak(upside_down(flipped.values), expected.values), 1e-12);
          EXPECT_LE(error_over_peak(upside_down(flipped.uncertainty), expected.uncertainty), 1e-12);
          EXPECT_LE(error_over_peak(transform<float>(axis, f, request), expected.values), 1e-5);
        }
      }
    }
  }
}

TEST(KkPlan, OnlyEvenStepsInFrequencyGoThroughTheFft) {
  const auto by_fft = [](const Column& x, AxisUnit unit) {
    return KramersKronigPlan(Device{}, points_of(x), {unit}).uses_fft();
  };
  Column x = even_points(2450, 0.01, 1001);
  EXPECT_TRUE(by_fft(x, AxisUnit::per_cm));
  EXPECT_TRUE(by_fft(map(x, [](double w) { return 1e4 / w; }), AxisUnit::um));
  EXPECT_FALSE(by_fft(x, AxisUnit::nm));
  x(500) += 1e-8;
  EXPECT_FALSE(by_fft(x, AxisUnit::per_cm));
}

TEST(KkPlan, AUniformGridIsItsPoints) {
  Column k = random_matrix<double>(301, 1, 1);
  k(300) = 0;
  for (const auto& [grid, unit] : {std::pair{UniformGrid{30, -0.1, 301}, AxisUnit::THz},
                                   std::pair{UniformGrid{400, 1, 301}, AxisUnit::nm}}) {
    Request request;
    request.settings.unit = unit;
    KramersKronigPlan plan(Device{}, grid, request.settings);
    const Column x =
        map(even_points(grid.start, grid.step, 301), [](double v) { return v < 1e-9 ? 0 : v; });
    EXPECT_LE(error_over_peak(answer(plan, k, request).values, transform(x, k, request)), 1e-12);
  }
}

TEST(KkPlan, ABatchOfAnySizeEqualsItsSpectraAlone) {
  const Column k = random_matrix<double>(70, 5, 1);
  for (const Column& x : {ragged_points(1, 70, 1, 1), even_points(1, 1, 70)}) {
    Request request;
    request.options.anchor = Anchor{5.5, 1.4};
    KramersKronigPlan plan(Device{}, points_of(x));
    const Answer all = answer(plan, k, request);
    for (const int batch : {1, 0, 3, 1}) {
      const Answer some = answer(plan, k.column_range(2, batch), request);
      EXPECT_LE(error_over_peak(some.values, all.values.column_range(2, batch)), 1e-14);
      EXPECT_LE(error_over_peak(some.uncertainty, all.uncertainty.column_range(2, batch)), 1e-14);
    }
  }
}

TEST(KkPlan, AnAnchorIsOneShift) {
  const Column x = even_points(10, 1, 50);
  const Column k = random_matrix<double>(50, 1, 1);
  for (const double at : {0.0, 3.0, 10.0, 20.25, 59.0, 400.0}) {
    Request request;
    request.options.anchor = Anchor{at, 1.4};
    const double shift = 1.4 - tapered_lines(x, k, even_points(at, 0, 1), Want::real_part)(0);
    EXPECT_LE(error_over_peak(transform(x, k, request),
                              map(transform(x, k), [&](double n) { return n + shift; })),
              1e-14);
  }
  Request corrected(Want::real_part, Rule::corrected);
  corrected.options.anchor = Anchor{20.25, 1.4};
  const Column n = transform(x, k, corrected);
  EXPECT_NEAR(0.75 * n(10) + 0.25 * n(11), 1.4, 1e-14);
  corrected.options.anchor = Anchor{59, 1.4};
  EXPECT_NEAR(transform(x, k, corrected)(49), 1.4, 1e-14);
}

TEST(KkPlan, WorksInPlaceOnHostArraysAndAddsOne) {
  for (const Column& x : {ragged_points(1, 70, 1, 1), even_points(1, 1, 70)}) {
    Column both = random_matrix<double>(70, 1, 1);
    const Column expected = map(transform(x, both), [](double n) { return n + 1; });
    KramersKronigPlan(Kokkos::DefaultHostExecutionSpace{}, points_of(x))
        .real_part({both.values.data(), 70}, {both.values.data(), 70});
    EXPECT_LE(error_over_peak(both, expected), 1e-14);
  }
}

TEST(KkPlan, AnEmptyAxisIsValid) { EXPECT_EQ(transform(Column(0), Column(0)).rows, 0); }

TEST(KkPlan, ABadAxisIsNamed) {
  const auto listed = [](std::vector<double> x, const KramersKronigSettings& settings = {}) {
    const Span<const double, 1> points(x.data(), {static_cast<std::int64_t>(x.size())});
    return refusal([&] { const KramersKronigPlan plan(Device{}, points, settings); });
  };
  EXPECT_EQ(listed({1, -2}), "pairfold::KramersKronigPlan: x(1) is -2 but must be at least 0");
  EXPECT_THAT(listed({1}), HasSubstr("x has 1 point"));
  EXPECT_THAT(listed({1, nan}), HasSubstr("x(1) is nan but must be finite"));
  EXPECT_THAT(listed({1, 2, 2}), HasSubstr("x(2) is 2 but must be other than the point before"));
  EXPECT_THAT(listed({1, 3, 2, 4}), HasSubstr("x(2) is 2 but must be in rising or falling order"));
  EXPECT_THAT(listed({0, 1}, {AxisUnit::nm}), HasSubstr("x(0) is 0 but must be above 0"));
  EXPECT_THAT(listed({1e-30, 1, 3}), HasSubstr("within a factor of 1e20"));
  EXPECT_THAT(listed({1, 2, 4}, {AxisUnit::eV, Rule::corrected}), HasSubstr("even steps"));
  const Column at = even_points(1, -2, 2);
  EXPECT_THAT(listed({1, 2}, {AxisUnit::eV, Rule::linear, points_of(at)}),
              HasSubstr("an output point is -1"));
  EXPECT_THAT(listed({1, 2}, {AxisUnit::eV, Rule::corrected, points_of(at)}),
              HasSubstr("takes no output_points"));

  const auto uniform = [](UniformGrid grid) {
    return refusal([&] { const KramersKronigPlan plan(Device{}, grid); });
  };
  EXPECT_THAT(uniform({1, 0, 5}), HasSubstr("x.step is 0"));
  EXPECT_THAT(uniform({-1, 1, 5}), HasSubstr("x.start is -1"));
  EXPECT_THAT(uniform({3, -1, 5}), HasSubstr("the lowest frequency is -1"));
  EXPECT_THAT(uniform({0, 1, most_spectrum_points + 1}), HasSubstr("from 0 to 16777216"));
}

TEST(KkPlan, BadOptionsAreNamed) {
  const auto problem = [](Want want, const KramersKronigOptions& options,
                          Rule rule = Rule::linear) {
    Request request(want, rule);
    request.options = options;
    return refusal([&] { transform(even_points(1, 1, 3), even_points(0.5, 0, 3), request); });
  };
  const Want n = Want::real_part;
  EXPECT_THAT(problem(n, {{}, inf}), HasSubstr("at_infinity is inf"));
  EXPECT_THAT(problem(n, {{}, 1, Anchor{-1, 1}}), HasSubstr("anchor.x is -1"));
  EXPECT_THAT(problem(n, {{}, 1, Anchor{4, 1}}, Rule::corrected), HasSubstr("inside the axis"));
  EXPECT_THAT(problem(Want::phase, {{}, 1, Anchor{1, 1}}), HasSubstr("only real_part"));
  EXPECT_THAT(problem(n, {{}, 1, {}, Tail::power(0.3)}), HasSubstr("a multiple of 1/2"));
  EXPECT_THAT(problem(n, {{}, 1, {}, Tail::power(-2)}), HasSubstr("low_tail.exponent is -2"));
  EXPECT_THAT(problem(n, {{}, 1, {}, {}, Tail::power(0)}), HasSubstr("high_tail.exponent is 0"));
  EXPECT_THAT(problem(n, {{}, 1, Anchor{0, 1}, Tail::power(0)}), HasSubstr("at zero frequency"));
  EXPECT_THAT(problem(Want::phase, {{}, 1, {}, Tail::taper()}), HasSubstr("cannot taper"));
}

TEST(KkPlan, BadArraysAreNamedAndNothingIsWritten) {
  KramersKronigPlan plan(Device{}, {4, -1, 5});
  const KramersKronigOptions checked = Request().options;
  Column values = even_points(0.5, 0.25, 5);
  const auto out = upload_column(Column(5));
  const auto real_part = [&](const auto& into) {
    return refusal([&] { plan.real_part(upload_column(values), into, {}, checked); });
  };
  EXPECT_THAT(real_part(out), HasSubstr("imaginary must be 0 at zero frequency"));
  EXPECT_THAT(real_part(upload_column(Column(4))),
              HasSubstr("real has shape 1 x 4 but must have shape 1 x 5"));
  EXPECT_THAT(refusal([&] { plan.phase(upload_column(values), out, {}, checked); }),
              HasSubstr("reflectance(0, 3) is not between 0 and 1"));
  const auto extinction = [&](double thickness) {
    return refusal([&] {
      plan.extinction(Attenuation::transmittance, upload_column(values), thickness, out, checked);
    });
  };
  EXPECT_THAT(extinction(0), HasSubstr("thickness is 0"));
  values(1) = 0;
  EXPECT_THAT(extinction(1), HasSubstr("measured(0, 1) is not above 0"));
  values(3) = nan;
  EXPECT_THAT(real_part(out), HasSubstr("imaginary(0, 3) is not finite"));
  EXPECT_THAT(download(out).values, testing::Each(0));
}

}  // namespace
}  // namespace pairfold::test
