// Focused waves: where they serve, how they compound, and how their delays are recognised.
#include <random>

#include "huygens.hpp"

namespace pairfold::test {
namespace {

using reference::Steps;

/// Records of 64 samples at 7.5 MHz, which cover 6.5 mm about a depth.
Acquisition gated(const Probe& probe, double depth) {
  return {probe, {}, {7.5e6, 5e6, 2 * (depth - 3e-3) / 1540}, 64};
}

Probe matrix_probe(int side) {
  Probe probe;
  for (const Point3& row : Probe::linear(side, 3e-4).positions) {
    for (const Point3& column : Probe::linear(side, 3e-4).positions) {
      probe.positions.push_back({column[0], row[0], 0});
    }
  }
  return probe;
}

Point3 towards(const Point3& from, const Point3& to, double share) {
  return {from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1]),
          from[2] + share * (to[2] - from[2])};
}

/// How far a scatterer's image lies from it, along the line from `origin`.
double range_error(const Probe& probe, const Firing& fired, const Firing& stated,
                   const Point3& origin, const Point3& point) {
  const double range = separation(origin, point);
  Scan scan{gated(probe, range + 1e-3), {}, {}};
  scan.acquisition.waves = {Wave::element_delays(stated)};
  scan.pixels = Matrix<double>::from(
      61, 3, [&](int p, int d) { return towards(origin, point, 1 + (p - 30) * 2e-5 / range)[d]; });
  return 2e-5 * (brightest(scan.image(huygens_iq(scan.acquisition, {fired}, {{point}}))) - 30);
}

TEST(FocusedWaves, AreRecognisedFromTheirDelaysOnAnyProbe) {
  struct Case {
    const char* name;
    Probe probe;
    int first, end;
    Point3 focus;
  };
  const Probe convex = Probe::convex(96, 3e-4, 0.02);
  for (const Case& c : {Case{"whole", Probe::linear(128, 3e-4), 0, 128, {0, 0, 0.02}},
                        {"part", Probe::linear(96, 3e-4), 50, 90, {5e-3, 0, 0.015}},
                        {"steered", Probe::linear(64, 1.5e-4), 0, 64, {-0.01, 0, 0.01}},
                        {"convex", convex, 10, 50, {-0.01, 0, 0.018}},
                        {"matrix", matrix_probe(16), 0, 256, {1e-3, -2e-3, 5e-3}}}) {
    const Firing firing = focusing({c.probe, {}, {}}, c.focus, c.first, c.end);
    const Point3 origin = towards(c.probe.positions[c.first], c.probe.positions[c.end - 1], 0.5);
    std::mt19937 random(1);
    Firing noisy = firing;
    Firing quantised = firing;
    Firing padded = firing;
    for (double& t : noisy) t += 4e-8 * (static_cast<double>(random() % 101) / 100 - 0.5);
    for (double& t : quantised) t = 5e-8 * std::rint(t / 5e-8);
    for (double& t : padded) t = std::isnan(t) ? 0 : t;
    for (const double share : {0.6, 1.75}) {
      for (const Firing& stated : {firing, noisy, quantised, padded}) {
        EXPECT_NEAR(range_error(c.probe, firing, stated, origin, towards(origin, c.focus, share)),
                    0, 7e-5)
            << c.name << " at " << share;
      }
    }
  }
}

TEST(FocusedWaves, AMatrixArrayMayFocusOnALine) {
  const Probe probe = matrix_probe(16);
  const Firing row = focusing({Probe::linear(16, 3e-4), {}, {}}, {0, 0, 4e-3}, 0, 16);
  Firing firing(256);
  for (int e = 0; e < 256; ++e) firing[e] = row[e % 16];
  EXPECT_NEAR(range_error(probe, firing, firing, {0, 1e-3, 0}, {0, 1e-3, 9e-3}), 0, 7e-5);
}

/// Each pixel's weight, from one element's record of ones.
Records weights_of(const Probe& probe, const Wave& wave, const Matrix<double>& pixels) {
  const Scan scan{{probe, {wave}, {20e6, 5e6}, 2000}, pixels};
  return scan.image(Records::from(2000, scan.channels(), [](int, int e) { return e == 0; }),
                    Form::rf_to_real);
}

TEST(FocusedWaves, ServeAnHourglassWithAWaist) {
  const Probe probe = Probe::linear(32, 3e-4);
  const Point3 focus{0, 0, 0.02};
  const double main_lobe = 1540 / 5e6 * 0.02 / 9.6e-3;
  for (const Wave& wave : {Wave::focused(focus, {}, 9.6e-3),
                           Wave::element_delays(focusing({probe, {}, {}}, focus, 0, 32))}) {
    for (const double z : {5e-3, 0.02, 0.04}) {
      const double half = std::max(4.8e-3 * std::abs(z / 0.02 - 1), main_lobe / 2);
      const Records weights = weights_of(probe, wave, pixel_grid({0, 2.5 * half, 26}, {z, z, 1}));
      EXPECT_NEAR(weights(10).real(), 1, 1e-12) << z;
      EXPECT_EQ(weights(25), 0.0) << z;
      for (int p = 1; p < 26; ++p) EXPECT_LE(std::abs(weights(p) - weights(p - 1)), 0.21) << z;
    }
  }
}

