#include "imaging.hpp"

namespace pairfold::test {
namespace {

using reference::turned;
using testing::HasSubstr;

/// With a greatest speed of 0.385 m/s.
Acquisition flow_scan() {
  Acquisition scan{Probe::linear(32, 3e-4), {Wave::plane()}, {20e6, 5e6, 1e-5}, 160};
  scan.frame_rate = 5000;
  return scan;
}

struct Maps {
  Matrix<double> velocity;
  Matrix<double> power;
};

template <class Real = double>
Maps flow_in(const Records& frames, const DopplerOptions& options = {},
             const Acquisition& scan = flow_scan()) {
  const auto values = flat_copy<Complex<Real>>(frames);
  const auto velocity = poisoned<Kokkos::View<Real*>>(frames.rows);
  const auto power = poisoned<Kokkos::View<Real*>>(frames.rows);
  doppler(Device{},
          Span<const Complex<Real>, 2>(values.data(), {frames.rows, frames.columns},
                                       {1, frames.rows}, Span(values).reach()),
          scan, velocity, power, options);
  return {Matrix<double>(download(velocity)), Matrix<double>(download(power))};
}

DopplerOptions filtered(ClutterFilter filter, std::optional<int> rank = {}) {
  DopplerOptions options;
  options.clutter_filter = filter;
  options.clutter_rank = rank;
  return options;
}

void expect_same(const Maps& found, const Maps& expected, double limit) {
  EXPECT_LE(error_over_peak(found.velocity, expected.velocity), limit);
  EXPECT_LE(error_over_peak(found.power, expected.power), limit);
}

Records noise_of(int pixels, int frames, int seed = 1) {
  return Records(reference::random_complex_matrix<float>(pixels, frames, seed));
}

TEST(Doppler, GivesTheSpeedAndPowerOfATone) {
  const auto speed = [](int p) { return 0.0037 * (p - 50); };
  // Coming closer by d shortens the round trip by 2 d, which advances the phase.
  const Records tones = Records::from(101, 7, [&](int p, int f) {
    return (p + 1.0) * turned(2 * speed(p) * f / 5000 * 5e6 / 1540);
  });
  const Maps expected{Matrix<double>::from(101, 1, [&](int p, int) { return speed(p); }),
                      Matrix<double>::from(101, 1, [](int p, int) { return (p + 1) * (p + 1); })};
  DopplerOptions options = filtered(ClutterFilter::none);
  expect_same(flow_in(tones, options), expected, 1e-12);
  options.lag = 2;
  expect_same(flow_in<float>(tones, options), expected, 1e-5);
  EXPECT_DOUBLE_EQ(nyquist_velocity(flow_scan()), 0.385);

  const Records faint = Records::from(101, 7, [&](int p, int f) { return 1e-26 * tones(p, f); });
  EXPECT_LE(error_over_peak(flow_in<float>(faint, options).velocity, expected.velocity), 1e-5);
}

TEST(Doppler, ThePolynomialFilterLeavesExactlyWhatNoPolynomialFits) {
  for (const int frames : {4, 13, 50}) {
    const int rank = frames == 4 ? 2 : 3;
    // Differences of order `rank` are blind to those polynomials, so their weights are all that
    // stays.
    Records blood = noise_of(4200 / rank / rank * 4, frames - rank);
    for (int order = 0; order < rank; ++order) {
      blood = Records::from(blood.rows, blood.columns + 1, [&](int p, int f) {
        return (f < blood.columns ? blood(p, f) : 0) - (f > 0 ? blood(p, f - 1) : 0);
      });
    }
    const Records terms = noise_of(blood.rows, rank, 2);
    const Records both = Records::from(blood.rows, frames, [&](int p, int f) {
      std::complex<double> tissue = 0;
      for (int k = 0; k < terms.columns; ++k)
        tissue = tissue * (1.0 * f / frames) + 1e3 * terms(p, k);
      return blood(p, f) + tissue;
    });
    const auto given = frames == 13 ? std::optional(rank) : std::nullopt;
    expect_same(flow_in(both, filtered(ClutterFilter::polynomial, given)),
                flow_in(blood, filtered(ClutterFilter::none)), 1e-8);
  }
}

TEST(Doppler, TheSvdFilterTakesOffTheStrongestSingularVectors) {
  for (const auto& sizes : {std::array{4500, 6, 1}, {70, 37, 4}, {5, 40, 2}}) {
    const int pixels = sizes[0];
    const int frames = sizes[1];
    const int rank = sizes[2];
    // Tones are orthogonal over the pixels and over the frames, also with a phase for each frame.
    const Records twist = noise_of(1, frames);
    const auto components = [&](int first) {
      return Records::from(pixels, frames, [&](int p, int f) {
        std::complex<double> sum = 0;
        for (int k = first; k < std::min(pixels, frames); ++k) {
          sum += (1 + 300 * std::pow(0.3, k)) * turned(1.0 * k * p / pixels + 1.0 * k * f / frames);
        }
        return sum * std::polar(1.0, 0.3 * std::arg(twist(0, f)));
      });
    };
    const Maps expected = flow_in(components(rank), filtered(ClutterFilter::none));
    expect_same(flow_in(components(0), filtered(ClutterFilter::svd, rank)), expected, 1e-9);
    expect_same(flow_in<float>(components(0), filtered(ClutterFilter::svd, rank)), expected, 1e-3);
  }
  EXPECT_THAT(flow_in(Records(9, 5), filtered(ClutterFilter::svd, 2)).power.values,
              testing::Each(0.0));
}

TEST(Doppler, SmoothsTheCorrelationByAHammingWindow) {
  const Records frames = noise_of(2 * 3 * 7, 2);
  DopplerOptions options = filtered(ClutterFilter::none);
  options.smoothing = 5;
  options.grid = {2, 3, 7};
  const auto expected = Matrix<double>::from(frames.rows, 1, [&](int p, int) {
    constexpr double window[]{0.08, 0.54, 1, 0.54, 0.08};
    const auto mirrored = [](int at, int count) {
      return at < 0 ? -1 - at : std::min(at, 2 * count - 1 - at);
    };
    std::complex<double> sum = 0;
    for (int k = 0; k < 125; ++k) {
      const int q = mirrored(p / 21 + k / 25 - 2, 2) * 21 +
                    mirrored(p / 7 % 3 + k / 5 % 5 - 2, 3) * 7 + mirrored(p % 7 + k % 5 - 2, 7);
      sum += window[k / 25] * window[k / 5 % 5] * window[k % 5] * frames(q, 1) *
             std::conj(frames(q, 0));
    }
    return 0.385 * std::arg(sum) / M_PI;
  });
  EXPECT_LE(error_over_peak(flow_in(frames, options).velocity, expected), 1e-12);
}

TEST(Doppler, FindsTheSpeedsOfScatterersBesideStillTissueWithNoOptions) {
  constexpr int frames = 16;
  const Acquisition given = flow_scan();
  const Arrival arrival = [](const Point3& x) { return x[2] / 1540; };
  const Records tissue =
      reference::simulate_iq(given, arrival, {{3e-4, 0, 0.0102}, {-2e-4, 0, 0.0097}});
  for (const double speed : {-0.3, -0.1, 0.07, 0.2}) {
    Records rf(160, 32 * frames);
    for (int f = 0; f < frames; ++f) {
      const Records blood =
          reference::simulate_iq(given, arrival, {{0, 0, 0.01 - speed * (f - 7.5) / 5000}});
      const Records frame = reference::modulated(
          Records::from(160, 32, [&](int n, int e) { return blood(n, e) + 100.0 * tissue(n, e); }),
          given.sampling);
      std::copy(frame.values.begin(), frame.values.end(), rf.values.begin() + f * 160 * 32);
    }
    const Scan scan{given, pixel_grid({0, 0, 1}, {0.01, 0.01, 1}), {}, true};
    EXPECT_NEAR(flow_in<float>(scan.image(rf, Form::rf_to_complex)).velocity(0), speed,
                0.05 * std::abs(speed));
  }
}

TEST(Doppler, BadInputIsNamed) {
  const auto refused = [](int frames, const DopplerOptions& options,
                          const Acquisition& scan = flow_scan()) {
    return refusal([&] { flow_in(noise_of(6, frames), options, scan); });
  };
  EXPECT_THAT(refused(3, {}), HasSubstr("has 3 frames, but with a clutter_rank of 2 it needs 4"));
  EXPECT_THAT(refused(1025, {}), HasSubstr("at most 1024"));
  EXPECT_THAT(refused(8, filtered(ClutterFilter::svd)), HasSubstr("needs clutter_rank"));
  EXPECT_THAT(refused(8, filtered(ClutterFilter::svd, -1)), HasSubstr("clutter_rank is -1"));
  EXPECT_THAT(refused(8, {}, {}), HasSubstr("needs the acquisition's frame_rate"));
  DopplerOptions options;
  options.smoothing = 3;
  EXPECT_THAT(refused(8, options), HasSubstr("needs the extents of the grid"));
  options.smoothing = 2;
  EXPECT_THAT(refused(8, options), HasSubstr("odd"));
}

}  // namespace
}  // namespace pairfold::test
