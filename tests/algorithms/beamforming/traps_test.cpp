// Mistakes that users of other beamformers report, on echoes whose image is known.
#include "imaging.hpp"

namespace pairfold::test {
namespace {

constexpr Point3 wire{1e-3, 0, 12e-3};
constexpr int wire_pixel = 15 * 31 + 15;

/// A plane wave, and a grid about the wire. The record starts 0.37 of a period after a whole one.
Scan wire_scan() {
  return {
      {Probe::linear(32, 3e-4), {Wave::plane()}, {20e6, 5e6, 50.37 / 5e6}, 200, 1540},
      pixel_grid({wire[0] - 15e-4, wire[0] + 15e-4, 31}, {wire[2] - 75e-5, wire[2] + 75e-5, 31}),
      {0, Interpolation::cubic}};
}

double straight_down(const Point3& x) { return x[2] / 1540; }

Records wire_echoes(const Scan& scan, const Arrival& arrival = straight_down) {
  return reference::simulate_iq(scan.acquisition, arrival, {wire});
}

/// All 32 echoes add up there, with a phase of 0.
void expect_focus(const Records& image, double within = 0.01) {
  EXPECT_EQ(brightest(image), wire_pixel);
  EXPECT_LE(std::abs(image(wire_pixel) / 32.0 - 1.0), within);
}

TEST(BeamformingTraps, TheRotationHasTheRightSignAndIncludesTheStartTime) {
  Scan scan = wire_scan();
  const Records iq = wire_echoes(scan);
  const Records rf = reference::modulated(iq, scan.acquisition.sampling);
  for (const auto rule : {Interpolation::cubic, Interpolation::fourier}) {
    scan.settings.interpolation = rule;
    expect_focus(scan.image(iq), 1e-3);
    expect_focus(scan.image(rf, Form::rf_to_complex), 1e-3);
  }
  EXPECT_LE(error_over_peak(scan.image(rf, Form::rf_to_complex), scan.image(iq)), 1e-6);
}

TEST(BeamformingTraps, APulseOrLensDelayIsTakenOff) {
  Scan scan = wire_scan();
  scan.acquisition.pulse_delay = 0.65e-6;
  const Records iq = wire_echoes(scan);
  expect_focus(scan.image(iq));
  scan.acquisition.pulse_delay = 0;
  EXPECT_EQ(brightest(scan.image(iq)), wire_pixel + 10 * 31);  // c 0.65 us / 2 deeper
}

/// A record that holds its own time shows when the wave arrives.
std::vector<double> arrivals_of(const Wave& wave, const Matrix<double>& pixels) {
  const Scan scan{{Probe::linear(3, 5e-3), {wave}, {1e6}, 100, 1540}, pixels};
  const Records clock = Records::from(100, 3, [](int n, int e) { return e == 1 ? 1e-6 * n : 0; });
  const Records image = scan.image(clock, Form::rf_to_real);
  std::vector<double> times(image.rows);
  for (int p = 0; p < image.rows; ++p)
    times[p] = image(p).real() - separation(scan.pixel(p), {}) / 1540;
  return times;
}

TEST(BeamformingTraps, AFocusedWaveDoesNotJumpAtItsFocalDepth) {
  const Point3 focus{0, 0, 0.02};
  const Wave wave = Wave::focused(focus, {}, 0.01);
  const double at_focus = separation(focus, {5e-3, 0, 0}) / 1540;
  for (const double x : {0.0, 1e-3, 4e-3}) {
    const std::vector<double> times = arrivals_of(wave, pixel_grid({x, x, 1}, {2e-3, 0.04, 381}));
    for (int p = 1; p < 381; ++p) EXPECT_NEAR((times[p] - times[p - 1]) * 1540, 1e-4, 4e-6) << p;
    EXPECT_NEAR(times[0], at_focus - separation(focus, {x, 0, 2e-3}) / 1540, 1e-15);
    EXPECT_NEAR(times[180], at_focus, 1e-15);
    EXPECT_NEAR(times[380], at_focus + separation(focus, {x, 0, 0.04}) / 1540, 1e-15);
  }
}

TEST(BeamformingTraps, AFocusedWavesClockStartsAtItsOwnFirstElement) {
  const Point3 focus{0.012, 0, 0.04};
  const auto pixel = Matrix<double>::from(1, 3, [&](int, int d) { return focus[d]; });
  const Records ramps = Records::from(200, 128, [](int n, int) { return n; });
  for (const Probe& probe : {Probe::linear(128, 3e-4), Probe::convex(128, 3e-4, 0.05)}) {
    double longest = 0;
    for (int e = 24; e <= 56; ++e)
      longest = std::max(longest, separation(probe.positions[e], focus));
    const auto image_of = [&](const Wave& wave) {
      return Scan{{probe, {wave}, {1e6}, 200}, pixel}.image(ramps, Form::rf_to_real)(0).real();
    };
    EXPECT_NEAR(image_of(Wave::focused(focus, probe.positions[40], 33 * 3e-4)),
                image_of(Wave::arrival_times({longest / 1540})), 1e-8);
  }
}

TEST(BeamformingTraps, TheApertureOfACurvedArrayFollowsItsNormals) {
  constexpr double radius = 0.01;
  const Probe probe = Probe::convex(65, 3e-4, radius);
  EXPECT_NEAR(separation(probe.positions[7], probe.positions[8]), 3e-4, 1e-15);
  EXPECT_NEAR(probe.positions[0][2], 0, 1e-15);
  // By symmetry, as many elements hear a pixel on any element's normal.
  const auto pixels = Matrix<double>::from(3, 3, [&](int p, int d) {
    return probe.positions[12 + 20 * p][d] + 0.01 * probe.normals[12 + 20 * p][d];
  });
  const Scan scan{
      {probe, {Wave::diverging({0, 0, -0.01})}, {1e6}, 100}, pixels, {2, Interpolation::linear}};
  const Records counts =
      scan.image(Records::from(100, 65, [](int, int) { return 1; }), Form::rf_to_real);
  EXPECT_THAT(counts.values, testing::Each(9.0));
}

TEST(BeamformingTraps, NothingIsNanAtZeroDepthOrOnAnElement) {
  Scan scan{{Probe::linear(5, 0.5), {Wave::plane()}, {8, 1}, 40, 1},
            pixel_grid({-1, 1, 9}, {0, 0, 1})};
  const Records ones = Records::from(40, 5, [](int, int) { return 1; });
  for (const Wave& wave :
       {Wave::plane(), Wave::diverging({}), Wave::element_delays({0, 0, 0, 0, 0})}) {
    for (const Window window : {Window::boxcar, Window::hann}) {
      scan.acquisition.waves = {wave};
      scan.settings = {1, Interpolation::linear, window};
      scan.single = window == Window::hann;
      const Records image = scan.image(ones);
      for (int p = 0; p < 9; ++p) EXPECT_NEAR(std::abs(image(p)), p % 2 == 0 ? 1 : 0, 1e-6) << p;
    }
  }
}

TEST(BeamformingTraps, TheFilterDelaysNothingAtAnyDecimation) {
  const Scan scan = wire_scan();
  const Sampling& sampling = scan.acquisition.sampling;
  const Records iq = wire_echoes(scan);
  const auto rf =
      upload(Matrix<double>::from(200, 32, [rf = reference::modulated(iq, sampling)](int n, int e) {
        return rf(n, e).real();
      }));
  for (const int decimation : {1, 2, 3, 4}) {
    const Records expected = iq.every(decimation);
    const auto kept = poisoned<Kokkos::View<Complex<double>**>>(expected.rows, 32);
    demodulate(Device{}, rf, sampling, kept, {{}, decimation});
    EXPECT_LE(error_over_peak(download(kept), expected), 1e-3) << decimation;

    Scan slower = scan;
    slower.acquisition.samples = expected.rows;
    slower.acquisition.sampling.sampling_frequency /= decimation;
    expect_focus(slower.image(download(kept)), 0.02);
  }
}

TEST(BeamformingTraps, CAndFortranOrderGiveTheSameBits) {
  Scan scan = wire_scan();
  const Records data = real_parts(Records(reference::random_complex_matrix<float>(200, 96, 1)));
  for (const auto rule : {Interpolation::linear, Interpolation::fourier}) {
    scan.settings.interpolation = rule;
    scan.c_order = false;
    const Records fortran = scan.image(data, Form::rf_to_complex);
    scan.c_order = true;
    EXPECT_EQ(error_over_peak(scan.image(data, Form::rf_to_complex), fortran), 0);
  }
}

TEST(BeamformingTraps, BandpassSampledRfIsNeverInterpolatedAsItIs) {
  Scan scan = wire_scan();
  scan.acquisition.sampling.sampling_frequency = 2e7 / 3;
  const Records rf = reference::modulated(wire_echoes(scan), scan.acquisition.sampling);
  EXPECT_THAT(refusal([&] { scan.image(rf, Form::rf_to_real); }), testing::HasSubstr("bandpass"));
  expect_focus(scan.image(rf, Form::rf_to_complex), 0.02);
  scan.settings.interpolation = Interpolation::fourier;
  expect_focus(scan.image(rf, Form::rf_to_complex));
}

}  // namespace
}  // namespace pairfold::test
