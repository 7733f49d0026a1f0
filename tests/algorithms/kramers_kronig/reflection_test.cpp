#include "measurements.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

/// The index a + b / w^2 + c w^2 through a crystal's values at wavelengths w of 2.5, 6 and 14 um.
Instrument on_crystal(const std::array<double, 3>& index) {
  return [=](RefractiveIndex n, double x) {
    constexpr std::array squares{2.5 * 2.5, 6.0 * 6, 14.0 * 14};
    const double square = 1e8 / (x * x);
    double crystal = 0;
    for (int i = 0; i < 3; ++i) {
      const double a = squares[(i + 1) % 3];
      const double b = squares[(i + 2) % 3];
      crystal += index[i] * squares[i] / square * (square - a) * (square - b) /
                 ((squares[i] - a) * (squares[i] - b));
    }
    return reflection_in(crystal, 45)(n, x);
  };
}

TEST(Atr, OfRandomOscillatorsComesBackOnEachCrystal) {
  const std::vector<std::pair<Crystal, std::array<double, 3>>> crystals{
      {Crystal::diamond, {2.3824, 2.3807, 2.3804}},
      {Crystal::ge, {4.0658, 4.0110, 4.0019}},
      {Crystal::znse, {2.4409, 2.4258, 2.3762}},
      {Crystal::si, {3.4401, 3.4207, 3.4174}}};
  int seed = 40;
  for (const auto& [crystal, index] : crystals) {
    const Measured measured(random_materials(seed += 3, 3), on_crystal(index));
    EXPECT_LT(measured.error_as(AtrSample{crystal}), 1e-3) << index[0];
  }
}

TEST(Atr, KeepsABandOfAFewPoints) {
  const Measured measured({Oscillators{1.5, {{2841, 15, 1.4}}}}, reflection_in(2.38, 45));
  EXPECT_LT(measured.error_as(AtrSample{2.38}), 1e-3);
}

TEST(Atr, TakesAnyAnglePolarisationAndNumberOfBounces) {
  for (const AtrSample& atr : {AtrSample{2.4, 60, 0, 1}, {2.4, 52, 1, 9}, {4.0, 30, 0.3, 2.5}}) {
    const Measured measured(
        random_materials(5, 1),
        reflection_in(std::get<double>(atr.crystal), atr.angle, atr.s_share, atr.bounces));
    EXPECT_LT(measured.error_as(atr), 1e-3) << atr.angle;
  }
}

TEST(Atr, ConvergesPastTheCriticalAngleWithNoiseOrWithout) {
  const Oscillators silicone{1.4, {{1050, 40, 3}, {1260, 20, 1.2}}};
  ASSERT_GT(silicone(1025).real(), 2.4 * std::sqrt(0.5) + 0.2);
  Measured measured({silicone}, reflection_in(2.4, 45));
  EXPECT_LT(measured.error_as(AtrSample{2.4}), 1e-3);
  measured.add_noise(1e-3);
  EXPECT_LT(measured.error_as(AtrSample{2.4}), 1e-2);
}

TEST(Atr, FitsACurvedBaseline) {
  Measured measured(random_materials(6, 1), reflection_in(2.4, 45));
  for (int i = 0; i < measured.x.rows; ++i)
    measured.absorbance(i) += 4e-9 * std::pow(measured.x(i), 2) - 0.02;
  EXPECT_GT(measured.error(measured.invert(AtrSample{2.4})), 0.01);
  measured.options.baseline = Baseline::quadratic;
  EXPECT_LT(measured.error_as(AtrSample{2.4}), 2e-3);
}

TEST(Reflectance, ComesBackAtAnyAngle) {
  for (const BulkSample& bulk : {BulkSample{0}, {30, 0}, {45, 0.5}, {70, 1}, {80, 0.5}}) {
    const Measured measured(random_materials(8, 1), reflection_in(1, bulk.angle, bulk.s_share));
    EXPECT_LT(measured.error_as(bulk), 1e-3) << bulk.angle;
  }
}

TEST(Reflectance, OverALimitedRangeNeedsItsAnchorToKeepKFromFallingBelowZero) {
  const Oscillators salt{1.5, {{250, 30, 5}, {1150, 40, 1}}};
  Measured measured({salt}, reflection_in(1, 30));
  const auto lowest = [](const Column& k) {
    return *std::min_element(k.values.begin(), k.values.end());
  };
  const Inverted anchored = measured.invert(BulkSample{30});
  EXPECT_GT(lowest(anchored.k), -5e-3);
  EXPECT_LT(measured.error(anchored, 600), 1e-2);

  measured.anchor_at(17000);
  EXPECT_LT(measured.error(measured.invert(BulkSample{30}), 600), 1e-2);

  measured.options.anchor.reset();
  const Inverted free = measured.invert(BulkSample{30});
  EXPECT_LT(lowest(free.k), -0.05);
  EXPECT_THAT(free.report.verdict.reason, HasSubstr("give an `anchor`"));
}

TEST(Reflectance, OfAMetalTakesAnAnchorThatAbsorbs) {
  const Oscillators metal{1.7, {{1, 300, 2e4 * 2e4 / 300}}};
  Measured measured({metal}, reflection_in(1, 20));
  measured.anchor_at(2200);
  measured.options.anchor_k = metal(2200).imag();
  const Inverted found = measured.invert(BulkSample{20});
  EXPECT_NEAR(found.n(900) / metal(2200).real(), 1, 1e-3);
  EXPECT_NEAR(found.k(900) / metal(2200).imag(), 1, 1e-3);
  EXPECT_NEAR(found.k(600) / metal(1600).imag(), 1, 0.1);
}

TEST(Reflectance, OfMixedLightAtASteepAngleIsRightOrCalledWrong) {
  int right = 0;
  int wrong = 0;
  for (const BulkSample& bulk : {BulkSample{70, 0.1}, {80, 0.25}, {85, 0.5}}) {
    for (int seed = 0; seed < 3; ++seed) {
      Measured measured(random_materials(seed, 1, 0.3 + 0.5 * seed),
                        reflection_in(1, bulk.angle, bulk.s_share), even_points(400, 4, 901));
      measured.options.max_iterations = 100;
      const Inverted found = measured.invert(bulk);
      const bool is_wrong = found.report.verdict.is_wrong();
      ++(is_wrong ? wrong : right);
      // These coarse steps leave 0.03 in the strongest bands, and a spike leaves 0.1 or more.
      EXPECT_LT(is_wrong ? 0 : measured.error(found), 0.05) << bulk.angle << ", seed " << seed;
    }
  }
  EXPECT_GE(right, 4);
  EXPECT_GE(wrong, 1);
}

TEST(Reflectance, OfUnpolarisedLightKeepsAStrongBandAtEightyDegrees) {
  const Measured measured({Oscillators{1.5, {{2900, 40, 10}}}}, reflection_in(1, 80));
  const Inverted found = measured.invert(BulkSample{80});
  EXPECT_LT(measured.error(found), 0.02);
  EXPECT_THAT(found.report.verdict.reason, HasSubstr("Brewster"));
}

TEST(Reflectance, DoubtsBrewstersAngleAndAnAnchorThatDisagrees) {
  Measured measured(random_materials(8, 1), reflection_in(1, 53, 0));
  EXPECT_FALSE(measured.invert(BulkSample{53, 0}).report.verdict.is_sound());
  measured = Measured(random_materials(8, 1), reflection_in(1, 0));
  measured.options.anchor->value += 0.2;
  EXPECT_THAT(measured.invert(BulkSample{}).report.verdict.reason, HasSubstr("check its scale"));
}

}  // namespace
}  // namespace pairfold::test
