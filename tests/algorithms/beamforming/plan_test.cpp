// Plans beside plain loops, on noise.
#include <cstdint>

#include <pairfold/upload_queue.hpp>

#include "imaging.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

constexpr double speed = 1500;
constexpr double steer = 0.2;

/// Scattered pixels, of which some lie before the record and some past it.
Scan small_scan(int channels = 21, int pixels = 70) {
  Scan scan{{Probe::linear(channels, 3e-4), {Wave::plane(steer)}, {8e6, 2.1e6, 5.3e-6}, 90, speed},
            random_matrix<double>(pixels, 3, 7, -1, 1),
            {0.8, Interpolation::linear}};
  for (int p = 0; p < pixels; ++p) {
    scan.pixels(p, 0) *= 4e-3;
    scan.pixels(p, 1) = 0;
    scan.pixels(p, 2) = 7e-3 + 6e-3 * scan.pixels(p, 2);
  }
  return scan;
}

Arrival steered(const Scan& scan) {
  return [left = scan.acquisition.probe.positions[0][0]](const Point3& x) {
    return ((x[0] - left) * std::sin(steer) + x[2] * std::cos(steer)) / speed;
  };
}

Records noise_for(const Scan& scan, int frames = 1) {
  return Records(reference::random_complex_matrix<float>(
      static_cast<int>(scan.acquisition.samples), scan.channels() * scan.waves() * frames, 5));
}

void expect_plain(Scan scan, const Arrival& arrival, int frames = 1) {
  const Records iq = noise_for(scan, frames);
  const Records rf = real_parts(iq);
  for (const Form form : {Form::iq, Form::rf_to_real}) {
    const Records& data = form == Form::iq ? iq : rf;
    Records expected(scan.pixels.rows, frames);
    for (int frame = 0; frame < frames; ++frame) {
      const Records one = scan.plain(data.column_range(frame * scan.channels(), scan.channels()),
                                     arrival, form == Form::iq);
      std::copy(one.values.begin(), one.values.end(), expected.values.begin() + frame * one.rows);
    }
    for (const bool single : {false, true}) {
      scan.single = single;
      EXPECT_LE(error_over_peak(scan.image(data, form), expected), scan.limit())
          << frames << " frames, form " << static_cast<int>(form) << ", single " << single;
    }
  }
}

TEST(BeamformingPlan, MatchesAPlainLoopForEveryInterpolationAndWindow) {
  Scan scan = small_scan();
  scan.settings.taper = 0.3;
  for (const auto rule : {Interpolation::nearest, Interpolation::linear, Interpolation::cubic}) {
    for (const Window window : {Window::boxcar, Window::hann, Window::tukey}) {
      scan.settings.interpolation = rule;
      scan.settings.window = window;
      expect_plain(scan, steered(scan), window == Window::hann ? 3 : 1);
    }
  }
}

TEST(BeamformingPlan, TakesAnyNumberOfFramesInEitherOrder) {
  Scan scan = small_scan(5, 33);
  for (const int frames : {1, 2, 3, 8, 17, 43, 65}) {
    for (const bool c_order : {false, true}) {
      scan.c_order = c_order;
      scan.settings.interpolation = c_order ? Interpolation::linear : Interpolation::cubic;
      expect_plain(scan, steered(scan), frames);
    }
  }
}

TEST(BeamformingPlan, DenseTilesThatAllElementsHearMatchAPlainLoop) {
  Scan scan = small_scan(40);
  scan.pixels = pixel_grid({-3.01e-3, 3e-3, 37}, {3.3e-3, 12.5e-3, 45});
  for (const double f_number : {0.0, 0.6}) {
    scan.settings.f_number = f_number;
    expect_plain(scan, steered(scan), f_number == 0 ? 3 : 1);
  }
}

TEST(BeamformingPlan, TakesAnySizes) {
  for (const auto& [channels, pixels] : {std::pair(1, 1), {3, 0}, {16, 32}, {17, 129}, {50, 200}}) {
    Scan scan = small_scan(channels, pixels);
    scan.settings.f_number = channels % 2 == 0 ? 2 : 0;
    expect_plain(scan, steered(scan));
  }
  for (const int samples : {0, 1, 2}) {
    Scan scan = small_scan();
    scan.acquisition.samples = samples;
    for (const auto rule : {Interpolation::cubic, Interpolation::fourier}) {
      scan.settings.interpolation = rule;
      EXPECT_THAT(scan.image(real_parts(noise_for(scan)), Form::rf_to_complex).values,
                  testing::Each(0.0));
    }
  }
  const Scan scan = small_scan();
  EXPECT_EQ(scan.image(noise_for(scan, 0)).columns, 0);
}

