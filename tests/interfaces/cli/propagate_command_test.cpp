#include <gmock/gmock.h>

#include "program.hpp"

namespace pairfold::test {
namespace {

class PropagateCommand : public Program {
 protected:
  PropagateCommand() {
    save("low.csv",
         "x,y,z,vx,vy,vz\n2209.318308,5083.724995,4161.009937,-6.572886996,-0.274243294,3."
         "846807228\n");
    save("circle.txt", "1 0 0 0 1 0\n");
    save("grazing.txt", "42164 0 0 0 1.576053165608421 0\n");
  }

  void save_field(const std::string& mu, const std::string& rows) const {
    save("field.gfc",
         "earth_gravity_constant " + mu + "\nradius 6378136.3\nmax_degree 2\nend_of_head\n" + rows);
  }
};

// The expected values are rows of tests/data/picard/end_states.csv.
TEST_F(PropagateCommand, GivesTheEndStateAndItsStatus) {
  const io::Table end = result("propagate low.csv --until -20000");
  EXPECT_THAT(end.names(), testing::ElementsAre("x", "y", "z", "vx", "vy", "vz", "status"));
  EXPECT_NEAR(end(0, 0), 405.83186952116443, 1e-7);
  EXPECT_NEAR(end(0, 5), -1.5992826473938939, 1e-10);
  EXPECT_EQ(end(0, 6), 0);
  EXPECT_NEAR(result("propagate low.csv --from 500 --until 2500 --precision float")(0, 0),
              -6295.168351691789, 0.05);
  EXPECT_NEAR(result("propagate low.csv --until 86400 --mu 398600.4415 --radius 6378.1363 --zonal "
                     "0.00108262617385222,-2.53241051856772e-06,-1.61989759991697e-06,"
                     "-2.27753590730836e-07,5.40666576283813e-07 --tolerance 1e-14")(0, 1),
              2126.7262898448033, 1e-7);
}

TEST_F(PropagateCommand, TurnsAFilesFieldWithTheEarth) {
  save_field("3.986004415d14", "gfc 2 0 -0.484165143790815e-03 0\ngfc 2 1 0 0\ngfc 2 2 0 0\n");
  EXPECT_NEAR(result("propagate low.csv --until 86400 --gravity field.gfc --degree 2")(0, 1),
              2128.861391130747, 1e-6);

  save_field("3.986004415d14", "gfc 2 0 0 0\ngfc 2 1 0 0\ngfc 2 2 1e-5 0\n");
  const std::string command = "propagate low.csv --until 20000 --gravity field.gfc";
  const double x = result(command)(0, 0);
  EXPECT_EQ(result(command + " --rotation-rate 7.292115e-5")(0, 0), x);
  EXPECT_GT(std::abs(result(command + " --rotation-rate 0")(0, 0) - x), 0.1);
  EXPECT_NEAR(result(command + " --rotation-angle 3.141592653589793")(0, 0), x, 1e-7);

  save_field("4.9028d12", "gfc 2 0 -9e-5 0\n");
  expect_refused(command, "not the Earth, so give its --rotation-rate");
  EXPECT_THAT(run(command + " --rotation-rate 2.66e-6").messages,
              testing::HasSubstr("no row count as 0: 2"));
}

TEST_F(PropagateCommand, SamplesOnBothSidesAndAtAnInterval) {
  result("propagate circle.txt --mu 1 --until 3 --samples at.csv --times -2,3,0.5");
  const io::Table at = io::read_table(path("at.csv"));
  ASSERT_EQ(at.rows(), 3);
  EXPECT_EQ(at(0, 1), -2);
  for (std::size_t row = 0; row < 3; ++row) EXPECT_NEAR(at(row, 3), std::sin(at(row, 1)), 1e-12);

  result("propagate circle.txt --mu 1 --until -0.3 --samples every.npy --every 0.1");
  const io::Table every = io::read_table(path("every.npy"));
  ASSERT_EQ(every.rows(), 4);
  EXPECT_EQ(every(3, 1), -0.3);
  EXPECT_NEAR(every(2, 3), std::sin(-0.2), 1e-12);
}

TEST_F(PropagateCommand, ListsCrossingsOrStopsAtTheFirst) {
  const std::string command = "propagate grazing.txt --until 30000 --event-radius 6378.1363";
  result(command + " --crossings crossings.csv --surface-radius 0");
  const io::Table crossings = io::read_table(path("crossings.csv"));
  ASSERT_EQ(crossings.rows(), 2);
  EXPECT_NEAR(crossings(1, 1), 18831.494, 1e-3);
  EXPECT_EQ(crossings(1, 8), 1);
  const io::Table stopped = result(command + " --stop");
  EXPECT_EQ(stopped(0, 6), 1);
  EXPECT_NEAR(stopped(0, 7), 18798.218, 1e-3);
}

TEST_F(PropagateCommand, ListsEveryCrossingOfALongRun) {
  // With a = 1 and e = 0.2, r = 1 where the mean anomaly is 0.2 short of a right angle.
  save("ellipse.txt", "0.8 0 0 0 1.224744871391589 0\n");
  result("propagate ellipse.txt --mu 1 --until 3770 --event-radius 1 --crossings crossings.csv");
  const io::Table crossings = io::read_table(path("crossings.csv"));
  ASSERT_EQ(crossings.rows(), 1200);
  const double half_turn = std::acos(-1.0);
  EXPECT_NEAR(crossings(1199, 1), 1200 * half_turn - (half_turn / 2 - 0.2), 1e-5);
}

TEST_F(PropagateCommand, WritesEveryRowAndExitsWithThreeIfOneFails) {
  save("two.txt", "0 0 7000 7.5 0 0\n7000 0 0 0 0 0\n");
  const Outcome outcome =
      run("propagate two.txt --mu 398600.4415 --until 2000 -o end.csv --plot orbits.png");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.messages, testing::HasSubstr("two.txt, line 2: reached t = 1030.34"));
  const io::Table end = io::read_table(path("end.csv"));
  EXPECT_EQ(end(0, 6), 0);
  EXPECT_EQ(end(1, 6), 5);
  EXPECT_THAT(load("orbits.png"), testing::StartsWith("\x89PNG"));

