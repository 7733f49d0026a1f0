// Bands that are deeper than the instrument can measure.
#include "measurements.hpp"

namespace pairfold::test {
namespace {

using testing::ContainsRegex;

const FilmSample thick_film{20e-6};

/// The band at 2900 cm-1 has a true absorbance of 7.
Measured deep_band(const Column& x = even_points(400, 2, 1801)) {
  return {{Oscillators{1.45, {{1200, 30, 0.2}, {2900, 40, 0.65}}}}, film_on(1, 20), x};
}

/// The absorbances as three instruments give them that measure up to 2.5.
std::vector<Column> saturated(const Column& absorbance) {
  const double least_light = std::pow(10, -2.5);
  const Column noise = random_matrix<double>(absorbance.rows, 1, 3, -2, 2);
  return {map(absorbance, [](double a) { return std::min(a, 2.5); }),
          map(absorbance, [&](double a) { return -std::log10(std::pow(10, -a) + least_light); }),
          Column::from(absorbance.rows, 1, [&](int i, int /*b*/) {
            return -std::log10(std::abs(std::pow(10, -absorbance(i)) + least_light * noise(i)));
          })};
}

template <class Real>
Verdict by_beer_and_lambert(const Column& x, Attenuation kind, const Column& values) {
  const auto both = upload(Matrix<Real>(values));
  const Spectra<Real> k = spectra_in(both);
  const Spectra<const Real> measured = spectra_in(both);
  return KramersKronigPlan(Device{}, points_of(x)).extinction(kind, measured, 20e-6, k);
}

TEST(Saturation, ByAClipStrayLightOrNoiseMakesAnInversionWrong) {
  Measured measured = deep_band();
  EXPECT_LT(measured.error_as(thick_film), 1e-3);
  for (const Column& absorbance : saturated(measured.absorbance)) {
    measured.absorbance = absorbance;
    const Verdict verdict = measured.invert(thick_film).report.verdict;
    EXPECT_TRUE(verdict.is_wrong());
    EXPECT_THAT(verdict.reason,
                ContainsRegex("near 2[89].. cm-1 saturates .* absorbance of about [12]"));
  }
}

TEST(Saturation, NamesItsSpectrumByBeerAndLambertToo) {
  const Measured measured = deep_band(even_points(4000, -1, 3601));
  for (const Column& absorbance : saturated(measured.absorbance)) {
    const Column transmittance = Column::from(absorbance.rows, 3, [&](int i, int b) {
      return std::pow(10, -(b == 1 ? absorbance(i) : measured.absorbance(i)));
    });
    const Verdict verdict =
        by_beer_and_lambert<float>(measured.x, Attenuation::transmittance, transmittance);
    EXPECT_EQ(verdict.level, Verdict::Level::uncertain);
    EXPECT_EQ(verdict.row, 1);
  }
}

TEST(Saturation, IsNotSeenInDeepBandsThatAreMeasuredOrInAGreySample) {
  for (const double step : {0.5, 2.0, 8.0}) {
    const int points = static_cast<int>(3600 / step) + 1;
    Measured measured(random_materials(0, 30), film_on(1, 10), even_points(400, step, points));
    measured.add_noise(1e-3);
    const Column printed =
        map(measured.absorbance, [](double a) { return std::round(1e3 * a) / 1e3; });
    const Verdict verdict =
        by_beer_and_lambert<double>(measured.x, Attenuation::absorbance, printed);
    EXPECT_TRUE(verdict.is_sound()) << verdict.reason;
  }
  const Column x = even_points(400, 10, 361);
  const Column grey = map(x, [](double /*x*/) { return 2.0; });
  EXPECT_TRUE(by_beer_and_lambert<double>(x, Attenuation::absorbance, grey).is_sound());
}

}  // namespace
}  // namespace pairfold::test
