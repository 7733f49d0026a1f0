// Users' equations against their closed forms.
#include "equations.hpp"

namespace pairfold::test {
namespace {

template <class Real>
class Springs : public testing::Test {};
TYPED_TEST_SUITE(Springs, Reals, );

TYPED_TEST(Springs, EachMemberHasItsOwnFrequency) {
  using Real = TypeParam;
  const auto omega = random_exact<Real>(7, 1, 1, 0.5, 4);
  const auto start = random_exact<Real>(7, 2, 2, 0.5, 1);
  const auto on_device = upload_column(Matrix<Real>(omega));
  const Flight<Real> flight(start);
  swing(flight, Spring<Real>{on_device, 0.125}, {2, 7});
  const auto expected = Matrix<double>::from(7, 2, [&](int i, int c) {
    const std::complex<double> rate(-0.125, std::sqrt(omega(i) * omega(i) - 0.125 * 0.125));
    const std::complex<double> amplitude(start(i, 0),
                                         -(start(i, 1) + 0.125 * start(i, 0)) / rate.imag());
    return (amplitude * std::pow(rate, c) * std::exp(5.0 * rate)).real();
  });
  EXPECT_LT(error_over_peak(flight.end(), expected), sizeof(Real) == 4 ? 1e-5 : 1e-12);
}

TEST(Equations, ASpringComesToRestAwayFromZeroWithoutTinySteps) {
  const Flight<> flight(states_of({{0, 0}}));
  swing(flight, Spring<double>{{}, 0.5, 3}, {0, 200});
  EXPECT_EQ(flight.outcome().status, Status::finished);
  EXPECT_LT(flight.outcome().segments, 200);
  EXPECT_NEAR(flight.end()(0, 0), 3, 1e-13);
}

TEST(Equations, AStateOfZerosWithNoForceStaysThere) {
  const Flight<> flight(states_of({{0, 0}}));
  swing(flight, Spring<double>{}, {0, 50});
  EXPECT_EQ(flight.outcome().status, Status::finished);
  EXPECT_THAT(flight.end().values, testing::Each(0));
}

TEST(Equations, AStartNextToZeroAtALateTimeGetsGoing) {
  const Flight<> flight(states_of({{1e-200, 1}}));
  swing(flight, Spring<double>{}, {1e9, 1e9 + 2});
  EXPECT_LT(state_error(flight.end(), states_of({{std::sin(2), std::cos(2)}})), 1e-12);
}

TEST(Equations, AJumpInTheForceIsLocated) {
  const Flight<> flight(states_of({{1, 0}}));
  swing(flight, Spring<double>{{}, 0, 0, 2, 1.234}, {0, 3});
  const auto expected = states_of(
      {{std::cos(3) + 2 * (1 - std::cos(3 - 1.234)), -std::sin(3) + 2 * std::sin(3 - 1.234)}});
  EXPECT_EQ(flight.outcome().status, Status::finished);
  EXPECT_LT(state_error(flight.end(), expected), 1e-10);
}

TEST(Equations, NoSegmentIsLongerThanMaxStep) {
  Flight<> flight(states_of({{1, 0}}));
  PicardOptions options;
  options.max_step = 0.25;
  swing(flight.save(20, options.degree), Spring<double>{}, {0, -3.1}, options);
  EXPECT_EQ(flight.outcome().segments, 13);
  const Matrix<double> times = download(flight.boundaries);
  for (int n = 0; n < 13; ++n) EXPECT_LE(times(0, n) - times(0, n + 1), 0.25);
}

Matrix<double> quartet_at(double t) {
  return states_of({{std::exp(-t), std::exp(std::sin(t)), -1 / (1 + t), t}});
}

TEST(Equations, OfFirstOrderRunBothWaysAndInBothModes) {
  for (const PicardOptions& options : {OrbitOptions{}, with_fixed(12, 20, 1e-14)}) {
    for (const Interval interval : {Interval{0, 6}, Interval{3, 0.5}}) {
      const Flight<> flight(quartet_at(interval.from));
      solve_quartet(flight, {}, interval, options);
      EXPECT_EQ(flight.outcome().status, Status::finished);
      EXPECT_LT(error_over_peak(flight.end(), quartet_at(interval.to)), 1e-12);
    }
  }
}

TEST(Equations, AnAbsoluteToleranceLoosensTheRelativeOne) {
  PicardOptions options;
  const Flight<> strict(quartet_at(0));
  solve_quartet(strict, {}, {0, 6}, options);
  options.absolute_tolerance = 1e-5;
  const Flight<> loose(quartet_at(0));
  solve_quartet(loose, {}, {0, 6}, options);
  EXPECT_LT(loose.outcome().iterations, strict.outcome().iterations);
  EXPECT_LT(error_over_peak(loose.end(), quartet_at(6)), 1e-5);
}

TEST(Equations, ABlowUpIsReportedAtItsTime) {
  const Flight<> flight(states_of({{1, 1, 0.5, 0}}));
  solve_quartet(flight, {}, {0, 3});
  EXPECT_EQ(flight.outcome().status, Status::step_too_small);
  EXPECT_NEAR(flight.outcome().time, 2, 1e-9);
}

TEST(Equations, ANaNInTheForceIsReportedAtItsTimeWithTheStateBeforeIt) {
  const Flight<> flight(quartet_at(0));
  solve_quartet(flight, {1.5}, {0, 3});
  EXPECT_EQ(flight.outcome().status, Status::not_finite);
  EXPECT_NEAR(flight.outcome().time, 1.5, 1e-12);
  EXPECT_LT(error_over_peak(flight.end(), quartet_at(1.5)), 1e-11);

  solve_quartet(flight, {1.5}, {0, 3}, with_fixed(3, 20, 1e-12));
  EXPECT_EQ(flight.outcome().status, Status::not_finite);
  EXPECT_EQ(flight.outcome().time, 1);

  solve_quartet(flight, {0}, {0, 3});
  EXPECT_EQ(flight.outcome().status, Status::not_finite);
  EXPECT_EQ(flight.outcome().time, 0);
}

/// Gravity with drag and J2, of which a share is given as the correction.
struct SplitForce {
  using X = Vec<double, 3>;
  double share;

  KOKKOS_FUNCTION X small_part(double t, X x, X v) const {
    return OblateBody<double>{earth_mu, earth_radius, 1e-3}(t, x) -
           OblateBody<double>{earth_mu, 0, 0}(t, x) - 1e-7 * v;
  }
  KOKKOS_FUNCTION X operator()(double t, X x, X v) const {
    return OblateBody<double>{earth_mu, 0, 0}(t, x) + (1 - share) * small_part(t, x, v);
  }
  KOKKOS_FUNCTION X correction(double t, X x, X v) const { return share * small_part(t, x, v); }
  KOKKOS_FUNCTION double central_mu(Member /*member*/) const { return earth_mu; }
};

TEST(Equations, AFrozenCorrectionGivesTheWholeForcesAnswerInFewEvaluations) {
  const Flight<> plain(reference::low_orbits(1));
  integrate_second_order<3>(Device{}, SplitForce{0}, {0, 9000}, plain.start, plain.out(),
                            with_fixed(9, 23, 1e-14));
  const Flight<> frozen(reference::low_orbits(1));
  integrate_second_order<3>(Device{}, SplitForce{1}, {0, 9000}, frozen.start, frozen.out());
  EXPECT_LT(state_error(frozen.end(), plain.end()), 1e-11);
  EXPECT_LT(2 * frozen.outcome().corrections, frozen.outcome().iterations);
}

}  // namespace
}  // namespace pairfold::test
