// Each force's formula on the host, and the tables and covariances beside them.
#include <erfa.h>

#include "forces/perturbations.hpp"
#include "plain_forces.hpp"

namespace pairfold::test {
namespace {

using Triple = Vec<double, 3>;

template <class Real>
plain::Point widened(const Vec<Real, 3>& a) {
  return {a[0], a[1], a[2]};
}

template <class Real = double>
Vec<Real, 3> narrowed(const plain::Point& a) {
  return {static_cast<Real>(a[0]), static_cast<Real>(a[1]), static_cast<Real>(a[2])};
}

Triple triple_at(const Matrix<double>& table, int row, int column = 0) {
  return {table(row, column), table(row, column + 1), table(row, column + 2)};
}

TEST(ChebyshevTable, GivesAPolynomialsOwnSeriesOnEachPiece) {
  const auto table = ChebyshevTable::fit({-1, 3}, 2.5, 3, [](double t) {
    return std::vector<double>{t * t * t, 7};
  });
  // On the second piece t = tau + 2.
  EXPECT_THAT(table.coefficients,
              testing::Pointwise(testing::DoubleNear(1e-14),
                                 std::vector<double>{0, 0.75, 0, 0.25, 7, 0, 0, 0,  //
                                                     11, 12.75, 3, 0.25, 7, 0, 0, 0}));
}

TEST(ChebyshevTable, PiecesMeetEvenIfTheyAreTooLong) {
  const auto table =
      ChebyshevTable::fit({0, 20}, 10, 3, [](double t) { return std::vector{std::sin(t)}; });
  const std::vector<double>& c = table.coefficients;
  EXPECT_NEAR(c[0] + c[1] + c[2] + c[3], std::sin(10), 1e-15);
  EXPECT_NEAR(c[4] - c[5] + c[6] - c[7], std::sin(10), 1e-15);
}

TEST(ChebyshevTable, RefusesWhatItCannotFit) {
  const auto message = [](Interval interval, double piece, int degree) {
    return refusal([&] {
      ChebyshevTable::fit(interval, piece, degree, [](double t) {
        return std::vector<double>(t > 5 ? 2 : 1, std::sqrt(t));
      });
    });
  };
  EXPECT_THAT(message({1, 1}, 1, 3), testing::HasSubstr("length is 0"));
  EXPECT_THAT(message({0, 1}, 0, 3), testing::HasSubstr("longest_piece is 0"));
  EXPECT_THAT(message({0, 1}, 1, 65), testing::HasSubstr("degree is 65"));
  EXPECT_THAT(message({0, 1}, 1e-9, 3), testing::HasSubstr("number of pieces"));
  EXPECT_THAT(message({0, 9}, 1, 3), testing::HasSubstr("the same at all times"));
  EXPECT_THAT(message({-1, 1}, 1, 3), testing::HasSubstr("must be finite"));
}

TEST(ThirdBody, KeepsAFloatsDigitsFarFromTheBodyAndNearIt) {
  const Vec<float, 3> sun{1.2e8F, 0.8e8F, 0.4e8F};
  const Vec<float, 3> moon{-2e5F, 3e5F, 1e5F};
  const Vec<float, 3> low{4000, -5000, 2000};
  for (const auto& [body, x] : {std::pair{sun, low}, {moon, low}, {moon, moon + low}}) {
    const plain::Point expected = plain::third_body(1, widened(body), widened(x));
    const plain::Point error = widened(orbits::third_body_pull(1.0F, body, x)) - expected;
    EXPECT_LT(static_cast<double>(plain::length(error) / plain::length(expected)), 1e-5);
  }
}

TEST(Air, HeightsAreThoseOfErfa) {
  const Atmosphere shape;
  orbits::Air<double> air;
  air.equatorial_radius = shape.equatorial_radius;
  air.eccentricity2 = shape.flattening * (2 - shape.flattening);
  for (const double height : {0.0, 100.0, 1000.0, 36000.0}) {
    for (int latitude = -90; latitude <= 90; latitude += 15) {
      Triple metres{};
      eraGd2gc(1, 0.7, latitude * pi / 180, 1000 * height, metres.components);
      EXPECT_NEAR(air.height(metres / 1000, {0, 0, 1}), height, 1e-6) << latitude;
    }
  }
}

TEST(Air, TheOuterLayersGoOnDownToTheGroundAndUpward) {
  const orbits::Layer<double> layers[] = {
      {100, {-1, 0}, {-0.1, 0}}, {110, {-2, 0}, {-0.05, 0}}, {130, {-3, 0}, {-0.01, 0}}};
  const orbits::Air<double> air{layers, 3};
  for (const auto& [height, logarithm] :
       {std::pair{-50, 9.0}, {0, 9.0}, {105, -1.5}, {110, -2.0}, {120, -2.5}, {1130, -13.0}}) {
    EXPECT_NEAR(air.log_densities(height)[0], logarithm, 1e-14) << height;
  }
}

/// The share of thin strips of the Sun's disc that the Earth's leaves free.
double share_by_strips(const plain::Point& x, const plain::Point& sun) {
  const auto [a, b, c] = plain::discs(x, sun);
  constexpr int strips = 4000;
  plain::Number hidden = 0;
  for (int n = 0; n < strips; ++n) {
    const plain::Number y = a * (n + 0.5) / strips;
    if (y >= b) break;
    const plain::Number of_sun = std::sqrt(a * a - y * y);
    const plain::Number of_earth = std::sqrt(b * b - y * y);
    hidden += std::max(std::min(of_sun, c + of_earth) - std::max(-of_sun, c - of_earth), 0.0L);
  }
  return static_cast<double>(1 - 2 * hidden / (pi * a * strips));
}

template <class Real>
void expect_shares(double limit) {
  const Vec<Real, 3> sun{1.5e8, 0, 0};
  // From the last distance the Earth is smaller than the Sun.
  for (const double r : {6800.0, 42164.0, 2e6}) {
    for (int step = -12; step <= 12; ++step) {
      const double angle = std::asin(earth_radius / r) + 5e-4 * step;
      const auto x = narrowed<Real>({-r * std::cos(angle), r * std::sin(angle), 0});
      const auto discs = orbits::Discs<Real>::seen_from(x, sun, static_cast<Real>(earth_radius));
      const Real share = discs.plain_share() < 0 ? discs.share() : discs.plain_share();
      EXPECT_NEAR(share, share_by_strips(widened(x), widened(sun)), limit) << r << ' ' << step;
    }
  }
}

TEST(Shadow, LeavesTheShareOfTheSunThatStripsAddUpTo) {
  expect_shares<double>(1e-5);
  expect_shares<float>(2e-3);
}

/// Follows an orbit from edge to edge, and compares with a scan of Kepler's solution.
void expect_edges(const std::vector<double>& start, double span, double longest, int count,
                  double limit) {
  const auto state_at = [&](double t) { return kepler_state(states_of({start}), t); };
  const auto region_at = [&](double t) {
    const auto [a, b, c] = plain::discs(widened(triple_at(state_at(t), 0)), plain::sun_at(t));
    return (c < a + b ? 1 : 0) + (c < std::abs(a - b) ? 1 : 0);
  };
  int found = 0;
  for (double t = 0; t < span;) {
    const Triple sun = narrowed(plain::sun_at(t));
    const Triple rate = (narrowed(plain::sun_at(t + longest)) - sun) / longest;
    const Matrix<double> state = state_at(t);
    const double step =
        orbits::time_to_shadow_edge<double>({earth_mu, earth_radius, 0}, sun, rate,
                                            triple_at(state, 0), triple_at(state, 0, 3), longest);
    ASSERT_GT(step, 4 * limit) << t;
    EXPECT_EQ(region_at(t + limit), region_at(t + step / 2)) << t;
    EXPECT_EQ(region_at(t + limit), region_at(t + step - limit)) << t;
    t += step;
    if (step == longest) continue;
    EXPECT_NE(region_at(t - limit), region_at(t + limit)) << t;
    ++found;
  }
  EXPECT_EQ(found, count);
}

TEST(Shadow, EdgesAreFoundOnceEach) {
  const plain::Point sunward = plain::unit(plain::sun_at(43000));
  const plain::Point sideways = plain::unit(cross(sunward, {0, 0, 1}));
  // It starts at noon, at an angle from the Sun that decides how deep the eclipse is.
  const auto orbit = [&](double r, double speed, double beta) {
    const Triple x = narrowed(r * plain::turned(sunward, sideways, beta));
    const Triple v = narrowed(speed * sideways);
    return std::vector{x[0], x[1], x[2], v[0], v[1], v[2]};
  };
  expect_edges(orbit(6800, 7.66, 0.3), 5000, 1100, 4, 0.2);
  expect_edges(orbit(6800, 7.66, 1.4), 5000, 1100, 0, 0.2);
  expect_edges(orbit(42164, 1.6, 0.1), 30000, 9000, 4, 0.2);  // in shadow at its perigee
  expect_edges(orbit(42164, 3.0747, 0), 80000, 20000, 4, 2);
  expect_edges(orbit(42164, 3.0747, 0.14), 80000, 20000, 4, 5);
  expect_edges(orbit(42164, 3.0747, 0.153), 80000, 20000, 2, 10);  // misses the umbra
}

TEST(Burn, AnImpulseIsUndoneInEachFrame) {
  const Matrix<double> draws = random_matrix<double>(30, 9, 4, -1, 1);
  for (int n = 0; n < draws.rows; ++n) {
    const Triple x = Triple{7000, 0, 0} + 2000 * triple_at(draws, n);
    const Triple v = Triple{0, 7, 0} + 2 * triple_at(draws, n, 3);
    const Triple push = 3 * triple_at(draws, n, 6);
    const Burn burn{0, 0, {push[0], push[1], push[2]}, static_cast<Burn::Frame>(n % 3)};
    const orbits::Thrust<double> impulse{0, 0, 0, push, burn.frame};
    const Triple change = narrowed(plain::change_of(burn, widened(x), widened(v)));
    EXPECT_LT(std::sqrt(norm2(impulse.at(x, v) - change)), 1e-14) << n;
    EXPECT_LT(std::sqrt(norm2(impulse.undone(x, v + change) - v)), 1e-13) << n;
  }
}

TEST(Covariance, IsTheProductOfThreeMatricesAlsoInPlace) {
  constexpr int members = 3;
  const Matrix<double> draws = random_matrix<double>(2 * members, 36, 9, -1, 1);
  const auto transition = [&](int m, int i, int j) { return draws(m, 6 * i + j); };
  const auto spread = [&](int m, int i, int j) {
    return draws(members + m, 6 * std::min(i, j) + std::max(i, j));
  };
  const auto matrices = [&](const auto& element) {
    Kokkos::View<double***> view("matrices", members, 6, 6);
    const auto host = Kokkos::create_mirror_view(view);
    for (int n = 0; n < 36 * members; ++n) {
      host(n / 36, n / 6 % 6, n % 6) = element(n / 36, n / 6 % 6, n % 6);
    }
    Kokkos::deep_copy(view, host);
    return view;
  };
  const auto transitions = matrices(transition);
  const auto own = matrices(spread);
  const auto shared = poisoned<Kokkos::View<double***>>(members, 6, 6);
  const Span<const double, 3> all = own;
  propagate_covariance(Device{}, transitions, all.slice(0, 0, 1), shared);
  propagate_covariance(Device{}, transitions, own, own);
  for (const bool one_start : {true, false}) {
    const auto out =
        Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, one_start ? shared : own);
    for (int n = 0; n < 36 * members; ++n) {
      const int m = n / 36;
      double sum = 0;
      for (int k = 0; k < 36; ++k) {
        sum += transition(m, n / 6 % 6, k / 6) * spread(one_start ? 0 : m, k / 6, k % 6) *
               transition(m, n % 6, k % 6);
      }
      EXPECT_NEAR(out(m, n / 6 % 6, n % 6), sum, 1e-14) << n;
    }
  }
  EXPECT_THAT(
      refusal([&] { propagate_covariance(Device{}, transitions, all.slice(0, 0, 2), own); }),
      testing::HasSubstr("start has shape 2 x 6 x 6"));
}

}  // namespace
}  // namespace pairfold::test
