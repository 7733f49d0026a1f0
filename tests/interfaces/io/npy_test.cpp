#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/npy.hpp>
#include <pairfold/io/table.hpp>

#include <gmock/gmock.h>

namespace pairfold::test {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Npy : public ScratchFolder {
 protected:
  std::filesystem::path save_array(const std::string& type, const std::string& shape,
                                   const std::string& data,
                                   const std::string& fortran = "False") const {
    const std::string header =
        "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
    return save("a.npy",
                "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data);
  }

  double scalar(const std::string& type, const std::string& data) const {
    return io::read_npy(save_array(type, "()", data)).values.at(0);
  }

  static void expect_refused(const std::filesystem::path& file, const std::string& message) {
    EXPECT_THAT(error_from([&] { io::read_table(file); }), HasSubstr("a.npy" + message));
  }
};

TEST_F(Npy, ReadsEachTypeInBothByteOrders) {
  EXPECT_EQ(scalar("<f8", "\0\0\0\0\0\0\xF8\x3F"s), 1.5);
  EXPECT_EQ(scalar(">f8", "\x3F\xF8\0\0\0\0\0\0"s), 1.5);
  EXPECT_EQ(scalar("<f4", "\0\0\xC0\xBF"s), -1.5);
  EXPECT_EQ(scalar(">f2", "\xBE\0"s), -1.5);
  EXPECT_EQ(scalar("<f2", "\1\0"s), 0x1p-24);
  EXPECT_EQ(scalar("<i8", "\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF"), -2);
  EXPECT_EQ(scalar(">i4", "\xFF\xFF\xFF\xFE"), -2);
  EXPECT_EQ(scalar("<i2", "\xFE\xFF"), -2);
  EXPECT_EQ(scalar("|i1", "\xFE"), -2);
  EXPECT_EQ(scalar(">u8", "\x80\0\0\0\0\0\0\0"s), 0x1p63);
  EXPECT_EQ(scalar("<u4", "\0\0\0\x80"s), 0x1p31);
  EXPECT_EQ(scalar(">u2", "\xFF\xFE"), 65534);
  EXPECT_EQ(scalar("|u1", "\xFE"), 254);
  EXPECT_EQ(scalar("|b1", "\1"), 1);
}

TEST_F(Npy, SplitsComplexValues) {
  const io::NpyArray array = io::read_npy(save_array(">c8", "(1,)", "\x3F\xC0\0\0\xC0\0\0\0"s));
  EXPECT_THAT(array.values, ElementsAre(1.5));
  EXPECT_THAT(array.imaginary, ElementsAre(-2));
}

TEST_F(Npy, PutsFortranOrderIntoCOrder) {
  const std::string data = {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11};
  const io::NpyArray array = io::read_npy(save_array("|u1", "(2, 3, 1, 2)", data, "True"));
  EXPECT_THAT(array.shape, ElementsAre(2, 3, 1, 2));
  EXPECT_EQ(array.values, (std::vector<double>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
  EXPECT_THAT(array.imaginary, IsEmpty());
}

TEST_F(Npy, ReadsVersionTwoHeaders) {
  const std::string header = "{'shape': (2L,), 'fortran_order': False, 'descr': '|u1'}\n";
  const auto file = save(
      "a.npy", "\x93NUMPY\2\0"s + static_cast<char>(header.size()) + "\0\0\0"s + header + "\3\4");
  EXPECT_THAT(io::read_npy(file).values, ElementsAre(3, 4));
}

TEST_F(Npy, IsATableWithOneOrTwoDimensions) {
  EXPECT_EQ(io::read_table(save_array("|u1", "(3,)", "\1\2\3")).rows(), 3U);
  const io::Table table = io::read_table(save_array("|u1", "(2, 3)", "\1\2\3\4\5\6"));
  EXPECT_EQ(table(1, 0), 4);
  EXPECT_THAT(table.where(1), HasSubstr("a.npy, row 2"));

  expect_refused(save_array("|u1", "(1, 1, 1)", "\1"), ": the array has 3 dimensions");
  expect_refused(save_array("|u1", "(0, 3)", ""), ": the array is empty");
  expect_refused(save_array("<c8", "(1,)", std::string(8, '\0')), ": the array is complex");
  expect_refused(save_array(">f2", "(2, 1)", "\0\0\x7E\0"s), ", row 2: in column 1, nan is not");
}

TEST_F(Npy, RefusesAFileCutAnywhere) {
  save_array("<i2", "(2, 2)", std::string(8, '\1'));
  const std::string whole = load("a.npy");
  for (std::size_t size = 6; size < whole.size(); ++size) {
    expect_refused(save("a.npy", whole.substr(0, size)), ": the file is cut short");
  }
}

TEST_F(Npy, RefusesBadHeaders) {
  expect_refused(save("a.npy", "1,2,3\n"), ": the file is not in NumPy's .npy format");
  expect_refused(save_array("|O", "(1,)", "x"), ": the array's type \"|O\" is not read");
  expect_refused(save_array("|u1", "(-1,)", "x"), ": the .npy header has no valid shape");
  expect_refused(save_array("|u1", "(1,)", "x", "Maybe"), ": the .npy header has no valid fortran");
  expect_refused(save_array("|u1", "(1,)", "xy"), ": more follows the array");
  expect_refused(save_array("<f8", "(4294967296, 4294967296)", ""), ": the array's shape is over");
}

TEST_F(Npy, WritesAnyRankWithAlignedData) {
  io::write_npy(path("a.npy"), {2, 1, 2}, {1, 2, 3, 4});
  EXPECT_EQ(load("a.npy").size(), 128 + 4 * sizeof(double));
  const io::NpyArray array = io::read_npy(path("a.npy"));
  EXPECT_THAT(array.shape, ElementsAre(2, 1, 2));
  EXPECT_THAT(array.values, ElementsAre(1, 2, 3, 4));
  EXPECT_THROW(io::write_npy(path("a.npy"), {3}, {1, 2}), Error);
}

}  // namespace
}  // namespace pairfold::test