TEST(BeamformingPlan, TakesAnyElementsAndPixelsInThreeDimensions) {
  Scan scan = small_scan(37, 150);
  const auto random = random_matrix<double>(150, 6, 9, -1, 1);
  Probe& probe = scan.acquisition.probe;
  for (int e = 0; e < 37; ++e) {
    probe.positions[e] = {3e-3 * random(e, 0), 3e-3 * random(e, 1), 5e-4 * random(e, 2)};
    probe.normals.push_back({random(e, 3), random(e, 4), 2});
  }
  for (int p = 0; p < 150; ++p) scan.pixels(p, 1) = 3e-3 * random(p, 5);
  scan.settings.window = Window::tukey;

  const Point3 source{1e-3, -2e-3, -5e-3};
  double nearest = inf;
  for (const Point3& x : probe.positions) nearest = std::min(nearest, separation(x, source));
  scan.acquisition.waves = {Wave::diverging(source)};
  scan.acquisition.waves[0].delay = 1e-6;
  expect_plain(scan,
               [&](const Point3& x) { return 1e-6 + (separation(x, source) - nearest) / speed; });

  const Arrival crooked = [](const Point3& x) { return (x[2] + 100 * x[0] * x[1]) / speed; };
  std::vector<double> times(150);
  for (int p = 0; p < 150; ++p) times[p] = crooked(scan.pixel(p));
  scan.acquisition.waves = {Wave::arrival_times(times)};
  expect_plain(scan, crooked);
}

TEST(BeamformingPlan, ElementDelaysGiveTheFirstArrivalFromTheElementsThatFire) {
  Scan scan = small_scan(20);
  scan.pixels = pixel_grid({-5.1e-3, 5e-3, 40}, {2.03e-3, 12e-3, 30});
  const auto delay_at = [](double place) { return 1e-6 - 1e-9 * std::pow(place - 8, 3); };
  std::vector<double> delays(20, nan);
  for (const int e : {0, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}) delays[e] = delay_at(e);
  scan.acquisition.waves = {Wave::element_delays(delays)};
  expect_plain(scan, [&](const Point3& x) {
    const auto from = [&](double place) {
      return delay_at(place) + separation(x, {(place - 9.5) * 3e-4, 0, 0}) / speed;
    };
    double first = from(0);
    for (int q = 0; q < 40; ++q) first = std::min(first, from(4 + 9.0 * q / 39));
    return first;
  });
}

TEST(BeamformingPlan, CompoundsWavesCoherently) {
  Scan all = small_scan();
  all.acquisition.waves = {Wave::plane(-0.1), Wave::diverging({0, 0, -4e-3}), Wave::plane(0.3)};
  all.c_order = true;
  const Records data = noise_for(all, 2);
  for (const auto rule : {Interpolation::linear, Interpolation::fourier}) {
    all.settings.interpolation = rule;
    Records expected(all.pixels.rows, 2);
    for (int part = 0; part < 6; ++part) {
      Scan one = all;
      one.acquisition.waves = {all.acquisition.waves[part % 3]};
      const Records image = one.image(data.column_range(21 * part, 21));
      for (int p = 0; p < image.rows; ++p) expected(p, part / 3) += image(p);
    }
    EXPECT_LE(error_over_peak(all.image(data), expected), 1e-13);
  }
}

Records plain_fourier(const Scan& scan, const Records& data, int first, int last, bool iq) {
  const double count = data.rows;
  const Records spectra = Records::from(last - first + 1, data.columns, [&](int k, int e) {
    std::complex<double> sum = 0;
    for (int n = 0; n < data.rows; ++n)
      sum += data(n, e) * reference::turned(-(first + k) * n / count);
    return sum * ((iq ? 1 : 2) / count);
  });
  const auto read = [&](int e, double u) {
    std::complex<double> sum = 0;
    for (int k = first; k <= last; ++k)
      sum += spectra(k - first, e) * reference::turned(k * u / count);
    return sum;
  };
  return reference::beamform(scan.acquisition, steered(scan), scan.pixels, scan.settings, iq, read);
}

