#include "run.hpp"

namespace pairfold::test {
namespace {

void expect_kepler_samples(const Flight<>& flight, double start_time, double limit) {
  const Matrix<double> start = download(flight.start);
  for (int member = 0; member < start.rows; ++member) {
    const Matrix<double> samples = flight.rows_in(flight.samples, member);
    for (int k = 0; k < samples.rows; ++k) {
      EXPECT_LT(state_error(row_of(samples, k),
                            kepler_state(row_of(start, member), flight.times[k] - start_time)),
                limit)
          << "t = " << flight.times[k];
    }
  }
}

TEST(DenseOutput, TakesTimesInAnyOrderOnBothSidesOfTheStart) {
  for (const double way : {1, -1}) {
    std::vector<double> times = random_matrix<double>(40, 1, 6, -7000, 9000).values;
    times.insert(times.end(), {0, 9000, -7000, times[0]});
    for (double& time : times) time = 500 + way * time;
    for (const OrbitOptions& options : {OrbitOptions{}, with_fixed(6, 23, 1e-13)}) {
      Flight<> flight(reference::low_orbits(2));
      flight.sample_at(times).orbit(two_body_earth(), {500, 500 + way * 9000}, options);
      expect_kepler_samples(flight, 500, 1e-11);
      EXPECT_EQ(row_of(flight.rows_in(flight.samples), 40).values, reference::low_orbits(1).values);
      EXPECT_EQ(row_of(flight.rows_in(flight.samples), 41).values, row_of(flight.end(), 0).values);
    }
  }
}

TEST(DenseOutput, IsAsGoodAsTheToleranceThroughAPerigee) {
  Flight<> flight(transfer_orbit());
  flight.sample_at(random_matrix<double>(200, 1, 7, -2000, 5000).values)
      .orbit(two_body_earth(), {0, 5000}, with_tolerance(1e-9));
  expect_kepler_samples(flight, 0, 1e-9);
}

TEST(DenseOutput, ChangesNoBitOfTheEndEvenInPlace) {
  Flight<> flight(transfer_orbit());
  flight.end_view = flight.start;
  flight.sample_at({-3000, 100}).orbit(j2_earth(), {0, 5000});
  EXPECT_EQ(flight.end().values,
            Flight<>(transfer_orbit()).orbit(j2_earth(), {0, 5000}).end().values);
  EXPECT_LT(state_error(row_of(flight.rows_in(flight.samples), 0),
                        Flight<>(transfer_orbit()).orbit(j2_earth(), {0, -3000}).end()),
            1e-15);
}

TEST(DenseOutput, AZeroLengthRunReturnsTheStart) {
  for (const OrbitOptions& options : {OrbitOptions{}, with_fixed(6, 23, 1e-13)}) {
    Flight<> flight(transfer_orbit());
    flight.sample_at({70, -400}).orbit(two_body_earth(), {70, 70}, options);
    EXPECT_EQ(flight.outcome().status, Status::finished);
    EXPECT_EQ(flight.outcome().time, 70);
    EXPECT_EQ(flight.outcome().segments, 0);
    EXPECT_EQ(flight.end().values, transfer_orbit().values);
    expect_kepler_samples(flight, 70, 1e-12);
  }
}

TEST(DenseOutput, AFailureBeforeTheStartIsReported) {
  Flight<> flight(states_of({{7000, 0, 0, 0, 0, 0}}));
  flight.sample_at({-2000, -100, 100}).orbit(two_body_earth(), {0, 100}, with_tolerance(1e-6));
  EXPECT_EQ(flight.outcome().status, Status::step_too_small);
  EXPECT_NEAR(flight.outcome().time, -1030.346, 1e-2);
  const Matrix<double> samples = flight.rows_in(flight.samples);
  EXPECT_TRUE(std::isnan(samples(0, 0)));
  EXPECT_NEAR(samples(1, 0), samples(2, 0), 1e-4);
}

TEST(DenseOutput, SavedSegmentsAreSampledLater) {
  for (const double way : {1, -1}) {
    Flight<> flight(reference::low_orbits(2));
    flight.save(12, 23).orbit(two_body_earth(), {0, way * 12000});
    std::vector<double> times = random_matrix<double>(30, 1, 8, 0, way * 12000).values;
    times.insert(times.end(), {0, way * 12000, download(flight.boundaries)(0, 2)});
    sample_segments(Device{}, flight.sample_at(times).out());
    expect_kepler_samples(flight, 0, 1e-11);

    sample_segments(Device{}, flight.sample_at({-way, way * 12001}).out());
    EXPECT_THAT(flight.rows_in(flight.samples).values, testing::Each(testing::IsNan()));
  }
}

TEST(DenseOutput, SavedSegmentsEndWhereAnEventStoppedTheRun) {
  OrbitOptions options;
  options.event_radius = 20000;
  options.stop_at_event = true;
  Flight<> flight(transfer_orbit());
  const double end =
      flight.save(20, 23).orbit(two_body_earth(), {0, 20000}, options).outcome().time;
  sample_segments(Device{}, flight.sample_at({end, end + 1e-3}).out());
  EXPECT_LT(state_error(row_of(flight.rows_in(flight.samples), 0), flight.end()), 1e-14);
  EXPECT_TRUE(std::isnan(flight.rows_in(flight.samples)(1, 0)));
}

}  // namespace
}  // namespace pairfold::test
