#include "program.hpp"

#include <gmock/gmock.h>

#include <complex>
#include <functional>
#include <iomanip>

namespace pairfold::test {
namespace {

using Function = std::function<double(double)>;

/// n - n_inf + i k of a Lorentz oscillator at 1000 cm-1.
std::complex<double> oscillator(double wavenumber) {
  return 1e4 / std::complex<double>(1e6 - wavenumber * wavenumber, -100 * wavenumber);
}

double oscillator_k(double wavenumber) { return oscillator(wavenumber).imag(); }
double unchanged(double wavenumber) { return wavenumber; }

class KkCommand : public Program {
 protected:
  void save_spectrum(double start, double step, int rows, const Function& x_of = unchanged,
                     const Function& k_of = oscillator_k, int digits = 17) const {
    std::ostringstream text;
    for (int row = 0; row < rows; ++row) {
      const double wavenumber = start + row * step;
      text << std::setprecision(digits) << x_of(wavenumber) << ',' << std::setprecision(17)
           << k_of(wavenumber) << '\n';
    }
    save("k.csv", text.str());
  }

  std::vector<double> n_from(const std::string& options = "") const {
    return result("kk k.csv " + options).select({2}).values();
  }

  void expect_spectrum_refused(const std::string& text, const std::string& options,
                               const std::string& message) const {
    save("k.csv", text);
    expect_refused("kk k.csv -o n.csv " + options, message);
  }
};

auto near(double tolerance, const std::vector<double>& expected) {
  return ::testing::Pointwise(::testing::DoubleNear(tolerance), expected);
}

TEST_F(KkCommand, MatchesALorentzOscillator) {
  save_spectrum(0, 2, 10001);
  const io::Table table = result("kk k.csv --rule corrected --n-inf 1.5");
  EXPECT_THAT(table.names(), ::testing::ElementsAre("x", "k", "n"));
  ASSERT_EQ(table.rows(), 10001U);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    ASSERT_NEAR(table(row, 2), 1.5 + oscillator(table(row, 0)).real(), 5e-6) << row;
  }
}

TEST_F(KkCommand, MatchesTheReferenceLine) {
  save_spectrum(2450, 0.01, 90001, unchanged, [](double x) {
    return 6.25 / ((x - 2800) * (x - 2800) + 625) - 6.25 / ((x + 2800) * (x + 2800) + 625);
  });
  const io::Table reference = io::read_table(generated_case("kramers_kronig/lorentzian_90001.csv"));
  constexpr double peak = 0.005;
  for (const auto& [precision, limit] : {std::pair{"double", 1e-9}, std::pair{"float", 1e-4}}) {
    const std::vector<double> n = n_from(std::string("--n-inf 0 --precision ") + precision);
    for (std::size_t row = 0; row < reference.rows(); ++row) {
      const auto index = static_cast<std::size_t>(reference(row, 0));
      ASSERT_NEAR(n.at(index), reference(row, 3), limit * peak) << precision << ", " << index;
    }
  }
}

TEST_F(KkCommand, DoesNotDependOnUnitOrDirection) {
  save_spectrum(500, 5, 201);
  std::vector<double> expected = n_from();
  const std::vector<std::pair<std::string, Function>> units = {
      {"um", [](double x) { return 1e4 / x; }},
      {"nm", [](double x) { return 1e7 / x; }},
      {"eV", [](double x) { return 1.239841984e-4 * x; }},
      {"THz", [](double x) { return 0.0299792458 * x; }}};
  for (const double step : {5, -5}) {
    for (const auto& [unit, x_of] : units) {
      save_spectrum(step > 0 ? 500 : 1500, step, 201, x_of);
      const io::Table table = result("kk k.csv --x-unit " + unit);
      EXPECT_EQ(table.select({0, 1}).values(), io::read_table(path("k.csv")).values());
      EXPECT_THAT(table.select({2}).values(), near(1e-12, expected)) << unit << ", step " << step;
    }
    std::reverse(expected.begin(), expected.end());
  }
}

TEST_F(KkCommand, TakesAFallingAxisThatEndsAtZero) {
  save_spectrum(0, 0.7, 1000);
  std::vector<double> expected = n_from();
  std::reverse(expected.begin(), expected.end());
  save_spectrum(
      999, -1, 1000, [](double i) { return 0.7 * i; },
      [](double i) { return oscillator_k(0.7 * i); });
  EXPECT_THAT(n_from(), near(1e-12, expected));
}

TEST_F(KkCommand, AllowsForRoundedX) {
  save_spectrum(674.9918, 0.482117, 2000);
  const std::vector<double> expected = n_from();
  save_spectrum(674.9918, 0.482117, 2000, [](double x) { return std::round(100 * x) / 100; });
  EXPECT_THAT(n_from(), near(1e-6, expected));
  save_spectrum(
      674.9918, 0.482117, 2000, [](double x) { return 1e4 / x; }, oscillator_k, 6);
  EXPECT_THAT(n_from("--x-unit um"), near(1e-6, expected));
}

TEST_F(KkCommand, AnAnchorShiftsN) {
  save_spectrum(500, 5, 201);
  std::vector<double> expected = n_from();
  const double shift = 1.4 - (0.6 * expected[100] + 0.4 * expected[101]);
  for (double& n : expected) n += shift;
  EXPECT_THAT(n_from("--anchor 1002=1.4"), near(1e-14, expected));
  EXPECT_NEAR(n_from("--anchor 1500=2").back(), 2, 1e-14);
  save_spectrum(500, 5, 201, [](double x) { return 1e4 / x; });
  EXPECT_NEAR(n_from("--x-unit um --anchor 10=2")[100], 2, 1e-14);
}

TEST_F(KkCommand, ReadsTheChosenColumns) {
  save("k.csv", "1,0.5\n2,0.25\n3,0\n");
  const std::vector<double> expected = n_from();
  save("k.csv", "Film;Note;Axis\n0,5;a;1\n0,25;b;2\n0;c;3\n");
  EXPECT_EQ(n_from("--columns 3,1"), expected);
  EXPECT_EQ(n_from("--columns axis,film"), expected);
}

TEST_F(KkCommand, RefusesBadAxes) {
  expect_spectrum_refused("1,0\n", "", "line 1: a spectrum needs at least 2 rows");
  expect_spectrum_refused("-1,0\n1,0\n", "", "line 1: x = -1 is negative");
  expect_spectrum_refused("1,0\n2,0\n2,0\n", "", "line 3: x = 2 repeats");
  expect_spectrum_refused("1,0\n3,0\n2,0\n4,0\n", "", "line 3: x = 2 is out of order");
  expect_spectrum_refused("1,0\n2,0\n3,0\n5,0\n6,0\n", "", "line 4: x = 5 makes a step of 2 cm-1");
  expect_spectrum_refused("100,0\n110,0\n121,0\n130,0\n", "", "uniform in frequency");
  expect_spectrum_refused("1,0\n2,0\n3,0\n", "--x-unit um", "uniform in frequency");
  expect_spectrum_refused("0,0\n1,0\n", "--x-unit nm",
                          "line 1: x = 0 is not a possible wavelength");
  expect_spectrum_refused("1,0\n0,0.5\n", "", "line 2: k must be 0 at x = 0");
  expect_spectrum_refused("x (nm),k\n1,0\n2,0\n", "", "x is a wavelength; give --x-unit");
}

TEST_F(KkCommand, RefusesBadOptions) {
  const std::string spectrum = "1,0\n2,0\n";
  expect_spectrum_refused(spectrum, "--rule linear", "expected corrected, the only rule");
  expect_spectrum_refused(spectrum, "--x-unit m", "expected cm-1, um, nm, eV or THz");
  expect_spectrum_refused(spectrum, "--columns 2",
                          "--columns \"2\": expected two numbers or names");
  expect_spectrum_refused(spectrum, "--n-inf nan", "--n-inf \"nan\": expected a finite number");
  expect_spectrum_refused(spectrum, "--anchor 1.5", "--anchor \"1.5\": expected X=N");
  expect_spectrum_refused(spectrum, "--anchor 3=1",
                          "x = 3 is outside k.csv, which runs from 1 to 2");
  expect_spectrum_refused(spectrum, "--anchor 1=1 --n-inf 1", "excludes");
}

TEST_F(KkCommand, RefusesOverflow) {
  expect_spectrum_refused("1,0\n2,1e39\n", "--precision float",
                          "line 2: 1e+39 is too large for float");
  expect_spectrum_refused("1,1e308\n2,1e308\n", "--n-inf 1.7e308", "line 1: n is not finite");
}

}  // namespace
}  // namespace pairfold::test
