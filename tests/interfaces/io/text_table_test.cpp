#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/limits.hpp>
#include <pairfold/io/table.hpp>

#include <gmock/gmock.h>

namespace pairfold::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class TextTable : public ScratchFolder {
 protected:
  io::Table read(const std::string& text) const { return io::read_table(save("t.csv", text)); }

  void expect_refused(const std::string& text, const std::string& message) const {
    EXPECT_THAT(error_from([&] { read(text).values(); }), HasSubstr("t.csv" + message)) << text;
  }

  void expect_clean_numbers(const std::string& text) const {
    SCOPED_TRACE(text);
    const io::Table table = read(text);
    EXPECT_EQ(table.columns(), 2U);
    EXPECT_THAT(table.values(), ElementsAre(1.5, -2, 1250, 0.25));
  }

  void expect_clean_table(const std::string& text) const {
    expect_clean_numbers(text);
    EXPECT_EQ(read(text).find_column("x"), 0U) << text;
    EXPECT_EQ(read(text).find_column("k"), 1U) << text;
  }
};

TEST_F(TextTable, KeepsNamesValuesAndLines) {
  const io::Table table = read("# note\nx,k\n1.5,-2\n\n1250,0.25\n");
  EXPECT_THAT(table.names(), ElementsAre("x", "k"));
  EXPECT_EQ(table.rows(), 2U);
  EXPECT_EQ(table(1, 0), 1250);
  EXPECT_EQ(table.line(0), 3U);
  EXPECT_EQ(table.where(1), path("t.csv").string() + ", line 5");
}

TEST_F(TextTable, ReadsEverySeparator) {
  expect_clean_table("x;k\n1.5;-2\n1250;0.25\n");
  expect_clean_table("x\tk\n1.5\t-2\n1250\t0.25\n");
  expect_clean_table("   x      k\n   1.5   -2\n1250 \t 0.25  \n");
  expect_clean_table("x , k\n1.5 , -2\n1250 , 0.25\n");
  expect_clean_table("x,\tk\n1.5,\t-2\n1250,\t0.25\n");
  expect_clean_table("\"x\", \"k\"\n\"1.5\", \"-2\"\n\"1250\", \"0.25\"\n");
}

TEST_F(TextTable, ReadsEverySpellingOfANumber) {
  expect_clean_table("x;k\n1,5;-2\n1250;0,25\n");
  expect_clean_table("x\tk\n1,5\t-2\n1,25E3\t0,25\n");
  expect_clean_table("x k\n1,5 -2,0\n1250,0 0,25\n");
  expect_clean_table("x,k\n\"1,5\",-2\n1250,\"0,25\"\n");
  expect_clean_table("x,k\n+1.5,\u22122.\n1.25D+03,.25d0\n");
  EXPECT_THAT(read("1e-999,5e-324\n").values(), ElementsAre(0, 5e-324));
}

TEST_F(TextTable, ReadsEveryLineEnd) {
  expect_clean_table("\xEF\xBB\xBFx,k\r\n1.5,-2\r\n1250,0.25\r\n");
  expect_clean_table("x,k\r1.5,-2\r1250,0.25");
  expect_clean_numbers(
      "\xEF\xBB\xBF"
      "1.5,-2\n1250,0.25\r\n");
  EXPECT_EQ(read("1,2\r\n\r3,4\n\n5,6").line(2), 5U);
}

TEST_F(TextTable, SkipsWhatIsEmpty) {
  expect_clean_table("\nx,k\n  \n1.5,-2\n,\n1250,0.25\n\"\",\"\"\n,,,\n");
  expect_clean_table("x,k,\n1.5,-2,\n1250,0.25,,\n");
  expect_clean_table(";Title;\n;;\n;x;k\n;1.5;-2\n;1250;0.25\n");
  expect_clean_numbers("\t1.5\t-2\n\t1250\t0.25\n");
}

TEST_F(TextTable, SkipsCommentsTitlesAndFooters) {
  expect_clean_table("% a\nx,k\n1.5,-2 # first\n#7,8\n// b\n! c\n1250,0.25\n");
  expect_clean_table("Run 7 of 12 on 3 May\n\nx\tk\n1.5\t-2\n1250\t0.25\n");
  expect_clean_table("sep=;\nPoints;2\nRange;400;4000\nx;k\n1.5;-2\n1250;0.25\n");
  expect_clean_table("```csv\nx,k\n1.5,-2\n1250,0.25\n```\n");
  expect_clean_numbers("Film A, annealed, 300 K\n\n1.5,-2\n1250,0.25\n");
  expect_clean_numbers("DELTAX,0.5\nXYDATA\n1.5,-2\n1250,0.25\n\n[Settings]\nScans,16\n\x83\x52\n");
}

TEST_F(TextTable, FindsTheHeader) {
  expect_clean_table("X , K (a.u.)\n1.5,-2\n1250,0.25\n");
  expect_clean_table("x (cm-1)  k [-]\n1.5 -2\n1250 0.25\n");
  expect_clean_table("x,k\ncm-1,-\n1.5,-2\n1250,0.25\n");
  expect_clean_table("Axis,Sample\nx,k\n1.5,-2\n1250,0.25\n");
  expect_clean_table("# x,k\n1.5 -2\n1250 0.25\n");
  EXPECT_THAT(read("1/cm,300K\n1,2\n").names(), ElementsAre("1/cm", "300K"));
  EXPECT_THAT(read("\"a, b\",E1\n1,2\n").names(), ElementsAre("a, b", "E1"));
  EXPECT_THAT(read("1,2\n").names(), ElementsAre("", ""));
}

