// The tables of the sky against ERFA's own matrices and positions.
#include "operations/jobs/orbits/sky.hpp"

#include <erfa.h>
#include <erfam.h>
#include <gmock/gmock.h>

#include <cmath>

#include "forces/body_frame.hpp"
#include "interfaces/scratch_folder.hpp"

namespace pairfold::test {
namespace {

using Triple = Vec<double, 3>;
using Sky = ScratchFolder;
constexpr double day = io::seconds_per_day;

/// A leap second ended that year.
io::Date late_2016() { return io::parse_date("2016-12-29T06:00:00").value(); }

OrbitForces sky_for(Interval seconds, const io::EarthOrientation* table = nullptr) {
  OrbitForces forces;
  operations::add_sky(forces, late_2016(), seconds, table, true, true);
  return forces;
}

double value_at(const ChebyshevTable& table, int component, double t) {
  const int terms = table.degree + 1;
  const int pieces = static_cast<int>(table.coefficients.size()) / terms / table.components;
  const double position =
      pieces * (t - table.interval.from) / (table.interval.to - table.interval.from);
  const int piece = std::min(static_cast<int>(position), pieces - 1);
  double sum = 0;
  for (int k = 0; k < terms; ++k) {
    sum += table.coefficients.at((piece * table.components + component) * terms + k) *
           std::cos(k * std::acos(2 * (position - piece) - 1));
  }
  return sum;
}

/// The largest difference from ERFA's matrix from the GCRF to the ITRF.
double matrix_error(const ChebyshevTable& table, double t,
                    const io::EarthOrientation::Parameters& measured) {
  const io::Date date = late_2016() + t;
  const double tt = date.tai2 + ERFA_TTMTAI / day;
  double x = 0;
  double y = 0;
  double s = 0;
  double expected[3][3];
  eraXys06a(date.tai1, tt, &x, &y, &s);
  eraC2txy(date.tai1, tt, date.tai1, date.tai2 + measured.ut1_minus_tai / day, x + measured.dx,
           y + measured.dy, measured.xp, measured.yp, expected);

  const auto tilt = [&](int first) {
    const Triple axis = orbits::axis_with(value_at(table, first, t), value_at(table, first + 1, t));
    return orbits::Tilt<double>{axis[0], axis[1], 1 / (1 + axis[2])};
  };
  const double angle = value_at(table, 2, t);
  const orbits::Turn<double> turn{std::cos(angle), std::sin(angle)};
  double largest = 0;
  for (int j = 0; j < 3; ++j) {
    const Triple column =
        tilt(3).inverse()(turn(tilt(0)(Triple::from([&](int d) { return d == j; }))));
    for (int i = 0; i < 3; ++i) largest = std::max(largest, std::abs(column[i] - expected[i][j]));
  }
  return largest;
}

TEST_F(Sky, FollowsErfaEvenlyThroughALeapSecond) {
  const OrbitForces forces = sky_for({25 * day, -3 * day});
  ASSERT_EQ(forces.third_bodies.size(), 2U);
  for (int n = -6; n < 60; ++n) {
    const double t = 0.41 * day * n;
    EXPECT_LT(matrix_error(forces.orientation.value(), t, {-36}), 3e-12) << n;
    const io::Date tt = late_2016() + (t + ERFA_TTMTAI);
    double earth[2][3];
    double unused[2][3];
    double moon[2][3];
    eraEpv00(tt.tai1, tt.tai2, earth, unused);
    eraMoon98(tt.tai1, tt.tai2, moon);
    for (int d = 0; d < 3; ++d) {
      EXPECT_NEAR(value_at(forces.sun.value(), d, t), -earth[0][d] * ERFA_DAU / 1000, 1e-3) << n;
      EXPECT_NEAR(value_at(forces.third_bodies[1].position, d, t), moon[0][d] * ERFA_DAU / 1000,
                  1e-3);
    }
  }
}

TEST_F(Sky, TakesAMeasuredTableAsFarAsItGoes) {
  std::string rows = "MJD,x,y,UT1-UTC,dX,dY\n";
  for (int n = 0; n < 8; ++n) {  // from 28 December
    rows += std::to_string(57750 + n) + ',' + std::to_string(0.1 + 0.002 * n) + ",0.3," +
            std::to_string((n < 4 ? -0.4 : 0.6) - 0.001 * n) + ",0.0002,-0.0001\n";
  }
  const io::EarthOrientation table(save("eop.csv", rows));
  const ChebyshevTable orientation = sky_for({-day, 5.5 * day}, &table).orientation.value();
  for (int n = -2; n <= 11; ++n) {
    const double t = n * day / 2 - 100;
    // A piece that reaches past the table is fitted to a kink.
    const double limit = t > 0 && t < 4 * day ? 3e-12 : 1e-8;
    EXPECT_LT(matrix_error(orientation, t, table.at(late_2016() + t)), limit) << n;
  }
  EXPECT_THAT(error_from([&] { sky_for({0, 6 * day}, &table); }), testing::HasSubstr("outside it"));
}

TEST_F(Sky, ALongerRunOnlyAddsPieces) {
  const OrbitForces instant = sky_for({0, 0});
  const OrbitForces month = sky_for({30 * day, -9 * day});
  for (const double t : {0.0, 1000.0}) {
    EXPECT_NEAR(value_at(instant.orientation.value(), 2, t),
                value_at(month.orientation.value(), 2, t), 1e-13);
    EXPECT_NEAR(value_at(instant.third_bodies[1].position, 0, t),
                value_at(month.third_bodies[1].position, 0, t), 1e-7);
  }
  EXPECT_THAT(error_from([&] { sky_for({0, 1e12}); }), testing::HasSubstr("200 years"));
}

TEST_F(Sky, TheSunShinesEvenIfItDoesNotPull) {
  OrbitForces forces;
  operations::add_sky(forces, late_2016(), {0, day}, nullptr, false, true);
  EXPECT_TRUE(forces.sun.has_value());
  ASSERT_EQ(forces.third_bodies.size(), 1U);
  EXPECT_NEAR(398600.4 / forces.third_bodies[0].mu, 81.3, 0.01);
}

}  // namespace
}  // namespace pairfold::test