TEST(BeamformingPlan, TheFourierSumTakesEachBinAtItsTrueFrequency) {
  struct Case {
    Form form;
    int samples;
    double centre;
    std::optional<Band> band;
    int first, last;
  };
  for (const Case& c : {Case{Form::rf_to_complex, 80, 2e6, {}, 1, 39},
                        {Form::rf_to_real, 81, 2e6, {}, 1, 40},
                        {Form::rf_to_complex, 80, 6e6, {}, 41, 79},
                        {Form::rf_to_complex, 80, 0, Band{9e6, 10.05e6}, 90, 100},
                        {Form::iq, 80, 5e6, {}, -40, 39},
                        {Form::iq, 80, 5e6, Band{4.5e6, 7e6}, -5, 20}}) {
    Scan scan = small_scan(6, 40);
    scan.acquisition.samples = c.samples;
    scan.acquisition.sampling.centre_frequency = c.centre;
    scan.settings = {0.8, Interpolation::fourier, Window::hann, 0, c.band};
    const Records data = c.form == Form::iq ? noise_for(scan) : real_parts(noise_for(scan));
    Records expected = plain_fourier(scan, data, c.first, c.last, c.form == Form::iq);
    if (c.form == Form::rf_to_real) expected = real_parts(expected);
    for (const double tolerance : {0.0, 1e-2, 1e-3, 1e-7}) {
      scan.settings.tolerance = tolerance;
      scan.single = tolerance == 1e-3;
      EXPECT_LE(error_over_peak(scan.image(data, c.form), expected), std::max(tolerance, 1e-12))
          << "bins " << c.first << " to " << c.last;
    }
  }
}

TEST(BeamformingPlan, TakesIntegersAndLeavesOutAxes) {
  Scan scan = small_scan(4, 9);
  const Records rf =
      Records::from(90, 8, [](int n, int e) { return (n * 131 + e * 977) % 401 - 200; });
  const auto values = flat_copy<std::int16_t>(rf);
  constexpr Reach reach = Reach::of<Device::memory_space>();
  const Span<std::int16_t, 3> data(values.data(), {90, 4, 2}, {1, 90, 360}, reach);
  const Kokkos::View<Complex<double>**> frames("frames", 9, 2);
  BeamformingPlan(Device{}, scan.acquisition, span_of(scan.pixels), scan.settings)
      .beamform(data, frames);
  // The offset of a record is rounded in a way that depends on its layout.
  EXPECT_LE(error_over_peak(download(frames), scan.image(rf, Form::rf_to_complex)), 1e-14);

  scan.acquisition.waves.push_back(Wave::plane());
  const Kokkos::View<double*> compound("compound", 9);
  BeamformingPlan(Device{}, scan.acquisition, span_of(scan.pixels), scan.settings)
      .beamform(data, compound);
  EXPECT_EQ(error_over_peak(download(compound), scan.image(rf, Form::rf_to_real)), 0);
}

