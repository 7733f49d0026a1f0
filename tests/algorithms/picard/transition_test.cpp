// The state transition matrix against differences of Kepler's solution, and of whole runs.
#include "run.hpp"

namespace pairfold::test {
namespace {

struct Varied {
  Flight<> flight;
  Kokkos::View<double***> matrices;
  Kokkos::View<double****> sampled;

  Varied(const Matrix<double>& start, const Gravity& gravity, Interval interval,
         const std::vector<double>& times, const OrbitOptions& options = {})
      : flight(start),
        matrices("matrices", start.rows, 6, 6),
        sampled("sampled", start.rows, times.size(), 6, 6) {
    Trajectories<double> out = flight.sample_at(times).out();
    out.transitions = matrices;
    out.sample_transitions = sampled;
    propagate(Device{}, gravity, interval, flight.start, out, options);
  }

  Matrix<double> at_end(int member = 0) const {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, matrices);
    return Matrix<double>::from(6, 6, [&](int i, int j) { return host(member, i, j); });
  }
  Matrix<double> at_sample(int number) const {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, sampled);
    return Matrix<double>::from(6, 6, [&](int i, int j) { return host(0, number, i, j); });
  }
};

/// In units of km and of 1,000 s, in which its entries are of like size.
Matrix<double> balanced(const Matrix<double>& matrix) {
  return Matrix<double>::from(
      6, 6, [&](int i, int j) { return matrix(i, j) * (i < 3 ? 1 : 1e3) * (j < 3 ? 1 : 1e-3); });
}

template <class EndsOf>
Matrix<double> by_differences(const Matrix<double>& start, double step, const EndsOf& ends_of) {
  const auto step_of = [&](int j) { return j < 3 ? step : step / 1e3; };
  const Matrix<double> ends = ends_of(Matrix<double>::from(12, 6, [&](int n, int c) {
    return start(0, c) + (c == n / 2 ? (n % 2 == 0 ? 1 : -1) * step_of(c) : 0);
  }));
  return balanced(Matrix<double>::from(6, 6, [&](int i, int j) {
    return (ends(2 * j, i) - ends(2 * j + 1, i)) / (2 * step_of(j));
  }));
}

TEST(Transitions, AreThoseOfKeplersSolutionAtTheEndAndAtSamplesOnBothSides) {
  for (const bool fixed : {false, true}) {
    const Matrix<double> start = fixed ? reference::low_orbits(1) : transfer_orbit();
    const std::vector<double> times{1234, 0, -700, 3000};
    const Varied run(start, two_body_earth(), {0, 3000}, times,
                     fixed ? with_fixed(2, 23, 1e-12) : with_tolerance(1e-12));
    const auto expected = [&](double time) {
      return by_differences(start, 1e-3,
                            [&](const auto& rows) { return kepler_state(rows, time); });
    };
    EXPECT_EQ(run.flight.outcome().status, Status::finished);
    EXPECT_LT(error_over_peak(balanced(run.at_end()), expected(3000)), 1e-8);
    for (int n = 0; n < 4; ++n)
      EXPECT_LT(error_over_peak(balanced(run.at_sample(n)), expected(times[n])), 1e-8) << n;
  }
}

TEST(Transitions, AreThoseOfWholeRunsThroughDragAndBurns) {
  const auto drag = upload_column(states_of({{2}}));
  OrbitOptions options = with_tolerance(slow_teams ? 1e-12 : 1e-14);
  options.forces.atmosphere = {{200, 900}, {1e-9, 1e-12}};
  options.forces.drag = drag;
  options.forces.burns = {{0, 0, {0.1, 0.2, 0.05}, Burn::Frame::vnb},
                          {300, 100, {0.1, -0.1, 0.2}, Burn::Frame::rtn}};
  const Matrix<double> start = reference::low_orbits(1);
  const Gravity gravity = bumpy_earth(4);
  for (const Interval interval : {Interval{0, 700}, Interval{700, 0}}) {
    const auto ends = [&](const auto& rows) {
      return Flight<>(rows).orbit(gravity, interval, options).end();
    };
    EXPECT_LT(error_over_peak(balanced(Varied(start, gravity, interval, {}, options).at_end()),
                              by_differences(start, 1e-2, ends)),
              1e-8);
    if (slow_teams) break;
  }
}

TEST(Transitions, ChangeNoBitOfTheOrbitAndDependOnNoOtherMember) {
  const Matrix<double> start = reference::low_orbits(slow_teams ? 2 : 35);
  const Gravity gravity = bumpy_earth(3);
  const Varied all(start, gravity, {0, 2000}, {});
  EXPECT_EQ(all.flight.end().values, Flight<>(start).orbit(gravity, {0, 2000}).end().values);
  EXPECT_EQ(all.at_end(1).values, Varied(row_of(start, 1), gravity, {0, 2000}, {}).at_end().values);
}

TEST(Transitions, AreNaNAtSamplesThatAnOrbitDoesNotReach) {
  const Varied fall(states_of({{7000, 0, 0, 0, 1, 0}}), j2_earth(), {0, 3000}, {100, 2000});
  EXPECT_EQ(fall.flight.outcome().status, Status::impact);
  EXPECT_THAT(fall.at_sample(1).values, testing::Each(testing::IsNan()));
  const Varied cut(states_of({{7000, 0, 0, 0, 1, 0}}), j2_earth(),
                   {0, fall.flight.outcome().time - 1e-7}, {});
  EXPECT_LT(error_over_peak(balanced(fall.at_end()), balanced(cut.at_end())), 1e-8);
}

}  // namespace
}  // namespace pairfold::test
