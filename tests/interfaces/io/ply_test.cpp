#include <pairfold/io/point_cloud.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "mesh_fixture.hpp"

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PointFile : public ScratchFolder {
 protected:
  std::vector<double> read(const std::string& bytes, const std::string& name = "p.ply") const {
    return io::read_point_cloud(save(name, bytes)).values();
  }
  std::string refusal(const std::string& bytes, const std::string& name = "p.ply") const {
    return error_from([&] { read(bytes, name); });
  }
};

/// A mesh whose faces come first, and whose vertices have other properties among their coordinates.
std::string ply_mesh(const std::string& format) {
  std::string bytes = "ply\nformat " + format + " 1.0\ncomment a test\nobj_info none\n" +
                      "element face 1\nproperty list uchar int vertex_indices\n"
                      "element vertex 2\nproperty short z\nproperty uchar red\nproperty double x\n"
                      "property list ushort float extra\nproperty float32 y\n"
                      "element edge 1\nproperty int from\nend_header\n";
  const auto put = [&](auto value) {
    std::string raw(sizeof value, 0);
    std::memcpy(raw.data(), &value, sizeof value);  // the tests run on little-endian machines
    if (format == "binary_big_endian") std::reverse(raw.begin(), raw.end());
    bytes += format == "ascii" ? std::to_string(value) + ' ' : raw;
  };
  const auto record = [&](auto... values) {
    (put(values), ...);
    if (format == "ascii") bytes += '\n';
  };
  record(std::uint8_t{3}, 0, 1, 1);
  record(std::int16_t{-300}, std::uint8_t{255}, 1.5, std::uint16_t{1}, 9.0F, -2.25F);
  record(std::int16_t{7}, std::uint8_t{13}, -0.125, std::uint16_t{0}, 1024.0F);
  record(5);
  return bytes;
}

constexpr const char* ply_formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};

TEST_F(PointFile, EveryPlyFormatGivesTheVertices) {
  for (const char* format : ply_formats) {
    EXPECT_THAT(read(ply_mesh(format)), ElementsAre(1.5, -2.25, -300, -0.125, 1024, 7)) << format;
  }
}

TEST_F(MeshFile, APlyFileKeepsEveryPropertyAndElement) {
  const std::string expected =
      "ply\nformat binary_little_endian 1.0\ncomment a test\nobj_info none\nelement vertex 2\n"
      "property double x\nproperty double y\nproperty double z\nproperty uchar red\n"
      "property list uchar float extra\nelement face 1\nproperty list uchar int vertex_indices\n"
      "element edge 1\nproperty int from\nend_header\n" +
      packed(1.5, -2.25, -300.0, '\xFF', '\1', 9.F) + packed(-0.125, 1024.0, 7.0, '\x0D', '\0') +
      packed('\3', 0, 1, 1) + packed(5);
  for (const char* format : ply_formats) {
    EXPECT_EQ(written("b.ply", read("a.ply", ply_mesh(format))), expected) << format;
  }
  EXPECT_THAT(io::write_mesh(path("b.off"), read("a.ply", expected)),
              ElementsAre(HasSubstr(R"("red" and "extra"; the PLY element "edge")")));
}

TEST_F(PointFile, APlyFileCutAnywhereIsRefused) {
  for (const std::string format : ply_formats) {
    const std::string whole = ply_mesh(format);
    const std::size_t trailing_blanks = format == "ascii" ? 2 : 0;
    for (std::size_t size = 3; size < whole.size() - trailing_blanks; ++size) {
      // A cut after a minus sign leaves a word that is no number.
      EXPECT_THAT(refusal(whole.substr(0, size)), testing::ContainsRegex("truncated|not a number"))
          << format << ", " << size;
    }
  }
}

TEST_F(PointFile, DamagedPlyFilesGiveAnErrorOrNoInfinity) {
  std::mt19937 engine(1);
  for (int trial = 0; trial < 900; ++trial) {
    std::string bytes = ply_mesh(ply_formats[trial % 3]);
    bytes[engine() % bytes.size()] = static_cast<char>(trial % 2 == 0 ? engine() : '9');
    try {
      for (const double value : read(bytes)) EXPECT_FALSE(std::isinf(value));
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("p.ply"));
    }
  }
}

TEST_F(PointFile, FaultsInAPlyFileAreNamed) {
  const auto flat = [](const std::string& count, const std::string& body) {
    return "ply\r\nformat ascii 1.0\r\nelement vertex " + count +
           "\r\nproperty float x\r\nproperty float y\r\nend_header\r\n" + body;
  };
  EXPECT_THAT(read(flat("1", "1\t2\r\n\r\n")), ElementsAre(1, 2));
  EXPECT_THAT(refusal(flat("2", "1 2\r\n3 inf\r\n")),
              HasSubstr("line 8: a coordinate is infinite"));
  EXPECT_THAT(refusal(flat("2", "1\n3 4\n")), HasSubstr("line 7: \"vertex\" 1 of 2 has fewer"));
  EXPECT_THAT(refusal(flat("1", "1 2 3\n")), HasSubstr("has more values"));
  EXPECT_THAT(refusal(flat("1", "1 2\n3 4\n")), HasSubstr("line 8: there is more data"));
  EXPECT_THAT(refusal(flat("0", "")), HasSubstr("no vertices"));
  EXPECT_THAT(refusal(flat("-1", "")), HasSubstr("line 3: expected \"element NAME COUNT\""));
  EXPECT_THAT(refusal(flat("99999999999", "")), HasSubstr("over the limit"));
  EXPECT_THAT(refusal("1 2 3\n"), HasSubstr("not a PLY file"));
}

TEST_F(PointFile, AWrittenPlyFileReadsBackExactly) {
  const io::Table points(io::coordinate_names(3), {0.1, -7362000.123456789, 1e-300, 4, 5, 6});
  io::write_mesh(path("out.PLY"), {points});
  EXPECT_EQ(io::read_point_cloud(path("out.PLY")).values(), points.values());
}

TEST_F(PointFile, ATablesHeaderChoosesTheCoordinates) {
  EXPECT_THAT(read("1 2 3 4\n", "p.txt"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(read("id,Z,y,x\n9,3,2,1\n", "p.csv"), ElementsAre(1, 2, 3));
  EXPECT_THAT(read("name,y,x\nA,2,1\n", "p.csv"), ElementsAre(1, 2));
  EXPECT_THAT(read("name,east,north\nA,1,2\n", "p.csv"), ElementsAre(1, 2));
  EXPECT_THAT(refusal("x,y,height\n1,2,3\n", "p.csv"), HasSubstr("unclear whether column 3"));
}

}  // namespace
}  // namespace pairfold::test
