#include "program.hpp"

#include <pairfold/io/write_table.hpp>

#include <gmock/gmock.h>

#include <complex>
#include <functional>
#include <iomanip>

namespace pairfold::test {
namespace {

using ::testing::HasSubstr;
using Function = std::function<double(double)>;

/// n - n_inf + i k of a Lorentz oscillator at 1000 cm-1.
std::complex<double> oscillator(double wavenumber) {
  return 1e4 / std::complex<double>(1e6 - wavenumber * wavenumber, -100 * wavenumber);
}

double oscillator_k(double wavenumber) { return oscillator(wavenumber).imag(); }
double oscillator_n(double wavenumber) { return 1.5 + oscillator(wavenumber).real(); }
double unchanged(double wavenumber) { return wavenumber; }

const std::string wavenumbers = "wavenumber (cm-1)";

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

  /// The command for k.csv, whose axis is in cm-1 unless the file or the options say otherwise.
  std::string kk(const std::string& options = "") const {
    const bool has_header = std::isalpha(static_cast<unsigned char>(load("k.csv").at(0))) != 0;
    const bool has_unit = has_header || options.find("--x-unit") != std::string::npos;
    return "kk k.csv " + options + (has_unit ? "" : " --x-unit cm-1");
  }

  std::vector<double> n_from(const std::string& options = "") const {
    return result_despite_warnings(kk(options)).select({2}).values();
  }

  void add_header(const std::string& header) const { save("k.csv", header + '\n' + load("k.csv")); }

  /// Expects a column to follow a function of x, which is in cm-1.
  static void expect_column(const io::Table& table, const std::string& name, const Function& exact,
                            double tolerance) {
    const std::size_t column = table.find_column(name).value();
    for (std::size_t row = 0; row < table.rows(); ++row) {
      ASSERT_NEAR(table(row, column), exact(table(row, 0)), tolerance) << name << ", row " << row;
    }
  }

