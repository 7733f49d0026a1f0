// Named arrays in .mat and JSON files, and complex ones in .npy.
#include <pairfold/io/named_arrays.hpp>

#include <gmock/gmock.h>

#include "interfaces/scratch_folder.hpp"
#include "mat_fixture.hpp"

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using NamedArrays = ScratchFolder;

TEST_F(NamedArrays, EveryVersionOfMatGivesCOrder) {
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    for (const auto compression : {MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB}) {
      save_must_file(path("a.mat"), {2, 3}, {1, 4, 2, 5, 3, -6}, {{"fs", {7, 8}}}, version,
                     compression);
      EXPECT_EQ(io::list_mat(path("a.mat")).size(), 2);
      const io::NpyArray rf = io::read_mat_array(path("a.mat"), "RF");
      EXPECT_THAT(rf.shape, ElementsAre(2, 3));
      EXPECT_THAT(rf.values, ElementsAre(1, 2, 3, 4, 5, -6));
      const auto fields = io::read_mat_struct(path("a.mat"), "param");
      ASSERT_EQ(fields.size(), 2);
      const int fs = fields[0].name == "fs" ? 0 : 1;  // HDF5 sorts the names
      EXPECT_FALSE(fields[1 - fs].array);
      EXPECT_EQ(fields[fs].name, "fs");
      EXPECT_THAT(fields[fs].array.value().values, ElementsAre(7, 8));
    }
  }
}

TEST_F(NamedArrays, ComplexArraysReadBack) {
  const io::NpyArray array{{2, 1, 3}, {1, 2, 3, 4, 5, 6}, {7, 8, 9, 10, 11, 12}};
  io::write_mat(path("a.mat"), {{"a", array}});
  io::write_npy(path("a.npy"), array.shape, array.values, array.imaginary);
  for (const io::NpyArray& read :
       {io::read_mat_array(path("a.mat"), "a"), io::read_npy(path("a.npy"))}) {
    EXPECT_EQ(read.shape, array.shape);
    EXPECT_EQ(read.values, array.values);
    EXPECT_EQ(read.imaginary, array.imaginary);
  }
}

TEST_F(NamedArrays, ABadMatFileIsNamed) {
  const auto error = [&](const std::string& bytes, const std::string& name = "RF") {
    return error_from([&] { io::read_mat_array(save("b.mat", bytes), name); });
  };
  save_must_file(path("a.mat"), {77, 3}, std::vector<std::int16_t>(231, 1), {}, MAT_FT_MAT5,
                 MAT_COMPRESSION_NONE);
  std::string whole = load("a.mat");
  EXPECT_THAT(error(whole.substr(0, whole.size() - 20)), HasSubstr("b.mat: the file is cut short"));
  EXPECT_THAT(error("x,y\n1,2\n"), HasSubstr("not a MATLAB file"));
  EXPECT_THAT(error(whole, "IQ"), HasSubstr("no variable \"IQ\""));
  EXPECT_THAT(error(whole, "param"), HasSubstr("not a full array of numbers"));
  const std::size_t rows = whole.find(std::string("\x4d\0\0\0\3\0\0\0", 8));
  whole.at(rows + 3) = '\x70';
  EXPECT_THAT(error(whole), HasSubstr("over the limit"));

  std::vector<std::int16_t> noise(3000);
  for (int i = 0; i < 3000; ++i) noise[i] = static_cast<std::int16_t>(i * i % 1009);
  save_must_file(path("a.mat"), {1000, 3}, noise, {});
  std::string packed = load("a.mat");
  packed.replace(packed.size() - 400, 400, 400, '\xff');
  EXPECT_THAT(error(packed), HasSubstr("is damaged"));
}

TEST_F(NamedArrays, JsonGivesNumbersAndRectangularLists) {
  const auto members = io::read_json_arrays(save("a.json",
                                                 "\xEF\xBB\xBF{\"a\": 2, // note\r\n\"b\": [[1, "
                                                 "null], [3, 4]], \"c\": [[1], 2], \"d\": \"5\"}"));
  ASSERT_EQ(members.size(), 4);
  EXPECT_THAT(members[0].array.value().values, ElementsAre(2));
  EXPECT_THAT(members[1].array.value().shape, ElementsAre(2, 2));
  EXPECT_THAT(members[1].array.value().values, ElementsAre(1, testing::IsNan(), 3, 4));
  EXPECT_FALSE(members[2].array);
  EXPECT_FALSE(members[3].array);

  const auto error = [&](const std::string& text) {
    return error_from([&] { io::read_json_arrays(save("b.json", text)); });
  };
  EXPECT_THAT(error("{\n\"a\": 1,,}"), HasSubstr("not valid JSON: parse error at line 2"));
  EXPECT_THAT(error("[1]"), HasSubstr("expected a JSON object"));
  EXPECT_THAT(error(R"({"a": 1, "a": 2})"), HasSubstr("\"a\" is given twice"));
}

}  // namespace
}  // namespace pairfold::test
