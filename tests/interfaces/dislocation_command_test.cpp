#include "program.hpp"

#include <pairfold/io/write_table.hpp>

#include <gmock/gmock.h>

#include <cstdlib>

namespace pairfold::test {
namespace {

constexpr double pi = 3.14159265358979323846;

/// A row's largest error over its largest component; the stress is a table's last six columns.
double stress_error(const io::Table& actual, std::size_t actual_row, const io::Table& expected,
                    std::size_t expected_row) {
  double error = 0;
  double size = 0;
  for (std::size_t back = 1; back <= 6; ++back) {
    const double value = expected(expected_row, expected.columns() - back);
    error = std::max(error, std::abs(actual(actual_row, actual.columns() - back) - value));
    size = std::max(size, std::abs(value));
  }
  return error / size;
}

class DislocationCommand : public Program {
 protected:
  DislocationCommand() {
    save("screw.csv", "0,0,-1e7,0,0,1e7,0,0,1\n");
    save("points.csv", "x,y,z\n30,0,0\n3,-4,7\n");
  }

  /// The last ten of a public case's 200 points lie on the lines.
  void expect_public_case(const std::string& name, const std::string& medium) const {
    const char* const cases = std::getenv("PAIRFOLD_CASES");
    if (cases == nullptr || *cases == '\0') GTEST_SKIP() << "PAIRFOLD_CASES is not set";
    const std::string stem = std::string(cases) + "/dislocation/public/" + name;
    const auto file = [&](const char* part) { return std::filesystem::absolute(stem + part); };
    const io::Table expected = io::read_table(file("_stress.csv"));
    const std::string command = "stress " + shell_word(file("_segments.csv")) + " --points " +
                                shell_word(file("_points.csv")) + ' ' + medium;
    const io::Table in_double = result(command);
    const io::Table in_float = result(command + " --precision float");
    ASSERT_EQ(in_double.rows(), 200U);
    for (std::size_t row = 0; row < 200; ++row) {
      EXPECT_LT(stress_error(in_double, row, expected, row), row < 190 ? 1e-12 : 1e-9) << row;
    }
    for (std::size_t row = 0; row < 190; ++row) {
      EXPECT_LT(stress_error(in_float, row, expected, row), 5e-3) << row;
    }
  }
};

TEST_F(DislocationCommand, StressMatchesAScrewLine) {
  const io::Table table = result("stress screw.csv --points points.csv --mu 80 --nu -0.2 --core 2");
  EXPECT_EQ(table.names(),
            (std::vector<std::string>{"x", "y", "z", "sxx", "syy", "szz", "sxy", "syz", "sxz"}));
  EXPECT_EQ(table.select({0, 1, 2}).values(), io::read_table(path("points.csv")).values());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double x = table(row, 0);
    const double y = table(row, 1);
    const double spread = x * x + y * y + 4;
    const double scale = 80 / (2 * pi * spread) * (1 + 4 / spread);
    const io::Table expected(std::vector<std::string>(6), {0, 0, 0, 0, scale * x, -scale * y});
    EXPECT_LT(stress_error(table, row, expected, 0), 1e-10) << row;
  }
}

TEST_F(DislocationCommand, StressMatchesTheHardCases) {
  const io::Table cases = io::read_table(generated_case("dislocation/hard_cases.csv"));
  // A row holds a segment and a point under their usual names, so one file serves as both.
  for (std::size_t row = 0; row < cases.rows(); row += 4) {
    const auto first = cases.values().begin() + row * cases.columns();
    io::write_table(path("case.csv"), {cases.names(), {first, first + cases.columns()}});
    const io::Table table = result("stress case.csv --points case.csv --mu 1 --nu 0.3 --core 1");
    EXPECT_LT(stress_error(table, 0, cases, row), row >= 36 && row < 39 ? 1e-8 : 1e-12) << row;
  }
}

TEST_F(DislocationCommand, StressMatchesTheCopperNetwork) {
  expect_public_case("copper", "--mu 54.6e9 --nu 0.324 --core 6");
}

TEST_F(DislocationCommand, StressMatchesTheFrankReadSource) {
  expect_public_case("frank_read", "--mu 6.488424e10 --nu 0.3327533 --core 5");
}

TEST_F(DislocationCommand, TractionMatchesTheFilm) {
  const io::Table expected = io::read_table(generated_case("dislocation/film_tractions.csv"));
  const io::Table tractions = expected.select({2, 3, 4, 5, 6, 7});
  double peak = 0;
  for (const double value : tractions.values()) peak = std::max(peak, std::abs(value));
  const std::string command =
      "traction " + shell_word(generated_case("dislocation/film_segments.csv")) + " --virtual " +
      shell_word(generated_case("dislocation/film_virtual_segments.csv")) +
      " --size 400,300 --grid 12,7 --half-thickness 50 --mu 1 --nu 0.305 --core 2 --precision ";
  for (const auto& [precision, limit] : {std::pair{"double", 1e-11}, std::pair{"float", 1e-4}}) {
    const io::Table table = result(command + precision);
    EXPECT_EQ(table.names(), expected.names());
    EXPECT_THAT(table.values(),
                ::testing::Pointwise(::testing::DoubleNear(limit * peak), expected.values()));
  }
}

TEST_F(DislocationCommand, TractionOnOnePointIsItsOwnMean) {
  const io::Table table = result(
      "traction screw.csv --size 9,9 --grid 1,1 --half-thickness 5 --mu 1 --nu 0.3 --core 1");
  EXPECT_EQ(table.values(), std::vector<double>(8, 0.0));
}

TEST_F(DislocationCommand, RefusesImpossibleMedia) {
  const std::string stress = "stress screw.csv --points points.csv -o s.csv ";
  expect_refused(stress + "--mu 0 --nu 0.3 --core 1", "--mu \"0\": expected a number above 0");
  expect_refused(stress + "--mu 54,600 --nu 0.3 --core 1", "expected a number without commas");
  expect_refused(stress + "--mu 1 --nu 1 --core 1", "--nu \"1\": expected a Poisson's ratio");
  expect_refused(stress + "--mu 1 --nu 0.3 --core -1", "--core \"-1\": expected 0 or more");
  expect_refused(stress + "--mu 1 --nu 0.3", "--core is required");
}

TEST_F(DislocationCommand, RefusesImpossibleFilms) {
  const auto refuse = [&](const std::string& film, const std::string& message) {
    expect_refused("traction screw.csv --mu 1 --nu 0.3 --core 1 -o t.csv " + film, message);
  };
  refuse("--size 9 --grid 2,2 --half-thickness 1", "--size \"9\": expected two lengths");
  refuse("--size 9,-9 --grid 2,2 --half-thickness 1", "--size \"9,-9\": expected a number above 0");
  refuse("--size 9,9 --grid 0,2 --half-thickness 1", "--grid \"0,2\": expected whole numbers");
  refuse("--size 9,9 --grid 2.5,2 --half-thickness 1", "expected whole numbers");
  refuse("--size 9,9 --grid 4294967296,4294967296 --half-thickness 1", "at most 16777216 points");
  refuse("--size 9,9 --grid 2,2 --half-thickness 0", "--half-thickness \"0\"");
  refuse("--size 9,9 --grid 2,2 --half-thickness 1 --virtual points.csv",
         "points.csv, line 2: 3 columns, but segments need 9");
}

TEST_F(DislocationCommand, RefusesOverflowAndSingularities) {
  const std::string stress = "stress screw.csv --points points.csv --nu 0.3 -o s.csv ";
  expect_refused(stress + "--mu 1e39 --core 1 --precision float", "--mu: 1e+39 is too large");
  save("points.csv", "1,2,3\n1e39,0,0\n");
  expect_refused(stress + "--mu 1 --core 1 --precision float",
                 "points.csv, line 2: 1e+39 is too large");
  save("points.csv", "1,2,3\n1e-3,0,0\n");
  expect_refused(stress + "--mu 1e308 --core 1e-3",
                 "points.csv, line 2: the stress at this point is not finite");
}

}  // namespace
}  // namespace pairfold::test
