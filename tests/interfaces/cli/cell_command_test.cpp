// Cells that repeat, and the forces at their nodes.
#include "program.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <complex>

namespace pairfold::test {
namespace {

const std::string cell_medium = " --mu 1 --nu 0.3 --core 1e-3 ";

class CellCommand : public Program {
 protected:
  /// A screw line along z at x = 1, and one of the sign `second` at x = 3, in four segments each.
  void save_screws(const std::string& periodic, int second) const {
    std::string nodes;
    std::string links;
    for (int n = 0; n < 8; ++n) {
      nodes += std::to_string(n) + (n < 4 ? " 1 0 " : " 3 0 ") + std::to_string(n % 4 * 2) + " 0\n";
      links += std::to_string(n) + ' ' + std::to_string(n / 4 * 4 + (n + 1) % 4) + " 0 0 " +
               std::to_string(n < 4 ? 1 : second) + " 0 1 0\n";
    }
    save("cell.exadis", "# ExaDiS restart file\nextstress 0 0 0 0 0 0.5\npbc " + periodic +
                            "\nH 8 0 0 0 8 0 0 0 8\norigin 0 -4 0\nNnodes 8\n" + nodes +
                            "Nsegs 8\n" + links);
    save("nodes.txt", nodes);
    save("links.txt", links);
    save("points.csv", "2,0,1\n6,3,5\n");
  }

  /// syz of the two lines, each in a row along x, and with `rows` more on either side in y.
  static double shear_at(double x, double y, int rows) {
    const double turn = 4 * std::atan(1.0) / 8;
    std::complex<double> sum = 0;
    for (int n = -rows; n <= rows; ++n) {
      sum += 1.0 / std::tan(turn * std::complex(x - 1, y - 8 * n)) -
             1.0 / std::tan(turn * std::complex(x - 3, y - 8 * n));
    }
    return sum.real() / 16;
  }
};

TEST_F(CellCommand, ACellIsSummedAlongTheAxesThatItsFileRepeats) {
  const std::string stress = "stress cell.exadis --points points.csv --mu 1 --nu 0.3 --core 0";
  for (const auto& [periodic, rows] : {std::pair{"1 1 1", 8}, {"1 0 1", 0}}) {
    save_screws(periodic, -1);
    const io::Table found = result(stress);
    EXPECT_NEAR(found(0, 7), shear_at(2, 0, rows), 1e-9);
    EXPECT_NEAR(found(1, 7), shear_at(6, 3, rows), 1e-9);
  }
  save_screws("0 0 1", -1);
  EXPECT_NEAR(result(stress)(0, 7), 1 / (4 * std::atan(1.0)), 1e-9);
  EXPECT_NEAR(result(stress + " --size 8,8")(1, 7), shear_at(6, 3, 8), 1e-9);
  EXPECT_NEAR(result("stress links.txt --nodes nodes.txt --size 8,0 --size-z 8 --points points.csv "
                     "--mu 1 --nu 0.3 --core 0")(1, 7),
              shear_at(6, 3, 0), 1e-9);
}

TEST_F(CellCommand, ANetBurgersVectorIsNamedAndRingsAreRefused) {
  save_screws("1 1 1", 1);
  const Outcome outcome = run("forces cell.exadis" + cell_medium);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.messages,
              testing::HasSubstr("the cell has a net Burgers vector, 100% of its lines"));
  expect_refused("forces cell.exadis --images 1" + cell_medium,
                 "rings would give it a mean stress");
  expect_refused("forces cell.exadis --size-z 9" + cell_medium,
                 "must be that of the file's periodic box, 8");
}

// Each node has two units of line. The other line draws it, and the file's stress pushes it.
TEST_F(CellCommand, ForcesComeByNodeOrForASubset) {
  save_screws("0 0 1", -1);
  const double pull = 1 / (16 * std::atan(1.0));
  const io::Table nodes = result("forces cell.exadis --by-node --shift 10,0,0" + cell_medium);
  ASSERT_EQ(nodes.rows(), 8U);
  EXPECT_EQ(nodes(5, 0), 13);
  EXPECT_NEAR(nodes(0, 3), 2 * (0.5 + pull), 1e-6);
  EXPECT_NEAR(nodes(7, 3), -2 * (0.5 + pull), 1e-6);

  const io::Table some =
      result("forces cell.exadis --subset 6,1 --applied 0,0,0,0,0,0 --core-energy 3" + cell_medium);
  ASSERT_EQ(some.rows(), 2U);
  EXPECT_EQ(some(0, 2), 4);
  EXPECT_NEAR(some(0, 9), -pull, 1e-6);
  EXPECT_NEAR(some(1, 11), 3, 1e-6);
  expect_refused("forces cell.exadis --subset 8" + cell_medium, "from 0 to 7");
}

TEST_F(CellCommand, AControlFileBringsParadisCoreEnergy) {
  save("line.csv", "0,0,0,0,0,5,0,0,1\n");
  const auto tension = [&](const std::string& more) {
    save("run.ctrl", "shearModulus = 2\npois = 0.3\nrc = 4\n" + more);
    return result("forces line.csv --ctrl run.ctrl")(0, 11);
  };
  EXPECT_NEAR(tension("Ecore = 0.7\n"), 0.7, 1e-12);
  EXPECT_NEAR(tension("Ecore = -1\n"), 2 / (16 * std::atan(1.0)) * std::log(40.0), 1e-12);
}

}  // namespace
}  // namespace pairfold::test
