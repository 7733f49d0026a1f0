#include <pairfold/beamforming.hpp>

#include <pairfold/reference/ultrasound.hpp>

#include "workload_parts.hpp"

namespace pairfold::reference {
namespace {

constexpr int image_rows = 29;
constexpr double centre_frequency = 7.6e6;
constexpr double depth = 0.03;

/// Down as a plane wave, and back to an element of a linear array. In metres and seconds.
double round_trip(double x, double z, int element) {
  constexpr double pitch = 3e-4;
  constexpr double speed = 1540;
  return (z + std::hypot(x - (element - (channel_count - 1) / 2.0) * pitch, z)) / speed;
}

template <class Real>
Workload make_beamforming(int columns) {
  using Spectra = Matrix<std::complex<Real>>;
  const int pixels = columns * image_rows;
  const auto positions = Matrix<double>::from(pixels, 2, [&](int p, int axis) {
    const int steps = axis == 0 ? p % columns - columns / 2 : p / columns - image_rows / 2;
    return axis == 0 ? 1e-4 * steps : depth + 2.5e-5 * steps;
  });
  const auto delays = Matrix<Real>::from(pixels, channel_count, [&](int p, int e) {
    return round_trip(positions(p, 0), positions(p, 1), e);
  });
  const auto frequencies = Matrix<Real>::from(
      frequency_count, 1, [](int k, int) { return 2 * centre_frequency * k / frequency_count; });
  const auto spectra = Spectra::from(frequency_count, channel_count, [&](int k, int e) {
    const double pulse = std::exp(-std::pow(3 * (frequencies(k) / centre_frequency - 1), 2));
    return phase_product(pulse / frequency_count, frequencies(k), -round_trip(0, depth, e), true);
  });
  const auto weights = Matrix<Real>::from(pixels, channel_count, [](int, int) { return 1; });
  const Kokkos::View<Complex<Real>*> image("image", pixels);

  Workload work;
  work.title = titled<Real>("Delay-and-sum", std::to_string(frequency_count) + " x " +
                                                 std::to_string(channel_count) + " x " +
                                                 std::to_string(pixels));
  work.pairs = 1.0 * frequency_count * channel_count * pixels;
  work.input_bytes =
      bytes_in<Real>(2 * channel_count * (frequency_count + pixels) + frequency_count);
  work.output_bytes = bytes_in<Real>(2 * pixels);
  work.run = [image, s = upload(spectra), f = upload_column(frequencies), tau = upload(delays),
              w = upload(weights), options = WithWorkspace<DelayAndSumOptions>{}] {
    pairfold::delay_and_sum(Device{}, s, f, tau, w, image, options);
  };
  work.run_plain = [=](Loop, int step) {
    const auto some =
        delay_and_sum(spectra, frequencies, delays.every(step), weights.every(step), 0);
    return 1.0 * some.rows / pixels;
  };
  work.error = [=] {
    constexpr int step = 37;  // shares no factor with the grid, so it samples all over the image
    return error_over_peak(
        download(image).every(step),
        delay_and_sum(Matrix<std::complex<double>>(spectra), Matrix<double>(frequencies),
                      Matrix<double>(delays.every(step)), Matrix<double>(weights.every(step)), 0));
  };
  work.error_limit = by_precision<Real>(2e-4, 1e-9);
  work.result = [=] {
    const auto values = download(image);
    return beside(positions, Matrix<double>::from(pixels, 2, [&](int p, int part) {
                    return part == 0 ? values(p).real() : values(p).imag();
                  }));
  };
  work.result_columns = {"x", "z", "real", "imaginary"};
  return work;
}

}  // namespace

Workload beamforming_workload(Precision precision, int columns) {
  return precision == Precision::float32 ? make_beamforming<float>(columns)
                                         : make_beamforming<double>(columns);
}

Workload b_mode_workload(int frames) {
  constexpr int side = 251;
  const Acquisition scan{
      Probe::linear(channel_count, 3e-4), {Wave::plane()}, {6e6, 5e6, 1e-5}, 334};
  const auto pixels = pixel_grid({-0.0125, 0.0125, side}, {0.01, 0.035, side});
  const BeamformingSettings settings{1.1, Interpolation::linear};
  const Arrival arrival = [c = scan.sound_speed](const Point3& x) { return x[2] / c; };

  std::vector<Records> records;
  const Kokkos::View<Complex<float>***, Kokkos::LayoutRight> iq("iq", scan.samples, channel_count,
                                                                frames);
  const auto host = Kokkos::create_mirror_view(iq);
  for (int frame = 0; frame < frames; ++frame) {
    records.push_back(simulate_iq(scan, arrival, {{1e-4 * frame, 0, 0.0225}}));
    for (int n = 0; n < scan.samples; ++n) {
      for (int e = 0; e < channel_count; ++e)
        host(n, e, frame) = std::complex<float>(records.back()(n, e));
    }
  }
  Kokkos::deep_copy(iq, host);
  const Kokkos::View<Complex<float>**, Kokkos::LayoutRight> image("image", pixels.rows, frames);
  const auto plain = [=](int frame, int step) {
    return beamform(scan, arrival, pixels.every(step), settings, true,
                    Interpolated{records[frame], settings.interpolation});
  };

  Workload work;
  work.title = titled<float>("B-mode", std::to_string(frames) + " frames of " + squared(side));
  for (int p = 0; p < pixels.rows; ++p) {
    for (const Point3& element : scan.probe.positions) {
      work.pairs += 2 * settings.f_number * std::abs(pixels(p, 0) - element[0]) <= pixels(p, 2);
    }
  }
  work.input_bytes = bytes_in<Complex<float>>(iq.size());
  work.output_bytes = bytes_in<Complex<float>>(image.size());
  work.run = [iq, image,
              plan = std::make_shared<BeamformingPlan>(Device{}, scan, span_of(pixels), settings)] {
    plan->beamform(iq, image);
  };
  work.run_plain = [=](Loop, int step) {
    int done = 0;
    for (int frame = 0; frame < frames; ++frame) done = plain(frame, step).rows;
    return 1.0 * done / pixels.rows;
  };
  work.error = [=] {
    constexpr int step = 4;  // which meets the middle pixel, where the first frame peaks
    return error_over_peak(download(image).column_range(0, 1).every(step), plain(0, step));
  };
  work.error_limit = 2e-4;
  work.result = [=] {
    const Kokkos::View<float**> levels("levels", pixels.rows, frames);
    envelope(Device{}, image, levels);
    log_compress(Device{}, levels, levels);
    return beside(pixels, download(levels).column_range(0, 1));
  };
  work.result_columns = {"x", "y", "z", "db"};
  return work;
}

}  // namespace pairfold::reference
