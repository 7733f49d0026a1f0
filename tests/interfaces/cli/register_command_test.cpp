#include <gmock/gmock.h>

#include <cmath>

#include <pairfold/io/point_cloud.hpp>

#include "program.hpp"

namespace pairfold::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

/// The fixed points are the moving ones, in reverse order, turned by 20 degrees about z, doubled,
/// and shifted by 100 along x.
class RegisterCommand : public Program {
 protected:
  RegisterCommand() {
    const double angle = 20 * std::acos(-1.0) / 180;
    std::vector<double> moving;
    std::vector<double> fixed;
    for (int i = 0; i < count; ++i) {
      const double x = 0.1 * i;
      const double y = std::sin(i) + 0.1 * x * x;
      const double z = std::cos(2.3 * i) / 2;
      const double image[] = {2 * (x * std::cos(angle) - y * std::sin(angle)) + 100,
                              2 * (x * std::sin(angle) + y * std::cos(angle)), 2 * z};
      moving.insert(moving.end(), {x, y, z});
      fixed.insert(fixed.begin(), image, image + 3);
      truth.insert(truth.end(), image, image + 3);
    }
    io::write_mesh(path("moving.npy"), {io::Table(io::coordinate_names(3), moving)});
    io::write_mesh(path("fixed.ply"), {io::Table(io::coordinate_names(3), fixed)});
  }

  std::vector<double> points(const std::string& name) const {
    return io::read_point_cloud(path(name)).values();
  }

  static constexpr int count = 40;
  const std::string both = "register --fixed fixed.ply --moving moving.npy ";
  std::vector<double> truth;
};

TEST_F(RegisterCommand, WritesTheMovedPointsAndDescribesTheMotion) {
  const Outcome outcome = run(both + "--scale --matches m.csv --fixed-matches f.csv --plot p.png");
  ASSERT_EQ(outcome.status, 0) << outcome.messages;
  EXPECT_THAT(outcome.output, testing::StartsWith("x,y,z\n"));
  EXPECT_THAT(io::read_table(save("out.csv", outcome.output)).values(),
              Pointwise(DoubleNear(1e-9), truth));
  EXPECT_THAT(outcome.messages, HasSubstr("40 points onto 40 in 3 dimensions: converged after"));
  EXPECT_THAT(outcome.messages,
              HasSubstr("scale 2, rotation 20 degrees about (0, 0, 1), then translation (100, "));
  EXPECT_THAT(outcome.messages, HasSubstr("overlap 100%, residual "));
  EXPECT_THAT(load("m.csv"), testing::StartsWith("fixed,probability\n39,1\n38,1\n"));
  EXPECT_THAT(load("f.csv"), testing::StartsWith("moving,probability\n39,1\n38,1\n"));
  EXPECT_THAT(load("p.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(RegisterCommand, ASavedTransformMovesThePointsAgain) {
  for (const std::string method : {"rigid", "affine", "nonrigid"}) {
    const std::string options = "--iterations 9 --stop 0 --precision float --method " + method;
    ASSERT_EQ(run(both + options + " -o first.ply --save-transform t.json").status, 0);
    EXPECT_THAT(load("t.json"), HasSubstr("\"version\": 1"));
    EXPECT_THAT(result("transform t.json --points moving.npy").values(),
                Pointwise(DoubleNear(1e-9), points("first.ply")));
  }
}

TEST_F(RegisterCommand, TakesAStartLandmarksAndWeights) {
  save("t.json", R"({"format": "pairfold-transform", "version": 1, "translation": [0, 0, 5],
                     "matrix": [[0, -1, 0], [1, 0, 0], [0, 0, 1]]})");
  ASSERT_EQ(run(both + "--start t.json --iterations 0 --stop 0 -o o.npy").status, 0);
  const std::vector<double> y = points("moving.npy");
  EXPECT_NEAR(points("o.npy")[3], -y[4], 1e-12);
  EXPECT_NEAR(points("o.npy")[5], y[5] + 5, 1e-12);

  save("pairs.csv", "moving,fixed\n0,39\n11,28\n20,19\n39,0\n");
  ASSERT_EQ(run(both + "--scale --landmarks pairs.csv --iterations 1 --stop 0 -o o.npy").status, 0);
  EXPECT_THAT(points("o.npy"), Pointwise(DoubleNear(1e-2), truth));

  ASSERT_EQ(run("register --classic --fixed two.txt --moving one.txt --weights w.txt -o o.npy",
                "printf '0 0\\n4 8\\n' >two.txt; echo 9 9 >one.txt; printf '1\\n3\\n' >w.txt")
                .status,
            0);
  EXPECT_THAT(points("o.npy"), Pointwise(DoubleNear(1e-12), {3.0, 6.0}));
}

TEST_F(RegisterCommand, ExitsWithThreeIfItHasNotConverged) {
  const Outcome outcome = run(both + "--classic --iterations 2 -o o.csv");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.messages, HasSubstr("did not converge"));
  EXPECT_EQ(points("o.csv").size(), truth.size());
  EXPECT_EQ(run(both + "--classic --no-normalize --sigma 0.001 --outliers 0.5 --stop 0").status, 3);
}