  const Outcome coarse =
      run("propagate grazing.txt --until 38000 --segments 3 --limit 1e-13 --series-degree 16 "
          "--surface-radius 0");
  EXPECT_EQ(coarse.status, 3);
  EXPECT_THAT(coarse.messages, testing::HasSubstr("too long for its degree"));
}

TEST_F(PropagateCommand, RefusesBadInput) {
  save("short.txt", "1 2 3\n");
  const std::string command = "propagate low.csv --until 100 -o end.csv ";
  expect_refused("propagate short.txt --until 1", "3 columns, but states need 6");
  expect_refused("propagate low.csv", "--until is required");
  expect_refused(command + "--mu 4e5 --zonal 1e-3", "--zonal needs --radius");
  expect_refused(command + "--radius 1 --zonal 1e-3,",
                 "--zonal \"1e-3,\": expected a finite number");
  expect_refused(command + "--tolerance 1", "at most 0.01");
  expect_refused(command + "--samples s.csv", "--samples needs --times or --every");
  expect_refused(command + "--samples s.csv --times 101", "101, which is past the end");
  expect_refused(command + "--samples s.csv --every 1e-9", "over the limit");
  expect_refused(command + "--samples ./end.csv --every 1", "is named for two results");
  expect_refused(command + "--event-radius 1", "needs --crossings or --stop");
  expect_refused(command + "--plot absent/plot.png", "absent");
}

TEST_F(PropagateCommand, AHeaderMeansWhatItSays) {
  const auto end_of = [&](const std::string& text, const std::string& options = "") {
    save("s.csv", text);
    return result_despite_warnings("propagate s.csv --until 3000" + options).values();
  };
  const std::string in_km = "6778,100,200,0.1,4.7,6\n";
  const std::string in_metres = "6778e3,1e5,2e5,100,4700,6000\n";
  const auto same = [](const std::vector<double>& expected) {
    return testing::Pointwise(testing::DoubleNear(1e-6), expected);
  };
  EXPECT_THAT(end_of("x (m),y (m),z (m),vx (m/s),vy (m/s),vz (m/s)\n" + in_metres),
              same(end_of(in_km)));
  std::vector<double> with_id = end_of(in_km);
  with_id.push_back(25544);
  EXPECT_THAT(end_of("id,X,Y,Z,X_DOT,Y_DOT,Z_DOT\n25544," + in_km), same(with_id));
  EXPECT_THAT(end_of("a,e,i,raan,argp,nu\n4,0,0,30,40,20\n", " --mu 1"),
              same({-4 * std::sin(375), 4 * std::cos(375), 0, -std::cos(375) / 2,
                    -std::sin(375) / 2, 0, 0}));

  std::vector<double> both = end_of(in_km, " --from 1000");
  for (const double value : end_of(in_km, " --from -60")) both.push_back(value);
  EXPECT_THAT(end_of("t,x,y,z,vx,vy,vz\n1000," + in_km + "-60," + in_km), same(both));
  expect_refused("propagate s.csv --until 3000 --from 5", "contradicts the column of times");

  save("s.csv", in_metres);
  expect_refused("propagate s.csv --until 3000", "if they are metres");
  save_field("3.986004415e14", "gfc 2 0 -4.8e-4 0\n");
  expect_refused("propagate s.csv --until 3000 --gravity field.gfc --mu 3.986004415e14",
                 "read in km and s");
}

TEST_F(PropagateCommand, AnOrbitEndsOnTheEarthsSurface) {
  save("s.csv", "7000,0,0,0,7.5,0\n7000,0,0,0,4,0\n");
  const Outcome outcome = run("propagate s.csv --until 3000 -o end.csv");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.messages, testing::ContainsRegex("line 2.*hits the surface"));
  const io::Table end = io::read_table(path("end.csv"));
  EXPECT_THAT(end.select({6}).values(), testing::ElementsAre(0, 7));
  EXPECT_NEAR(std::hypot(end(1, 0), end(1, 1)), 6378.1363, 1e-8);
  EXPECT_EQ(result("propagate s.csv --until 3000 --surface-radius 0")(1, 6), 0);
}

}  // namespace
}  // namespace pairfold::test
