// With no settings, the image shows what is there or says why it cannot.
#include "huygens.hpp"

namespace pairfold::test {
namespace {

double f_number_of(const Acquisition& scan, const BeamformingSettings& settings = {}) {
  return BeamformingPlan(Device{}, scan, span_of(Matrix<double>(0, 3)), settings).f_number();
}

TEST(BeamformingDefaults, TheApertureEndsWhereTheElementsHear4DbLess) {
  Acquisition scan{Probe::convex(64, 3e-4, 0.04), {Wave::plane()}, {30e6, 7.5e6}, 100, 1500};
  for (const double width : {0.0, 2e-4}) {
    scan.probe.element_width = width;
    const double angle = std::atan(0.5 / f_number_of(scan));
    const double phase = pi * (width > 0 ? width : 3e-4) * std::sin(angle) / 2e-4;
    EXPECT_NEAR(20 * std::log10(std::sin(phase) / phase), -3.92, 0.01);
  }
  scan.f_number = 2;
  EXPECT_EQ(f_number_of(scan), 2);
  EXPECT_EQ(f_number_of(scan, {0}), 0);
}

TEST(BeamformingDefaults, WithoutAWavelengthOrAWidthEveryElementServes) {
  EXPECT_EQ(f_number_of({Probe::linear(8, 3e-4), {Wave::plane()}, {30e6}, 100}), 0);
  const Acquisition lone{Probe::linear(1, 3e-4), {Wave::plane()}, {30e6, 5e6}, 100};
  EXPECT_EQ(f_number_of(lone), 0);
  BeamformingSettings hann;
  hann.window = Window::hann;
  EXPECT_THAT(refusal([&] { f_number_of(lone, hann); }), testing::HasSubstr("Hann or Tukey"));
}

TEST(BeamformingDefaults, APhasedArrayKeepsItsSector) {
  const Point3 point{0.06 * std::sqrt(0.5), 0, 0.06 * std::sqrt(0.5)};
  Scan scan{{Probe::linear(64, 3e-4), {Wave::diverging({0, 0, -6e-3})}, {4e6, 2.7e6, 6e-5}, 128},
            pixel_grid({point[0], point[0], 1}, {point[2], point[2], 1}),
            {}};
  const Point3 source = scan.acquisition.waves[0].point;
  const auto arrival = [&](const Point3& x) { return (separation(x, source) - 6e-3) / 1540; };
  EXPECT_NEAR(std::abs(scan.image(reference::simulate_iq(scan.acquisition, arrival, {point}))(0)),
              64, 1);
}

/// One Gaussian pulse on each of a few channels, whose value is known at any time.
struct Pulses {
  Scan scan;
  double deviation;

  Pulses(double samples_per_period, double relative_bandwidth)
      : scan{{Probe::linear(4, 3e-4),
              {Wave::plane()},
              {5e6 * samples_per_period, 5e6, 5.03e-6},
              static_cast<int>(40 * samples_per_period)},
             pixel_grid({0, 0, 1}, {5.5e-3, 6.5e-3, 97}),
             {}},
        deviation(2.3548 / (2 * pi * relative_bandwidth * 5e6)) {}

