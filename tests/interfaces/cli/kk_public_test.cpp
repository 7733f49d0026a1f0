// `pairfold kk` on other people's files, exactly as they saved them.
#include "program.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>

namespace pairfold::test {
namespace {

using ::testing::HasSubstr;

class KkPublicFiles : public Program {
 protected:
  void SetUp() override {
    const char* root = std::getenv("PAIRFOLD_CASES");
    if (root == nullptr || *root == '\0') GTEST_SKIP() << "PAIRFOLD_CASES is not set";
    folder_ = std::filesystem::path(root) / "kramers_kronig" / "public";
  }

  std::string command(const std::string& file) const { return "kk " + shell_word(folder_ / file); }
  io::Table kk(const std::string& file, const std::string& options = "") const {
    return result_despite_warnings(command(file) + ' ' + options);
  }

  /// Compares with the table's own n between two wavelengths. An anchor of 0 is none.
  void expect_n(const std::string& file, double from, double to, double anchor, double median,
                double largest) const {
    const io::Table table = io::read_table(folder_ / file);
    std::ostringstream option;
    option.precision(17);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (table(row, 0) == anchor) option << "--anchor " << anchor << '=' << table(row, 1);
    }
    ASSERT_EQ(option.str().empty(), anchor == 0);
    for (const std::string precision : {"double", "float"}) {
      const io::Table found = kk(file, option.str() + " --precision " + precision);
      std::vector<double> errors;
      for (std::size_t row = 0; row < table.rows(); ++row) {
        if (table(row, 0) < from || table(row, 0) > to) continue;
        errors.push_back(std::abs(found(row, 2) - table(row, 1)));
      }
      std::sort(errors.begin(), errors.end());
      EXPECT_LE(errors.at(errors.size() / 2), median) << file << " in " << precision;
      EXPECT_LE(errors.back(), largest) << file << " in " << precision;
    }
  }

 private:
  std::filesystem::path folder_;
};

TEST_F(KkPublicFiles, TablesGiveBackTheirN) {
  expect_n("si_franta2017_300K.csv", 0.2, 50, 1.54992, 5e-6, 2e-3);
  expect_n("sio2_franta2016.csv", 0.2, 50, 0.589386, 5e-5, 2e-3);
  expect_n("ice_warren2008.csv", 0.2, 1000, 0.59, 5e-4, 1e-2);
  expect_n("al_rakic1995.csv", 0.01, 2, 0, 1e-3, 5e-2);
}

TEST_F(KkPublicFiles, FloatFollowsDoubleOverTheEightDecadesOfWater) {
  EXPECT_THAT(
      kk("water_segelstein1981.csv", "--precision float").values(),
      ::testing::Pointwise(::testing::DoubleNear(1e-5), kk("water_segelstein1981.csv").values()));
}

TEST_F(KkPublicFiles, TheYamlPageEqualsItsTable) {
  EXPECT_EQ(kk("ice_warren2008.yml").values(), kk("ice_warren2008.csv").values());
}

TEST_F(KkPublicFiles, JascoStatesItsAbsorbance) {
  expect_refused(command("jasco_ftir_test.csv"), "the values are absorbance; give --thickness");
  const io::Table table = kk("jasco_ftir_test.csv", "--thickness 10um --no-reflection");
  ASSERT_EQ(table.rows(), 12447U);
  EXPECT_EQ(table(12446, 0), 7000.335);
  EXPECT_NEAR(table(0, 1), std::log(10) * 0.572538 / (4 * M_PI * 999.9101 * 1e-3), 1e-15);
}

TEST_F(KkPublicFiles, JcampStatesItsTransmittance) {
  const io::Table table = kk("fixdec1.jdx", "--thickness 20um --no-reflection");
  ASSERT_EQ(table.rows(), 3951U);
  EXPECT_EQ(table(0, 0), 4400.007);
  EXPECT_EQ(table(3950, 0), 450);
  EXPECT_NEAR(table(0, 1), -std::log(0.64915) / (4 * M_PI * 4400.007 * 2e-3), 1e-7);
  EXPECT_THAT(run(command("fixdec1.jdx") + " --thickness 20um --no-reflection").messages,
              HasSubstr("percentage"));
}

TEST_F(KkPublicFiles, ARoundedStepServesBothRules) {
  const std::string options =
      "--x-unit cm-1 --input absorbance --thickness 1um --no-reflection --rule ";
  const io::Table linear = kk("ftir_pva_without_header.csv", options + "linear");
  ASSERT_EQ(linear.rows(), 863U);
  EXPECT_THAT(kk("ftir_pva_without_header.csv", options + "corrected").values(),
              ::testing::Pointwise(::testing::DoubleNear(0.01), linear.values()));
}

}  // namespace
}  // namespace pairfold::test
