// OBJ, OFF, STL, XYZ and PTS, on files that are spelt out from each format's description.
#include <cmath>
#include <cstdint>

#include "mesh_fixture.hpp"

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

const std::string square_obj = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0.5\n";

TEST_F(MeshFile, AnObjFileKeepsItsMaterialsTexturesAndSharpEdges) {
  const io::Mesh mesh =
      read("a.OBJ", "# a title\nmtllib a.mtl\n" + square_obj +
                        "vt 0 0\nvt 0.25 1 0\nvn 0 0 1\nvn 0 1 0\nusemtl wood\n"
                        "f 1/1/1 2/2/1 \\\n 3/1/1 # top\ng side\nf -4//2 -2//2 -1//-1\nl 1 -1\n");
  EXPECT_THAT(numbers_of(mesh.faces), ElementsAre(0, 1, 2, 0, 2, 3));
  EXPECT_THAT(numbers_of(mesh.face_properties, "texcoord"), ElementsAre(0, 0, 0.25, 1, 0, 0));
  EXPECT_EQ(written("b.obj", mesh),
            square_obj +
                "vt 0 0\nvt 0.25 1\nvn 0 0 1\nvn 0 1 0\nmtllib a.mtl\nusemtl wood\n"
                "f 1/1/1 2/2/1 3/1/1\ng side\nf 1//2 3//2 4//2\nl 1 4\n");
  EXPECT_THAT(
      io::write_mesh(path("b.ply"), mesh),
      ElementsAre(HasSubstr(R"(b.ply leaves out the OBJ lines "g", "l", "mtllib", "usemtl")")));
}

TEST_F(MeshFile, AnObjFilesNormalsAndColoursBelongToItsPoints) {
  const io::Mesh mesh = read("a.obj",
                             "v 500000.001 0 0 1 0 0.501961\nv nan 0 0 0 1 0\nv 0 1 0 0 0 1\n"
                             "vn 1 0 0\nvn 0 1 0\nf 1//2 2//1 3//2\n");
  EXPECT_EQ(mesh.points(0, 0), 500000.001);
  EXPECT_THAT(mesh.points(1, 0), IsNan());
  EXPECT_THAT(numbers_of(mesh.properties, "ny"), ElementsAre(1, 0, 1));
  EXPECT_THAT(numbers_of(mesh.properties, "blue"), ElementsAre(128, 0, 255));
}

TEST_F(MeshFile, FaultsInAnObjFileAreNamed) {
  EXPECT_THAT(refusal("a.obj", "v 1 2\n"), HasSubstr("line 1: \"v 1 2\" has too few values"));
  EXPECT_THAT(refusal("a.obj", "v 1 2 x\n"), HasSubstr("\"x\" is not a number"));
  EXPECT_THAT(refusal("a.obj", "v 1 2 inf\n"), HasSubstr("is infinite"));
  EXPECT_THAT(refusal("a.obj", square_obj + "f 1 2 5\n"),
              HasSubstr("line 5: there is no \"v\" number 5"));
  EXPECT_THAT(refusal("a.obj", square_obj + "f 1//1 2 3\n"), HasSubstr("no \"vn\" number 1"));
  EXPECT_THAT(refusal("a.obj", square_obj + "f 0 1 2\n"), HasSubstr("numbered from 1"));
  EXPECT_THAT(refusal("a.obj", square_obj + "f 1 2\n"), HasSubstr("too few corners"));
  EXPECT_THAT(refusal("a.obj", square_obj + "1 2 3\n"), HasSubstr("does not start a line"));
  EXPECT_THAT(refusal("a.obj", "# nothing\n"), HasSubstr("no vertices"));
}

