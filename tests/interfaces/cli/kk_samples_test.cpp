// `pairfold kk` on films, ATR and reflectance.
#include "program.hpp"

#include <pairfold/reference/optics.hpp>

#include <gmock/gmock.h>

#include <functional>
#include <iomanip>

namespace pairfold::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const reference::Oscillators polymer{1.45, {{1730, 60, 0.9}, {1150, 80, 0.5}}};

class KkSamples : public Program {
 protected:
  using Signal = std::function<double(std::complex<double>, double)>;

  /// From 4000 cm-1 down to 500, as instruments write it.
  void save_measured(const std::string& header, const Signal& signal, double unit = 1) const {
    std::ostringstream text;
    text << header << std::setprecision(12);
    for (int x = 4000; x >= 500; x -= 7) text << x / unit << ',' << signal(polymer(x), x) << '\n';
    save("s.csv", text.str());
  }

  static void expect_polymer(const io::Table& table, double tolerance = 1e-3) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::complex<double> found(table(row, 2), table(row, 1));
      ASSERT_LT(std::abs(found - polymer(4000 - 7.0 * row)), tolerance) << "row " << row;
    }
  }

  static double film(std::complex<double> n, double x) {
    return -std::log10(reference::film_transmittance(n, 4e-4 * x, 3.42));
  }
  static double atr(std::complex<double> n, double /*x*/) {
    return reference::reflectance(2.3806, n, 45, 0.5);
  }
};

TEST_F(KkSamples, AFilmTakesItsSubstrateAsANumberANameOrAFile) {
  save_measured("cm-1,Abs\n", film);
  save("plate.csv", "wavelength (um),n,k\n2,3.42,0\n25,3.42,0\n");
  const std::string kk = "kk s.csv --thickness 4um --n-inf 1.45 --substrate ";
  const io::Table table = result(kk + "3.42 --plot fit.png");
  EXPECT_THAT(table.names(), ElementsAre("wavenumber (cm-1)", "k", "n", "predicted", "residual"));
  expect_polymer(table);
  EXPECT_NEAR(table(324, 3), film(polymer(1732), 1732), 1e-4);
  EXPECT_THAT(load("fit.png"), testing::StartsWith("\x89PNG"));
  EXPECT_EQ(result(kk + "plate.csv").values(), table.values());
  expect_polymer(result(kk + "Si"), 2e-3);
  expect_refused(kk + "plate.csv -o plate.csv", "plate.csv");
  expect_refused(kk + "glass", "--substrate is \"glass\" but must be a number, a file, none,");

  save_measured("wavenumber (1e3 cm-1),Abs\n", film, 1000);
  expect_polymer(result(kk + "si"), 2e-3);
}

TEST_F(KkSamples, AFilmGivesItsThicknessAndBaseline) {
  save_measured("cm-1,%T\n", [](auto n, double x) {
    return 90 * reference::film_transmittance(n, 8e-4 * x, 1);
  });
  const std::string kk =
      "kk s.csv --thickness fit --substrate none --n-inf 1.45 --baseline constant";
  EXPECT_THAT(run(kk).messages, testing::ContainsRegex("the fitted thickness is (8 |8.00|7.99)"));
  const io::Table table = result_despite_warnings(kk);
  expect_polymer(table, 2e-3);
  EXPECT_NEAR(table(9, table.find_column("baseline").value()), -std::log10(0.9), 1e-3);
  EXPECT_NEAR(table(9, table.find_column("thickness_um").value()), 8, 0.01);
}

TEST_F(KkSamples, AtrIsReadAsItsLabelOrItsValuesSay) {
  const std::string kk =
      "kk s.csv --input atr --crystal diamond --angle 45 --n-inf 1.45 --x-unit cm-1";
  const Signal absorbance = [](auto n, double x) { return -std::log10(atr(n, x)); };
  const Signal percent = [](auto n, double x) { return 100 * atr(n, x); };
  for (const auto& [label, signal] :
       {std::pair("ATR absorbance", absorbance), {"%T", percent}, {"R", atr}}) {
    save_measured("x," + std::string(label) + '\n', signal);
    expect_polymer(result(kk));
    save_measured("", signal);
    expect_polymer(result_despite_warnings(kk));
  }
  save_measured("", [](auto n, double x) { return atr(n, x) / 2; });
  expect_refused(kk, "does not say how it is measured");

  save_measured("cm-1,R\n", [](auto n, double) { return reference::reflectance(4, n, 60, 1, 5); });
  expect_polymer(
      result("kk s.csv --crystal 4 --angle 60 --polarisation s --bounces 5 --n-inf 1.45"));
}

TEST_F(KkSamples, AReflectanceTakesAnAngleAndAnAnchor) {
  save_measured("cm-1,R\n", [](auto n, double) { return reference::reflectance(1, n, 30, 0); });
  const std::string anchor = "3500=" + std::to_string(polymer(3500).real());
  const io::Table table = result("kk s.csv --angle 30 --polarisation p --anchor " + anchor);
  EXPECT_THAT(table.names(),
              ElementsAre("wavenumber (cm-1)", "k", "n", "phase", "predicted", "residual"));
  expect_polymer(table);
}

TEST_F(KkSamples, WithoutConvergenceTheResultIsWrittenButIsNoSuccess) {
  save_measured("cm-1,R\n", atr);
  const Outcome outcome =
      run("kk s.csv --crystal diamond --n-inf 1.45 --max-iterations 2 --range 2000:1000 -o n.csv");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.messages, HasSubstr("has not converged near 17"));
  EXPECT_EQ(io::read_table(path("n.csv")).rows(), 143);
}

TEST_F(KkSamples, NoiseOutsideTheRangeDoesNotMakeFractionsPercentages) {
  save_measured("cm-1,transmittance\n",
                [](auto n, double x) { return x < 520 ? 4 : std::pow(10, -film(n, x)); });
  expect_polymer(result("kk s.csv --thickness 4um --substrate 3.42 --n-inf 1.45 --range 520:4000"));
}

TEST_F(KkSamples, LeaveNothingToGuess) {
  save_measured("cm-1,Abs\n", film);
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"--thickness 4um",
       "--substrate none for a free-standing film, or --no-reflection for a solution"},
      {"--thickness 4um --substrate 2", "give --anchor, or --n-inf"},
      {"--thickness 4um --substrate 2 --no-reflection", "--substrate has no effect"},
      {"--thickness fit --no-reflection", "can be fitted only with --substrate"},
      {"--thickness 4um --substrate 0.2 --n-inf 1.4", "an index of at least 1"},
      {"--thickness 4um --substrate 2 --angle 10", "--angle has an effect only for ATR"},
      {"--thickness 4um --no-reflection --max-iterations 9", "has no effect on absorbance"},
      {"--input atr", "needs its --crystal"},
      {"--crystal diamond --n-inf 1.8", "the reflection is not total"},
      {"--crystal ge --thickness 1um", "only without --crystal"},
      {"--crystal ge --n-inf 1.4 --at s.csv", "--at cannot be given"},
      {"--range 1:2", "no x lies from 1 to 2"}};
  for (const auto& [options, message] : refusals) expect_refused("kk s.csv " + options, message);
}

}  // namespace
}  // namespace pairfold::test