  std::complex<double> iq_at(int e, double u) const {
    const Sampling& sampling = scan.acquisition.sampling;
    const double tau =
        (6e-3 + separation({0, 0, 6e-3}, scan.acquisition.probe.positions[e])) / 1540;
    const double late = (sampling.start_time + u / sampling.sampling_frequency - tau) / deviation;
    return std::exp(-late * late / 2) * reference::turned(-5e6 * tau);
  }
  Records iq() const {
    return Records::from(static_cast<int>(scan.acquisition.samples), 4,
                         [&](int n, int e) { return iq_at(e, n); });
  }
  Records rf(double offset = 0) const {
    Records records = reference::modulated(iq(), scan.acquisition.sampling);
    for (int e = 0; e < 4; ++e) {
      for (int n = 0; n < records.rows; ++n) records(n, e) += offset * (e + 1);
    }
    return records;
  }
  Records exact() const {
    return reference::beamform(
        scan.acquisition, [](const Point3& x) { return x[2] / 1540; }, scan.pixels, {0}, true,
        [&](int e, double u) { return iq_at(e, u); });
  }
};

TEST(BeamformingDefaults, RfIsWithin3PercentAtAnyRateWhateverItsOffset) {
  for (const auto& [rate, width] : {std::pair(0.8, 0.15),
                                    {4.0 / 3, 0.3},
                                    {3, 0.45},
                                    {4, 0.8},
                                    {7, 0.8},
                                    {11.2, 0.8},
                                    {21.5, 0.8}}) {
    Pulses pulses(rate, width);
    for (const double stated : {0.0, width * 5e6}) {
      pulses.scan.acquisition.sampling.bandwidth = stated;
      const Records rf = pulses.rf(0.05);
      EXPECT_LE(error_over_peak(pulses.scan.image(rf, Form::rf_to_complex), pulses.exact()), 0.03)
          << rate;
      EXPECT_LE(
          error_over_peak(pulses.scan.image(rf, Form::rf_to_real), real_parts(pulses.exact())),
          0.03)
          << rate;
    }
  }
}

TEST(BeamformingDefaults, IqIsWithin3PercentAtAnyRate) {
  for (const auto& [rate, width] : {std::pair(1.0, 0.45), {2, 0.9}, {3.71, 1}, {7.15, 1}}) {
    const Pulses pulses(rate, width);
    EXPECT_LE(error_over_peak(pulses.scan.image(pulses.iq()), pulses.exact()), 0.03) << rate;
  }
}

TEST(BeamformingDefaults, AnOffsetLeavesNoFloorAfterDemodulation) {
  Pulses pulses(4, 0.6);
  pulses.scan.settings.interpolation = Interpolation::linear;
  for (const double stated : {0.0, 3e6, 6e6}) {
    pulses.scan.acquisition.sampling.bandwidth = stated;
    EXPECT_LE(error_over_peak(pulses.scan.image(pulses.rf(0.05), Form::rf_to_complex),
                              pulses.scan.image(pulses.rf(), Form::rf_to_complex)),
              1e-4);
  }
}

TEST(BeamformingDefaults, AnEchoThatTheRecordCutsOffIsNoOffset) {
  const Pulses pulses(21.5, 0.8);
  const Records rf = pulses.rf();
  const auto ringing = Records::from(rf.rows, rf.columns,
                                     [&](int n, int e) { return rf(n, e) + (n < 2 ? 10.0 : 0.0); });
  EXPECT_LE(error_over_peak(pulses.scan.image(ringing, Form::rf_to_real),
                            pulses.scan.image(rf, Form::rf_to_real)),
            1e-3);
}

TEST(BeamformingDefaults, DemodulationRejectsEachRecordsOwnOffsetToItsEnds) {
  constexpr int frames = 35;
  const auto values = flat_copy<std::int16_t>(
      Records::from(3 * frames, 60, [](int record, int) { return 2048 + 7 * record; }));
  const Kokkos::View<Complex<float>***> iq("iq", 60, 3, frames);
  using Rf = Span<std::int16_t, 3>;
  for (const Rf& rf :
       {Rf(values.data(), {60, 3, frames}, Span(values).reach()),
        Rf(values.data(), {60, 3, frames}, {3 * frames, 1, 3}, Span(values).reach())}) {
    for (const double bandwidth : {0.0, 0.6}) {
      demodulate(Device{}, rf, {4, 1, 0, bandwidth}, iq);
      for (const auto value : download(iq).values) ASSERT_LE(std::abs(value), 0.01);
    }
  }
}

TEST(BeamformingDefaults, ABandThatSamplingFoldsIsRefused) {
  Pulses pulses(2.2, 0.6);
  Scan& scan = pulses.scan;
  const Records rf = pulses.rf();
  for (const double stated : {0.0, 3e6}) {
    scan.acquisition.sampling.bandwidth = stated;
    for (const auto rule :
         {Interpolation::automatic, Interpolation::linear, Interpolation::fourier}) {
      scan.settings.interpolation = rule;
      for (const Form form : {Form::rf_to_real, Form::rf_to_complex}) {
        EXPECT_THAT(refusal([&] { scan.image(rf, form); }),
                    testing::HasSubstr("folds the RF's band"));
      }
    }
    const Kokkos::View<float**> real("real", 9, 2);
    const Kokkos::View<Complex<float>**> iq("iq", 9, 2);
    EXPECT_THAT(refusal([&] { demodulate(Device{}, real, scan.acquisition.sampling, iq); }),
                testing::HasSubstr("onto itself at 5.5e+06 Hz"));
  }
  Pulses narrow(2.2, 0.08);
  narrow.scan.acquisition.sampling = {11e6, 5e6, 0, 4e5};
  narrow.scan.acquisition.samples = 180;
  EXPECT_LE(error_over_peak(narrow.scan.image(narrow.rf(), Form::rf_to_complex), narrow.exact()),
            0.03);
}

TEST(BeamformingDefaults, IqNeedsItsCentreFrequency) {
  Pulses pulses(4, 0.6);
  pulses.scan.acquisition.sampling.centre_frequency = 0;
  EXPECT_THAT(refusal([&] { pulses.scan.image(pulses.iq()); }),
              testing::HasSubstr("IQ data needs its centre_frequency"));
}

TEST(BeamformingDefaults, AnImageThatNoEchoReachesIsWrong) {
  const Scan right{{Probe::linear(17, 3e-4), {Wave::plane()}, {20e6, 5e6}, 522},
                   pixel_grid({-3e-3, 3e-3, 5}, {0, 0.016, 5}),
                   {}};
  EXPECT_TRUE(right.verdict().is_sound());
  const std::vector<std::pair<void (*)(Scan&), const char*>> cases{
      {[](Scan& s) {
         s.pixels = pixel_grid({-3, 3, 5}, {6, 16, 5});
       },
       "the records cover depths from 0 to 0.02 m, and the pixels have x from -3 to 3 m and z from "
       "6 to 16 m"},
      {[](Scan& s) {
         s.pixels = pixel_grid({-3, 3, 5}, {0, 0.016, 5});
       },
       "in most of its pixels"},
      {[](Scan& s) {
         s.pixels = pixel_grid({0, 0.1, 21}, {0.019, 0.12, 21});
       },
       "but for a corner"},
      {[](Scan& s) {
         s.pixels = pixel_grid({-1, 1, 41}, {0, 2, 201});
       },
       "no echo reaches"},
      {[](Scan& s) {
         s.pixels = pixel_grid({0, 0, 1}, {-0.01, -1e-3, 5});
       },
       "`f_number`"},
      {[](Scan& s) {
         s.acquisition.sampling = {20, 5};
       },
       "within two samples"},
      {[](Scan& s) { s.acquisition.sampling.centre_frequency = 5; }, "shorter than one period"},
      {[](Scan& s) { s.acquisition.sampling.start_time = 5; }, "depths from 3.85e+03"},
      {[](Scan& s) { s.acquisition.sound_speed = 1.54; }, "no echo reaches"}};
  for (const auto& [change, reason] : cases) {
    Scan scan = right;
    change(scan);
    const Verdict verdict = scan.verdict();
    EXPECT_EQ(verdict.level, Verdict::Level::wrong) << reason;
    EXPECT_THAT(verdict.reason, testing::HasSubstr(reason));
  }
  Scan deep = right;
  deep.pixels = pixel_grid({-0.02, 0.02, 21}, {0, 0.1, 51});
  EXPECT_TRUE(deep.verdict().is_sound()) << "a grid may reach well beyond the records";
}

}  // namespace
}  // namespace pairfold::test
