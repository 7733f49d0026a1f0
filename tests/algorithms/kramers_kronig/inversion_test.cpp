// What all inversions share: axes, batches, precisions, verdicts and refusals.
#include <pairfold/backends/shape.hpp>
#include <pairfold/reference/counts.hpp>

#include "measurements.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

const Oscillators broad{1.45, {{1500, 150, 0.8}, {2600, 120, 0.4}}};

TEST(Inversion, TakesAnyAxisAndRule) {
  const FilmSample film{2e-6, 2.4};
  EXPECT_LT(Measured({broad}, film_on(2.4, 2), geometric_points(200, 6000, 700)).error_as(film),
            1e-3);

  const Column from_zero = even_points(0, 10, 601);
  EXPECT_LT(Measured({broad}, film_on(2.4, 2), from_zero).error_as(film), 1e-3);
  Measured atr({broad}, reflection_in(2.4, 50), from_zero);
  atr.options = {{}, {}, 0, broad.n_infinity};
  atr.settings.rule = Rule::corrected;
  EXPECT_LT(atr.error_as(AtrSample{2.4, 50}), 1e-3);

  Measured by_wavelength({broad}, reflection_in(4, 45), geometric_points(6000, 200, 700));
  const Measured by_wavenumber = by_wavelength;
  by_wavelength.x = map(by_wavelength.x, [](double x) { return 1e7 / x; });
  by_wavelength.options.anchor->x = 1e7 / 3800;
  by_wavelength.settings.unit = AxisUnit::nm;
  EXPECT_LT(error_over_peak(by_wavelength.invert(AtrSample{Crystal::ge}).k,
                            by_wavenumber.invert(AtrSample{Crystal::ge}).k),
            1e-5);
}

TEST(Inversion, PredictsWhatItsResultGivesInTheMeasurementsOwnTerms) {
  Measured measured({broad}, reflection_in(2.4, 45), even_points(400, 10, 401));
  measured.add_noise(1e-3);
  const Inverted found = measured.invert<float>(AtrSample{2.4}, Attenuation::reflectance);
  double largest_residual = 0;
  for (int i = 0; i < measured.x.rows; ++i) {
    EXPECT_NEAR(found.predicted(i),
                reflection_in(2.4, 45)({found.n(i), std::max(found.k(i), 0.0)}, 0),
                found.k(i) < 0 ? 2e-2 : 1e-6);
    EXPECT_NEAR(found.predicted(i) + found.residual(i), std::pow(10, -measured.absorbance(i)),
                1e-6);
    largest_residual = std::max(largest_residual, std::abs(found.residual(i)));
  }
  EXPECT_GT(largest_residual, 1e-6);
  EXPECT_LT(largest_residual, 4e-3);
}

TEST(Inversion, GivesASpectrumTheSameBitsInAnyBatch) {
  // On a CPU this takes two chunks, of which the last is not full.
  std::vector<Oscillators> materials(67, broad);
  for (int b = 0; b < 67; ++b) materials[b].bands[0].height = 0.01 * (b + 1);
  const Measured all(materials, reflection_in(4, 45), even_points(400, 2, 2001));
  const Inverted together = all.invert(AtrSample{4.0});
  ASSERT_EQ(together.report.spectra.size(), 67);
  EXPECT_LT(together.report.spectra[0].iterations, together.report.spectra[66].iterations);
  for (const int b : {0, 66}) {
    Measured one = all;
    one.absorbance = all.absorbance.column_range(b, 1);
    const Inverted alone = one.invert(AtrSample{4.0});
    EXPECT_EQ(alone.report.spectra[0].iterations, together.report.spectra[b].iterations);
    // cuFFT may plan another batch otherwise.
    EXPECT_LE(error_over_peak(alone.k, together.k.column_range(b, 1)),
              backends::runs_on_host<Device> ? 0 : 1e-12);
  }
}

