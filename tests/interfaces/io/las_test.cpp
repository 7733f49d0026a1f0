#include <cstdint>

#include "mesh_fixture.hpp"

namespace pairfold::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

/// From the specification: each point format's length, and where it has its red.
constexpr std::uint16_t las_lengths[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
constexpr std::size_t las_reds[] = {0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};
const Numbers las_points{500000.001, 4999999.998, 0.75, 500002.5, 5000000, -1};

/// Two first returns, whose other bytes count up. Each has two extra bytes.
std::string las_file(int minor, int format) {
  const std::uint16_t size = minor == 4 ? 375 : minor == 3 ? 235 : 227;
  const std::uint16_t length = las_lengths[format] + 2;
  const std::uint32_t legacy = format < 6 ? 2 : 0;
  std::string bytes = "LASF" + std::string(size - 4, '\0') + "records of any length";
  const auto put = [&](std::size_t at, const std::string& part) {
    bytes.replace(at, part.size(), part);
  };
  put(24, packed('\1', static_cast<char>(minor)));
  put(94, packed(size, static_cast<std::uint32_t>(bytes.size()), 0U, static_cast<char>(format),
                 length, legacy, legacy));
  put(131, packed(0.001, 0.001, 0.25, 5e5, 5e6, 0.0));
  put(179, packed(500002.5, 500000.001, 5e6, 4999999.998, 0.75, -1.0));
  for (std::string record : {packed(1, -2, 3), packed(2500, 0, -4)}) {
    while (record.size() < length)
      record += static_cast<char>(record.size() == 14 ? 0xD1 : record.size());
    bytes += record;
  }
  if (minor < 4) return bytes;
  put(235, packed(std::uint64_t{bytes.size()}, 1U, std::uint64_t{2}, std::uint64_t{2}));
  return bytes + std::string(99, 'e');
}

TEST_F(MeshFile, EveryLasFormatIsReadAndWrittenBackByteForByte) {
  for (int minor = 0; minor <= 4; ++minor) {
    constexpr int last_format[] = {1, 1, 3, 5, 10};
    for (int format = 0; format <= last_format[minor]; ++format) {
      SCOPED_TRACE("1." + std::to_string(minor) + ", format " + std::to_string(format));
      const io::Mesh mesh = read("a.LAS", las_file(minor, format));
      EXPECT_THAT(mesh.points.values(), Pointwise(DoubleNear(1e-9), las_points));
      EXPECT_EQ(numbers_of(mesh.properties, "intensity"), Numbers(2, 12 + 256 * 13));
      EXPECT_EQ(numbers_of(mesh.properties, "number_of_returns"), Numbers(2, format < 6 ? 2 : 13));
      EXPECT_EQ(numbers_of(mesh.properties, "classification"), Numbers(2, format < 6 ? 15 : 16));
      EXPECT_EQ(numbers_of(mesh.properties, "extra_byte_1"), Numbers(2, las_lengths[format]));
      const std::size_t red = las_reds[format];
      EXPECT_EQ(numbers_of(mesh.properties, "red"), Numbers(red > 0 ? 2 : 0, 257 * red + 256));
      EXPECT_EQ(written("b.las", mesh), las_file(minor, format));
    }
  }
}

TEST_F(MeshFile, LasPointsThatMoveFarGetANewOffsetAndKeepTheirScale) {
  io::Mesh mesh = read("a.las", las_file(4, 7));
  for (std::size_t row = 0; row < 2; ++row) mesh.points.set(row, 1, mesh.points(row, 1) - 9e6);
  EXPECT_EQ(unpacked<double>(written("b.las", mesh), 139), 0.001);
  EXPECT_THAT(io::read_mesh(path("b.las")).points.values(),
              Pointwise(DoubleNear(1e-8), mesh.points.values()));
  mesh.points.set(0, 0, 1e8);
  EXPECT_THAT(io::write_mesh(path("b.las"), mesh), ElementsAre(HasSubstr("has x in steps of 0.1")));
}

TEST_F(MeshFile, AnyCloudCanBecomeLas) {
  const io::Mesh mesh = read("a.csv",
                             "x,y,z,Intensity,r,g,b,user_data\n500000.1234,2,3,700,255,0,1,-1\n"
                             "500900,2,4,9,0,0,0,0\n");
  EXPECT_THAT(io::write_mesh(path("a.las"), mesh),
              ElementsAre(HasSubstr("the points' \"user_data\"")));
  const std::string bytes = load("a.las");
  ASSERT_EQ(bytes.size(), 227U + 2 * 26);
  EXPECT_NEAR(
      unpacked<int>(bytes, 227) * unpacked<double>(bytes, 131) + unpacked<double>(bytes, 155),
      500000.1234, 1e-6);
  EXPECT_EQ(unpacked<std::uint16_t>(bytes, 227 + 12), 700);
  EXPECT_EQ(unpacked<std::uint16_t>(bytes, 227 + 20), 65535);
  EXPECT_EQ(unpacked<std::uint16_t>(bytes, 227 + 24), 257);
}

TEST_F(MeshFile, FaultsInALasFileAreNamed) {
  expect_every_cut_refused("a.las", las_file(2, 3));
  const auto changed = [&](std::size_t at, const std::string& part, const char* name = "a.las") {
    return refusal(name, las_file(2, 3).replace(at, part.size(), part));
  };
  for (const char* name : {"a.las", "a.laz"})
    EXPECT_THAT(changed(104, "\x83", name), HasSubstr("compressed as LAZ"));
  EXPECT_THAT(changed(24, "\2"), HasSubstr("this is LAS 2.2"));
  EXPECT_THAT(changed(104, "\x0B"), HasSubstr("no point format 11"));
  EXPECT_THAT(changed(105, "\x14"), HasSubstr("20 bytes, but its format needs 34"));
  EXPECT_THAT(changed(107, packed(4000000000U)), HasSubstr("ends in point 3 of 4000000000"));
  EXPECT_THAT(changed(107, packed(1U)), HasSubstr("more data than the header"));
  EXPECT_THAT(changed(131, packed(0.0)), HasSubstr("the scale 0"));
}

}  // namespace
}  // namespace pairfold::test