TEST_F(MeshFile, AnOffFileHasNormalsAndThenColours) {
  const std::string body =
      "0 0 0 0 0 1 255 0 0 255\n1 0 0 0 1 0 0 51 0 255\n0 2 0 1 0 0 0 0 9 128\n";
  const io::Mesh mesh = read("a.off", "CNOFF\n# a title\n3 1 3\n\n" + body + "3 0 2 1 1.0 0.2 0\n");
  EXPECT_THAT(mesh.points.values(), ElementsAre(0, 0, 0, 1, 0, 0, 0, 2, 0));
  EXPECT_THAT(numbers_of(mesh.properties, "nz"), ElementsAre(1, 0, 0));
  EXPECT_THAT(numbers_of(mesh.properties, "alpha"), ElementsAre(255, 255, 128));
  EXPECT_EQ(written("b.off", mesh), "CNOFF\n3 1 0\n" + body + "3 0 2 1 255 51 0\n");
  for (const std::string header : {"OFF1 0 0\n", "off 1 0 0\n", "1 0 0\n"}) {
    EXPECT_THAT(read("a.off", header + "1 2 3\n").points.values(), ElementsAre(1, 2, 3));
  }
}

TEST_F(MeshFile, FaultsInAnOffFileAreNamed) {
  expect_every_cut_refused("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2");
  EXPECT_THAT(refusal("a.off", "OFF\n99999999999 0 0\n1 2 3\n"), HasSubstr("before vertex 2 of"));
  EXPECT_THAT(refusal("a.off", "OFF\n1 1 0\n1 2 3\n3 0 0 1\n"),
              HasSubstr("face 1 has the vertex 1"));
  EXPECT_THAT(refusal("a.off", "OFF\n1 0 0\n1 2 3\n4 5 6\n"), HasSubstr("line 4: there is more"));
  EXPECT_THAT(refusal("a.off", "4OFF\n1 0 0\n1 2 3 1\n"), HasSubstr("only OFF in 3 dimensions"));
  EXPECT_THAT(refusal("a.off", "OFF BINARY\n"), HasSubstr("binary OFF is not read"));
}

const std::string two_facets =
    packed(2U, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 2.F, 0.F, 0.F, 0.F, 1.F, 0.F, std::uint16_t{0}) +
    packed(0.F, 1.F, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 3.F, 2.F, 0.F, 0.F, std::uint16_t{31});

TEST_F(MeshFile, AnStlFilesVerticesAreWelded) {
  const std::string binary =
      "solid, as some binary files start" + std::string(47, ' ') + two_facets;
  const std::string text =
      "solid a\n facet normal 0 0 1\n  outer loop\n vertex 0 0 0\n vertex 2 0 0\n vertex 0 1 0\n"
      "endloop\nendfacet\nFACET NORMAL 0 1 0\nOUTER LOOP\nVERTEX -0 0 0\nVERTEX 0 0 3\n"
      "VERTEX 2.0e0 0 0\nENDLOOP\nENDFACET\nendsolid";
  for (const std::string& bytes : {binary, text}) {
    const io::Mesh mesh = read("a.stl", bytes);
    EXPECT_THAT(mesh.points.values(), ElementsAre(0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 3));
    EXPECT_THAT(numbers_of(mesh.faces), ElementsAre(0, 1, 2, 0, 3, 1));
    expect_every_cut_refused("a.stl", bytes);
  }
  EXPECT_EQ(written("b.stl", read("a.stl", binary)), binary);
  EXPECT_THAT(refusal("a.stl", binary.substr(0, 140)), HasSubstr("ends in facet 2 of 2"));
  EXPECT_THAT(refusal("a.stl", binary + "more"), HasSubstr("more data than the header"));
}

TEST_F(MeshFile, AnStlFileKeepsMapCoordinatesAndSaysWhatItChanges) {
  const io::Mesh mesh = read("a.obj",
                             "v 5000000.001 0 0\nv 5000001 0 0\nv 5000001 1 0\n"
                             "v 5000000 1 0\nv 5000000 0 1\nf 1 2 3 4\n");
  EXPECT_THAT(
      io::write_mesh(path("a.stl"), mesh),
      ElementsAre(HasSubstr("fan of triangles"), HasSubstr("1 point that no triangle has")));
  EXPECT_THAT(load("a.stl"), HasSubstr("facet normal 0 0 1\nouter loop\nvertex 5000000.001 0 0\n"));
  EXPECT_THAT(error_from([&] { io::write_mesh(path("b.stl"), {mesh.points}); }),
              HasSubstr("no faces"));
}