TEST(FocusedWaves, AreBoundedInElevationOnlyByAMatrixArray) {
  const auto pixel = Matrix<double>::from(1, 3, [](int, int d) { return 3e-3 * d; });
  const Wave wave = Wave::focused({0, 0, 6e-3}, {}, 4e-3);
  EXPECT_EQ(weights_of(Probe::linear(12, 3e-4), wave, pixel)(0), 1.0);
  EXPECT_EQ(weights_of(matrix_probe(12), wave, pixel)(0), 0.0);
}

TEST(FocusedWaves, RoundedDelaysOfOtherWavesAreNoFocus) {
  const Probe probe = Probe::linear(32, 3e-4);
  const auto beside = pixel_grid({0.03, 0.03, 1}, {0.01, 0.01, 1});
  for (const double step : {1e-9, 3e-9, 4e-8}) {
    for (const double bend : {0.0, 1e-9}) {
      Firing firing(32);
      for (int e = 0; e < 32; ++e) firing[e] = 5e-8 * std::rint((e * step + e * e * bend) / 5e-8);
      EXPECT_EQ(weights_of(probe, Wave::element_delays(firing), beside)(0), 1.0) << step;
    }
  }
}

TEST(FocusedWaves, DelaysOfTwoFociAreUncertain) {
  Scan scan{gated(Probe::linear(64, 3e-4), 0.012), pixel_grid({4e-3, 4e-3, 1}, {0.012, 0.012, 1})};
  Firing firing = focusing(scan.acquisition, {-5e-3, 0, 8e-3}, 0, 32);
  scan.acquisition.waves = {Wave::element_delays(firing)};
  EXPECT_THAT(scan.verdict().reason, testing::HasSubstr("outside every focused beam"));
  std::copy_n(firing.begin(), 32, firing.rbegin());
  scan.acquisition.waves = {Wave::element_delays(firing)};
  EXPECT_EQ(scan.verdict().level, Verdict::Level::uncertain);
}

/// Apertures of 16 elements that walk along a probe, with their foci at 10 mm.
struct Lines {
  Scan scan;
  std::vector<Firing> firings;

  Lines(int elements, int step, double depth)
      : scan{gated(Probe::linear(elements, 3e-4), depth), {}, {}} {
    for (int first = 0; first + 16 <= elements; first += step) {
      const double x = scan.acquisition.probe.positions[first][0] + 7.5 * 3e-4;
      scan.acquisition.waves.push_back(Wave::focused({x, 0, 0.01}, {x, 0, 0}, 16 * 3e-4));
      firings.push_back(focusing(scan.acquisition, {x, 0, 0.01}, first, first + 16));
    }
  }
};

TEST(FocusedWaves, CompoundWithoutStripesOrABrightFocalBand) {
  std::vector<double> levels;
  for (const double z : {6e-3, 0.01, 0.015}) {
    for (const double x : {0.0, 1.5e-4, 3e-4}) {
      Lines lines(40, 2, z);
      lines.scan.settings.f_number = 0;
      lines.scan.pixels = pixel_grid({x, x, 1}, {z, z, 1});
      const Records iq = huygens_iq(lines.scan.acquisition, lines.firings, {{{x, 0, z}}});
      // A line array's waves weaken with the root of the distance, which the echoes leave out.
      levels.push_back(20 * std::log10(std::abs(lines.scan.image(iq)(0)) / std::sqrt(z)));
    }
  }
  const auto [least, most] = std::minmax_element(levels.begin(), levels.end());
  EXPECT_LE(*most - *least, 2) << testing::PrintToString(levels);
}

TEST(FocusedWaves, CompoundedLinesKeepACystAsDarkAsLineByLine) {
  Lines lines(36, 2, 0.01);
  const auto random = random_matrix<double>(160, 3, 3, -1, 1);
  std::vector<Scatterer> tissue;
  for (int i = 0; i < random.rows; ++i) {
    const Point3 x{4e-3 * random(i, 0), 0, 0.01 + 2e-3 * random(i, 1)};
    if (separation(x, {0, 0, 0.01}) > 1.6e-3) tissue.push_back({x, random(i, 2)});
  }
  Scan& scan = lines.scan;
  const Records iq = huygens_iq(scan.acquisition, lines.firings, tissue);
  const Steps x{-3e-3, 3e-3, 11};
  const Steps z{8.5e-3, 11.5e-3, 21};
  scan.pixels = pixel_grid(x, z);
  Records by_line(scan.pixels.rows, 1);
  for (int v = 0; v < x.count; ++v) {
    Scan one = scan;
    one.acquisition.waves = {scan.acquisition.waves[v]};
    one.pixels = pixel_grid({x[v], x[v], 1}, z);
    const Records line = one.image(iq.column_range(36 * v, 36));
    for (int j = 0; j < z.count; ++j) by_line(j * x.count + v) = line(j);
  }
  const auto contrast = [&](const Records& image) {
    double inside = 0;
    double outside = 0;
    for (int p = 0; p < image.rows; ++p) {
      const double r = separation(scan.pixel(p), {0, 0, 0.01});
      inside += r < 9e-4 ? std::abs(image(p)) : 0;
      outside += r > 2e-3 ? std::abs(image(p)) : 0;
    }
    return 20 * std::log10(inside / outside);
  };
  EXPECT_LE(contrast(scan.image(iq)), contrast(by_line) + 3);
}

}  // namespace
}  // namespace pairfold::test
