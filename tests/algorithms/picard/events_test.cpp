#include "equations.hpp"

namespace pairfold::test {
namespace {

Matrix<double> grazing_orbit() { return states_of({{42164, 0, 0, 0, 1.576053165608421, 0}}); }

OrbitOptions watching_the_surface(OrbitOptions options = {}) {
  options.event_radius = earth_radius;
  return options;
}

TEST(Events, TwoCrossingsInOneSegmentAreBothSeen) {
  Flight<> flight(grazing_orbit());
  flight.watch(4).save(50, 23).orbit(two_body_earth(), {0, 30000}, watching_the_surface());
  ASSERT_EQ(flight.outcome().crossings, 2);
  EXPECT_NEAR(flight.crossing(0).time, 18798.218, 1e-3);
  EXPECT_NEAR(flight.crossing(1).time, 18831.494, 1e-3);
  EXPECT_FALSE(flight.crossing(0).rising);
  EXPECT_TRUE(flight.crossing(1).rising);
  for (const double boundary : download(flight.boundaries).values)
    EXPECT_FALSE(boundary > 18798 && boundary < 18832);
  for (const int n : {0, 1}) {
    EXPECT_LT(state_error(row_of(flight.rows_in(flight.crossing_states), n),
                          kepler_state(grazing_orbit(), flight.crossing(n).time)),
              1e-10);
  }
}

TEST(Events, ANearMissIsNoCrossingAndWatchingChangesNoBit) {
  OrbitOptions options = watching_the_surface();
  options.event_radius -= 1.001;  // the orbit dips 1 km
  Flight<> flight(grazing_orbit());
  flight.orbit(two_body_earth(), {0, 30000}, options);
  EXPECT_EQ(flight.outcome().crossings, 0);
  EXPECT_EQ(flight.outcome().status, Status::finished);
  EXPECT_EQ(flight.end().values,
            Flight<>(grazing_orbit()).orbit(two_body_earth(), {0, 30000}).end().values);
}

TEST(Events, RisingFollowsTimeInABackwardRun) {
  Flight<> flight(grazing_orbit());
  flight.watch(2).orbit(two_body_earth(), {0, -30000}, watching_the_surface());
  EXPECT_NEAR(flight.crossing(0).time, -18798.218, 1e-3);
  EXPECT_TRUE(flight.crossing(0).rising);
}

TEST(Events, AStoppedRunEndsThereAndGoesOnToTheNextWhenRestarted) {
  OrbitOptions options = watching_the_surface();
  options.stop_at_event = true;
  Flight<> flight(grazing_orbit());
  flight.sample_at({18000, 18800}).orbit(two_body_earth(), {0, 30000}, options);
  EXPECT_EQ(flight.outcome().status, Status::stopped);
  EXPECT_NEAR(flight.outcome().time, 18798.218, 1e-3);
  EXPECT_NEAR(std::hypot(flight.end()(0, 0), flight.end()(0, 1)), earth_radius, 1e-10);
  EXPECT_FALSE(std::isnan(flight.rows_in(flight.samples)(0, 0)));
  EXPECT_TRUE(std::isnan(flight.rows_in(flight.samples)(1, 0)));

  Flight<> onward(flight.end());
  onward.orbit(two_body_earth(), {flight.outcome().time, 30000}, options);
  EXPECT_NEAR(onward.outcome().time, 18831.494, 1e-3);
}

TEST(Events, NoRestartMeetsTheSameZeroAgain) {
  for (const double level : random_matrix<double>(slow_teams ? 3 : 100, 1, 4, -0.99, 0.99).values) {
    const Spring<double> spring{{}, 0, 0, 0, 0, level, 0, true};
    const Flight<> first(states_of({{1, 0}}));
    swing(first, spring, {0, 20});
    EXPECT_NEAR(first.outcome().time, 2 * pi - std::acos(level), 1e-10);
    EXPECT_EQ(first.outcome().crossings, 2);
    const Flight<> second(first.end());
    swing(second, spring, {first.outcome().time, 20});
    EXPECT_NEAR(second.outcome().time, first.outcome().time + 2 * pi, 1e-10) << level;
  }
}

template <class Real>
class SpringEvents : public testing::Test {};
TYPED_TEST_SUITE(SpringEvents, Reals, );

TYPED_TEST(SpringEvents, OfSeveralFunctionsComeInOrderHoweverFastTheyAre) {
  using Real = TypeParam;
  constexpr double tick = 25;
  std::vector<std::pair<double, int>> expected{{pi / 3, 0}, {5 * pi / 3, 0}};
  for (int n = 1; n * pi / tick < 6; ++n) expected.emplace_back(n * pi / tick, 1);
  std::sort(expected.begin(), expected.end());

  for (const PicardOptions& options :
       {OrbitOptions{}, with_fixed(3, 20, sizeof(Real) == 4 ? 1e-5 : 1e-13)}) {
    Flight<Real> flight(states_of({{1, 0}}));
    swing(flight.watch(40), Spring<Real>{{}, 0, 0, 0, 0, 0.5, tick}, {0, 6}, options);
    EXPECT_EQ(flight.outcome().status, Status::finished);
    EXPECT_EQ(flight.outcome().crossings, expected.size());  // more than there is room for
    for (int n = 0; n < 40; ++n) {
      EXPECT_NEAR(flight.crossing(n).time, expected[n].first, sizeof(Real) == 4 ? 1e-5 : 1e-11);
      EXPECT_EQ(flight.crossing(n).event, expected[n].second);
    }
  }
}

TEST(Events, TooManyToTellApartAreReported) {
  if (slow_teams) GTEST_SKIP() << "it takes thousands of barriers";
  const Flight<> flight(states_of({{1, 0}}));
  swing(flight, Spring<double>{{}, 0, 0, 0, 0, 0.5, 1e6}, {0, 1});
  EXPECT_EQ(flight.outcome().status, Status::unresolved);
  EXPECT_EQ(flight.outcome().first_unresolved, 0);
}

TEST(Events, ANaNInTheirFunctionIsReported) {
  const Flight<> flight(states_of({{1, 0}}));
  swing(flight, Spring<double>{{}, 0, 0, 0, 0, nan}, {0, 1});
  EXPECT_EQ(flight.outcome().status, Status::not_finite);
}

}  // namespace
}  // namespace pairfold::test
