#include <cmath>
#include <cstdint>

#include "mesh_fixture.hpp"

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

/// An organised cloud of two points, of which the second is a hole.
std::string pcd_header(const std::string& data) {
  return "# .PCD v0.7\nVERSION 0.7\nFIELDS x y z rgb t pair\nSIZE 4 4 4 4 8 2\nTYPE F F F F U I\n"
         "COUNT 1 1 1 1 1 2\nWIDTH 1\nHEIGHT 2\nVIEWPOINT 1 0 0 1 0 0 0\nPOINTS 2\nDATA " +
         data + '\n';
}

constexpr std::uint64_t stamp = 1700000000123456789;  // more digits than a double has
const std::string first_pair = packed(std::int16_t{-1}, std::int16_t{2});
const std::string binary_pcd = pcd_header("binary") + packed(1.5F, 2.F, 3.F, 0x102030U, stamp) +
                               first_pair + packed(NAN, NAN, NAN, 0U, std::uint64_t{0}, 0U);

/// LZF by hand: a byte below 32 announces that many literal bytes and one more, and 0xA0 0x00
/// repeats the last byte seven times.
std::string compressed_pcd() {
  const std::string block = '\x1F' + packed(1.5F, NAN, 2.F, NAN, 3.F, NAN, 0x102030U, 0U) + '\x08' +
                            packed(stamp, '\0') + packed('\xA0', '\0') + '\x07' + first_pair +
                            packed(0U);
  return pcd_header("binary_compressed") + packed(static_cast<std::uint32_t>(block.size()), 56U) +
         block;
}

TEST_F(MeshFile, EveryKindOfPcdDataGivesTheSameCloud) {
  const std::string hole = "\nnan nan nan 0 0 0 0\n";
  for (const std::string& bytes :
       {binary_pcd, binary_pcd + std::string(99, '\0'), compressed_pcd(),
        pcd_header("ascii") + "1.5 2 3 1056816 1700000000123456789 -1 2" + hole,
        pcd_header("ascii") + "1.5 2 3 1.48091464e-39 1700000000123456789 -1 2" + hole}) {
    const io::Mesh mesh = read("a.PCD", bytes);
    EXPECT_THAT(mesh.points.values(), ElementsAre(1.5, 2, 3, IsNan(), IsNan(), IsNan()));
    EXPECT_THAT(numbers_of(mesh.properties, "red"), ElementsAre(0x10, 0));
    EXPECT_THAT(numbers_of(mesh.properties, "blue"), ElementsAre(0x30, 0));
    EXPECT_EQ(written("b.pcd", mesh), binary_pcd);
  }
  EXPECT_THAT(io::write_mesh(path("b.xyz"), read("a.pcd", binary_pcd)),
              ElementsAre(HasSubstr("\"pair\"; the cloud's width and height, and its viewpoint")));
  EXPECT_THAT(load("b.xyz"), HasSubstr("1.5 2 3 16 32 48 1700000000123456789\n"));
}

TEST_F(MeshFile, APcdFileHasDoublesOnlyIfFloatsWouldLoseDetail) {
  EXPECT_THAT(written("a.pcd", read("a.xyz", "0.1 0 0 0 0 1\n1 1 1 0 1 0\n")),
              HasSubstr("FIELDS x y z normal_x normal_y normal_z\nSIZE 4 4 4 4 4 4\n"));
  EXPECT_THAT(numbers_of(io::read_mesh(path("a.pcd")).properties, "nz"), ElementsAre(1, 0));
  EXPECT_THAT(written("a.pcd", read("a.xyz", "5000000.1 0 0\n5000100 1 1\n0 0 0\n")),
              HasSubstr("SIZE 8 8 8\n"));
  EXPECT_EQ(io::read_mesh(path("a.pcd")).points(0, 0), 5000000.1);
}

TEST_F(MeshFile, FaultsInAPcdFileAreNamed) {
  expect_every_cut_refused("a.pcd", binary_pcd);
  expect_every_cut_refused("a.pcd", compressed_pcd());
  const std::string xyz = "FIELDS x y z\n";
  EXPECT_THAT(refusal("a.pcd", xyz + "POINTS 80000000\nDATA binary\n123"),
              HasSubstr("in point 1 of"));
  EXPECT_THAT(refusal("a.pcd", xyz + "POINTS 80000000\nDATA binary_compressed\n" +
                                   packed(1U, 960000000U, 'a')),
              HasSubstr("does not fit the header"));
  EXPECT_THAT(refusal("a.pcd",
                      xyz + "POINTS 1\nDATA binary_compressed\n" + packed(2U, 12U, '\x20', '\x09')),
              HasSubstr("are damaged"));
  EXPECT_THAT(refusal("a.pcd", xyz + "WIDTH 2\nPOINTS 1\nDATA ascii\n1 2 3\n"), HasSubstr("times"));
  EXPECT_THAT(refusal("a.pcd", xyz + "POINTS 1\nDATA ascii\n1 2\n"), HasSubstr("line 4: 2 values"));
  EXPECT_THAT(refusal("a.pcd", xyz + "POINTS 1\nDATA ascii\n1 2 inf\n"),
              HasSubstr("line 4: a coordinate is infinite"));
  EXPECT_THAT(refusal("a.pcd", xyz + "SIZE 4 4 3\nPOINTS 1\nDATA ascii\n"),
              HasSubstr("no valid SIZE"));
  EXPECT_THAT(refusal("a.pcd", "FIELDS a y\nPOINTS 1\nDATA ascii\n1 2\n"), HasSubstr("no field x"));
  EXPECT_THAT(refusal("a.pcd", binary_pcd + "more"), HasSubstr("more data than the header"));
}

}  // namespace
}  // namespace pairfold::test
