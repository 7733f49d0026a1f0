// Tables as pandas, R, Windows and instruments save them.
#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/geometry.hpp>
#include <pairfold/io/named_arrays.hpp>
#include <pairfold/io/paradis.hpp>
#include <pairfold/io/point_cloud.hpp>
#include <pairfold/io/spectrum.hpp>
#include <pairfold/io/transform_file.hpp>

#include <gmock/gmock.h>

#include <limits>

namespace pairfold::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;

class SavedTables : public ScratchFolder {
 protected:
  io::Table cloud(const std::string& text) const {
    return io::read_point_cloud(save("t.csv", text));
  }
  std::string problem(const std::string& text) const {
    return error_from([&] { cloud(text); });
  }

  void expect_two_points(const std::string& text) const {
    SCOPED_TRACE(text);
    EXPECT_THAT(cloud(text).values(), ElementsAre(1.5, 2, 3, 4, 5, 6.5));
    EXPECT_THAT(io::read_points(path("t.csv")).values(), ElementsAre(1.5, 2, 3, 4, 5, 6.5));
  }

  static std::string utf16(const std::u16string& text, bool little_endian = true) {
    std::string bytes;
    for (const char16_t unit : u'\xFEFF' + text) {
      bytes += static_cast<char>(little_endian ? unit : unit >> 8);
      bytes += static_cast<char>(little_endian ? unit >> 8 : unit);
    }
    return bytes;
  }

  const std::string rows_ = "1.5,2,3\n4,5,6.5\n";
};

TEST_F(SavedTables, RowNumbersAndNumberedHeadersAreNotData) {
  for (const char* text : {
           ",0,1,2\n0,1.5,2,3\n1,4,5,6.5\n",
           ",0,1,2\n17,1.5,2,3\n4,4,5,6.5\n",
           ",0,1,2\nnose,1.5,2,3\nchin,4,5,6.5\n",
           "\t0\t1\t2\n0\t1.5\t2\t3\n1\t4\t5\t6.5\n",
           "index,0,1,2\n0,1.5,2,3\n1,4,5,6.5\n",
           ",Unnamed: 0,0,1,2\n0,0,1.5,2,3\n1,1,4,5,6.5\n",
           "0,1,2\n1.5,2.0,3.0\n4.0,5.0,6.5\n",
           "     0    1    2\n0  1.5  2.0  3.0\n1  4.0  5.0  6.5\n",
           "     x    y    z\n0  1.5  2.0  3.0\n1  4.0  5.0  6.5\n",
           "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,2,3\n\"2\",4,5,6.5\n",
           "\"\";\"V1\";\"V2\";\"V3\"\n\"1\";1,5;2;3\n\"2\";4;5;6,5\n",
           "\"\",\"1\",\"2\",\"3\"\n\"1\",1.5,2,3\n\"2\",4,5,6.5\n",
           "\"1\",\"2\",\"3\"\n1.5,2,3\n4,5,6.5\n",
           "\"x\" \"y\" \"z\"\n\"1\" 1.5 2 3\n\"2\" 4 5 6.5\n",
           "\"p\",\"q\",\"r\"\n\"nose\",1.5,2,3\n\"chin\",4,5,6.5\n",
           "V1 V2 V3\n1 1.5 2 3\n2 4 5 6.5\n",
       }) {
    expect_two_points(text);
  }
}