TEST_F(RegisterCommand, ScalesOnlyIfAskedOrClassicAndSaysIfNothingAligns) {
  const Outcome outcome = run(both + "-o o.csv");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.messages, HasSubstr("no alignment was found"));
  EXPECT_THAT(outcome.messages, HasSubstr("--scale if their sizes differ"));
  ASSERT_EQ(run(both + "--classic -o o.csv").status, 0);
  EXPECT_THAT(points("o.csv"), Pointwise(DoubleNear(1e-9), truth));
  EXPECT_THAT(run(both + "--classic --no-scale").messages, HasSubstr("scale 1, "));
}

TEST_F(RegisterCommand, AHoleKeepsItsRow) {
  std::vector<double> moving = points("moving.npy");
  moving[4] = std::nan("");
  io::write_mesh(path("holes.ply"), {io::Table(io::coordinate_names(3), moving)});
  ASSERT_EQ(run("register --fixed fixed.ply --moving holes.ply --scale -o o.ply").status, 0);
  std::fill_n(truth.begin() + 3, 3, std::nan(""));
  EXPECT_THAT(points("o.ply"), Pointwise(testing::NanSensitiveDoubleNear(1e-9), truth));
}

TEST_F(RegisterCommand, BadInputIsRefusedBeforeAnythingIsWritten) {
  save("flat.csv", "1,2\n3,5\n");
  save("cut.ply", load("fixed.ply").substr(0, 500));
  save("w.csv", "weight\n1\n-0.5\n");
  save("zero.csv", "0\n0\n");
  save("pairs.csv", "0,40\n");
  const std::string flat = "register --fixed flat.csv --moving flat.csv ";
  expect_refused("register --fixed cut.ply --moving moving.npy -o o.csv",
                 "cut.ply: the file is truncated: it ends in \"vertex\" 16 of 40");
  expect_refused("register --fixed fixed.ply --moving flat.csv",
                 "flat.csv: the points have 2 dimensions, but fixed.ply has 3");
  expect_refused(flat + "--weights w.csv", "w.csv, line 3: the weight -0.5 is negative");
  expect_refused(flat + "--weights zero.csv", "all weights are 0");
  expect_refused(both + "--weights w.csv", "2 weights, but fixed.ply has 40 points");
  expect_refused(both + "--landmarks pairs.csv", "line 1: 40 is not a point of moving.npy");
  expect_refused(flat + "-o o.ply", "a PLY file takes 3 coordinates");
  expect_refused(both + "-o o.csv --save-transform none/t.json", "none/t.json");
  expect_refused(both + "-o o.csv --matches o.csv", "o.csv is named for two results");
  expect_refused(both + "--outliers 1",
                 "--outliers \"1\": expected a number of at least 0 and below 1");
  expect_refused(both + "--iterations 2.5", "expected a whole number");
  expect_refused(both + "--method affine --no-scale", "only with --method rigid");
}

TEST_F(RegisterCommand, FaultsInATransformFileAreNamed) {
  const auto expect_fault = [&](const std::string& members, const std::string& message) {
    save("t.json", R"({"format": "pairfold-transform", )" + members);
    expect_refused("transform t.json --points moving.npy", message);
  };
  expect_fault(R"("version": 3})", "t.json: \"version\" must be 1 or 2");
  expect_fault(R"("version": 1, "transl)", "t.json: this is not valid JSON: parse error at line 1");
  expect_fault(R"("version": 1})", "there is no \"translation\"");
  expect_fault(R"("version": 1, "translation": [0, 0], "matrix": [[1, 0], [0]]})",
               "\"matrix\" must be 2 rows of 2 numbers");
  expect_fault(R"("version": 1, "translation": [0], "matrix": [[1]]})",
               "the points have 3 dimensions, but t.json has 1");
}

}  // namespace
}  // namespace pairfold::test
