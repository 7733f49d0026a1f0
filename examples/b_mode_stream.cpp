// A stream of RF frames becomes B-mode images: three plane waves each, of a wire that sinks.
#include <pairfold/beamforming.hpp>
#include <pairfold/runtime.hpp>
#include <pairfold/upload_queue.hpp>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

using Rf = Kokkos::View<std::int16_t***, Kokkos::HostSpace>;  // [sample, channel, wave]

constexpr int samples = 800, channels = 64, waves = 3;
constexpr double pitch = 3e-4, fs = 20e6, fc = 5e6, c = 1540;
constexpr double angles[waves] = {-0.1, 0, 0.1};

// Stands in for the scanner: the echoes of a wire at (0, depth).
void acquire(const Rf& rf, double depth) {
  const double half_width = pitch * (channels - 1) / 2;
  for (int v = 0; v < waves; ++v) {
    const double down = depth * std::cos(angles[v]) + half_width * std::abs(std::sin(angles[v]));
    for (int e = 0; e < channels; ++e) {
      const double delay = (down + std::hypot(e * pitch - half_width, depth)) / c;
      for (int n = 0; n < samples; ++n) {
        const double cycles = (n / fs - delay) * fc;
        rf(n, e, v) = static_cast<std::int16_t>(8000 * std::exp(-cycles * cycles) *
                                                std::cos(2 * M_PI * cycles));
      }
    }
  }
}

int main() {
  const pairfold::Runtime runtime;
  const Kokkos::DefaultExecutionSpace space;

  pairfold::Acquisition scan{pairfold::Probe::linear(channels, pitch), {}, {fs, fc}, samples, c};
  for (const double angle : angles) scan.waves.push_back(pairfold::Wave::plane(angle));
  constexpr int columns = 41, rows = 101, count = columns * rows;
  std::vector<double> pixels;
  for (int j = 0; j < rows; ++j) {
    for (int i = 0; i < columns; ++i)
      pixels.insert(pixels.end(), {1e-4 * (i - 20), 0.015 + 1e-4 * j});
  }
  pairfold::BeamformingPlan plan(space, scan, {pixels.data(), {count, 2}});

  const Rf rf("rf", samples, channels, waves);
  const Kokkos::View<pairfold::Complex<float>*> image("image", count);
  const Kokkos::View<float*> b_mode("b_mode", count);
  const auto shown = Kokkos::create_mirror_view(b_mode);
  pairfold::Workspace workspace;
  pairfold::CompressionOptions compression;
  compression.workspace = &workspace;

  // Says where the last frame's wire is, and whether that is right.
  const auto show = [&](double depth) {
    Kokkos::deep_copy(shown, b_mode);
    int peak = 0;
    for (int p = 0; p < count; ++p) peak = shown(p) > shown(peak) ? p : peak;
    const double x = pixels[2 * peak];
    const double z = pixels[2 * peak + 1];
    std::printf("brightest at x = %.1f mm, z = %.1f mm; 1 mm aside, %.0f dB\n", 1e3 * x, 1e3 * z,
                shown(peak + 10));
    return std::hypot(x, z - depth) < 1e-6;
  };

  pairfold::UploadQueue queue(space);
  const std::vector<double> depths{0.018, 0.02, 0.022};
  bool right = true;
  for (std::size_t frame = 0; frame < depths.size(); ++frame) {
    acquire(rf, depths[frame]);
    const auto sent = queue.upload(rf);  // while the device works on the frame before
    if (frame > 0) right = show(depths[frame - 1]) && right;
    const pairfold::Verdict verdict = plan.beamform(sent, image);  // delays, sums and compounds
    if (verdict.is_wrong()) {
      std::fprintf(stderr, "%s\n", verdict.reason.c_str());
      return 1;
    }
    pairfold::envelope(space, image, b_mode);
    pairfold::log_compress(space, b_mode, b_mode, compression);
  }
  right = show(depths.back()) && right;
  return right ? 0 : 1;
}