TEST_F(SavedTables, AFrameOfAnyWidthReadsBack) {
  std::mt19937 random(1);
  for (std::size_t trial = 0; trial < 120; ++trial) {
    const std::size_t width = 1 + trial % 12;
    const bool with_index = trial / 12 % 2 == 0 || width == 1;
    const std::string mark(1, ",;\t"[trial / 24 % 3]);
    std::string text = with_index ? mark : "";
    for (std::size_t i = 0; i < width; ++i) text += (i > 0 ? mark : "") + std::to_string(i);
    std::vector<double> values;
    for (std::size_t row = 0; row < 10 + trial % 7; ++row) {
      text += '\n' + (with_index ? std::to_string(row) + mark : "");
      for (std::size_t i = 0; i < width; ++i) {
        values.push_back(static_cast<double>(random() % 6400) / 64 - 50);
        text += (i > 0 ? mark : "") + std::to_string(values.back());
      }
    }
    const io::Table table = cloud(text);
    ASSERT_EQ(table.columns(), width) << text;
    ASSERT_EQ(table.values(), values) << text;
  }
}

TEST_F(SavedTables, RealRowsMayStartWithZeroOneTwo) {
  EXPECT_EQ(cloud("0,1,2\n3,4,5\n").rows(), 2U);
  EXPECT_EQ(cloud("0,1,2\n0.5,1.5,2.5\n1,2,3\n").rows(), 3U);
  EXPECT_EQ(cloud("0,1\n0.0998,0.995\n0.1987,0.9801\n").rows(), 3U);
  EXPECT_EQ(cloud("0\n0.5\n1.0\n").rows(), 3U);
  EXPECT_EQ(cloud("0.0,1.0,2.0\n" + rows_).rows(), 3U);
  EXPECT_EQ(cloud("x,y,z\n0,1,2\n" + rows_).rows(), 3U);
  EXPECT_EQ(cloud("0,7.5,3\n1,2.5,4\n2,0.5,9\n").columns(), 3U);
  EXPECT_EQ(cloud("My points\n1 7.5 3\n2 2.5 4\n").columns(), 3U);
  EXPECT_THAT(problem("0,1,2\n" + rows_),
              HasSubstr("line 1: \"0,1,2\" may be a row, or the column"));
}

TEST_F(SavedTables, RowNumbersNeedNoHeaderWhereTheyAreOneColumnTooMany) {
  EXPECT_THAT(cloud("0,7.5,3,1\n1,2.5,4,1\n2,0.5,9,1\n").values(),
              ElementsAre(7.5, 3, 1, 2.5, 4, 1, 0.5, 9, 1));
  save("s.csv", "1,1,2,3,4,5,6,7,8,9\n2,9,8,7,6,5,4,3,2,1\n");
  EXPECT_THAT(io::read_network(path("s.csv")).segments.select({0, 8}).values(),
              ElementsAre(1, 9, 9, 1));
}

TEST_F(SavedTables, ACountOfRowsMustBeRight) {
  expect_two_points("//X,Y,Z\n2\n" + rows_);
  expect_two_points("z,y,x\n2\n3,2,1.5\n6.5,5,4\n");
  expect_two_points("2\n1.5 2 3\n4 5 6.5\n");
  EXPECT_EQ(io::read_network(save("s.txt", "1\n1 2 3 4 5 6 7 8 9\n")).segments(0, 8), 9);
  EXPECT_THAT(problem("3\n" + rows_), HasSubstr("nor the count of the 2 rows under it"));
}

TEST_F(SavedTables, TabsMayLineColumnsUp) {
  expect_two_points("1.5\t\t2\t\t3\n4\t\t5\t\t6.5\n");
  expect_two_points("z\t\ty\t\tx\n3.0000000\t2\t\t1.5\n6.5\t\t5.0000000\t4\n");
  expect_two_points("z\t\ty\t\tx\n3\t2\t1.5\n6.5\t5\t4\n");
  EXPECT_THAT(problem("1\t2\t3\n4\t\t6\n"), HasSubstr("line 2: in column 2, the cell is empty"));
  EXPECT_THAT(problem("x\ty\tz\n4\t\t6\n"), HasSubstr("in column \"y\", the cell is empty"));
}

