#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/named_arrays.hpp>
#include <pairfold/io/write_table.hpp>

#include <gmock/gmock.h>
#include <matio.h>

#include <cstdint>
#include <cstring>

namespace pairfold::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using WriteTable = ScratchFolder;

io::Table small_table() { return {{"x", "k"}, {0.1, -2, 1e22, 0.25}}; }

double random_finite(std::mt19937_64& random) {
  for (;;) {
    const std::uint64_t bits = random();
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    if (std::isfinite(value)) return value;
  }
}

io::Table random_table(std::mt19937_64& random, std::size_t min_columns) {
  std::vector<std::string> names(min_columns + random() % 10);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = "column" + std::to_string(i);
  std::vector<double> values(names.size() * (1 + random() % 40));
  for (double& value : values) value = random_finite(random);
  return {names, values};
}

TEST_F(WriteTable, CsvHasAHeaderAndTheFewestDigitsThatReadBack) {
  io::write_table(path("t.CSV"), small_table());
  EXPECT_EQ(load("t.CSV"), "x,k\n0.1,-2\n1e+22,0.25\n");
  EXPECT_THAT(files(), ElementsAre("t.CSV"));
}

TEST_F(WriteTable, RandomTablesComeBackExactly) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const io::Table table = random_table(random, 1);
    for (const char* name : {"t.csv", "t.npy"}) {
      io::write_table(path(name), table);
      const io::Table copy = io::read_table(path(name));
      ASSERT_EQ(copy.columns(), table.columns()) << name << ", trial " << trial;
      ASSERT_EQ(copy.values(), table.values()) << name << ", trial " << trial;
    }
  }
}

TEST_F(WriteTable, RandomTablesComeBackFromRandomDialects) {
  std::mt19937_64 random(2);
  const auto pick = [&](const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
  };
  for (int trial = 0; trial < 200; ++trial) {
    const io::Table table = random_table(random, 2);
    io::write_table(path("t.csv"), table);
    const std::string separator = pick({",", ", ", ";", "\t", " ", "   "});
    const std::string point = separator.front() == ',' ? "." : pick({".", ","});
    std::string text = pick({"", "\xEF\xBB\xBF"}) + pick({"", "Run 3, repeated\n\n", "# note\n"});
    for (const char c : load("t.csv")) {
      if (c == ',') {
        text += separator;
      } else if (c == '\n') {
        text += pick({"", separator}) + pick({"\n", "\r\n", "\r", "\n\n"});
      } else {
        text += c == '.' ? point : std::string(1, c);
      }
    }
    const io::Table copy = io::read_table(save("t.txt", text));
    ASSERT_EQ(copy.names(), table.names()) << text;
    ASSERT_EQ(copy.values(), table.values()) << text;
  }
}

TEST_F(WriteTable, MatHasAColumnVectorForEachName) {
  io::write_table(path("t.mat"), small_table());
  mat_t* const file = Mat_Open(path("t.mat").c_str(), MAT_ACC_RDONLY);
  ASSERT_NE(file, nullptr);
  matvar_t* const k = Mat_VarRead(file, "k");
  Mat_Close(file);
  ASSERT_NE(k, nullptr);
  const auto* const values = static_cast<const double*>(k->data);
  EXPECT_THAT(std::vector<std::size_t>(k->dims, k->dims + k->rank), ElementsAre(2, 1));
  EXPECT_THAT(std::vector<double>(values, values + 2), ElementsAre(-2, 0.25));
  Mat_VarFree(k);
}

TEST_F(WriteTable, MatVariablesMayHaveOtherNames) {
  const io::Table table({"wavelength (nm)", "k"}, {400, 0.5});
  for (const char* name : {"t.mat", "t.csv"}) io::write_table(path(name), table, {"x", "k"});
  EXPECT_THAT(io::read_mat_array(path("t.mat"), "x").values, ElementsAre(400));
  EXPECT_EQ(load("t.csv"), "wavelength (nm),k\n400,0.5\n");
}

TEST_F(WriteTable, ReplacingKeepsLinksAndPermissions) {
  const auto private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(save("real.csv", "old"), private_file);
  fs::create_symlink("real.csv", path("link.csv"));
  io::write_table(path("link.csv"), small_table());
  EXPECT_TRUE(fs::is_symlink(path("link.csv")));
  EXPECT_EQ(fs::status(path("real.csv")).permissions(), private_file);
  EXPECT_EQ(io::read_table(path("real.csv")).values(), small_table().values());
}

TEST_F(WriteTable, ChecksThePathWithoutLeavingAFile) {
  const auto check = [&](const char* name) {
    return error_from([&] { io::check_table_path(path(name)); });
  };
  EXPECT_EQ(check("t.npy"), "(no error)");
  EXPECT_THAT(check("t.xlsx"), HasSubstr("must end in .csv, .npy or .mat"));
  EXPECT_THAT(check("none/t.csv"), HasSubstr("none does not exist"));
  EXPECT_THAT(files(), IsEmpty());
  fs::create_directory(path("folder.csv"));
  EXPECT_THAT(check("folder.csv"), HasSubstr("this is a folder"));
}

}  // namespace
}  // namespace pairfold::test
