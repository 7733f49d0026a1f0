// Inversions of spectra whose bands reach an end of the range.
#include <pairfold/backends/shape.hpp>

#include "measurements.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

Oscillators with_band_at(double centre) { return {1.45, {{centre, 30, 1}, {1730, 40, 0.5}}}; }

double error_with_fixed_tails(Measured measured, const OpticalSample& sample) {
  measured.options.low_tail = Tail::power(1);
  measured.options.high_tail = Tail::power(-3);
  measured.options.max_iterations = 100;
  return measured.error(measured.invert(sample));
}

TEST(CutBands, ConvergeInAtrThoughTheirPeakIsAtTheEnd) {
  const Measured measured({with_band_at(410)}, reflection_in(2.4, 45));
  const Inverted found = measured.invert(AtrSample{2.4});
  EXPECT_EQ(found.report.verdict.level, Verdict::Level::uncertain) << found.report.verdict.reason;
  EXPECT_LT(measured.error(found), 0.1);
  EXPECT_LT(measured.error(found, 600), 0.01);
  EXPECT_GT(error_with_fixed_tails(measured, AtrSample{2.4}), 0.5);
}

TEST(CutBands, HaveATailOfTheirOwnWidthAtEitherEndOfAnyAxis) {
  const FilmSample film{2e-6, 2.4};
  for (const Column& x : {even_points(4000, -2, 1801), geometric_points(400, 4000, 1200)}) {
    for (const double centre : {435.0, 3965.0}) {
      Measured measured({with_band_at(centre)}, film_on(2.4, 2), x);
      measured.anchor_at(2500);
      const Inverted found = measured.invert(film);
      EXPECT_LT(measured.error(found), error_with_fixed_tails(measured, film) / 3) << centre;
    }
  }
}

TEST(CutBands, KeepTheAnchor) {
  Measured measured({with_band_at(420)}, film_on(2.4, 2));
  measured.anchor_at(600);
  EXPECT_NEAR(measured.invert(FilmSample{2e-6, 2.4}).n(100), measured.options.anchor->value, 1e-5);
}

TEST(CutBands, LeaveTheOtherSpectraOfABatchAsTheyAreAlone) {
  Measured all({with_band_at(900), with_band_at(425), with_band_at(3970)}, reflection_in(4, 45),
               even_points(400, 4, 901));
  all.options = {{}, {}, 0, 1.45};
  const Inverted together = all.invert(AtrSample{4.0});
  for (int b = 0; b < 3; ++b) {
    Measured one = all;
    one.absorbance = all.absorbance.column_range(b, 1);
    // cuFFT may plan another batch otherwise.
    EXPECT_LE(error_over_peak(one.invert(AtrSample{4.0}).n, together.n.column_range(b, 1)),
              backends::runs_on_host<Device> ? 0 : 1e-10);
  }
}

TEST(CutBands, JustOutsideTheRangeMakeAResultUncertain) {
  Measured atr({with_band_at(360)}, reflection_in(2.4, 45));
  EXPECT_THAT(atr.invert(AtrSample{2.4}).report.verdict.reason,
              HasSubstr("reaches the end of the range at 400 cm-1"));
  atr.options.low_tail = Tail::power(1);
  EXPECT_TRUE(atr.invert(AtrSample{2.4}).report.verdict.is_sound());

  for (const double centre : {280.0, 450.0}) {
    const Measured mirror({Oscillators{1.45, {{centre, 30, 4}}}}, reflection_in(1, 30));
    EXPECT_EQ(mirror.invert(BulkSample{30}).report.verdict.level, Verdict::Level::uncertain);
  }
}

TEST(CutBands, ThatMisleadAnInversionPastTheCriticalAngleMakeItWrong) {
  const Oscillators glass{1.45, {{450, 40, 10}, {800, 60, 1}, {1070, 60, 12}}};
  const Measured measured({glass}, reflection_in(2.4, 45), even_points(560, 4, 861));
  const Inverted found = measured.invert(AtrSample{2.4});
  EXPECT_GT(measured.error(found), 0.2);
  EXPECT_TRUE(found.report.verdict.is_wrong());
  EXPECT_THAT(found.report.verdict.reason, HasSubstr("critical angle"));
}

}  // namespace
}  // namespace pairfold::test
