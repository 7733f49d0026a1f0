// Files that could crash a reader, stall it, or slip a wrong value past it. scripts/fuzz seeks
// more.
#include "interfaces/scratch_folder.hpp"
#include "mat_bytes.hpp"

#include <pairfold/io/gravity_field.hpp>
#include <pairfold/io/named_arrays.hpp>
#include <pairfold/io/spectrum.hpp>
#include <pairfold/io/transform_file.hpp>

#include <gmock/gmock.h>
#include <matio.h>

#include <ctime>

namespace pairfold::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class DamagedFiles : public ScratchFolder {
 protected:
  static std::string repeated(const std::string& text, int times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
  }

  std::string mat_error(const std::string& bytes) const {
    return error_from([&] { io::read_mat_array(save("a.mat", bytes), "RF"); });
  }

  void expect_damaged(const std::string& variable, const std::string& message) const {
    EXPECT_THAT(mat_error(mat::file(variable)), HasSubstr(message));
    EXPECT_THAT(mat_error(mat::file(mat::compressed(variable))), HasSubstr(message));
  }

  /// The callers' files take minutes if the time is quadratic.
  template <class Call>
  static void expect_quick(const Call& call) {
    const std::clock_t start = std::clock();
    call();
    EXPECT_LT(std::clock() - start, 20 * CLOCKS_PER_SEC);
  }
};

TEST_F(DamagedFiles, AMatShapeMustMatchItsData) {
  const std::string sound = mat::array(mat::doubles, {2, 2}, mat::ones(4), "RF");
  for (const std::string& variable : {sound, mat::compressed(sound)}) {
    EXPECT_THAT(io::read_mat_array(save("a.mat", mat::file(variable)), "RF").values,
                ElementsAre(1, 1, 1, 1));
  }
  expect_damaged(mat::array(mat::doubles, {2, 3}, mat::ones(4), "RF"),
                 "a.mat: variable 1 is damaged: a shape of 6 values has 4 bytes of data");
  expect_damaged(mat::array(mat::doubles, {1, 3}, mat::ones(4), "RF"), "3 values has 4 bytes");
  expect_damaged(mat::array(mat::doubles, {2, 2}, mat::element(16, "abcd"), "RF"), "is damaged");
  expect_damaged(mat::array(mat::doubles | mat::complex_flag, {2, 2}, mat::ones(4), "RF"),
                 "holds less than its shape needs");
}

