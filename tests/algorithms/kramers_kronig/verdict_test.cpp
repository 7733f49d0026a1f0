#include <complex>

#include "spectra.hpp"

namespace pairfold::test {
namespace {

/// The index of a polymer with one band.
std::complex<double> polymer_index(double x) {
  return std::sqrt(2.2 + 0.04 * 1150 * 1150 / std::complex<double>(1150 * 1150 - x * x, -40 * x));
}

Verdict verdict_from(const Column& x, const Column& f, Want want, bool allow_gain = false) {
  KramersKronigPlan plan(Device{}, points_of(x));
  const auto values = upload(f);
  const Spectra<const double> in = spectra_in(values);
  const Spectra<double> out = spectra_in(values);
  KramersKronigOptions options;
  options.allow_gain = allow_gain;
  if (want == Want::phase) return plan.phase(in, out, {}, options).verdict;
  if (want == Want::real_part) return plan.real_part(in, out, {}, options).verdict;
  return plan.imaginary_part(in, out, {}, options).verdict;
}

TEST(KramersKronigVerdict, AWholeBandIsSoundInEveryDirectionDespiteNoise) {
  const Column x = even_points(400, 2, 1801);
  const Column noise = random_matrix<double>(x.rows, 1, 1, -3e-3, 3e-3);
  const auto noisy = [&](auto part) {
    return Column::from(x.rows, 1,
                        [&](int i, int) { return part(polymer_index(x(i))) + noise(i); });
  };
  EXPECT_TRUE(verdict_from(x, noisy([](auto n) { return n.imag(); }), Want::real_part).is_sound());
  EXPECT_FALSE(
      verdict_from(x, noisy([](auto n) { return n.real(); }), Want::imaginary_part).is_wrong());
  const Column mirror = noisy([](auto n) { return std::norm((n - 1.0) / (n + 1.0)); });
  EXPECT_FALSE(verdict_from(x, mirror, Want::phase).is_wrong());
}

TEST(KramersKronigVerdict, ABandThatTheRangeCutsIsUncertain) {
  const Column x = even_points(1150, 2, 101);
  const Column k = map(x, [](double at) { return polymer_index(at).imag(); });
  const Verdict verdict = verdict_from(x, k, Want::real_part);
  EXPECT_EQ(verdict.level, Verdict::Level::uncertain);
  EXPECT_THAT(verdict.reason, testing::HasSubstr("unmeasured range"));
}

TEST(KramersKronigVerdict, APlanJudgesEachCallByItsOwnAnchor) {
  const Column x = even_points(1150, 2, 101);
  const auto k = upload(map(x, [](double at) { return polymer_index(at).imag(); }));
  const auto n = upload(x);
  const auto reason = [&](KramersKronigPlan& plan, std::optional<Anchor> anchor) {
    KramersKronigOptions options;
    options.anchor = anchor;
    const Spectra<const double> in = spectra_in(k);
    return plan.real_part(in, spectra_in(n), {}, options).verdict.reason;
  };
  KramersKronigPlan fresh(Device{}, points_of(x));
  KramersKronigPlan used(Device{}, points_of(x));
  const std::string anchored = reason(fresh, Anchor{1200, 1.5});
  EXPECT_NE(reason(used, {}), anchored);
  EXPECT_EQ(reason(used, Anchor{1200, 1.5}), anchored);
}

TEST(KramersKronigVerdict, GainShowsWhereverItIsInASpectrumOfAnyLength) {
  for (const int count : {3, 8, 13}) {
    for (int place = 0; place < count; ++place) {
      const auto k = Column::from(count, 1, [&](int i, int) { return i == place ? -0.5 : 0.01; });
      EXPECT_TRUE(verdict_from(even_points(400, 2, count), k, Want::real_part).is_wrong()) << place;
    }
  }
}

TEST(KramersKronigVerdict, KOfTheOtherSignIsWrongUnlessGainIsAllowed) {
  const Column x = even_points(400, 2, 1801);
  const Column k = Column::from(
      x.rows, 3, [&](int i, int b) { return (b == 1 ? -1 : 1) * polymer_index(x(i)).imag(); });
  const Verdict verdict = verdict_from(x, k, Want::real_part);
  EXPECT_TRUE(verdict.is_wrong());
  EXPECT_EQ(verdict.row, 1);
  EXPECT_TRUE(verdict_from(x, k, Want::real_part, true).is_sound());
  const Column one_band_of_gain = map(x, [](double at) {
    return polymer_index(at).imag() - 0.2 * std::exp(-std::pow((at - 3000) / 10, 2));
  });
  EXPECT_TRUE(verdict_from(x, one_band_of_gain, Want::real_part).is_wrong());
}

TEST(KramersKronigVerdict, AMirroredDispersionAndAnAtrSpectrumAreWrong) {
  const Column x = even_points(400, 2, 1801);
  const Column n = map(x, [](double at) { return polymer_index(at).real(); });
  EXPECT_TRUE(verdict_from(x, upside_down(n), Want::imaginary_part).is_wrong());
  const Column atr = map(x, [](double at) {
    const double along = 2.4 * std::sqrt(0.5);
    const auto across = std::sqrt(polymer_index(at) * polymer_index(at) - along * along);
    return std::norm((along - across) / (along + across));
  });
  EXPECT_TRUE(verdict_from(x, atr, Want::phase).is_wrong());
}

}  // namespace
}  // namespace pairfold::test