TEST_F(MeshFile, TheFirstThreeColumnsOfXyzAndPtsAreTheCoordinates) {
  const std::string rows = "5 2 3 0 0.6 0.8 10 20 30 0.5\n4 5 6 1 0 0 40 50 60 7\n";
  const io::Mesh mesh = read("a.XYZ", rows);
  EXPECT_THAT(mesh.points.values(), ElementsAre(5, 2, 3, 4, 5, 6));
  EXPECT_EQ(written("b.xyz", mesh), "# x y z nx ny nz red green blue column10\n" + rows);
  EXPECT_THAT(numbers_of(io::read_mesh(path("b.xyz")).properties, "column10"), ElementsAre(0.5, 7));
  EXPECT_EQ(read("a.csv", rows).points.columns(), 10U);

  const std::string pts = "2\n5 2 3 17 10 20 30\n4 5 6 200 40 50 60\n";
  EXPECT_THAT(numbers_of(read("a.pts", pts).properties, "intensity"), ElementsAre(17, 200));
  EXPECT_EQ(written("b.pts", read("a.pts", pts)), pts);
  EXPECT_THAT(refusal("a.pts", "3" + pts.substr(1)), HasSubstr("count of the 2 rows"));
  EXPECT_THAT(refusal("a.xyz", "0 5 2 3 9\n1 4 5 6 9\n2 7 7 7 9\n"),
              HasSubstr("x or numbers the rows"));
}

TEST_F(MeshFile, AHeaderNamesTheOtherColumns) {
  const io::Mesh mesh = read("a.txt", "//R,G,B,X,Y,Z,Nx,Ny,Nz,Tag\n1,2,3,4,5,6,0,2,0,oak\n");
  EXPECT_THAT(mesh.points.values(), ElementsAre(4, 5, 6));
  EXPECT_THAT(numbers_of(mesh.properties, "green"), ElementsAre(2));
  EXPECT_THAT(numbers_of(mesh.properties, "ny"), ElementsAre(2));
  EXPECT_THAT(io::write_mesh(path("b.ply"), mesh),
              ElementsAre(HasSubstr("text in the column \"Tag\"")));
  EXPECT_THAT(io::write_mesh(path("b.npy"), mesh), ElementsAre(HasSubstr("the points' \"red\", ")));
}

TEST_F(MeshFile, NormalsAndColoursThatHappenToBeWholeKeepOneType) {
  const io::Mesh mesh = read("a.csv", "x,y,z,nx,ny,nz,r,g,b\n1,2,3,0,0,1,1,0.2,0\n");
  EXPECT_THAT(written("a.ply", mesh), testing::Not(HasSubstr("uchar")));
  EXPECT_THAT(written("a.off", mesh), HasSubstr("1 2 3 0 0 1 255 51 0\n"));
}

TEST_F(MeshFile, ManyHolesAtTheTopDoNotHideTheSeparator) {
  std::string text;
  for (int row = 0; row < 1500; ++row) text += "nan;nan;nan\n";
  EXPECT_EQ(read("a.csv", text + "1;2;3,5\n").points(1500, 2), 3.5);
}

TEST_F(MeshFile, HolesKeepTheirRowsInEveryFormatThatHasNan) {
  const io::Mesh mesh = read("a.csv", "x (mm),y (m),z (mm)\nNaN,nan,-nan\n1,2,3\nnan,nan,nan\n");
  for (const char* name :
       {"b.csv", "b.npy", "b.ply", "b.pcd", "b.obj", "b.off", "b.xyz", "b.pts"}) {
    written(name, mesh);
    EXPECT_THAT(io::read_mesh(path(name)).points.values(),
                ElementsAre(IsNan(), IsNan(), IsNan(), 1, 2000, 3, IsNan(), IsNan(), IsNan()))
        << name;
  }
  EXPECT_THAT(io::write_mesh(path("b.las"), mesh),
              ElementsAre(HasSubstr("leaves out 2 rows of NaN")));
  EXPECT_THAT(io::read_mesh(path("b.las")).points.values(), ElementsAre(1, 2000, 3));
  EXPECT_THAT(refusal("a.xyz", "1 2 3\n4 inf 6\n"), HasSubstr("not a finite number"));
  EXPECT_THAT(error_from([&] { io::read_table(path("b.csv")); }), HasSubstr("not a finite number"));
}

}  // namespace
}  // namespace pairfold::test
