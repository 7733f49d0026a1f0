#include "program.hpp"

#include <pairfold/io/write_table.hpp>

#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>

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
    error = reference::worse(error, std::abs(actual(actual_row, actual.columns() - back) - value));
    size = std::max(size, std::abs(value));
  }
  return error / size;
}

const std::string unit_medium = " --mu 1 --nu 0.3 --core 1e-4 ";
const std::string screw_in_film = " period.csv --size 8,8 --half-thickness 1" + unit_medium;

class DislocationCommand : public Program {
 protected:
  DislocationCommand() {
    save("screw.csv", "0,0,-1e7,0,0,1e7,0,0,1\n");
    save("points.csv", "x,y,z\n30,0,0\n3,-4,7\n");
    save("period.csv", "3,0,0.5,3,8,0.5,0,1,0\n");
    // A screw line along z through a periodic box, with one segment across its top.
    save("threading.data",
         "dataFileVersion = 4\nminCoordinates = [-4 -4 -1]\nmaxCoordinates = [4 4 1]\n"
         "nodeCount = 4\nnodalData =\n"
         "0,0 0.1 0.1 -0.75 2 0\n0,1 0 0 1 1 0 0\n0,3 0 0 -1 1 0 0\n"
         "0,1 0.1 0.1 -0.25 2 0\n0,2 0 0 1 1 0 0\n0,0 0 0 -1 1 0 0\n"
         "0,2 0.1 0.1 0.25 2 0\n0,3 0 0 1 1 0 0\n0,1 0 0 -1 1 0 0\n"
         "0,3 0.1 0.1 0.75 2 0\n0,0 0 0 1 1 0 0\n0,2 0 0 -1 1 0 0\n");
  }

  /// Expects that a .vtk file has these doubles straight after this text.
  void expect_in_vtk(const std::string& name, const std::string& text,
                     const std::vector<double>& values) const {
    std::string bytes = text;
    for (const double value : values) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &value, sizeof bits);
      for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(bits >> shift);
    }
    EXPECT_NE(load(name).find(bytes + '\n'), std::string::npos) << text;
  }

  /// The last ten of a public case's 200 points lie on the lines.
  void expect_public_case(const std::string& name, const std::string& data,
                          const std::string& medium) const {
    const char* const cases = std::getenv("PAIRFOLD_CASES");
    if (cases == nullptr || *cases == '\0') GTEST_SKIP() << "PAIRFOLD_CASES is not set";
    const std::string stem = std::string(cases) + "/dislocation/public/" + name;
    const auto file = [&](const char* part) { return std::filesystem::absolute(stem + part); };
    const io::Table expected = io::read_table(file("_stress.csv"));
    const std::string command = "stress " + shell_word(file("").replace_filename(data)) +
                                " --points " + shell_word(file("_points.csv")) + " --images 0 " +
                                medium;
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
  expect_public_case("copper", "180chains_16.10e.data", "--mu 54.6e9 --nu 0.324 --core 6");
}

