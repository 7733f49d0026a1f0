#include "run.hpp"

namespace pairfold::test {
namespace {

TEST(FixedMode, MakesTheTextbookSchemesSweepsAtAnyDegree) {
  const Matrix<double> start = reference::low_orbits(1);
  std::array<double, 6> state{};
  std::copy(start.values.begin(), start.values.end(), state.begin());
  for (const int degree : {4, 5, 8, 15, 16, 23, 33, 40, 55, 64, 257, 512}) {
    const auto plain =
        reference::plain_picard(reference::picard_matrices(degree), state, 3000, 2, 1e-9);
    Flight<> flight(start);
    flight.orbit(j2_earth(), {0, 3000}, with_fixed(2, degree, 1e-9));
    EXPECT_EQ(flight.outcome().iterations, plain.sweeps) << degree;
    EXPECT_EQ(flight.outcome().segments, 2);
    EXPECT_LT(state_error(flight.end(), states_of({{plain.end.begin(), plain.end.end()}})), 1e-13)
        << degree;
  }
}

TEST(FixedMode, ReportsASegmentThatConvergedToAWrongAnswer) {
  const Matrix<double> exact = kepler_state(transfer_orbit(), 38000);
  Flight<> flight(transfer_orbit());
  flight.orbit(two_body_earth(), {0, 38000}, with_fixed(3, 16, 1e-13));
  EXPECT_GT(state_error(flight.end(), exact), 1e-6);
  EXPECT_EQ(flight.outcome().status, Status::unresolved);
  EXPECT_EQ(flight.outcome().first_unresolved, 0);
  EXPECT_EQ(flight.outcome().time, 38000);

  flight.orbit(two_body_earth(), {0, 38000}, with_fixed(10, 64, 1e-13));
  EXPECT_EQ(flight.outcome().status, Status::finished);
  EXPECT_EQ(flight.outcome().first_unresolved, -1);
  EXPECT_LT(state_error(flight.end(), exact), 1e-11);

  flight.orbit(two_body_earth(), {0, 38000}, with_tolerance(1e-13));
  EXPECT_LT(state_error(flight.end(), exact), 1e-11);
}

TEST(FixedMode, StopsAtASegmentThatDoesNotConverge) {
  Flight<> flight(reference::low_orbits(1));
  flight.orbit(two_body_earth(), {5, 30000}, with_fixed(1, 64, 1e-12));
  EXPECT_EQ(flight.outcome().status, Status::not_converged);
  EXPECT_EQ(flight.outcome().iterations, PicardOptions{}.max_iterations);
  EXPECT_EQ(flight.outcome().time, 5);
  EXPECT_EQ(flight.end().values, reference::low_orbits(1).values);
}

TEST(FixedMode, IncludesTheWholeField) {
  const Matrix<double> start = reference::low_orbits(1);
  EXPECT_LT(
      state_error(Flight<>(start).orbit(bumpy_earth(8), {0, 3000}, with_fixed(3, 40, 1e-13)).end(),
                  Flight<>(start).orbit(bumpy_earth(8), {0, 3000}).end()),
      1e-12);
}

TEST(FixedMode, KeepsCoefficientsUpToTheCapacity) {
  const Matrix<double> start = reference::low_orbits(2);
  Flight<double, Kokkos::LayoutLeft> flight(start);
  flight.save(3, 20).orbit(two_body_earth(), {0, 5000}, with_fixed(5, 20, 1e-13));
  EXPECT_EQ(flight.outcome(1).status, Status::out_of_segments);
  EXPECT_EQ(flight.outcome(1).time, 3000);
  EXPECT_THAT(row_of(download(flight.boundaries), 1).values,
              testing::ElementsAre(0, 1000, 2000, 3000));

  const auto series = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, flight.coefficients);
  for (int segment = 0; segment < 3; ++segment) {
    const auto at_a_quarter = Matrix<double>::from(2, 6, [&](int member, int c) {
      double sum = 0;
      for (int k = 0; k <= 20; ++k)
        sum += series(member, segment, c, k) * std::cos(k * std::acos(-0.5));
      return sum;
    });
    EXPECT_LT(state_error(at_a_quarter, kepler_state(start, 1000 * segment + 250)), 1e-13);
  }
}

}  // namespace
}  // namespace pairfold::test