TEST_F(TextTable, AColumnOfLabelsFailsOnlyWhenRead) {
  const io::Table table = read("label,x,k,note\nA,1,2,\"see 3, 4\"\nB,3,4,\n");
  EXPECT_THAT(table.select({1, 2}).values(), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(error_from([&] { table(1, 0); }),
              HasSubstr("line 2: in column \"label\", \"A\" is not a number"));
}

TEST_F(TextTable, RefusesADamagedCellInAnyRow) {
  for (const std::string header : {"", "x,y,z\n", "Title\n\nx,y,z\n", "# x,y,z\n"}) {
    for (const char* damage : {"abc", "", "NaN", "-inf", "1e999", "n/a", "#DIV/0!", "#N/A", "1.2.3",
                               "about 5", "(5)", "5-", "0x10", "\"5"}) {
      for (int damaged = 0; damaged < 9; ++damaged) {
        std::string text = header;
        for (int cell = 0; cell < 9; ++cell) {
          text.append(cell == damaged ? damage : "1.5").append(cell % 3 == 2 ? "\n" : ",");
        }
        const auto line = std::count(header.begin(), header.end(), '\n') + damaged / 3 + 1;
        EXPECT_THAT(error_from([&] { read(text); }), HasSubstr("line " + std::to_string(line)))
            << text;
      }
    }
  }
}

TEST_F(TextTable, NeverTakesADamagedRowForATitleOrFooter) {
  expect_refused("nan,nan\n1,2\n3,4\n", ", line 1: in column 1, \"nan\" is not a finite number");
  expect_refused("x,k\nn/a,n/a\n1,2\n", ", line 2: in column \"x\", \"n/a\" is not a number");
  expect_refused("x,k\nnan,nan\n", ", line 2: in column \"x\", \"nan\" is not a finite number");
  expect_refused("x,k\nfoo,bar\n1,2\n", ", line 2: \"foo,bar\" is not a row of numbers");
  expect_refused("1;2\n3,4\n5,6\n", ", line 1: in column 1, \"1;2\" is not a number");
  expect_refused("x,k\n1,2\nfoo,bar\n", ", line 3: in column \"x\", \"foo\" is not a number");
  expect_refused("x,k\n1,2\n\nabc,4\n", ", line 4: in column \"x\", \"abc\" is not a number");
  expect_refused("x,k\n1,2\n\nSecond scan\n3,4\n", ", line 4: \"Second scan\" has 1 value");
  expect_refused("x,k\n1,2\nx,k\n3,4\n", ", line 3: in column \"x\"");
}

TEST_F(TextTable, RefusesRaggedRows) {
  expect_refused("x,y,z\n1,2,3\n4,5\n", ", line 3: \"4,5\" has 2 values, but line 1 has 3 columns");
  expect_refused("1 2\n3 4 5\n", ", line 2: \"3 4 5\" has 3 values, but line 1 has 2 columns");
  expect_refused("x,y,z\n1,2\n3,4,5\n", ", line 2: 2 values, but the header on line 1 has 3 names");
  expect_refused("1\t\t3\n4\t5\t6\n", ", line 1: in column 2, the cell is empty");
}

TEST_F(TextTable, RefusesAmbiguousCommas) {
  expect_refused("x,k\n1,5,0,25\n2,5,0,75\n", ", line 2: 4 values, but the header on line 1 has 2");
  expect_refused("1,250\t2\n1,500\t3\n", ", line 1: the comma in \"1,250\" may mark decimals or");
  expect_refused("1,250\t0.5\n",
                 ", line 1: \"1,250\" has a comma, but \"0.5\" on line 1 has a point");
  expect_refused("1.250,5;2\n", ", line 1: in column 1, \"1.250,5\" is not a number; remove any");
  expect_refused("x;k\n2.450,0;0,5\n", ", line 2: in column \"x\", \"2.450,0\" is not a number");
}

TEST_F(TextTable, RefusesFilesWithoutATable) {
  expect_refused("", ": the file is empty");
  expect_refused("x,k\n", ": the file has no rows of numbers");
  expect_refused("##YFACTOR=0.1\n##XYDATA=(X++(Y..Y))\n1 2 3\n3 4 5\n",
                 ", line 2: this is JCAMP-DX");
  expect_refused("# only\n\n", ": the file has no rows of numbers");
  expect_refused(std::string("x\0,\0k\0", 6), ": the file is binary");
  EXPECT_THAT(error_from([&] { io::read_table(path("none.csv")); }),
              HasSubstr("none.csv: cannot open the file: No such file"));
  EXPECT_THAT(error_from([&] { io::read_table(path("")); }), HasSubstr("this is a folder"));
}

TEST_F(TextTable, RefusesFilesPastTheLimits) {
  std::filesystem::resize_file(save("sparse.csv", ""), io::max_file_bytes + 1);
  EXPECT_THAT(error_from([&] { io::read_table(path("sparse.csv")); }),
              HasSubstr("over the limit of 2 GiB"));
  EXPECT_THAT(error_from([&] { read(std::string(io::max_line_bytes + 1, '1')); }),
              HasSubstr("line 1: the line is over the limit of 16 MiB"));
}

}  // namespace
}  // namespace pairfold::test
