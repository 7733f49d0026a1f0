#include <pairfold/io/gravity_field.hpp>

#include <gmock/gmock.h>

#include "interfaces/scratch_folder.hpp"

namespace pairfold::test {
namespace {

class GravityFile : public ScratchFolder {
 protected:
  const std::string head =
      "radius of the body and other free text\n"
      "product_type gravity_field\nearth_gravity_constant 0.3986004415D+15\nradius 0.63781363E+07\n"
      "max_degree 3\nkey L M C S\nend_of_head =====\n";
  const std::string rows =
      "gfc 0 0 1.0d0 0.0d0\ngfc 2 0 -0.48e-03 0 1e-11 0\ngfc 2 1 2d-10 1D-9\ngfc 2 2 2e-6 -1e-6\n"
      "gfc 3 1 3e-6 4e-7\n";

  io::GravityField read(const std::string& text, std::optional<int> degree = {}) const {
    return io::read_gravity_field(save("field.gfc", text), degree, 100);
  }
  void expect_refused(const std::string& text, const std::string& message,
                      std::optional<int> degree = {}) const {
    EXPECT_THAT(error_from([&] { read(text, degree); }), testing::HasSubstr(message));
  }
};

TEST_F(GravityFile, TakesFortranExponentsAndCountsMissingRowsAsZero) {
  const io::GravityField field = read(head + rows);
  EXPECT_DOUBLE_EQ(field.mu, 398600.4415);
  EXPECT_DOUBLE_EQ(field.radius, 6378.1363);
  EXPECT_THAT(field.c, testing::ElementsAre(1, 0, 0, -0.48e-3, 2e-10, 2e-6, 0, 3e-6, 0, 0));
  EXPECT_THAT(field.s, testing::ElementsAre(0, 0, 0, 0, 1e-9, -1e-6, 0, 4e-7, 0, 0));
  EXPECT_EQ(field.absent_terms, 3);
  EXPECT_THAT(read(head + rows, 2).c, testing::ElementsAre(1, 0, 0, -0.48e-3, 2e-10, 2e-6));
}

TEST_F(GravityFile, IsTheSameInAnyOrderCaseAndSpacing) {
  const io::GravityField field = read(
      "\xEF\xBB\xBFRADIUS\t6378136,3\r\n\r\n Gravity_Constant 3.986004415e14\r\nEND_OF_HEAD\r\n"
      "GFC\t3\t1\t3e-6\t4e-7\r\n\r\n  gfc 2 2 2,0e-6 -1e-6\r\ngfc 2 1 2e-10 1e-9\r\ngfc 2 0 -48e-5 "
      "0",
      3);
  EXPECT_EQ(field.c, read(head + rows).c);
  EXPECT_EQ(field.s, read(head + rows).s);
  EXPECT_DOUBLE_EQ(field.radius, 6378.1363);
}

TEST_F(GravityFile, IsNormalisedIfItWasNot) {
  const io::GravityField field = read("norm unnormalized\n" + head + rows);
  EXPECT_DOUBLE_EQ(field.c[3], -0.48e-3 / std::sqrt(5.0));
  EXPECT_DOUBLE_EQ(field.s[5], -1e-6 / std::sqrt(5.0 / 12));
  EXPECT_DOUBLE_EQ(field.c[7], 3e-6 / std::sqrt(7.0 / 6));
}

TEST_F(GravityFile, KeepsTheStaticPartOfAChangingModel) {
  const io::GravityField field = read(
      head + rows + "gfct 3 0 9e-7 0 0 0 20050101\ntrnd 3 0 1e-11 0\nacos 3 0 1e-10 0 0 0 1\n");
  EXPECT_EQ(field.c[6], 9e-7);
  EXPECT_EQ(field.variation_rows, 2);
}

TEST_F(GravityFile, ThatChangesIsTakenAtTheEpoch) {
  const auto c30_at = [&](const std::string& more, const std::string& date) {
    return io::read_gravity_field(save("f.gfc", head + rows + more), {}, 9, io::parse_date(date))
        .c[6];
  };
  // 1,461 days are four years.
  EXPECT_NEAR(c30_at("trnd 3 0 1e-8 0 0 0\ngfct 3 0 9e-7 0 0 0 20090101\n"
                     "acos 3 0 2e-8 0 0 0 8\nasin 3 0 5e-8 0 1e-9 0 16\n",
                     "2013-01-01"),
              9e-7 + 4e-8 - 2e-8 + 5e-8, 1e-15);
  const std::string spans =
      "gfct 3 0 1e-7 0 19900101.0000 20081231.2360\ntrnd 3 0 1 0 19900101.0000 20081231.2360\n"
      "gfct 3 0 2e-7 0 20090101.0000 20200101.0000\ntrnd 3 0 1e-8 0 20090101.0000 20200101.0000\n"
      "acos 3 0 3e-8 0 20090101.0000 20200101.0000 0.5\n";
  EXPECT_NEAR(c30_at(spans, "2013-01-01"), 2e-7 + 4e-8 + 3e-8, 1e-15);
  EXPECT_EQ(c30_at(spans, "1990-01-01"), 1e-7);
  EXPECT_THAT(error_from([&] { c30_at(spans, "2020-01-01"); }),
              testing::HasSubstr("no span of dates"));
  EXPECT_THAT(error_from([&] { c30_at("trnd 3 1 1e-8 0\n", "2020-01-01"); }),
              testing::HasSubstr("has no date"));
  expect_refused(head + rows + spans, "needs an epoch");
}

TEST_F(GravityFile, OfGmatHasNumbersThatTouch) {
  const std::string top =
      "COMMENT   1\r\nCCCCC  text  CCCCC\r\n"
      "POTFIELD100100  1 3.98600441500000E+14 6.37813630000000E+06 1.00000000000000E+00\r\n"
      "RECOEF    2  0   -4.80000000000000E-04\r\n"
      "RECOEF    2  2    2.00000000000000E-06-1.00000000000000E-06\r\n";
  const io::GravityField field =
      read(top + "RECOEF  100100   -3.00000000000000E-09 4.00000000000000E-09\r\nEND\r\n");
  EXPECT_DOUBLE_EQ(field.mu, 398600.4415);
  EXPECT_DOUBLE_EQ(field.radius, 6378.1363);
  ASSERT_EQ(field.c.size(), 101 * 102 / 2);
  EXPECT_THAT((std::vector{field.c[3], field.c[5], field.s[5], field.c.back(), field.s.back()}),
              testing::ElementsAre(-4.8e-4, 2e-6, -1e-6, -3e-9, 4e-9));
  expect_refused(top, "the rows end at degree 2, below 100");
  expect_refused(top + "RECOEF    3  1    2.0E-06\n", "line 6: a row needs");
}

TEST_F(GravityFile, WithAFaultIsRefusedByItsLine) {
  expect_refused(rows, "no end_of_head");
  expect_refused("radius 1\nend_of_head\n" + rows,
                 "line 2: the header ends without a positive earth_gravity_constant");
  expect_refused("product_type topography\n" + head, "line 1: the product is \"topography\"");
  expect_refused(head + rows, "degree 4 is above the file's max_degree of 3", 4);
  expect_refused("radius 1\ngravity_constant 1\nmax_degree 2e9\nend_of_head\n",
                 "outside the limits of 0 to 100");
  expect_refused(head + "gfc 2 0 1e-3 0\n", "line 8: the rows end at degree 2, below 3");
  expect_refused(head + rows + "gfc 3 2 1e-", "line 13: a row needs");
  expect_refused(head + rows + "gfc 3 2 1e-7 NaN\n", "line 13: \"NaN\" is not a finite number");
  expect_refused(head + rows + "gfc 3 4 0 0\n", "line 13: the degree and order");
  expect_refused(head + rows + "gfc 2 2 0 0\n", "line 13: this term is also on line 11");
  expect_refused(head + "gfc 0 0 0 0\n", "line 8: C of degree 0 must be 1");
  expect_refused(head + rows + "xyz 3 3 0 0\n", "line 13: a row starts with \"xyz\"");
}

}  // namespace
}  // namespace pairfold::test
