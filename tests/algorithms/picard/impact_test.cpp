#include "run.hpp"

namespace pairfold::test {
namespace {

Gravity solid_earth() { return Gravity::two_body(earth_mu, earth_radius); }

double height_of(const Matrix<double>& states, int row) {
  return std::hypot(states(row, 0), states(row, 1), states(row, 2)) - earth_radius;
}

/// At the apogee of an ellipse, whose perigee is at this height.
Matrix<double> falling_from(double apogee, double height) {
  const double perigee = earth_radius + height;
  const double speed = std::sqrt(2 * earth_mu * perigee / apogee / (apogee + perigee));
  return states_of({{apogee, 0, 0, 0, 0.6 * speed, 0.8 * speed}});
}

/// From Kepler's equation.
double time_to_the_ground(double apogee, double height) {
  const double a = (apogee + earth_radius + height) / 2;
  const double e = apogee / a - 1;
  const double anomaly = std::acos((1 - earth_radius / a) / e);
  return (pi - anomaly + e * std::sin(anomaly)) * std::sqrt(a * a * a / earth_mu);
}

TEST(Impact, AnOrbitEndsWhereKeplersEquationMeetsTheGround) {
  const Matrix<double> draws = random_matrix<double>(slow_teams ? 4 : 100, 2, 7);
  for (int i = 0; i < draws.rows; ++i) {
    const double apogee = 6500 + 40000 * std::pow(draws(i, 0), 3);
    const double height = -6000 * std::pow(1e-6, draws(i, 1));  // down to a graze of 6 m
    const double way = i % 2 == 0 ? 1 : -1;
    Flight<> flight(falling_from(apogee, height));
    flight.orbit(solid_earth(), {0, way * 1e5});
    ASSERT_EQ(flight.outcome().status, Status::impact) << apogee << ", " << height;
    EXPECT_NEAR(flight.outcome().time, way * time_to_the_ground(apogee, height), 1e-3);
    EXPECT_NEAR(height_of(flight.end(), 0), 0, 1e-8);
  }
}

TEST(Impact, ANearMissChangesNoBit) {
  Flight<> flight(falling_from(7000, 0.001));
  flight.orbit(solid_earth(), {0, 6000});
  EXPECT_EQ(flight.outcome().status, Status::finished);
  EXPECT_EQ(flight.end().values,
            Flight<>(falling_from(7000, 0.001)).orbit(two_body_earth(), {0, 6000}).end().values);
}

TEST(Impact, ALaunchFromTheGroundFliesUntilItLands) {
  Flight<> flight(states_of({{earth_radius - 0.5, 0, 0, 1, 0.5, 0}}));
  flight.sample_at({100, 300}).orbit(solid_earth(), {0, 1000});
  EXPECT_EQ(flight.outcome().status, Status::impact);
  EXPECT_NEAR(flight.outcome().time, 2 / 9.8e-3, 4);
  EXPECT_NEAR(height_of(flight.rows_in(flight.samples), 0), 50.5, 1);
  EXPECT_TRUE(std::isnan(flight.rows_in(flight.samples)(1, 0)));
}

TEST(Impact, HoldsInEveryFieldAndModeUnlessTheSurfaceIsTakenAway) {
  for (const Gravity& gravity : {solid_earth(), j2_earth(), bumpy_earth(4)}) {
    for (OrbitOptions options : {OrbitOptions{}, with_fixed(4, 23, 1e-9)}) {
      Flight<> flight(falling_from(7000, -300));
      EXPECT_EQ(flight.orbit(gravity, {0, 3000}, options).outcome().status, Status::impact);
      EXPECT_NEAR(height_of(flight.end(), 0), 0, 1e-8);
      options.surface_radius = 0;
      EXPECT_EQ(flight.orbit(gravity, {0, 3000}, options).outcome().status, Status::finished);
    }
  }
}

TEST(Impact, AnEventAtTheGroundComesFirst) {
  OrbitOptions options;
  options.event_radius = 6371;
  options.stop_at_event = true;
  Flight<> flight(falling_from(7000, -300));
  EXPECT_EQ(flight.orbit(solid_earth(), {0, 3000}, options).outcome().status, Status::stopped);
}

TEST(Impact, TheVerdictCountsTheMembersThatFailed) {
  const auto verdict_after = [](const std::vector<std::vector<double>>& rows) {
    return verdict_on(Device{}, Flight<>(states_of(rows)).orbit(solid_earth(), {0, 900}).outcomes);
  };
  const std::vector<double> circling{7000, 0, 0, 0, 7.5, 0};
  const std::vector<double> falling{7000, 0, 0, 0, 4, 0};
  EXPECT_TRUE(verdict_after({circling, circling}).is_sound());
  EXPECT_EQ(verdict_after({falling, falling}).level, Verdict::Level::wrong);
  const Verdict some = verdict_after({circling, falling});
  EXPECT_EQ(some.level, Verdict::Level::partly_wrong);
  EXPECT_EQ(some.row, 1);
  EXPECT_THAT(some.reason, testing::HasSubstr("hits the surface"));
}

}  // namespace
}  // namespace pairfold::test