TEST(BeamformingPlan, LongRecordsGoInPassesOfBoundedMemory) {
  constexpr int frames = 13;
  Scan scan = small_scan(4, 9);
  scan.acquisition.samples = 200'000;
  const auto values = Records::from(200'000 + frames, 1, [](int n, int) { return n * 131 % 401; });
  const auto shifted = flat_copy<std::int16_t>(values);
  // Every channel has the same record, which each frame starts one sample later.
  const Span<std::int16_t, 3> rf(shifted.data(), {200'000, 4, frames}, {1, 0, 1},
                                 Span(shifted).reach());
  const Kokkos::View<double**> image("image", 9, frames);
  Workspace workspace;
  SolverOptions options;
  options.workspace = &workspace;
  BeamformingPlan(Device{}, scan.acquisition, span_of(scan.pixels), scan.settings)
      .beamform(rf, image, options);
  EXPECT_LE(workspace.bytes(), 65 << 20);
  const auto last = Records::from(200, 4, [&](int n, int) { return values(n + frames - 1); });
  EXPECT_LE(error_over_peak(download(image).column_range(frames - 1, 1),
                            scan.plain(last, steered(scan), false)),
            1e-12);
}

TEST(BeamformingPlan, TakesAStreamOfHostFramesThroughAnUploadQueue) {
  const Scan scan = small_scan();
  const Records all = noise_for(scan, 5);
  BeamformingPlan plan(Device{}, scan.acquisition, span_of(scan.pixels), scan.settings);
  const Kokkos::View<Complex<double>**> images("images", scan.pixels.rows, 5);
  const Kokkos::View<Complex<double>**, Kokkos::LayoutLeft, Kokkos::HostSpace> frame("frame", 90,
                                                                                     21);
  UploadQueue queue(Device{});
  for (int f = 0; f < 5; ++f) {
    // The one host array is overwritten as soon as it has been sent.
    std::copy_n(all.values.begin() + f * frame.size(), frame.size(), frame.data());
    plan.beamform(queue.upload(frame), Span(images).layer(1, f));
  }
  EXPECT_LE(error_over_peak(download(images), scan.image(all)), 1e-13);
  EXPECT_THAT(refusal([&] { queue.upload(Span(frame).slice(0, 0, 9)); }), HasSubstr("no gaps"));
}

TEST(BeamformingPlan, AnElementOutsideTheApertureIsNeverRead) {
  Scan scan = small_scan();
  scan.pixels = pixel_grid({-3e-3, 3e-3, 9}, {5e-3, 6e-3, 3});
  Records data = noise_for(scan);
  for (int n = 0; n < data.rows; ++n) data(n, 0) = nan;
  const Records image = scan.image(data);
  for (int p = 0; p < image.rows; ++p) {
    const double weight =
        reference::aperture_weight(scan.acquisition.probe, 0, scan.pixel(p), scan.settings);
    EXPECT_EQ(std::isnan(image(p).real()), weight > 0) << p;
  }
}

TEST(BeamformingPlan, BadInputIsNamed) {
  const std::vector<std::pair<void (*)(Scan&), const char*>> cases{
      {[](Scan& s) { s.acquisition.samples = 91; },
       "pairfold::beamform: data has shape 90 x 21 x 1 x 1 but must have shape 91 x 21 x 1 x N"},
      {[](Scan& s) { s.acquisition.samples = std::int64_t{1} << 40; }, "the number of samples is"},
      {[](Scan& s) { s.acquisition.sound_speed = 0; }, "sound_speed is 0 but must be above 0"},
      {[](Scan& s) { s.acquisition.sampling.sampling_frequency = nan; }, "sampling_frequency is"},
      {[](Scan& s) { s.acquisition.sampling.centre_frequency = 4e6; },
       "folds the RF's band onto itself at 4e+06 Hz"},
      {[](Scan& s) { s.acquisition.sampling.bandwidth = 9e6; }, "but it is 9e+06 Hz"},
      {[](Scan& s) { s.acquisition.sampling.centre_frequency = 0; }, "centre_frequency is 0"},
      {[](Scan& s) { s.acquisition.probe.element_width = -1; }, "probe.element_width is -1"},
      {[](Scan& s) { s.settings.f_number = -2; }, "f_number is -2"},
      {[](Scan& s) { s.settings.tolerance = 1e-3; }, "a tolerance needs the Fourier sum"},
      {[](Scan& s) {
         s.acquisition.waves[0] = Wave::focused({0, 0, -0.01}, {}, 0.01);
       },
       "has its focus behind the probe"},
      {[](Scan& s) {
         s.acquisition.waves[0] = Wave::element_delays(std::vector(21, 0.0));
         s.acquisition.waves[0].times[3] = 0.4;
       },
       "they must be in seconds"},
      {[](Scan& s) { s.acquisition.probe.normals.resize(2); }, "probe.normals has 2 values"},
      {[](Scan& s) { s.acquisition.probe.normals.resize(21); }, "probe.normals[0] is no direction"},
      {[](Scan& s) { s.acquisition.probe.positions[3][1] = inf; },
       "probe.positions[3] is not finite"},
      {[](Scan& s) { s.acquisition.waves[0] = Wave::element_delays({0}); }, "one for each element"},
      {[](Scan& s) { s.acquisition.waves[0] = Wave::element_delays(std::vector(21, nan)); },
       "waves[0] fires no element"},
      {[](Scan& s) { s.acquisition.waves[0] = Wave::arrival_times({0}); }, "one for each pixel"},
      {[](Scan& s) {
         s.acquisition.waves[0] = Wave::focused({0, 0, 1}, {}, 0);
       },
       "f_number is inf"},
      {[](Scan& s) { s.pixels(5, 2) = nan; }, "pixels[5] is not finite"},
      {[](Scan& s) { s.pixels = Matrix<double>(2, 4); }, "pixels has shape 2 x 4"},
      {[](Scan& s) {
         s.settings = {0, Interpolation::linear, Window::hann};
       },
       "Hann or Tukey"},
      {[](Scan& s) {
         s.settings.band = {1e6, 2e6};
       },
       "a band needs the Fourier sum"},
      {[](Scan& s) {
         s.settings = {0, Interpolation::fourier, {}, 0, Band{3e6, 5e6}};
       },
       "folds over"},
      {[](Scan& s) {
         s.settings = {0, Interpolation::fourier, {}, 0, Band{3, 5}};
       },
       "holds none"}};
  for (const auto& [change, message] : cases) {
    Scan scan = small_scan();
    const Records data = noise_for(scan);
    change(scan);
    EXPECT_THAT(refusal([&] { scan.image(data, Form::rf_to_complex); }), HasSubstr(message));
  }
  const Scan scan = small_scan();
  EXPECT_THAT(refusal([&] { scan.run<Complex<float>, float>(noise_for(scan)); }),
              HasSubstr("IQ data needs a complex image"));
  EXPECT_THAT(refusal([] { Wave::plane(10); }), HasSubstr("must be in radians"));
  EXPECT_THAT(refusal([] { Probe::convex(100, 1, 2); }), HasSubstr("radius is 2"));
}

}  // namespace
}  // namespace pairfold::test
