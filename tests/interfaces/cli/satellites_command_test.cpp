#include <gmock/gmock.h>

#include <pairfold/io/ephemeris.hpp>
#include <pairfold/io/states.hpp>

#include "program.hpp"

namespace pairfold::test {
namespace {

using ::testing::HasSubstr;

class SatellitesCommand : public Program {
 protected:
  SatellitesCommand() { save("low.csv", names + low); }

  std::vector<double> end_of(const std::string& arguments) const {
    return result_despite_warnings("propagate " + arguments).select({0, 1, 2, 3, 4, 5}).values();
  }
  static auto within(double bound, const std::vector<double>& expected) {
    return testing::Pointwise(testing::DoubleNear(bound), expected);
  }

  const std::string names = "x,y,z,vx,vy,vz\n";
  const std::string low = "6778,100,200,0.1,4.7,6\n";
  const std::string dated = " --epoch 2020-01-01 --until 3000";
};

TEST_F(SatellitesCommand, AnEpochBringsTheFlatteningAndTakesDates) {
  const std::vector<double> end = end_of("low.csv" + dated);
  EXPECT_THAT(run("propagate low.csv" + dated).messages,
              HasSubstr("J2 alone; for more, give --gravity"));
  EXPECT_THAT(end_of("low.csv --zonal 1.08262617385222e-3" + dated), within(1e-9, end));
  EXPECT_EQ(end_of("low.csv --epoch 2020-001T01:00+01:00 --until 2020-01-01T00:50:00Z"), end);
  // The pole has moved by 0.11 degrees since 2000, and the tides are under a metre.
  EXPECT_THAT(end_of("low.csv --until 3000 --zonal 1.08262617385222e-3"), within(0.5, end));
  EXPECT_NE(end_of("low.csv --no-moon" + dated), end);
  EXPECT_THAT(end_of("low.csv --no-moon --no-sun" + dated), within(0.02, end));
}

TEST_F(SatellitesCommand, EachRowHasItsOwnDateAndCoefficients) {
  save("s.csv", "date,drag,srp," + names + "2020-01-01T00:00,0.01,0," + low +
                    "2020-01-01T00:10,0.03,0.5," + low);
  std::vector<double> both = end_of("low.csv --drag 0.01" + dated);
  for (const double value : end_of("low.csv --drag 0.03 --radiation 0.5 --from 600" + dated))
    both.push_back(value);
  EXPECT_THAT(end_of("s.csv --until 3000 --plot s.png"), within(1e-7, both));

  save("s.csv", "date," + names + "2020-01-01T00:10," + low);
  EXPECT_EQ(end_of("s.csv --until 3000"), end_of("low.csv --until 3000"));
  EXPECT_EQ(end_of("s.csv" + dated), end_of("low.csv --from 600" + dated));
}

TEST_F(SatellitesCommand, BurnsMakeAHohmannTransfer) {
  // From the radius 1 to 3, where the transfer's semi-major axis is 2.
  save("circle.txt", "1 0 0 0 1 0\n");
  const std::string common = "circle.txt --mu 1 --until 10 ";
  const std::vector<double> end = end_of(
      common +
      "--burn 0,vnb,0.224744871391589,0,0 --burn 8.885765876316732,RTN,0,0.169101978725763,0");
  const double angle = std::acos(-1.0) + (10 - 8.885765876316732) / std::sqrt(27.0);
  EXPECT_NEAR(end[0], 3 * std::cos(angle), 1e-10);
  EXPECT_NEAR(end[1], 3 * std::sin(angle), 1e-10);
  save("burns.csv",
       "t;dv_x (m/s);dv_y (m/s);dv_z "
       "(m/s)\n0;0;224,744871391589;0\n8,885765876316732;0;-169,101978725763;0\n");
  EXPECT_THAT(end_of(common + "--burns burns.csv"), within(1e-10, end));
}

TEST_F(SatellitesCommand, IdsAndDatesReachEveryOutput) {
  save("s.csv", "id," + names + "007," + low + "\"=A1, \"\"b\"\"\"," + low);
  const std::string command = "propagate s.csv --zonal 0 --times 60 --event-radius 6790" + dated;
  EXPECT_EQ(run(command + " --samples at.csv --crossings up.csv -o end.csv").status, 0);
  EXPECT_THAT(load("at.csv"), HasSubstr(",2020-01-01T00:01:00.000,007\n2,60,"));
  for (const char* name : {"at.csv", "up.csv", "end.csv"}) {
    EXPECT_THAT(load(name), testing::EndsWith(",\"'=A1, \"\"b\"\"\"\n")) << name;
    EXPECT_EQ(io::read_states(path(name), 1).ids.back(), "=A1, \"b\"");
  }
  EXPECT_THAT(run(command + " --samples at{}.oem --crossings up.mat -o end.npy").messages,
              HasSubstr("the ids are left out"));
  EXPECT_EQ(io::read_oem(path("at1.oem")).at(0).id, "007");
  EXPECT_THAT(load("up.mat"), HasSubstr(std::string("=\0A\0"
                                                    "1\0",
                                                    6)));
  EXPECT_THAT(run(command + " --samples none{}.oem --stop").messages,
              HasSubstr("none2.oem is not written"));

  save("s.csv", "norad," + names + "25544," + low);
  run("propagate s.csv --until 60 -o end.npy");
  EXPECT_EQ(io::read_table(path("end.npy"))(0, 7), 25544);
}

TEST_F(SatellitesCommand, ACovarianceGoesThroughAnOemAndOnFromIt) {
  save("c.txt", "1 0 0 0 0 0\n0 0 0 0 0 0\n0 0 0 0 0 0\n0 0 0 0 0 0\n0 0 0 0 0 0\n0 0 0 0 0 0\n");
  const io::Table whole =
      result_despite_warnings("propagate low.csv --covariance c.txt --transitions" + dated);
  const auto named = [](const io::Table& table, const char* name) {
    return table(0, table.find_column(name).value());
  };
  EXPECT_NEAR(named(whole, "cov_vy_z"), named(whole, "phi_vy_x") * named(whole, "phi_z_x"), 1e-14);
  save("up.csv", names + "6778.001,100,200,0.1,4.7,6\n");
  EXPECT_NEAR((end_of("up.csv" + dated)[1] - whole(0, 1)) / 0.001, named(whole, "phi_y_x"), 1e-4);

  for (const char* output : {"--every 500 --samples half.oem", "-o half.oem"}) {
    run("propagate low.csv --covariance c.txt --epoch 2020-01-01 --until 1000 " +
        std::string(output));
    const io::Table rest = result_despite_warnings("propagate half.oem --until 2000");
    for (const char* name : {"x", "vz", "cov_y_y"})
      EXPECT_NEAR(named(rest, name), named(whole, name), 1e-6) << name;
  }
}

TEST_F(SatellitesCommand, RefusesWhatMakesNoSense) {
  const std::string plain = "propagate low.csv --until 100 -o end.csv ";
  const std::string real = plain + "--epoch 2020-01-01 ";
  save("f.gfc",
       "gravity_constant 3.986e14\nradius 6378136\nmax_degree 2\nend_of_head\ngfc 2 0 0 0\n");
  save("eop.csv", "MJD,x,y,UT1-UTC\n58000,0,0,0\n58001,0,0,0\n");
  save("two.csv", names + low + low);
  expect_refused(plain + "--epoch 2020-02-30", "expected a date");
  expect_refused(plain + "--epoch 1950-01-01", "the years 1960 to 2099");
  expect_refused(plain + "--no-sun", "--no-sun has an effect only with an --epoch");
  expect_refused(plain + "--drag 0.01", "--drag has an effect only with an --epoch");
  expect_refused(plain + "--burn 2020-01-01,rtn,0,0,0", "--burn has a date");
  expect_refused(plain + "--burn 5,rtn,0,50,0", "if it is in m/s");
  expect_refused(plain + "--burn 5,0,0,0,1", "a FRAME of inertial, rtn or vnb");
  expect_refused(plain + "--every 10 --samples a.oem", "the run needs --epoch");
  expect_refused("propagate low.csv --until 2020-01-01", "--until is a date");
  expect_refused("propagate low.csv --until 1e10 --epoch 2020-01-01", "over the limit of 30");
  expect_refused(real + "--mu 42828", "is about the Earth");
  expect_refused(real + "--gravity f.gfc --rotation-rate 0", "--rotation-rate has no effect");
  expect_refused(real + "--eop eop.csv", "2020-01-01T00:00:00 is outside it");
  expect_refused(real + "--bulge-exponent 2", "only with --drag");
  expect_refused(real + "--drag 0.1,0.2", "is for 2 members");
  expect_refused("propagate two.csv -o a.oem" + dated, "put {} in the name");
  save("a1.oem", names + low);
  expect_refused("propagate a1.oem -o a{}.oem" + dated, "would replace the input");
}

}  // namespace
}  // namespace pairfold::test