TEST_F(DislocationCommand, StressMatchesTheFrankReadSource) {
  expect_public_case("frank_read", "frank_read_src.data",
                     "--mu 6.488424e10 --nu 0.3327533 --core 5");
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

TEST_F(DislocationCommand, AGridIsItsPointsWithXFastest) {
  const std::string stress = "stress screw.csv" + unit_medium;
  save("grid.csv", "-1,5,0\n1,5,0\n3,5,0\n-1,5,2\n1,5,2\n3,5,2\n");
  const io::Table table = result(stress + "--x -1:3:3 --y 5 --z 0:2:2");
  EXPECT_EQ(table.values(), result(stress + "--points grid.csv").values());
  EXPECT_NEAR(result(stress + "--x 7 --y 0 --z 0 --shift 5,0,0")(0, 7), 1 / (4 * pi), 1e-9);

  ASSERT_EQ(run(stress + "--x -1:3:3 --y 5 --z 0:2:2 -o g.vtk --plot g.png").status, 0);
  expect_in_vtk("g.vtk",
                "STRUCTURED_POINTS\nDIMENSIONS 3 1 2\nORIGIN -1 5 0\nSPACING 2 1 2\nPOINT_DATA 6\n"
                "FIELD values 7\nstress 6 6 double\n",
                table.select({3, 4, 5, 6, 7, 8}).values());
  EXPECT_THAT(load("g.png"), testing::StartsWith("\x89PNG"));
  ASSERT_EQ(run(stress + "--points grid.csv -o p.vtk").status, 0);
  expect_in_vtk("p.vtk", "POINTS 6 double\n", table.select({0, 1, 2}).values());
  expect_in_vtk("p.vtk", "sxz 1 6 double\n", table.select({8}).values());
}

TEST_F(DislocationCommand, AFilmsFacesAreFreeUnlessAskedOtherwise) {
  const std::string stress = "stress" + screw_in_film + "--grid 64,3 --z -1:1:2 ";
  const Outcome outcome = run(stress + "-o total.csv");
  EXPECT_THAT(outcome.messages, testing::StartsWith("pairfold: the largest traction on the faces"));
  EXPECT_THAT(outcome.messages, testing::Not(testing::HasSubstr("warning")));
  const io::Table total = io::read_table(path("total.csv"));
  const io::Table image = result_despite_warnings(stress + "--image-only");
  const io::Table bare = result(stress + "--no-image-stress");
  ASSERT_EQ(total.rows(), 2U * 64 * 3);
  constexpr std::size_t syz = 7;
  for (std::size_t row = 0; row < total.rows(); ++row) {
    // A row of screw lines.
    const double across = pi * (total(row, 0) - 3) / 4;
    const double expected =
        -std::sin(across) / (std::cosh(pi * (total(row, 2) - 0.5) / 4) - std::cos(across)) / 16;
    ASSERT_NEAR(bare(row, syz), expected, 1e-5);
    ASSERT_NEAR(image(row, syz), -expected, 1e-5);
    ASSERT_NEAR(total(row, syz), 0, 1e-5);
  }
  const io::Table between = result_despite_warnings(stress + "--x 3.3 --y 0.1 --precision float");
  EXPECT_NEAR(between(1, syz), 0, 1e-5);
}

TEST_F(DislocationCommand, ForcesDrawAScrewLineToTheNearerFace) {
  const std::string forces = "forces" + screw_in_film + "--grid 128,1 ";
  const io::Table table = result_despite_warnings(forces);
  EXPECT_THAT(table.names(), testing::ElementsAre("x1", "y1", "z1", "x2", "y2", "z2", "bx", "by",
                                                  "bz", "fx1", "fy1", "fz1", "fx2", "fy2", "fz2"));
  // mu b^2 tan(pi z / 2h) / 8h on each unit of length.
  EXPECT_NEAR(table(0, 11) + table(0, 14), 1, 1e-4);
  EXPECT_NEAR(result_despite_warnings(forces + "--twist")(0, 11), 0.5 - 9.0 / 64, 1e-4);
  EXPECT_NEAR(result(forces + "--no-image-stress")(0, 11), 0, 1e-9);

  ASSERT_EQ(run(forces + "-o f.vtk --plot f.png").status, 0);
  expect_in_vtk("f.vtk", "POINTS 2 double\n", table.select({0, 1, 2, 3, 4, 5}).values());
  expect_in_vtk("f.vtk", "force 3 2 double\n", table.select({9, 10, 11, 12, 13, 14}).values());
  expect_in_vtk("f.vtk", "CELL_DATA 1\nFIELD values 1\nburgers 3 1 double\n", {0, 1, 0});
  EXPECT_THAT(load("f.vtk"),
              testing::HasSubstr(std::string(
                  "CELLS 1 3\n\0\0\0\2\0\0\0\0\0\0\0\1\nCELL_TYPES 1\n\0\0\0\3\n", 41)));
  EXPECT_THAT(load("f.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(DislocationCommand, AControlFileGivesWhatTheOptionsLeaveOut) {
  save("run.ctrl", "shearModulus = 80\npois = 0.25\nrc = 2\nappliedStress = [0 0 0 5 0 3]\n");
  const std::string stress = "stress period.csv --points points.csv ";
  EXPECT_EQ(result(stress + "--ctrl run.ctrl --core 3").values(),
            result(stress + "--mu 80 --nu 0.25 --core 3").values());
  const io::Table pushed = result("forces period.csv --ctrl run.ctrl --core-energy 0");
  EXPECT_THAT(pushed.select({9, 10, 11}).values(), testing::ElementsAre(-20, 0, 12));
  EXPECT_EQ(result("forces period.csv --ctrl run.ctrl --applied 0,0,0,1,0,0")(0, 11), 4);

  save("run.ctrl", "rc = 2\n");
  EXPECT_THAT(
      run(stress + "--ctrl run.ctrl --nu 0.3").messages,
      testing::HasSubstr("run.ctrl does not set shearModulus; ParaDiS's default of 6.488424e+10"));
  save("run.ctrl", "maxstep = 2\n");
  expect_refused(stress + "--ctrl run.ctrl", "run.ctrl does not set rc, so --core is required");
}

TEST_F(DislocationCommand, ABulkNetworkIsCutToAFilmAndContinued) {
  const std::string film = " --size 8,8 --half-thickness 1 --grid 3,2" + unit_medium;
  const std::string traction =
      "traction threading.data --extend 1e7 --shift 4,4,0 --images 0" + film;
  const io::Table table = result(traction);
  EXPECT_THAT(table.values(),
              testing::Pointwise(testing::DoubleNear(1e-9),
                                 result("traction screw.csv --shift 4.1,4.1,0" + film).values()));
  ASSERT_EQ(run(traction + "-o t.vtk --plot t.png").status, 0);
  std::vector<double> upwards = table.select({5, 6, 7}).values();
  const io::Table top = table.select({2, 3, 4});
  upwards.insert(upwards.end(), top.values().begin(), top.values().end());
  expect_in_vtk("t.vtk", "traction 3 12 double\n", upwards);
  EXPECT_THAT(load("t.png"), testing::StartsWith("\x89PNG"));

  EXPECT_THAT(run("traction threading.data --images 0" + film).messages,
              testing::HasSubstr("give --shift or --images"));
  const Outcome coarse = run("forces threading.data" + film);
  EXPECT_THAT(
      coarse.messages,
      testing::HasSubstr("threading.data, line 8: the grid is too coarse for this segment"));
  EXPECT_EQ(io::read_table(save("cut.csv", coarse.output)).rows(), 5U);
  expect_refused("forces screw.csv --size 8,8" + unit_medium,
                 "too much for a periodic sum; give one period of a line");
  expect_refused("forces screw.csv" + film, "line 1: this segment leaves the film");
  expect_refused("forces threading.data --extend 8 --shift 0,0,1e3" + film,
                 "would end inside the film");
  save("edge.csv", "200,200,-50,200,200,50,1,0,0\n");
  EXPECT_THAT(run("stress edge.csv --mu 1 --nu 0.3 --core 2 --size 400,400 --half-thickness 50 "
                  "--grid 16,16 --extend 400 --z 0")
                  .messages,
              testing::HasSubstr("a net Burgers vector threads the cell"));
  expect_refused("forces period.csv --shift 0,0,9 --extend 8" + film,
                 "no segment lies in the film");
}

TEST_F(DislocationCommand, RefusesImpossibleRequests) {
  const std::string stress = "stress screw.csv -o s.vtk" + unit_medium;
  expect_refused(stress + "--x 1 --z 2", "--points is required, or else --x, --y and --z");
  expect_refused(stress + "--x 1:0:5 --y 0 --z 0", "expected TO above FROM");
  expect_refused(stress + "--x 0:1 --y 0 --z 0", "expected FROM:TO:COUNT");
  expect_refused(stress + "--x 0:1:2.5 --y 0 --z 0", "expected a whole COUNT");
  expect_refused(stress + "--x 0:1:1e7 --y 0:1:1e7 --z 0:1:1e7", "the grid has 1e+21 points");
  expect_refused(stress + "--points points.csv --plot s.png", "--plot needs a plane");
  expect_refused(stress + "--points points.csv --images 2", "--images needs --size");
  expect_refused(stress + "--points points.csv --image-only", "--image-only needs a film");
  expect_refused("stress" + screw_in_film + "--z 0", "--half-thickness requires --grid");
  expect_refused("stress" + screw_in_film + "--grid 4,4 --points points.csv",
                 "points.csv, line 3: z = 7 is outside the film");
  expect_refused("forces screw.csv --mu 1 --nu 0.3 --core 0", "--core must be above 0");
  expect_refused("forces screw.csv --applied 1,2,3" + unit_medium, "expected XX,YY,ZZ,XY,YZ,XZ");
  expect_refused("forces screw.csv -o f.ply" + unit_medium, "must end in .csv, .npy, .mat or .vtk");
}

TEST_F(DislocationCommand, RefusesImpossibleMedia) {
  const std::string stress = "stress screw.csv --points points.csv -o s.csv ";
  expect_refused(stress + "--mu 0 --nu 0.3 --core 1", "--mu \"0\": expected a number above 0");
  expect_refused(stress + "--mu 54,600 --nu 0.3 --core 1", "expected a number without commas");
  expect_refused(stress + "--mu 1 --nu 1 --core 1", "--nu \"1\": expected a number above -1");
  expect_refused(stress + "--mu 1 --nu 0.3 --core -1",
                 "--core \"-1\": expected a number of at least 0");
  expect_refused(stress + "--mu 1 --nu 0.3", "--core is required");
}

TEST_F(DislocationCommand, RefusesImpossibleFilms) {
  const auto refuse = [&](const std::string& film, const std::string& message) {
    expect_refused("traction screw.csv --mu 1 --nu 0.3 --core 1 -o t.csv " + film, message);
  };
  refuse("--size 9 --grid 2,2 --half-thickness 1", "--size \"9\": expected LX,LY");
  refuse("--size 9,-9 --grid 2,2 --half-thickness 1", "--size \"9,-9\": expected a number above 0");
  refuse("--size 9,9 --grid 0,2 --half-thickness 1", "--grid \"0,2\": expected a whole number");
  refuse("--size 9,9 --grid 2.5,2 --half-thickness 1", "expected a whole number");
  refuse("--size 9,9 --grid 65536,65536 --half-thickness 1", "at most 16777216 points");
  refuse("--size 9,9 --grid 2,2 --half-thickness 0", "--half-thickness \"0\"");
  refuse("--size 9,9 --grid 2,2 --half-thickness 1 --virtual points.csv",
         "points.csv, line 2: 3 columns, but segments need 9");
}

TEST_F(DislocationCommand, RefusesOverflowAndSingularities) {
  const std::string stress = "stress screw.csv --points points.csv --nu 0.3 -o s.csv ";
  expect_refused(stress + "--mu 1e39 --core 1 --precision float",
                 "--mu is 1e+39, too large for float");
  save("points.csv", "1,2,3\n1e39,0,0\n");
  expect_refused(stress + "--mu 1 --core 1 --precision float",
                 "points.csv, line 2: 1e+39 is too large");
  save("points.csv", "1,2,3\n1e-3,0,0\n");
  expect_refused(stress + "--mu 1e308 --core 1e-3",
                 "points.csv, line 2: the stress at this point is not finite");
}

TEST_F(DislocationCommand, APeriodicCellIsNotSummedAsIfAlone) {
  const std::string stress = "stress threading.data --x 1 --y 2 --z 0.5" + unit_medium;
  const io::Table alone = result(stress + "--images 0");
  EXPECT_GT(stress_error(alone, 0, result_despite_warnings(stress), 0), 0.01);

  save("slab.ctrl", "zBoundType = 1\n");
  const io::Table slab = result(stress + "--ctrl slab.ctrl");
  EXPECT_EQ(slab.values(), result(stress + "--ctrl slab.ctrl --size 8,8").values());
  expect_refused(stress + "--ctrl slab.ctrl --size 9,8", "the file's periodic box, 8,8");
  EXPECT_GT(stress_error(alone, 0, slab, 0), 0.01);

  const std::string film = stress + "--size 8,8 --half-thickness 1 --grid 16,16";
  EXPECT_EQ(result_despite_warnings(film).values(),
            result_despite_warnings(film + " --extend 8").values());
}

TEST_F(DislocationCommand, AGridThatCannotFreeTheFacesIsNoSuccess) {
  const Outcome outcome = run("stress" + screw_in_film + "--grid 4,4 --z 0 -o s.csv");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.messages, testing::HasSubstr("period.csv, line 1: the grid is too coarse"));
  EXPECT_EQ(io::read_table(path("s.csv")).rows(), 16U);
}

}  // namespace
}  // namespace pairfold::test
