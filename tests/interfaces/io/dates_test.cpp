#include <pairfold/io/earth_orientation.hpp>

#include <gmock/gmock.h>

#include "interfaces/scratch_folder.hpp"

namespace pairfold::test {
namespace {

io::Date date_of(const std::string& text) { return io::parse_date(text).value(); }

TEST(Dates, AreOneInstantInEveryForm) {
  const io::Date noon{2451545, 0};  // in TAI, which was 32 s ahead of UTC
  for (const char* text :
       {"2000-01-01T11:59:28", "2000-001T11:59:28.000Z", "20000101T115928Z",
        "2000-01-01 13:29:28+01:30", "1999-12-31t23:59:28,0-1200", "01 Jan 2000 11:59:28.000",
        "2000-01-01T12:00 TAI", "A.D. 2000-Jan-01 12:00:32.184 TT", "2000/1/1 11:59:41 GPS"}) {
    EXPECT_NEAR(date_of(text) - noon, 0, 1e-9) << text;
  }
  // The yearly term of TDB - TT, 1.657 ms, peaks three months after perihelion.
  EXPECT_NEAR(date_of("2000-04-04 TT") - date_of("2000-04-04 TDB"), 1.657e-3, 4e-5);
  for (const char* text :
       {"", "2023", "2023-02-29", "2023-366", "2023-000", "01/02/2023", "2023-05-16T24:00",
        "2023-05-16T20:61", "2023-05-16T20:00:60", "2023-05-16T", "2023-05-16 20:00 EST",
        "2023-05-16T20:00+25:00", "2023-05-16T20:00:1e1", "2023-05-161"}) {
    EXPECT_FALSE(io::parse_date(text)) << text;
  }
}

TEST(Dates, CountLeapSecondsAndKeepNanoseconds) {
  const io::Date before = date_of("2016-12-31T23:59:59");
  EXPECT_EQ(io::seconds_between(before, date_of("2017-01-01")), 2);
  EXPECT_EQ(io::seconds_between(before, date_of("2017-01-01T00:59:60.5+01:00")), 1.5);
  EXPECT_EQ(io::format_date(before + 1.25), "2016-12-31T23:59:60.250");
  EXPECT_EQ(io::format_date(before + 2.000000007), "2017-01-01T00:00:00.000000007");
  EXPECT_EQ(io::format_date(before + -366 * 86400.0), "2015-12-31T23:59:59.000");
}

using OrientationFile = ScratchFolder;

TEST_F(OrientationFile, MeansTheSameInEveryLayout) {
  std::string c04_14 = "  Date  MJD  x  y  UT1-UTC  LOD  dX  dY\n  (0h UTC)\n";
  std::string finals = "MJD;Year;x_pole;sigma_x_pole;y_pole;UT1-UTC;dPsi;dX;dY;bulB/x_pole\r\n";
  for (const auto& [mjd, ut1] : {std::pair("58849", "-0.201"), {"58850", "-0.202"}}) {
    c04_14 +=
        std::string("2020 1 1 ") + mjd + " 0.1 0.3 " + ut1 + " 0.0005 0.0002 -0.0001 0 0 0 0 0 0\n";
    finals += mjd + std::string(";2020;0.1;9;0.3;") + ut1 + ";;0.2;-0.1;9\r\n";
  }
  const std::filesystem::path seeds = PAIRFOLD_SEEDS "/eop";
  const double arcsecond = 3.141592653589793 / 648000;
  for (const auto& file :
       {seeds / "finals.txt", seeds / "c04.txt", seeds / "named.csv", save("14.txt", c04_14),
        save("finals.csv", finals + "58851;2020;;;;;;;;\r\n")}) {
    const auto [ut1_minus_tai, xp, yp, dx, dy] =
        io::EarthOrientation(file).at(date_of("2020-01-01T06:00"));
    EXPECT_THAT((std::vector{ut1_minus_tai, xp / arcsecond, yp / arcsecond, dx / arcsecond,
                             dy / arcsecond}),
                testing::Pointwise(testing::DoubleNear(1e-12), {-37.20125, 0.1, 0.3, 2e-4, -1e-4}))
        << file;
  }
}

TEST_F(OrientationFile, IsSmoothAcrossALeapSecondAndEndsWithItsRows) {
  const std::string header = "MJD,x,y,UT1-UTC\n";
  // x is the cube of the day's number, in hundredths.
  const io::EarthOrientation table(save(
      "t.csv", header + "57752,0,0,-0.4\n57753,0.01,0,-0.4\n57754,0.08,0,0.6\n57755,0.27,0,0.6\n"));
  EXPECT_NEAR(table.at(date_of("2016-12-31T12:00")).ut1_minus_tai, -36.4, 1e-12);
  EXPECT_NEAR(table.at(date_of("2016-12-31T12:00")).xp * 648000 / 3.141592653589793, 0.03375, 1e-6);
  EXPECT_THAT(error_from([&] { table.at(date_of("2017-01-02T00:00:01")); }),
              testing::HasSubstr("runs from 2016-12-30 to 2017-01-02"));

  const auto problem = [&](const std::string& text) {
    return error_from([&] { io::EarthOrientation(save("t.csv", text)).at(date_of("2020-01-01")); });
  };
  EXPECT_THAT(problem("x,y,z\n1,2,3\n"),
              testing::HasSubstr("not a table of the Earth's orientation"));
  EXPECT_THAT(problem(header + "58849,0,0,0\n58849,0,0,0\n"),
              testing::HasSubstr("line 3: the dates must rise"));
  EXPECT_THAT(problem(header + "58849,100,300,0\n"), testing::HasSubstr("must be in arcseconds"));
  EXPECT_THAT(problem(header + "58849,0,0,-0.4\n58850,0,0,0.6\n"),
              testing::HasSubstr("disagree about a leap second"));
}

}  // namespace
}  // namespace pairfold::test