TEST_F(DamagedFiles, MatioNeverSeesASizeThatTheFileCannotFill) {
  const std::string one = mat::array(mat::doubles, {1, 1}, mat::ones(1));
  const std::string huge_part = mat::words({1, 2'000'000'000});
  expect_damaged(mat::array(mat::cell, {10'000, 10'000}, one), "less than its shape needs");
  expect_damaged(mat::array(mat::structure, {10'000, 10'000}, mat::one_field() + one),
                 "less than its shape needs");
  for (const mat::Class kind : {mat::text, mat::sparse, mat::doubles}) {
    expect_damaged(
        mat::array(mat::structure, {1, 1}, mat::one_field() + mat::array(kind, {1, 1}, huge_part)),
        "claims more bytes than it has");
  }
  // Version 4 has no mark, so matio would take these for the sizes in one.
  EXPECT_THAT(mat_error(mat::words({0, 1, 1, 0, 2'000'000'000}) + std::string(200, '\0')),
              HasSubstr("not a MATLAB file"));
}

TEST_F(DamagedFiles, ACompressedVariableMustUnpackWhole) {
  const std::string whole = mat::array(mat::doubles, {8, 8}, mat::ones(64), "RF");
  EXPECT_THAT(mat_error(mat::file(mat::compressed(whole.substr(0, whole.size() - 8)))),
              HasSubstr("\"RF\" is damaged"));
}

TEST_F(DamagedFiles, Hdf5MayNotMakeUpAHugeArray) {
  mat_t* const file = Mat_CreateVer(path("a.mat").c_str(), nullptr, MAT_FT_MAT73);
  if (file == nullptr) GTEST_SKIP() << "this matio has no HDF5";
  std::size_t shape[] = {1, 77};
  std::vector<double> values(77);
  matvar_t* const rf = Mat_VarCreate("RF", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape, values.data(), 0);
  Mat_VarWriteAppend(file, rf, MAT_COMPRESSION_ZLIB, 2);
  Mat_VarFree(rf);
  Mat_Close(file);
  std::string bytes = load("a.mat");
  bytes.replace(bytes.find(mat::words({77, 0, 1, 0})), 4, mat::words({200'000'000}));
  EXPECT_THAT(mat_error(bytes), HasSubstr("over the limit of 1032 for each byte"));
}

TEST_F(DamagedFiles, NestingIsLimited) {
  std::string cells = mat::array(mat::doubles, {1, 1}, mat::ones(1));
  for (int level = 0; level < 64; ++level) cells = mat::array(mat::cell, {1, 1}, cells);
  expect_damaged(cells, "nested over the limit of 64 levels");

  save("a.json", "{\"a\": " + repeated("[", 200'000) + repeated("]", 200'000) + ", \"b\": 1}");
  EXPECT_THAT(error_from([&] { io::read_transform(path("a.json")); }), HasSubstr("64 levels"));
  EXPECT_THAT(error_from([&] { io::read_json_arrays(path("a.json")); }), HasSubstr("64 levels"));
}

TEST_F(DamagedFiles, JsonTakesLinearTime) {
  save("a.json", "{\"a\": [" + repeated("{},", 2000) + "{}]}");
  EXPECT_THAT(error_from([&] { io::read_json_arrays(path("a.json")); }),
              HasSubstr("over the limit of 1000 objects"));

  std::string members;
  for (int i = 0; i < 200'000; ++i) members += '"' + std::to_string(i) + "\": 0,";
  save("a.json", '{' + members + "\"a\": 0}");
  expect_quick([&] {
    EXPECT_THAT(error_from([&] { io::read_transform(path("a.json")); }),
                HasSubstr("there is no \"format\""));
  });
}

TEST_F(DamagedFiles, ALongLineIsNotReadAgainForEachComment) {
  save("commas.csv", repeated("# a\n", 100'000) + "1,2" + repeated(",", 1'000'000) + "\n3,4\n");
  expect_quick([&] { EXPECT_EQ(io::read_table(path("commas.csv")).rows(), 2); });
  save("units.csv",
       repeated("# XUNITS=eV\n", 20'000) + "nm" + repeated(" a", 50'000) + ",k\n1,2\n3,4\n");
  expect_quick([&] { EXPECT_EQ(io::read_spectrum(path("units.csv")).table.rows(), 2); });
}

TEST_F(DamagedFiles, ManyNamedColumnsTakeLinearTime) {
  constexpr int count = 30'000;
  std::vector<std::string> names{"nm"};
  std::string header = "nm";
  for (int i = 0; i < count; ++i) {
    names.push_back("film" + std::to_string(i));
    header += ",Film_" + std::to_string(i);
  }
  save("wide.csv", header + "\n400" + repeated(",0.5", count) + '\n');
  expect_quick([&] {
    EXPECT_EQ(io::read_spectrum(path("wide.csv"), names).table.columns(), names.size());
    EXPECT_EQ(io::read_spectrum(path("wide.csv")).table.columns(), 2U);
  });
}

TEST_F(DamagedFiles, AJcampRepeatMayNotMakeUpAHugeSpectrum) {
  save("a.jdx", "##FIRSTX=1\n##LASTX=2\n##NPOINTS=9999999\n##XYDATA=(X++(Y..Y))\n1As999999\n");
  EXPECT_THAT(error_from([&] { io::read_spectrum(path("a.jdx")); }),
              HasSubstr("claims 9999999 values in 70 bytes, over the limit of 1032 for each byte"));
}

TEST_F(DamagedFiles, AYamlEntryMayStartWithADashAlone) {
  save("a.yml", "DATA:\n  - # k\n    type: tabulated k\n    data: |\n      1 2\n      3 4\n");
  EXPECT_THAT(io::read_spectrum(path("a.yml")).table.values(), ElementsAre(1, 2, 3, 4));
}

TEST_F(DamagedFiles, NormalisingAGravityFieldMayNotOverflow) {
  save("a.gfc",
       "gravity_constant 1\nradius 1\nmax_degree 99\nnorm unnormalized\nend_of_head\n"
       "gfc 99 99 1e200 0\n");
  EXPECT_THAT(error_from([&] { io::read_gravity_field(path("a.gfc"), {}, 150); }),
              HasSubstr("line 6: the term overflows"));
}

}  // namespace
}  // namespace pairfold::test
