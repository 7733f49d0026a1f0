#include "measurements.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

TEST(Films, OfRandomOscillatorsComeBackFromATenthOfAMicronToTen) {
  int seed = 0;
  for (const double um : {0.1, 0.5, 1.5, 10.0}) {
    for (const double plate : {1.0, 3.42}) {
      const Measured measured(random_materials(seed += 3, 3), film_on(plate, um));
      EXPECT_LT(measured.error_as(FilmSample{um * 1e-6, plate}), 1e-3) << um << " um on " << plate;
    }
  }
}

TEST(Films, HaveAnErrorInProportionToTheNoise) {
  std::vector<double> errors;
  for (const double noise : {1e-3, 4e-3}) {
    Measured measured(random_materials(1, 1), film_on(2.4, 1.5));
    measured.add_noise(noise);
    errors.push_back(measured.error(measured.invert(FilmSample{1.5e-6, 2.4})));
  }
  // By Beer and Lambert, the noise's largest value is a k of 5e-3 at the lowest wavenumber.
  EXPECT_LT(errors[0], 1.5e-2);
  EXPECT_NEAR(errors[1] / errors[0], 4, 0.4);
}

TEST(Films, TakeASubstrateWithoutItsBackFaceOrThatAbsorbs) {
  const Measured wedged(random_materials(2, 1), film_on(4, 2, 0));
  EXPECT_LT(wedged.error_as(FilmSample{2e-6, 4.0, false}), 1e-3);
  EXPECT_GT(wedged.error(wedged.invert(FilmSample{2e-6, 4.0})), 5e-3);

  // On a falling axis, which the table must follow.
  const Oscillators glass{1.9, {{700, 100, 0.02}}};
  const Column x = even_points(4000, -2, 1801);
  const auto on_glass = [&](RefractiveIndex n, double at) {
    return film_on(glass(at), 2, std::exp(-8 * pi * glass(at).imag() * at * 0.05))(n, at);
  };
  const auto n = upload_column(map(x, [&](double at) { return glass(at).real(); }));
  const auto k = upload_column(map(x, [&](double at) { return glass(at).imag(); }));
  const Measured measured(random_materials(2, 1), on_glass, x);
  EXPECT_LT(measured.error_as(FilmSample{2e-6, TabulatedIndex{n, k}, true, 0.5e-3}), 1e-3);
}

TEST(Films, TooThickForTheAxisToShowFringesAddPowers) {
  const auto averaged = [](RefractiveIndex n, double x) {
    double sum = 0;
    for (int i = 0; i < 8; ++i)
      sum += reference::film_transmittance(n, 0.1 * x, 2.4, 1, i * pi / 8);
    return sum / 8;
  };
  const Measured measured(random_materials(3, 1, 1e-3), averaged);
  EXPECT_LT(measured.error_as(FilmSample{1e-3, 2.4}), 5e-6);
}

TEST(Films, GiveTheirThicknessAndBaseline) {
  for (const auto& [um, plate] : {std::pair(1.5, 3.42), {12.0, 1.0}}) {
    Measured measured(random_materials(7, 2), film_on(plate, um), even_points(400, 3, 1201));
    const auto baseline = [](double x) { return 0.03 + 5e-6 * x; };
    measured.absorbance = Column::from(
        1201, 2, [&](int i, int b) { return measured.absorbance(i, b) + baseline(measured.x(i)); });
    measured.options.baseline = Baseline::linear;
    const Inverted found = measured.invert(FilmSample{{}, plate});
    EXPECT_TRUE(found.report.verdict.is_sound()) << found.report.verdict.reason;
    EXPECT_LT(measured.error(found), 3e-3) << um;
    for (const auto& outcome : found.report.spectra)
      EXPECT_NEAR(outcome.thickness / (um * 1e-6), 1, 3e-3);
    EXPECT_NEAR(found.baseline(600, 1), baseline(measured.x(600)), 2e-3);
  }
}

TEST(Films, WithoutFringesHaveNoThicknessToFit) {
  const auto beer = [](RefractiveIndex n, double x) {
    return std::exp(-4 * pi * n.imag() * 5e-4 * x);
  };
  const Measured measured(random_materials(4, 1), beer, even_points(400, 6, 601));
  const Verdict verdict = measured.invert(FilmSample{}).report.verdict;
  EXPECT_TRUE(verdict.is_wrong());
  EXPECT_THAT(verdict.reason, HasSubstr("no fringes"));
}

TEST(Films, OnASubstrateOfNearlyTheirIndexGiveTheirThicknessOrAreCalledWrong) {
  int given = 0;
  for (int seed = 0; seed < 12; ++seed) {
    const double um = 0.8 + 0.2 * seed;
    const double plate = seed % 2 == 0 ? 1.4 : 1.55;
    const Measured measured(random_materials(seed, 1), film_on(plate, um),
                            even_points(400, 6, 601));
    const InversionReport report = measured.invert(FilmSample{{}, plate}).report;
    if (report.verdict.is_wrong()) continue;
    ++given;
    EXPECT_NEAR(report.spectra[0].thickness / (um * 1e-6), 1, 0.03) << seed;
  }
  EXPECT_GE(given, 4);
}

const Oscillators foil{1.45, {{1730, 40, 0.03}, {1150, 50, 0.02}}};

TEST(Films, TooThickToFitAreNotTakenForThinnerOnes) {
  const Verdict verdict = Measured({foil}, film_on(1, 300)).invert(FilmSample{}).report.verdict;
  EXPECT_TRUE(verdict.is_wrong()) << verdict.reason;
}

TEST(Films, ThatAreThickShowMisplacedFringesThoughKIsSmall) {
  const Measured measured({foil}, film_on(1, 100));
  EXPECT_LT(measured.error_as(FilmSample{100e-6}), 1e-5);
  EXPECT_THAT(measured.invert(FilmSample{102e-6}).report.verdict.reason,
              HasSubstr("k swings below 0"));
}

TEST(Films, OfTheWrongThicknessShowItInANegativeK) {
  const Measured measured(random_materials(4, 1), film_on(3.42, 1));
  EXPECT_THAT(measured.invert(FilmSample{0.5e-6, 3.42}).report.verdict.reason,
              HasSubstr("k falls to"));
}

}  // namespace
}  // namespace pairfold::test
