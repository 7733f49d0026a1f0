#include <gmock/gmock.h>

#include <cmath>

#include <pairfold/io/normals.hpp>
#include <pairfold/io/point_cloud.hpp>

#include "program.hpp"

namespace pairfold::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::Pointwise;

class TransformCommand : public Program {
 protected:
  TransformCommand() {
    save("pose.txt", "0 -1 0 10\n1 0 0 20\n0 0 1 30\n0 0 0 1\n");
    save("a.obj",
         "v 1 0 0 1 0 0\nv 0 2 0 0 1 0\nv 0 0 3 0 0 1\nv 0 0 0 1 1 1\nvn 1 0 0\nvn 0 0 1\n"
         "f 1//1 2//1 3//1\nf 1//2 2//2 4//2\n");
  }

  std::vector<double> normals(const std::string& name) const {
    return io::normals_of(io::read_mesh(path(name))).vectors;
  }
};

TEST_F(TransformCommand, AMeshKeepsItsFacesAndColoursAndItsNormalsTurn) {
  const Outcome outcome = run("transform pose.txt --points a.obj -o b.obj");
  EXPECT_EQ(outcome.messages, "");
  EXPECT_EQ(load("b.obj"),
            "v 10 21 30 1 0 0\nv 8 20 30 0 1 0\nv 10 20 33 0 0 1\nv 10 20 30 1 1 1\n"
            "vn 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\nf 1//2 2//2 4//2\n");
  EXPECT_EQ(
      run("transform pose.txt --points a.obj").messages,
      "pairfold: the output leaves out the points' \"red\", \"green\" and \"blue\"; the faces\n");
}

TEST_F(TransformCommand, NormalsStayAtRightAnglesToASurfaceThatIsStretchedOrMirrored) {
  save("stretch.txt", "-2 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
  save("a.xyz", "# x y z nx ny nz\n1 2 3 3 4 0\n4 5 6 0 0 0\n");
  ASSERT_EQ(run("transform stretch.txt --points a.xyz -o b.ply").status, 0);
  const double scale = 5 / std::hypot(1.5, 4);
  EXPECT_THAT(normals("b.ply"),
              Pointwise(DoubleNear(1e-14), {-1.5 * scale, 4 * scale, 0.0, 0.0, 0.0, 0.0}));
}

TEST_F(TransformCommand, AWarpTurnsEachNormalByItsOwnSlope) {
  // The plane z = 0 becomes z = exp(-(x^2 + y^2) / 2).
  save("bump.json", R"({"format": "pairfold-transform", "version": 1, "translation": [0, 0, 0],
      "matrix": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
      "warp": {"width": 1, "centres": [[0, 0, 0]], "coefficients": [[0, 0, 1]]}})");
  save("a.xyz", "0 0 0 0 0 1\n1 0 0 0 0 1\nnan nan nan nan nan nan\n");
  ASSERT_EQ(run("transform bump.json --points a.xyz -o b.xyz").status, 0);
  const double slope = std::exp(-0.5);
  const double length = std::hypot(slope, 1);
  const auto near = [](double value) { return DoubleNear(value, 1e-7); };
  EXPECT_THAT(normals("b.xyz"), ElementsAre(near(0), near(0), near(1), near(slope / length),
                                            near(0), near(1 / length), IsNan(), IsNan(), IsNan()));
}

TEST_F(TransformCommand, HolesKeepTheirRows) {
  save("a.csv", "nan,nan,nan\n1,2,3\n4,nan,6\n");
  EXPECT_EQ(run("transform pose.txt --points a.csv").output,
            "x,y,z\nnan,nan,nan\n8,21,33\nnan,nan,nan\n");
}

TEST_F(TransformCommand, APoseGoesInAndOutAsAMatrix) {
  const std::string start =
      "register --fixed a.obj --moving a.obj --start pose.txt --iterations 0 --stop 0 -o b.ply "
      "--save-transform ";
  for (const std::string name : {"out.TXT", "out.csv", "out.npy"}) {
    run(start + name);
    EXPECT_THAT(io::read_table(path(name)).values(),
                Pointwise(DoubleNear(1e-12), io::read_table(path("pose.txt")).values()));
    EXPECT_NEAR(normals("b.ply")[1], 1, 1e-7);
  }
  save("flat.txt", "0;-1;0,5\n1;0;0\n0;0;1\n");
  save("flat.csv", "1,2\n");
  EXPECT_THAT(result("transform flat.txt --points flat.csv").values(), ElementsAre(-1.5, 1));
}

TEST_F(TransformCommand, FaultsInAPoseOrAnOutputAreNamed) {
  const auto expect_fault = [&](const std::string& matrix, const std::string& message) {
    save("t.txt", matrix);
    expect_refused("transform t.txt --points a.obj", message);
  };
  expect_fault("1 0 0 0\n0 1 0 0\n0 0 1 0\n5 6 7 1\n",
               "t.txt: the matrix's last row is 5 6 7 1 but must be 0 0 0 1; it looks transposed");
  expect_fault("1 0 0 4\n0 1 0 0\n0 0 1 0\n0 0 0 2\n", "is 0 0 0 2 but must be 0 0 0 1\n");
  expect_fault("1 0 0 4\n0 1 0 0\n0 0 1 0\n", "the matrix is 3 x 4, but a pose is 4 x 4");
  expect_fault("1 0 4\n0 1 0\n0 0 1\n", "the points have 3 dimensions, but t.txt has 2");
  expect_refused("register --fixed a.obj --moving a.obj --method nonrigid --save-transform w.txt",
                 "w.txt: a matrix cannot hold a warp");
  expect_refused("transform pose.txt --points a.obj -o b.laz",
                 "must end in .csv, .npy, .mat, .ply");
}

}  // namespace
}  // namespace pairfold::test