  void expect_spectrum_refused(const std::string& text, const std::string& options,
                               const std::string& message) const {
    save("k.csv", text);
    expect_refused(kk("-o n.csv " + options), message);
  }
};

auto near(double tolerance, const std::vector<double>& expected) {
  return ::testing::Pointwise(::testing::DoubleNear(tolerance), expected);
}

TEST_F(KkCommand, MatchesALorentzOscillator) {
  save_spectrum(0, 2, 10001);
  const io::Table table = result(kk("--rule corrected --n-inf 1.5"));
  EXPECT_THAT(table.names(), ::testing::ElementsAre(wavenumbers, "k", "n"));
  ASSERT_EQ(table.rows(), 10001U);
  expect_column(table, "n", oscillator_n, 5e-6);
  expect_column(result(kk("--n-inf 1.5")), "n", oscillator_n, 5e-5);
}

TEST_F(KkCommand, AnUnevenGridIsNotTakenForEven) {
  const auto stretched = [](double t) { return 1000 + 50 * std::sinh(t); };
  save_spectrum(-3.6, 0.01, 1000, stretched, [&](double t) { return oscillator_k(stretched(t)); });
  expect_column(result(kk("--n-inf 1.5 --low-tail 1 --high-tail -3")), "n", oscillator_n, 1e-5);
}

TEST_F(KkCommand, EvenWavelengthsAreIntegratedOverFrequency) {
  save_spectrum(0.5, 0.02, 5000, unchanged, [](double um) { return oscillator_k(1e4 / um); });
  add_header("Wavelength (µm),k");
  expect_column(
      result(kk("--n-inf 1.5 --low-tail 1")), "n", [](double um) { return oscillator_n(1e4 / um); },
      1e-4);
}

TEST_F(KkCommand, GoesInEveryDirection) {
  save_spectrum(0, 2, 10001, unchanged, oscillator_n);
  const io::Table from_n = result(kk("--input n"));
  EXPECT_THAT(from_n.names(), ::testing::ElementsAre(wavenumbers, "k", "n"));
  expect_column(from_n, "k", oscillator_k, 5e-5);
  add_header("cm-1,eps1");
  expect_column(result(kk()), "eps2", oscillator_k, 5e-5);
  save_spectrum(0, 2, 10001);
  expect_column(result(kk("--input eps2 --n-inf 1.5")), "eps1", oscillator_n, 5e-5);

  save_spectrum(0, 2, 10001, unchanged, [](double x) {
    return 100 * std::norm((0.5 + oscillator(x)) / (2.5 + oscillator(x)));
  });
  add_header("cm-1,%R");
  const io::Table from_r = result(kk());
  EXPECT_THAT(from_r.names(), ::testing::ElementsAre(wavenumbers, "k", "n", "phase"));
  expect_column(from_r, "n", oscillator_n, 5e-5);
  expect_column(from_r, "k", oscillator_k, 5e-5);
}

TEST_F(KkCommand, AConstantNGivesNoK) {
  save("k.csv", "cm-1,n\n1,1.5\n2,1.5\n7,1.5\n");
  EXPECT_THAT(result(kk()).select({1}).values(), ::testing::Each(0));
}

TEST_F(KkCommand, AbsorbanceIsNotTakenForTransmittance) {
  const auto transmitted = [](double x) {
    return std::exp(-4 * M_PI * oscillator_k(x) * x * 5e-4);
  };
  const auto expect_k = [&](const std::string& options) {
    const io::Table table = result_despite_warnings(kk(options));
    expect_column(table, "k", oscillator_k, 1e-12);
  };
  save_spectrum(0, 10, 500, unchanged, [&](double x) { return -std::log10(transmitted(x)); });
  expect_refused(kk("--thickness 5um --no-reflection"),
                 "give --input absorbance or --input transmittance");
  expect_k("--thickness 5000nm --no-reflection --input absorbance");
  add_header("Wavenumber,Abs");
  expect_refused(kk(), "the values are absorbance; give --thickness");
  expect_k("--thickness '0.005 mm' --no-reflection");
  EXPECT_THAT(run(kk("--thickness 5um --no-reflection --input transmittance")).messages,
              HasSubstr("\"Abs\" is read as transmittance"));

  for (const double full : {1, 100}) {
    save_spectrum(0, 10, 500, unchanged, [&](double x) { return full * transmitted(x); });
    expect_k("--thickness 5um --no-reflection --input transmittance");
  }
  EXPECT_THAT(run(kk("--thickness 5um --no-reflection --input absorbance")).messages,
              HasSubstr("is it a percent transmittance?"));
}

TEST_F(KkCommand, AThicknessFollowsTheUnitInTheFile) {
  const auto k_from = [&](const std::string& text) {
    save("k.csv", text);
    return result_despite_warnings(kk("--thickness 1um --no-reflection"))(0, 1);
  };
  const double expected = std::log(10) * 0.5 / (4 * M_PI);
  EXPECT_NEAR(k_from("nm,A\n500,1\n600,1\n"), expected, 1e-15);
  EXPECT_NEAR(k_from("Angstrom,A\n5000,1\n6000,1\n"), expected, 1e-15);
  EXPECT_NEAR(k_from("GHz,A\n599584.916,1\n7e5,1\n"), expected, 1e-15);
  expect_spectrum_refused("wavelength,A\n1,1\n2,1\n", "--thickness 1um --no-reflection",
                          "give --x-unit");
}

TEST_F(KkCommand, ASaturatedBandIsCutAtTheNoise) {
  save("k.csv", "cm-1,%T\n1000,80\n1001,0.01\n1002,-0.2\n1003,0\n1004,80\n");
  const io::Table table = result_despite_warnings(kk("--thickness 1mm --no-reflection"));
  for (const std::size_t row : {1, 2, 3}) {
    EXPECT_NEAR(table(row, 1), -std::log(0.002) / (4 * M_PI * table(row, 0) * 0.1), 1e-15);
  }
  EXPECT_THAT(run(kk("--thickness 1mm --no-reflection")).messages,
              HasSubstr("line 4: the transmittance is not above 0; the 3 values below 0.2%"));
}

TEST_F(KkCommand, AShortRangeGetsAWarning) {
  save_spectrum(960, 1, 81);
  EXPECT_THAT(run(kk()).messages, HasSubstr("warning: the unmeasured range could change"));
  const io::Table table = result_despite_warnings(kk("--n-inf 1.5 --uncertainty"));
  ASSERT_EQ(table.names().at(3), "n_uncertainty");
  for (std::size_t row = 0; row < table.rows(); ++row) {
    EXPECT_LE(std::abs(table(row, 2) - oscillator_n(table(row, 0))), table(row, 3));
  }
}

TEST_F(KkCommand, GivesNAtOtherPoints) {
  save_spectrum(0, 2, 10001);
  save("at.csv", "x\n1033.3\n0\n50000\n990\n");
  const io::Table table = result(kk("--at at.csv --n-inf 1.5"));
  EXPECT_THAT(table.names(), ::testing::ElementsAre(wavenumbers, "n"));
  EXPECT_THAT(table.select({0}).values(), ::testing::ElementsAre(1033.3, 0, 50000, 990));
  expect_column(table, "n", oscillator_n, 5e-5);
  expect_refused(kk("--at at.csv --rule corrected"), "--at has an effect only with --rule linear");
  save("at.csv", "1\n-1\n");
  expect_refused(kk("--at at.csv"), "at.csv, line 2: x = -1 is negative");
}

TEST_F(KkCommand, TakesSeveralSpectra) {
  save("k.csv", "cm-1,cold,hot\n1,0,0\n2,0.5,0.25\n4,0.1,0.75\n5,0,0\n");
  const io::Table both = result(kk("--columns 1,cold,hot"));
  EXPECT_THAT(both.names(), ::testing::ElementsAre(wavenumbers, "k_1", "n_1", "k_2", "n_2"));
  EXPECT_EQ(both.select({0, 1, 2}).values(), result(kk()).values());
  EXPECT_EQ(both.select({0, 3, 4}).values(), result(kk("--columns 1,3")).values());
}

TEST_F(KkCommand, ALongRoundedAxisIsMadeEvenWithAWarning) {
  save_spectrum(0, 1 / 3.0, 60001, [](double x) { return std::round(1000 * x) / 1000; });
  const Outcome outcome = run(kk("--n-inf 1.5 -o n.csv"));
  EXPECT_THAT(outcome.messages, HasSubstr("x is taken as evenly spaced"));
  expect_column(io::read_table(path("n.csv")), "n", oscillator_n, 5e-6);
}

TEST_F(KkCommand, RefusesADirectSumOfHours) {
  std::vector<double> rows;
  for (int i = 1; i < 1'100'000; ++i) rows.insert(rows.end(), {std::sqrt(i), 0});
  io::write_table(path("k.npy"), {{"x", "k"}, rows});
  expect_refused("kk k.npy --x-unit cm-1", "pairs of points is over the limit of 1e+12");
  EXPECT_EQ(run("kk k.npy --x-unit cm-1 --tolerance 1e-3 -o n.npy").status, 0);
}

TEST_F(KkCommand, DrawsAPlot) {
  if (std::system("command -v gnuplot >/dev/null") != 0) GTEST_SKIP() << "gnuplot is missing";
  save_spectrum(0, 10, 500);
  EXPECT_EQ(result(kk("--plot n.png")).values(), result(kk()).values());
  EXPECT_THAT(load("n.png"), ::testing::StartsWith("\x89PNG"));
  expect_refused(kk("-o n.csv --plot n.pdf"), "must end in .png");
}

TEST_F(KkCommand, MatchesTheReferenceLine) {
  save_spectrum(2450, 0.01, 90001, unchanged, [](double x) {
    return 6.25 / ((x - 2800) * (x - 2800) + 625) - 6.25 / ((x + 2800) * (x + 2800) + 625);
  });
  const io::Table reference = io::read_table(generated_case("kramers_kronig/lorentzian_90001.csv"));
  constexpr double peak = 0.005;
  for (const auto& [precision, limit] : {std::pair{"double", 1e-9}, std::pair{"float", 1e-4}}) {
    const std::vector<double> n =
        n_from(std::string("--rule corrected --n-inf 0 --precision ") + precision);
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
      const io::Table table = result_despite_warnings(kk("--x-unit " + unit));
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

TEST_F(KkCommand, TheCorrectedRuleAllowsForRoundedX) {
  save_spectrum(674.9918, 0.482117, 2000);
  const std::vector<double> expected = n_from("--rule corrected");
  save_spectrum(674.9918, 0.482117, 2000, [](double x) { return std::round(100 * x) / 100; });
  EXPECT_THAT(n_from("--rule corrected"), near(1e-6, expected));
  save_spectrum(
      674.9918, 0.482117, 2000, [](double x) { return 1e4 / x; }, oscillator_k, 6);
  EXPECT_THAT(n_from("--rule corrected --x-unit um"), near(1e-6, expected));
}

TEST_F(KkCommand, AnAnchorShiftsN) {
  save_spectrum(500, 5, 201);
  std::vector<double> expected = n_from("--rule corrected");
  const double shift = 1.4 - (0.6 * expected[100] + 0.4 * expected[101]);
  for (double& n : expected) n += shift;
  EXPECT_THAT(n_from("--rule corrected --anchor 1002=1.4"), near(1e-14, expected));
  EXPECT_NEAR(n_from("--anchor 1500=2").back(), 2, 1e-14);
  save_spectrum(500, 5, 201, [](double x) { return 1e4 / x; });
  EXPECT_NEAR(n_from("--x-unit um --anchor 10=2")[100], 2, 1e-14);
}

TEST_F(KkCommand, ReadsTheChosenColumns) {
  save("k.csv", "1,0.5\n2,0.25\n3,0\n");
  const std::vector<double> expected = n_from();
  save("k.csv", "Film;Note;Axis (cm-1)\n0,5;a;1\n0,25;b;2\n0;c;3\n");
  EXPECT_EQ(n_from("--columns 3,1"), expected);
  EXPECT_EQ(n_from("--columns axis,film"), expected);
}

TEST_F(KkCommand, RefusesBadAxes) {
  expect_spectrum_refused("1,0\n", "", "line 1: a spectrum needs at least 2 rows");
  expect_spectrum_refused("-1,0\n1,0\n", "", "line 1: x = -1 is negative");
  expect_spectrum_refused("1,0\n2,0\n2,1\n", "", "line 3: x = 2 repeats");
  expect_spectrum_refused("11,0\n12,1\n130,2\n14,3\n15,2\n16,1\n17,0\n", "",
                          "line 3: x = 130 is out of order");
  expect_spectrum_refused("1,0\n2,0\n3,0\n5,0\n6,0\n", "--rule corrected",
                          "line 4: x = 5 makes a step of 2 cm-1");
  expect_spectrum_refused("100,0\n110,0\n121,0\n130,0\n", "--rule corrected",
                          "uniform in frequency");
  expect_spectrum_refused("1,0\n2,0\n3,0\n", "--rule corrected --x-unit um",
                          "uniform in frequency");
  expect_spectrum_refused("0,0\n1,0\n", "--x-unit nm",
                          "line 1: x = 0 is not a possible wavelength");
  expect_spectrum_refused("1,0\n0,0.5\n", "", "line 2: k must be 0 at x = 0");
  expect_spectrum_refused("x (nm),k\n1,0\n0,0\n", "", "line 3: x = 0 is not a possible wavelength");
}

TEST_F(KkCommand, RefusesBadValues) {
  expect_spectrum_refused("cm-1,R\n1,0.5\n2,0\n", "", "line 3: the reflectance must be above 0");
  expect_spectrum_refused("cm-1,T\n1,0\n2,0\n", "--thickness 1um --no-reflection",
                          "line 2: the transmittance must");
  expect_spectrum_refused("cm-1,Intensity\n1,0\n2,0\n", "", "say which it is with --input");
  expect_spectrum_refused("cm-1,n,k\n1,1,0\n2,1,0\n", "--columns 1,2,3", "or several");
}

TEST_F(KkCommand, RefusesBadOptions) {
  const std::string spectrum = "1,0\n2,0\n";
  expect_spectrum_refused(spectrum, "--rule cubic", "expected linear or corrected");
  expect_spectrum_refused(spectrum, "--input other", "expected k, n, eps2");
  expect_spectrum_refused(spectrum, "--thickness 5", "expected a length in nm");
  expect_spectrum_refused(spectrum, "--thickness 0um", "or a length above 0");
  expect_spectrum_refused(spectrum, "--input k --thickness 5um", "takes no --thickness");
  expect_spectrum_refused(spectrum, "--input n --anchor 1=1", "--anchor has an effect only");
  expect_spectrum_refused(spectrum, "--low-tail flat", "taper or a number from -8 to 8");
  expect_spectrum_refused(spectrum, "--high-tail 1", "is 1 but must be below 0");
  expect_spectrum_refused(spectrum, "--x-unit furlong", "a unit such as cm-1");
  expect_spectrum_refused(spectrum, "--columns 2",
                          "--columns \"2\": expected two or more numbers or names");
  expect_spectrum_refused(spectrum, "--n-inf nan", "--n-inf \"nan\": expected a finite number");
  expect_spectrum_refused(spectrum, "--anchor 1.5", "--anchor \"1.5\": expected X=N");
  expect_spectrum_refused(spectrum, "--anchor 3=1 --rule corrected",
                          "is 3 but must be inside the axis");
  expect_spectrum_refused(spectrum, "--anchor 1=1 --n-inf 1", "only without --anchor");
}

TEST_F(KkCommand, RefusesOverflow) {
  expect_spectrum_refused("1,0\n2,1e39\n", "--precision float",
                          "line 2: 1e+39 is too large for float");
  expect_spectrum_refused("1,1e308\n2,1e308\n", "--n-inf 1.7e308", "n is not finite");
}

TEST_F(KkCommand, AnAxisWithoutAUnitIsRefusedAndTheOutputHasOne) {
  save_spectrum(0.5, 0.02, 5000, unchanged, [](double um) { return oscillator_k(1e4 / um); });
  expect_refused("kk k.csv", "give --x-unit");
  ASSERT_EQ(run("kk k.csv --x-unit um --low-tail 1 -o n.csv").status, 0);
  expect_column(
      result("kk n.csv --input n"), "k", [](double um) { return oscillator_k(1e4 / um); }, 1e-3);
  add_header("x,k");
  expect_refused("kk k.csv", "give --x-unit");
}

TEST_F(KkCommand, PointsInAnotherUnitAreConverted) {
  save_spectrum(0, 2, 10001);
  save("at.csv", "wavelength (um)\n10.24\n6.25\n");
  const io::Table table = result(kk("--at at.csv --n-inf 1.5"));
  EXPECT_THAT(table.select({0}).values(), near(1e-9, {976.5625, 1600}));
  expect_column(table, "n", oscillator_n, 5e-5);
}

TEST_F(KkCommand, AListedNAnchorsTheResultUnlessAnOptionDoes) {
  save("k.csv", "um,n,k\n2,3.47,0\n3,3.47,1e-6\n4,3.47,2e-6\n5,3.47,0\n");
  EXPECT_THAT(n_from(), ::testing::Each(::testing::DoubleNear(3.47, 1e-5)));
  EXPECT_THAT(n_from("--n-inf 2"), ::testing::Each(::testing::DoubleNear(2, 1e-5)));
}

TEST_F(KkCommand, RepeatedAndSwappedRowsGiveTheCleanResult) {
  save("k.csv", "1,0\n2,0.01\n3,0.02\n4,0.03\n5,0.01\n6,0\n");
  const std::vector<double> n = n_from();
  save("k.csv", "1,0\n2,0.01\n2,0.01\n4,0.03\n3,0.02\n5,0.01\n6,0\n");
  EXPECT_THAT(n_from(), near(1e-15, {n[0], n[1], n[1], n[3], n[2], n[4], n[5]}));
}

TEST_F(KkCommand, StackedScansOnOffsetGridsMergeOnlyIfTheyAgree) {
  const auto stack = [&](double factor) {
    save_spectrum(1, 2, 2000, unchanged, [=](double x) { return factor * oscillator_k(x); });
    const std::string second = load("k.csv");
    save_spectrum(0, 2, 2001);
    save("k.csv", load("k.csv") + second);
  };
  stack(1);
  expect_column(result(kk("--n-inf 1.5")), "n", oscillator_n, 1e-4);
  stack(2);
  expect_refused(kk(), "several spectra");
}

TEST_F(KkCommand, NBelowZeroIsNoSuccessThoughAPermittivityMayBe) {
  save_spectrum(0, 2, 2001, unchanged, [](double x) { return 100 * oscillator_k(x); });
  const Outcome outcome = run(kk("-o n.csv"));
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.messages, HasSubstr("n falls to -3"));
  EXPECT_EQ(run(kk("--input eps2")).status, 0);
  EXPECT_EQ(run(kk("--n-inf 0")).status, 0);
}

TEST_F(KkCommand, KFarBelowZeroIsWrittenButIsNoSuccess) {
  save_spectrum(0, 2, 2001, unchanged, [](double x) { return -oscillator_k(x); });
  const Outcome outcome = run(kk("-o n.csv"));
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.messages, HasSubstr("--allow-gain"));
  EXPECT_EQ(io::read_table(path("n.csv")).values(), result(kk("--allow-gain")).values());
}

TEST_F(KkCommand, AMirrorMayReflectALittleOverOne) {
  const auto metal = [](double x) { return std::sqrt(1.0 - 1e8 / std::complex(x * x, 50 * x)); };
  save_spectrum(100, 100, 500, unchanged,
                [&](double x) { return 1.012 * std::norm((metal(x) - 1.0) / (metal(x) + 1.0)); });
  add_header("cm-1,R");
  const io::Table table = result_despite_warnings(kk("--high-tail -4"));
  EXPECT_NEAR(table(49, 1), metal(table(49, 0)).imag(), 0.02);
  expect_refused(kk("--n-inf 3"), "--n-inf has no effect on a reflectance");
}

}  // namespace
}  // namespace pairfold::test
