// What a new user tries with no options: brief forces, unlike scales, starts at 0 and late times.
// The equations are formulas, so they all share one kernel.
#include <pairfold/formula_equation.hpp>

#include "equations.hpp"

namespace pairfold::test {
namespace {

using Role = Variable::Role;

Flight<> solve(const std::string& text, int order, Flight<> flight, Interval interval,
               const PicardOptions& options = {}) {
  const int width = flight.start.extent_int(1) / order;
  std::vector<Variable> variables{{"t", Role::target}, {"x", Role::target, width}};
  if (order == 2) variables.push_back({"v", Role::target, width});
  integrate_formula(Device{}, Formula(text, variables), order, {}, interval, flight.start,
                    flight.out(), options);
  return flight;
}

/// The end of a run of first order that must succeed.
std::vector<double> end_of(const std::string& text, const std::vector<double>& start,
                           Interval interval, const PicardOptions& options = {}) {
  const Flight<> flight = solve(text, 1, Flight<>(states_of({start})), interval, options);
  EXPECT_EQ(flight.outcome().status, Status::finished) << text;
  EXPECT_LT(flight.outcome().segments, 1000) << text;
  return flight.end().values;
}

TEST(HardEquations, AForceThatLastsAThousandthOfTheRunIsSeenWhereverItIs) {
  const auto draws = random_matrix<double>(slow_teams ? 1 : 40, 1, 5, 1, 998);
  for (int n = 0; n < draws.rows; ++n) {
    const std::string pulse = "1 * (abs(t - " + std::to_string(draws(n) + 0.5) + ") <= 0.5)";
    EXPECT_NEAR(end_of(pulse, {n % 2 == 0 ? 0.0 : 5.0}, {0, 1000})[0], n % 2 == 0 ? 1 : 6, 1e-9);
  }
}

TEST(HardEquations, ABriefForceIsSeenInAFunctorToo) {
  const Flight<> flight(states_of({{1, 0}}));
  Spring<double> spring{{}, 0, 0, 50, 0.6171};
  spring.push_end = 0.6183;
  swing(flight, spring, {0, 1.2});
  const double x = std::cos(1.2) + 50 * (std::cos(1.2 - 0.6183) - std::cos(1.2 - 0.6171));
  EXPECT_NEAR(flight.end()(0, 0), x, 1e-10);
}

TEST(HardEquations, KnownDiscontinuitiesCostNoRejectionWhicheverSideOwnsThem) {
  for (const bool fixed : {false, true}) {
    OrbitOptions options = fixed ? with_fixed(2, 23, 1e-14) : with_tolerance(1e-12);
    options.discontinuities = {3.000001, 3, 3, -7, 0, 10};
    for (const Interval interval : {Interval{0, 10}, Interval{10, 0}}) {
      const Flight<> flight = solve("1e6 * (t >= 3) * (t <= 3.000001) + (t <= 0) + (t >= 10)", 1,
                                    Flight<>(states_of({{4}})).sample_at({3}), interval, options);
      const double gain = 1e6 * (3.000001 - 3) * (interval.to > 0 ? 1 : -1);
      EXPECT_NEAR(flight.end()(0, 0), 4 + gain, 1e-14);
      EXPECT_NEAR(flight.rows_in(flight.samples)(0, 0), interval.to > 0 ? 4 : 4 + gain, 1e-14);
      EXPECT_EQ(flight.outcome().status, Status::finished);
      EXPECT_EQ(flight.outcome().rejected_segments, 0);
    }
  }
}

TEST(HardEquations, ASmallComponentIsAsAccurateAsALargeOne) {
  for (const double small : {1e-6, 1e-25}) {
    const auto end = end_of("[-x[0] / 100, 9 * x[2], -9 * x[1]]", {1e12, small, 0}, {0, 3});
    EXPECT_NEAR(end[0] / 1e12, std::exp(-0.03), 1e-13);
    EXPECT_NEAR(end[1] / small, std::cos(27), 1e-11);
    EXPECT_NEAR(end[2] / small, -std::sin(27), 1e-11);
  }
  EXPECT_NEAR(end_of("[0, -x[1]]", {1, 1}, {0, 50})[1] / std::exp(-50), 1, 1e-10);
}

TEST(HardEquations, AComponentThatIsOnlyRoundingNoiseDoesNotHoldUpTheRest) {
  const auto end = end_of("[x[1], -x[0], x[0]^2 + x[1]^2 - 1]", {1, 0, 0}, {0, 10});
  EXPECT_NEAR(end[0], std::cos(10), 1e-12);
  EXPECT_NEAR(end[2], 0, 1e-12);
  EXPECT_NEAR(end_of("1 - exp(x)", {1}, {0, 60})[0], 0, 1e-14);
}

TEST(HardEquations, ASolutionMayStartAtZero) {
  EXPECT_NEAR(end_of("sqrt(t)", {0}, {0, 4})[0], 16.0 / 3, 1e-11);
  EXPECT_NEAR(end_of("t > 1.3", {0}, {0, 4})[0], 2.7, 1e-11);
  EXPECT_NEAR(end_of("t > 0", {0}, {0, 4})[0], 4, 1e-11);
  EXPECT_NEAR(end_of("41 * t^40", {0}, {0, 1})[0], 1, 1e-11);
  EXPECT_NEAR(end_of("exp(-(t - 8)^2)", {0}, {0, 16})[0], std::sqrt(pi), 1e-11);
  const Flight<> pushed = solve("max(t - 1, 0)", 2, Flight<>(states_of({{0, 0}})), {0, 4});
  EXPECT_LT(error_over_peak(pushed.end(), states_of({{4.5, 4.5}})), 1e-10);
}

TEST(HardEquations, AStartAtZeroIsAccurateLongBeforeItsPeak) {
  const Flight<> flight = solve("exp(t)", 1, Flight<>(states_of({{0}})).sample_at({1}), {0, 100});
  EXPECT_NEAR(flight.rows_in(flight.samples)(0, 0), std::expm1(1), 1e-9);
  EXPECT_NEAR(end_of("1 / (t + 1e-20)", {0}, {0, 1})[0], std::log(1e20), 1e-10);
}

TEST(HardEquations, JumpsAtTheEndsOrInTheMiddleOfTheRunAreNotNoise) {
  EXPECT_NEAR(end_of("(t > 0) * (t < 1) - x", {2}, {0, 1})[0], 1 + std::exp(-1), 1e-10);
  EXPECT_NEAR(end_of("(t > 0) * (t < 10) - x", {0}, {0, 10})[0], 1 - std::exp(-10), 1e-10);
  PicardOptions even;
  even.degree = 24;
  EXPECT_NEAR(end_of("sign(t - 5) - x", {0}, {0, 10}, even)[0],
              1 - (2 - std::exp(-5)) * std::exp(-5), 1e-10);
}

TEST(HardEquations, AComponentKeepsItsDigitsThroughADeepDip) {
  EXPECT_NEAR(end_of("-40 * sin(t) * x * (1 - x)", {0.5}, {0, 2 * pi})[0], 0.5, 1e-10);
  EXPECT_NEAR(end_of("(t - 10) * max(x, 0)", {1}, {0, 20})[0], 1, 1e-10);
}

TEST(HardEquations, FrictionTurnsWhereItsOwnComponentIsZero) {
  const Flight<> flight = solve("-x - 0.1 * sign(v)", 2, Flight<>(states_of({{1, 0}})), {0, 5});
  EXPECT_EQ(flight.outcome().status, Status::finished);
  EXPECT_NEAR(flight.end()(0, 0), 0.7 * std::cos(5) - 0.1, 1e-10);
}

TEST(HardEquations, ASmallComponentsCoarseRoundingDoesNotStallTheRun) {
  EXPECT_NEAR(end_of("[-x[0], sqrt(1 + 1e-8 * x[0]) - 1]", {1, 0}, {0, 10})[1],
              5e-9 * (1 - std::exp(-10)), 2e-15);
  EXPECT_NEAR(end_of("[1 - exp(x[0]) + 1e-8, 1]", {0, 1}, {0, 10})[0], 1e-8 * (1 - std::exp(-10)),
              2e-15);
}

TEST(HardEquations, ALateStartLosesOnlyTheRoundingOfItsTime) {
  constexpr double from = 8e8;  // where times are 1.2e-7 apart
  for (const double start : {0.0, std::sin(from)}) {
    EXPECT_NEAR(end_of("cos(t)", {start}, {from, from + 30})[0],
                start + std::sin(from + 30) - std::sin(from), 3e-7);
  }
  EXPECT_NEAR(end_of("t > 800000001.5", {1}, {from, from + 4})[0], 3.5, 1e-6);
}

TEST(HardEquations, ASingularityIsNotTakenForNoiseOrForAJump) {
  for (const char* text : {"1 / (1.3 - t)", "1 / (1.3 - t)^2", "x^2 / 1.3"}) {
    const Outcome outcome = solve(text, 1, Flight<>(states_of({{1}})), {0, 2}).outcome();
    EXPECT_FALSE(outcome.succeeded()) << text;
    EXPECT_NEAR(outcome.time, 1.3, 1e-9) << text;
    if (slow_teams) break;
  }
}

TEST(FormulaEquations, TakeParametersForAllAndForEachMember) {
  const int members = slow_teams ? 3 : 37;
  const auto omega = random_matrix<double>(members, 2, 1, 0.5, 4);
  const auto each = upload(omega);
  const auto all = upload(states_of({{0.125}}));
  const Formula force("-w^2 * x - 2 * c * v + i", {{"t", Role::target},
                                                   {"x", Role::target, 2},
                                                   {"v", Role::target, 2},
                                                   {"w", Role::target, 2},
                                                   {"c", Role::parameter}});
  const Flight<> flight(Matrix<double>(members, 4));
  integrate_formula(Device{}, force, 2, {each, all}, {0, 3}, flight.start, flight.out());
  const auto expected = Matrix<double>::from(members, 4, [&](int i, int c) {
    const double w = omega(i, c % 2);
    const std::complex<double> rate(-0.125, std::sqrt(w * w - 0.125 * 0.125));
    const std::complex<double> swing =
        std::complex<double>(1, -0.125 / rate.imag()) * std::exp(3.0 * rate);
    return i / (w * w) * (c < 2 ? 1 - swing.real() : -(rate * swing).real());
  });
  EXPECT_LT(error_over_peak(flight.end(), expected), 1e-12);
}

TEST(FormulaEquations, ThatDoNotSuitTheirStatesAreRefused) {
  using testing::HasSubstr;
  const Flight<> flight(states_of({{1, 2}}));
  const auto refused = [&](const std::string& text) {
    return refusal([&] { solve(text, 1, flight, {0, 1}); });
  };
  EXPECT_THAT(refused("x[0]"), HasSubstr("the formula has 1 components but x has 2"));
  EXPECT_THAT(refused("x * j"), HasSubstr("no index j"));
  EXPECT_THAT(refused("x * 1j"), HasSubstr("must be real"));
  EXPECT_THAT(flight.end().values, testing::Each(testing::IsNan()));
}

}  // namespace
}  // namespace pairfold::test