TEST_F(SavedTables, MarkersAndPaddingArePassedOver) {
  const std::string nuls(55, '\0');
  for (const std::string& end :
       {std::string("\x1a"), std::string("\x1a\x1a\r\n"), nuls, std::string("END\n"),
        std::string(">>>>>End Spectral Data<<<<<\n"), std::string("[EndOfFile]\n"),
        std::string("</data>\nOperator: A\n"), std::string("----------\n")}) {
    expect_two_points(rows_ + end);
  }
  expect_two_points("Serial 12" + nuls + "\nx,y,z" + nuls + '\n' + rows_);
  expect_two_points("z y x\n>>>>>Begin Spectral Data<<<<<\n3 2 1.5\n6.5 5 4\n>>>>>End Data<<<<<");
  expect_two_points("z   y   x\n--- --- ---\n3 2 1.5\n6.5 5 4\n");
  EXPECT_THAT(problem(rows_ + "7,8" + nuls + "1,9\n"), HasSubstr("line 3"));
  EXPECT_THAT(problem(rows_ + "END\n" + rows_), HasSubstr("line 3"));
  EXPECT_THAT(problem(rows_ + "overflow\n"), HasSubstr("line 3"));
}

TEST_F(SavedTables, ThousandsSeparatorsAreRefusedWithoutAHeader) {
  EXPECT_THAT(problem("1,000,0.01\n2,000,0.02\n"), HasSubstr("line 1: \"1,000\" looks like one"));
  EXPECT_THAT(problem("0.5,1,250.5\n0.5,2,050.5\n"), HasSubstr("line 2: \"2,050.5\""));
  EXPECT_THAT(cloud("120,045,007\n").values(), ElementsAre(120, 45, 7));
}

TEST_F(SavedTables, Utf16IsReadByItsMarkInEveryReader) {
  for (const bool order : {true, false}) {
    expect_two_points(utf16(u"1.5,2,3\r\n4,5,6.5\r\n", order));
    const io::Spectrum spectrum = io::read_spectrum(save("s", utf16(u"λ (µm)\tk\n2\t3\n", order)));
    EXPECT_EQ(spectrum.unit.value().name, "um");
    EXPECT_EQ(io::read_paradis_control(save("c", utf16(u"rc = 6\n", order))).core, 6);
    EXPECT_EQ(io::read_states(save("s", utf16(u"7,0,0,0,1,2\n", order)), 1).table(0, 5), 2);
    EXPECT_THAT(io::read_json_arrays(save("j", utf16(u"{\"a\": 2}", order)))[0].array->values,
                ElementsAre(2));
    save("a.ply", utf16(u"ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
                        u"property float y\nend_header\n1 2\n",
                        order));
    EXPECT_THAT(io::read_point_cloud(path("a.ply")).values(), ElementsAre(1, 2));
  }
  EXPECT_THAT(problem(utf16(u"1,2\n3,4\n").substr(2)), HasSubstr("UTF-16 without its mark"));
  EXPECT_THAT(problem(utf16(u"1,2\n3,4\n") + '5'), HasSubstr("damaged or cut short"));
  EXPECT_THAT(problem(std::string("PK\3\4\0\0\n1,2\n", 11)), HasSubstr("a workbook"));
}

TEST_F(SavedTables, JsonMayHavePythonsNanAndInfinity) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto members = io::read_json_arrays(
      save("a.json", R"({"NaN \" NaN": [NaN, Infinity, -Infinity, 1], /* " */ "b": NaN})"));
  EXPECT_EQ(members[0].name, "NaN \" NaN");
  EXPECT_THAT(members[0].array->values, ElementsAre(IsNan(), infinity, -infinity, 1));
  EXPECT_THAT(members[1].array->values, ElementsAre(IsNan()));
  save("t.json", R"({"format": "pairfold-transform", "version": 1, "matrix": [[1]],
                     "translation": [Infinity]})");
  EXPECT_THAT(error_from([&] { io::read_transform(path("t.json")); }), HasSubstr("translation"));
}

