// Demodulation, envelope and log compression.
#include "imaging.hpp"

namespace pairfold::test {
namespace {

template <class Real>
class BMode : public testing::Test {};
TYPED_TEST_SUITE(BMode, Reals, );

// Each frame is a tone at its own distance from the carrier.
TYPED_TEST(BMode, DemodulationHasTheGainOfButterworthsFilterSquared) {
  using Real = TypeParam;
  constexpr int samples = 1500;
  constexpr int frames = 67;
  const Sampling sampling{1, 0.25, 0.3, 0.05};
  const auto offset = [](int frame) { return 1e-3 * (frame - 33); };
  const auto rf = upload(Matrix<Real>::from(samples, frames, [&](int n, int frame) {
    return std::cos(2 * pi * (0.25 + offset(frame)) * (n + 0.3));
  }));
  const auto iq = poisoned<Kokkos::View<Complex<Real>***>>(samples, 1, frames);
  demodulate(Device{}, Span<Real, 3>(rf.data(), {samples, 1, frames}, Span(rf).reach()), sampling,
             iq);
  const auto expected = Records::from(samples, frames, [&](int n, int frame) {
    const double ratio = std::tan(pi * offset(frame)) / std::tan(pi * 0.025);
    return reference::turned(offset(frame) * (n + 0.3)) / (1 + std::pow(ratio, 10));
  });
  EXPECT_LE(
      error_over_peak(download(iq).block(700, 100, 0, frames), expected.block(700, 100, 0, frames)),
      sizeof(Real) == 4 ? 1e-5 : 1e-10);
}

TYPED_TEST(BMode, TheEnvelopeNeitherOverflowsNorUnderflows) {
  using Real = TypeParam;
  const double large = std::numeric_limits<Real>::max() / 8;
  const std::vector<double> scales{0, 1, large, 1 / large};
  const auto image = upload(Matrix<std::complex<Real>>::from(
      4, 2, [&](int p, int frame) { return scales[p] * std::complex(-3.0, 4.0 * frame); }));
  const auto amplitude = poisoned<Kokkos::View<Real**, Kokkos::LayoutLeft>>(4, 2);
  envelope(Device{}, image, amplitude);
  const auto found = download(amplitude);
  for (int p = 0; p < 4; ++p) {
    EXPECT_NEAR(found(p, 0), 3 * scales[p], 1e-6 * scales[p]);
    EXPECT_NEAR(found(p, 1), 5 * scales[p], 1e-6 * scales[p]);
  }
}

TYPED_TEST(BMode, CompressionIsInDecibelsBelowEachFramesPeakOrAReference) {
  using Real = TypeParam;
  auto amplitude = Matrix<Real>::from(
      101, 3, [](int p, int frame) { return 7 * frame * std::pow(10, (p - 100) / 20.0); });
  const auto levels = upload(amplitude);
  log_compress(Device{}, levels, levels, {{}, 50});
  const auto own_peak = Matrix<double>::from(
      101, 3, [](int p, int frame) { return frame == 0 ? -50 : std::max(p - 100, -50); });
  EXPECT_LE(error_over_peak(download(levels), own_peak), 1e-6);

  const auto one = upload_column(amplitude.column_range(1, 1));
  log_compress(Device{}, one, one, {{}, 50, 0.7});
  const auto fixed =
      Matrix<double>::from(101, 1, [](int p, int) { return std::clamp(p - 80, -50, 0); });
  EXPECT_LE(error_over_peak(download(one), fixed), 1e-6);
}

TEST(BMode, BadInputIsNamed) {
  using testing::HasSubstr;
  const auto rf = poisoned<Kokkos::View<float**>>(9, 2);
  const Kokkos::View<Complex<float>**> iq("iq", 9, 2);
  const Kokkos::View<float*> column("column", 9);
  CompressionOptions checked;
  checked.check_finite = true;
  EXPECT_THAT(refusal([&] {
                demodulate(Device{}, rf, {4, 1}, iq, {{}, 2});
              }),
              HasSubstr("iq has shape 9 x 2 x 1 but must have shape 5 x 2 x 1"));
  EXPECT_THAT(refusal([&] {
                demodulate(Device{}, rf, {4, 1}, iq, {{}, 0});
              }),
              HasSubstr("decimation is 0"));
  EXPECT_THAT(refusal([&] { demodulate(Device{}, iq, {4, 1}, iq); }), HasSubstr("rf is complex"));
  EXPECT_THAT(refusal([&] { envelope(Device{}, iq, column); }),
              HasSubstr("amplitude has shape 9 x 1"));
  EXPECT_THAT(refusal([&] {
                log_compress(Device{}, rf, rf, {{}, 0});
              }),
              HasSubstr("dynamic_range is 0"));
  EXPECT_THAT(refusal([&] { log_compress(Device{}, rf, rf, checked); }),
              HasSubstr("amplitude(0, 0) is not finite"));
}

}  // namespace
}  // namespace pairfold::test
