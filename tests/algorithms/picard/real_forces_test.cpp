// Whole runs under the forces beside gravity, against a plain loop and closed forms.
#include "plain_forces.hpp"

namespace pairfold::test {
namespace {

/// Keeps the members' coefficients where the states are.
struct Forced {
  OrbitOptions options;
  Kokkos::View<double*> drag;
  Kokkos::View<double*> radiation;

  Forced(OrbitForces forces, const std::vector<double>& of_drag,
         const std::vector<double>& of_light)
      : drag(on_device(of_drag)), radiation(on_device(of_light)) {
    options.forces = std::move(forces);
    options.forces.drag = drag;
    options.forces.radiation = radiation;
  }

  static Kokkos::View<double*> on_device(const std::vector<double>& values) {
    return upload_column(Matrix<double>::from(static_cast<int>(values.size()), 1,
                                              [&](int i, int) { return values[i]; }));
  }
};

/// It is 350 km up, and enters the made-up sky's shadow after about four minutes.
Matrix<double> dusk_orbit() { return states_of({{2900, -5900, 1430, -6.2, -3.8, -2.7}}); }

std::vector<Burn> mixed_burns() {
  return {{700, 0, {0.01, -0.02, 0.03}, Burn::Frame::vnb},
          {100, 300, {0.002, 0.01, -0.004}, Burn::Frame::rtn},
          {700, 0, {0.02, 0.03, 0.01}, Burn::Frame::rtn},
          {150, 2, {0.001, 0.002, 0.003}, Burn::Frame::inertial},
          {0, 0, {-0.01, 0, 0.005}, Burn::Frame::inertial},
          {350, 200, {0.01, 0.003, 0.002}, Burn::Frame::vnb}};
}

TEST(RealForces, AllTogetherFollowAPlainLoopBothWays) {
  const int span = slow_teams ? 900 : 3600;
  const Gravity gravity = bumpy_earth(2);
  Forced forced(plain::sky({-10, 4000}), {0.05}, {0.2});
  forced.options.forces.burns = mixed_burns();
  const plain::Satellite satellite{gravity, forced.options.forces.atmosphere, mixed_burns(), 0.05,
                                   0.2};
  const Matrix<double> expected = satellite.after(dusk_orbit(), span);
  const Interval ahead{0, 1.0 * span};
  EXPECT_LT(
      state_error(Flight<>(dusk_orbit()).orbit(gravity, ahead, forced.options).end(), expected),
      5e-11);
  EXPECT_LT(state_error(Flight<>(expected).orbit(gravity, {ahead.to, 0}, forced.options).end(),
                        dusk_orbit()),
            5e-11);
  EXPECT_LT(state_error(Flight<float>(dusk_orbit()).orbit(gravity, ahead, forced.options).end(),
                        expected),
            1e-5);
}

TEST(RealForces, AMembersBitsDependOnNoOtherMember) {
  const int members = slow_teams ? 3 : 37;
  const double span = slow_teams ? 600 : 6000;
  const Matrix<double> draws = random_matrix<double>(members, 8, 11);
  const auto start = Matrix<double>::from(
      members, 6, [&](int i, int c) { return dusk_orbit()(0, c) * (1 + 0.1 * draws(i, c / 3)); });
  std::vector<double> drag(members);
  std::vector<double> light(members);
  for (int i = 1; i < members; ++i) {
    drag[i] = 0.1 * draws(i, 6);
    light[i] = draws(i, 7);
  }
  OrbitForces forces = plain::sky({0, 6000});
  forces.burns = mixed_burns();
  const auto end_of = [&](const Matrix<double>& states, const Forced& forced) {
    return Flight<>(states).orbit(bumpy_earth(4), {0, span}, forced.options).end();
  };
  const Matrix<double> together = end_of(start, Forced(forces, drag, light));
  for (const int i : {0, members / 2, members - 1}) {
    EXPECT_EQ(end_of(row_of(start, i), Forced(forces, {drag[i]}, {light[i]})).values,
              row_of(together, i).values)
        << i;
  }
}

TEST(RealForces, AnEvenTurnAsATableIsTheGravitysOwn) {
  Gravity gravity = bumpy_earth(6);
  gravity.rotation_angle = 2;
  OrbitOptions options;
  options.forces.orientation = ChebyshevTable::fit({0, 2000}, 700, 1, [&](double t) {
    return std::vector<double>{0, 0, gravity.rotation_angle + gravity.rotation_rate * t, 0, 0};
  });
  EXPECT_LT(state_error(Flight<>(dusk_orbit()).orbit(bumpy_earth(6), {0, 2000}, options).end(),
                        Flight<>(dusk_orbit()).orbit(gravity, {0, 2000}).end()),
            1e-13);
}

TEST(RealForces, ACircularOrbitSinksAtTheClassicalRate) {
  constexpr double r = 6800;
  OrbitForces forces;
  forces.atmosphere = {{0, 1000}, {1e-11, 1e-11}};
  forces.atmosphere.rotation_rate = 0;
  const double period = 2 * pi * r * std::sqrt(r / earth_mu);
  const Matrix<double> end =
      Flight<>(states_of({{r, 0, 0, 0, std::sqrt(earth_mu / r), 0}}))
          .orbit(two_body_earth(), {0, period}, Forced(forces, {0.02}, {}).options)
          .end();
  const double fall = 2 * pi * 0.02 * 1e-11 * 1000 * r * r;
  EXPECT_NEAR((r - std::hypot(end(0, 0), end(0, 1))) / fall, 1, 1e-4);
}

TEST(RealForces, AReentryComesDownAtItsTerminalSpeed) {
  if (slow_teams) GTEST_SKIP() << "it takes hundreds of segments";
  Forced forced(plain::sky({0, 9000}), {0.01}, {});
  forced.options.forces.orientation.reset();
  forced.options.tolerance = 1e-9;
  Flight<> flight(states_of({{6510, 0, 0, 0, 7.8, 0}}));
  const Matrix<double> end = flight.orbit(j2_earth(), {0, 9000}, forced.options).end();
  ASSERT_EQ(flight.outcome().status, Status::impact);
  const plain::Point x{end(0, 0), end(0, 1), end(0, 2)};
  const auto density = static_cast<double>(
      plain::density(forced.options.forces.atmosphere, x, plain::sun_at(0), {0, 0, 1}));
  const double sinking = -(end(0, 0) * end(0, 3) + end(0, 1) * end(0, 4)) / earth_radius;
  EXPECT_NEAR(1000 * sinking / std::sqrt(2 * 9.78 / (0.01 * density)), 1, 0.01);
}

TEST(RealForces, TwoImpulsesMakeAHohmannTransfer) {
  constexpr double low = 7000;
  constexpr double high = 12000;
  const auto speed = [](double r, double a) { return std::sqrt(earth_mu * (2 / r - 1 / a)); };
  constexpr double a = (low + high) / 2;
  const double arrival = pi * a * std::sqrt(a / earth_mu);
  OrbitOptions options;
  options.forces.burns = {
      {0, 0, {speed(low, a) - speed(low, low), 0, 0}, Burn::Frame::vnb},
      {arrival, 0, {0, speed(high, high) - speed(high, a), 0}, Burn::Frame::rtn}};
  Flight<> flight(states_of({{low, 0, 0, 0, speed(low, low), 0}}));
  flight.sample_at({arrival}).orbit(two_body_earth(), {0, arrival + 500}, options);
  EXPECT_LT(state_error(flight.rows_in(flight.samples),
                        states_of({{-high, 0, 0, 0, -speed(high, a), 0}})),
            1e-12);
  EXPECT_LT(state_error(flight.end(),
                        kepler_state(states_of({{-high, 0, 0, 0, -speed(high, high), 0}}), 500)),
            1e-12);
}

TEST(RealForces, SavedSegmentsGiveTheStateBeforeAnImpulseToo) {
  OrbitOptions options;
  options.forces.burns = {{100, 0, {0.1, 0, 0}}};
  for (const Interval interval : {Interval{0, 200}, Interval{200, 0}}) {
    Flight<> flight(reference::low_orbits(1));
    flight.sample_at({100}).save(4, options.degree).orbit(j2_earth(), interval, options);
    const Matrix<double> direct = flight.rows_in(flight.samples);
    sample_segments(Device{}, flight.out());
    EXPECT_LT(state_error(flight.rows_in(flight.samples), direct), 1e-13);
  }
}

TEST(RealForces, AVerticalPathTakesAPushAlongItAndAnImpossibleImpulseFails) {
  OrbitOptions options;
  options.forces.burns = {{0, 0, {1, 0, 0}, Burn::Frame::vnb}};
  const auto rise = [](double speed) { return Flight<>(states_of({{7000, 0, 0, speed, 0, 0}})); };
  EXPECT_EQ(rise(1).orbit(two_body_earth(), {0, 100}, options).end().values,
            rise(2).orbit(two_body_earth(), {0, 100}).end().values);

  options.forces.burns = {{0, 0, {0, 0, 1.5}, Burn::Frame::rtn}};
  Flight<> slow(states_of({{42164, 0, 0, 0, 1, 0}}));
  EXPECT_EQ(slow.orbit(two_body_earth(), {1000, 0}, options).outcome().status, Status::not_finite);
}

TEST(RealForces, SegmentsEndAtTheShadowRatherThanBeingRejected) {
  const double span = slow_teams ? 3000 : 30000;
  const auto outcome = [&](const std::vector<double>& light) {
    return Flight<>(dusk_orbit())
        .orbit(j2_earth(), {0, span}, Forced(plain::sky({0, span}), {}, light).options)
        .outcome();
  };
  const Outcome dark = outcome({});
  const Outcome lit = outcome({0.05});
  const auto revolutions = static_cast<int>(span / 5500) + 1;
  EXPECT_LE(lit.rejected_segments, dark.rejected_segments + revolutions);
  EXPECT_LE(lit.segments, dark.segments + 5 * revolutions);
}

TEST(RealForces, BadForcesAreRefusedBeforeAnyOutput) {
  const auto expect = [](const std::string& words, const std::function<void(OrbitForces&)>& spoil,
                         const std::vector<double>& drag = {0.01}, double sample = 0) {
    Forced forced(plain::sky({0, 100}), drag, {0.01});
    spoil(forced.options.forces);
    Flight<> flight(reference::low_orbits(3));
    EXPECT_THAT(refusal([&] {
                  flight.sample_at({sample}).orbit(j2_earth(), {0, 100}, forced.options);
                }),
                testing::HasSubstr(words));
    EXPECT_TRUE(std::isnan(flight.end()(0, 0))) << words;
  };
  const auto nothing = [](OrbitForces&) {};
  expect("forces.drag(1) must be finite and at least 0", nothing, {0, -1, 0});
  expect("forces.drag(0) must be finite", nothing, {nan});
  expect("forces.drag has shape 2", nothing, {0, 0});
  expect("at most -5, to cover the run and its samples", nothing, {0}, -5);
  expect("forces.third_bodies[1].position.interval.to is 99",
         [](OrbitForces& f) { f.third_bodies[1].position.interval.to = 99; });
  expect("forces.third_bodies[0].mu is -1", [](OrbitForces& f) { f.third_bodies[0].mu = -1; });
  expect("forces.orientation.components is 3", [](OrbitForces& f) { f.orientation = f.sun; });
  expect("sine of a tilt", [](OrbitForces& f) { f.orientation.value().coefficients[0] = 1; });
  expect("size of forces.sun.coefficients",
         [](OrbitForces& f) { f.sun.value().coefficients.pop_back(); });
  expect("must be in km", [](OrbitForces& f) {
    f.sun = plain::table_of(plain::pole_at, {0, 100});
  });
  expect("bulge_densities needs forces.sun", [](OrbitForces& f) { f.sun.reset(); });
  expect("forces.radiation needs forces.sun", [](OrbitForces& f) { f.sun.reset(); }, {});
  expect("above the one before it", [](OrbitForces& f) { f.atmosphere.heights[3] = 0; });
  expect("densities is 0", [](OrbitForces& f) { f.atmosphere.densities[3] = 0; });
  expect("goes on upward", [](OrbitForces& f) { f.atmosphere.densities.back() = 1; });
  expect("that of the heights", [](OrbitForces& f) { f.atmosphere.bulge_densities.pop_back(); });
  expect("forces.burns[0].duration is -1", [](OrbitForces& f) { f.burns = {{5, -1}}; });
  expect("forces.burns[0].delta_v is inf", [](OrbitForces& f) { f.burns = {{5, 0, {0, inf, 0}}}; });
}

}  // namespace
}  // namespace pairfold::test