TEST_F(SavedTables, LengthsComeInTheUnitOfTheFirst) {
  for (const char* header : {"x (mm),y [um],z (m)", "x_mm,y_um,z_m", "x （mm）,y （um）,z （m）",
                             "x (mm),y (um),z (m)\nmm,um,-", "x/mm,y/µm,z/m", "X..mm.,Y..um.,Z..m.",
                             "x in mm,y in microns,z in metres", "x,y,z\nmm,um,m",
                             "# x,y,z\n# mm,um,m", "x,y,z\n# mm,um,m"}) {
    expect_two_points(header + std::string("\n1.5,2000,0.003\n4,5000,0.0065\n"));
    EXPECT_EQ(io::length_unit(io::read_points(path("t.csv"))), 1e-3) << header;
  }
  expect_two_points("z_mm,id,x_mm,y_mm\n3,1,1.5,2\n6.5,2,4,5\n");
  EXPECT_EQ(io::length_unit(cloud("x,y,z (nm)\n" + rows_)), 1e-9);
  EXPECT_EQ(io::length_unit(cloud("x (px),y (px),z (px)\n" + rows_)), std::nullopt);
  EXPECT_THAT(cloud("d (mm),t (s)\n1,2\n").values(), ElementsAre(1, 2));
  EXPECT_THAT(problem("x (mm),y,z (um)\n" + rows_), HasSubstr("\"y\" has no unit"));
  EXPECT_THAT(problem("x (px),y (px),z (um)\n" + rows_), HasSubstr("cannot convert \"z (um)\""));
}

TEST_F(SavedTables, LongerNamesStillGiveTheOrder) {
  expect_two_points("pos_z,pos_x,pos_y\n3,1.5,2\n6.5,4,5\n");
  save("s.csv", "burg_x,burg_y,burg_z,ax,ay,az,cx,cy,cz\n7,8,9,1,2,3,4,5,6\n");
  EXPECT_THAT(io::read_network(path("s.csv")).segments.values(),
              ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
  EXPECT_THAT(error_from([&] { io::read_points(save("p.csv", "r,theta,phi\n" + rows_)); }),
              HasSubstr("\"theta\" is an angle"));
  EXPECT_THAT(problem("p;q;r\n1;2;1'250\n"), HasSubstr("thousands separators"));
}

TEST_F(SavedTables, SegmentsAndPointsMeetInOneUnit) {
  const auto segments = [&](const std::string& b_unit) {
    save("s.csv",
         "x1_nm,y1_nm,z1_nm,x2_nm,y2_nm,z2_nm,bx" + b_unit + ",by,bz\n1,2,3,4,5,6,2.5,0,5");
    return io::read_network(path("s.csv")).segments;
  };
  EXPECT_THAT(segments(" (Å)").values(), ElementsAre(1, 2, 3, 4, 5, 6, 0.25, 0, 0.5));
  EXPECT_THAT(segments("").values(), ElementsAre(1, 2, 3, 4, 5, 6, 2.5, 0, 5));
  EXPECT_THAT(error_from([&] { segments(" (b)"); }), HasSubstr("cannot convert"));

  const io::Table moved = io::in_unit_of(cloud("x (um),y,z\n1,2,3\n"), segments(""));
  EXPECT_THAT(moved.values(), ElementsAre(1000, 2000, 3000));
  EXPECT_EQ(io::length_unit(moved), 1e-9);
  EXPECT_THAT(io::in_unit_of(cloud("1,2,3\n"), moved).values(), ElementsAre(1, 2, 3));
  EXPECT_THAT(io::in_unit_of(moved, cloud("1,2,3\n")).values(), ElementsAre(1000, 2000, 3000));
  EXPECT_THAT(error_from([&] { io::in_unit_of(cloud("x (b),y,z\n1,2,3\n"), moved); }),
              HasSubstr("from \"b\" to \"nm\""));
}

}  // namespace
}  // namespace pairfold::test
