// The built-in fields against their potential, which is summed here in spherical coordinates.
#include "run.hpp"

namespace pairfold::test {
namespace {

using Wide = long double;

Wide potential(const Gravity& gravity, double t, Wide x, Wide y, Wide z) {
  const Wide r = std::hypot(x, y, z);
  const Wide longitude = std::atan2(y, x) - gravity.rotation_angle - gravity.rotation_rate * t;
  Wide sum = 0;
  for (unsigned n = 0, at = 0; at < gravity.c.size(); ++n) {
    for (unsigned m = 0; m <= n; ++m, ++at) {
      if (gravity.c[at] == 0 && gravity.s[at] == 0) continue;
      // sph_legendre is normalised over the whole sphere, and has the Condon-Shortley sign.
      const Wide legendre = std::sph_legendre(n, m, std::atan2(std::hypot(x, y), z)) *
                            std::sqrt(m > 0 ? 8 * pi : 4 * pi) * (m % 2 == 0 ? 1 : -1);
      sum += (std::pow(gravity.radius / r, n) * (n > 0 ? legendre : 1)) *
             (gravity.c[at] * std::cos(m * longitude) + gravity.s[at] * std::sin(m * longitude));
    }
  }
  return gravity.mu / r * sum;
}

/// Energy less the rotation rate times angular momentum: constant in a field that turns evenly.
double jacobi_integral(const Gravity& gravity, double t, const Matrix<double>& s) {
  const double speed = std::hypot(s(0, 3), s(0, 4), s(0, 5));
  return speed * speed / 2 - static_cast<double>(potential(gravity, t, s(0, 0), s(0, 1), s(0, 2))) -
         gravity.rotation_rate * (s(0, 0) * s(0, 4) - s(0, 1) * s(0, 3));
}

TEST(Gravity, ATurningFieldKeepsItsJacobiIntegralFromOverAPole) {
  const Matrix<double> start = states_of({{0, 0, 6700, 7.7, 0.1, 0}});
  for (const int degree : {2, 3, 20, 90}) {
    Gravity gravity = bumpy_earth(degree);
    gravity.rotation_angle = 0.7;
    gravity.c[1] = gravity.s[2] = 1e-6;  // a centre of mass off the origin
    const Matrix<double> end =
        Flight<>(start).orbit(gravity, {300, 2000}, with_tolerance(1e-14)).end();
    EXPECT_NEAR(jacobi_integral(gravity, 2000, end) / jacobi_integral(gravity, 300, start), 1,
                1e-13)
        << degree;
  }
}

TEST(Gravity, LeavingOutTheRotationMovesAnOrbit) {
  Gravity still = bumpy_earth(4);
  still.rotation_rate = 0;
  const Matrix<double> start = reference::low_orbits(1);
  EXPECT_GT(state_error(Flight<>(start).orbit(still, {0, 6000}).end(),
                        Flight<>(start).orbit(bumpy_earth(4), {0, 6000}).end()),
            1e-6);
}

/// The force of single terms of the highest degree, read from a short fall from rest.
template <class Real>
void expect_gradient_at_the_limit(int n, double limit) {
  std::vector<double> c((n + 1) * (n + 2) / 2);
  c[0] = 1;
  Gravity gravity = Gravity::harmonics(1, 1, c, std::vector<double>(c.size()), 0);
  for (const int m : {0, 1, n / 2, n})
    gravity.c[n * (n + 1) / 2 + m] = gravity.s[n * (n + 1) / 2 + m] = 1e-3;
  const Matrix<double> start(Matrix<Real>(
      states_of({{0, 0, 1, 0, 0, 0}, {0.6, 0, 0.8, 0, 0, 0}, {0.28, 0.96, 0, 0, 0, 0}})));
  constexpr double fall = 1e-8;
  OrbitOptions options = with_fixed(1, 4, 1e-6);
  options.surface_radius = 0;
  const Matrix<double> end = Flight<Real>(start).orbit(gravity, {0, fall}, options).end();
  const auto gradient = Matrix<double>::from(3, 3, [&](int i, int d) {
    const auto at = [&](Wide step) {
      return potential(gravity, 0, start(i, 0) + (d == 0 ? step : 0),
                       start(i, 1) + (d == 1 ? step : 0), start(i, 2) + (d == 2 ? step : 0));
    };
    return fall * (8 * (at(1e-5L) - at(-1e-5L)) - (at(2e-5L) - at(-2e-5L))) / 12e-5L;
  });
  EXPECT_LT(error_over_peak(end.column_range(3, 3), gradient), limit);
}

TEST(Gravity, IsThePotentialsGradientUpToTheHighestDegree) {
  expect_gradient_at_the_limit<double>(most_gravity_degree, 1e-7);
  expect_gradient_at_the_limit<float>(most_gravity_degree_in_float, 1e-3);
}

TEST(Gravity, ItsHarmonicsAreEvaluatedAboutTwiceASegment) {
  const Outcome outcome = Flight<>(reference::low_orbits(1))
                              .orbit(bumpy_earth(20), {0, 6000}, with_tolerance(1e-11))
                              .outcome();
  EXPECT_LE(outcome.corrections, 2 * (outcome.segments + outcome.rejected_segments) + 1);
  EXPECT_EQ(Flight<>(reference::low_orbits(1)).orbit(j2_earth(), {0, 6000}).outcome().corrections,
            0);
}

TEST(Gravity, ABadFieldIsRefused) {
  const auto refused = [](const std::function<void(Gravity&)>& spoil) {
    Gravity gravity = bumpy_earth(3);
    spoil(gravity);
    return refusal([&] { Flight<>(transfer_orbit()).orbit(gravity, {0, 1}); });
  };
  using testing::HasSubstr;
  EXPECT_EQ(refused([](Gravity& g) { g.mu = -1; }),
            "pairfold::propagate: gravity.mu is -1 but must be above 0");
  EXPECT_THAT(refused([](Gravity& g) { g.radius = 0; }), HasSubstr("gravity.radius is 0"));
  EXPECT_THAT(refused([](Gravity& g) { g.c.pop_back(); }), HasSubstr("the size of gravity.c is 9"));
  EXPECT_THAT(refused([](Gravity& g) { g.s.clear(); }), HasSubstr("the size of gravity.s is 0"));
  EXPECT_THAT(refused([](Gravity& g) { g.s[7] = nan; }), HasSubstr("gravity.s is nan"));
  EXPECT_THAT(refused([](Gravity& g) { g.c[0] = 0; }), HasSubstr("gravity.c[0] is 0"));
  EXPECT_THAT(refusal([] {
                Flight<float>(transfer_orbit()).orbit(bumpy_earth(151), {0, 1});
              }),
              HasSubstr("at most 150 in float"));
  EXPECT_THAT(refusal([] { Gravity::zonal(1, 1, std::vector<double>(1200)); }),
              HasSubstr("at most 1200"));
}

}  // namespace
}  // namespace pairfold::test