TEST(Inversion, ReportsTheSpectraThatDoNotConverge) {
  const Oscillators weak{1.45, {{1500, 150, 1e-4}}};
  Measured measured({weak, broad, weak}, reflection_in(2.4, 45), even_points(400, 10, 401));
  measured.options.max_iterations = 3;
  const InversionReport report = measured.invert(AtrSample{2.4}).report;
  EXPECT_EQ(report.verdict.level, Verdict::Level::partly_wrong);
  EXPECT_EQ(report.verdict.row, 1);
  EXPECT_THAT(report.verdict.reason,
              testing::ContainsRegex("not converged near 1[45].. cm-1 after 3 steps"));
  EXPECT_TRUE(report.spectra[0].converged && !report.spectra[1].converged);

  measured.options.max_iterations = 100;
  measured.absorbance(7, 0) = NAN;
  const InversionReport with_gap = measured.invert(AtrSample{2.4}).report;
  EXPECT_TRUE(with_gap.verdict.is_wrong());
  EXPECT_TRUE(!with_gap.spectra[0].converged && with_gap.spectra[1].converged);
}

TEST(Inversion, TakesFewLaunchesAndWaitsOnlyBetweenRoundsOfSteps) {
  const Measured measured({broad}, film_on(2.4, 2), even_points(400, 10, 401));
  const auto absorbance = upload_column(measured.absorbance);
  const Kokkos::View<double*> n("n", 401);
  const Kokkos::View<double*> k("k", 401);
  KramersKronigPlan plan(Device{}, points_of(measured.x));
  int steps = 0;
  const auto invert = [&] {
    steps = plan.invert(FilmSample{2e-6, 2.4}, Attenuation::absorbance, absorbance, {n, k},
                        measured.options)
                .spectra[0]
                .iterations;
  };
  invert();
  EXPECT_EQ(reference::counts_of(invert).waits, steps / 4 + 3);
  EXPECT_LE(steps, 10);

  const auto transform = [&] { plan.real_part(k, n); };
  transform();
  // cuFFT cannot take the product into one of its own kernels.
  const bool on_cuda = std::string(Device::name()) == "Cuda";
  EXPECT_LE(reference::counts_of(transform).launches.size(), on_cuda ? 5 : 4);
}

TEST(Inversion, RefusesWhatMakesNoExperiment) {
  Measured measured({broad}, film_on(2.4, 2), even_points(400, 100, 40));
  const auto refused = [&](const OpticalSample& sample,
                           Attenuation kind = Attenuation::absorbance) {
    return refusal([&] { measured.invert(sample, kind); });
  };
  EXPECT_THAT(refused(FilmSample{0.0}), HasSubstr("thickness is 0"));
  EXPECT_THAT(refused(FilmSample{1e-6, 0.5}), HasSubstr("substrate is 0.5"));
  EXPECT_THAT(refused(FilmSample{1e-6, TabulatedIndex{}}), HasSubstr("substrate.n"));
  EXPECT_THAT(refused(FilmSample{1e-6}, Attenuation::reflectance), HasSubstr("in transmission"));
  EXPECT_THAT(refused(AtrSample{2.4, 30}), HasSubstr("not total"));
  EXPECT_THAT(refused(AtrSample{2.4, 90}), HasSubstr("angle is 90"));
  EXPECT_THAT(refused(AtrSample{2.4, 45, 2}), HasSubstr("s_share is 2"));
  EXPECT_THAT(refused(AtrSample{2.4, 45, 1, 0}), HasSubstr("bounces is 0"));
  measured.options.anchor.reset();
  EXPECT_THAT(refused(FilmSample{1e-6}), HasSubstr("need either an anchor or at_infinity"));
  EXPECT_THAT(refused(BulkSample{60, 0}), HasSubstr("Brewster"));
  measured.options.baseline = Baseline::linear;
  EXPECT_THAT(refused(BulkSample{}), HasSubstr("no baseline"));
}

}  // namespace
}  // namespace pairfold::test
