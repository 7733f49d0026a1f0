// Delay-and-sum and Doppler in float, beside PyMUST, ultraspy and FINUFFT.
#include <pairfold/beamforming.hpp>

#include <filesystem>

#include <pairfold/io/named_arrays.hpp>
#include <pairfold/reference/plain_loops.hpp>
#include <pairfold/reference/transfer.hpp>
#include <pairfold/reference/ultrasound.hpp>

#include "support/peer.hpp"

namespace pairfold::perf {
namespace {

namespace fs = std::filesystem;
using reference::download;
using reference::Matrix;

template <class Data>
using Rows = Kokkos::View<Data, Kokkos::LayoutRight>;

void hand_over(const Handover& folder, const std::string& name, const io::NpyArray& array) {
  io::write_npy(folder.file(name + ".npy"), array.shape, array.values, array.imaginary);
}

template <class View>
void hand_over(const Handover& folder, const std::string& name, const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
  io::NpyArray array;
  for (int axis = 0; axis < static_cast<int>(View::rank); ++axis) {
    array.shape.push_back(view.extent(axis));
  }
  for (std::size_t i = 0; i < host.size(); ++i) {
    const Complex<double> value(host.data()[i]);
    array.values.push_back(value.real());
    if (!std::is_arithmetic_v<typename View::value_type>) array.imaginary.push_back(value.imag());
  }
  hand_over(folder, name, array);
}

/// It is handed the problem and pairfold's answer, and fails unless it agrees.
Rival peer(const std::string& name) {
  return python_peer(name, "algorithms/beamforming/beamforming_peers.py",
                     name + Handover::argument);
}

/// The first frames of the recording of a disk.
struct Disk {
  Acquisition scan{Probe::linear(128, 2.98e-4),
                   {Wave::element_delays(std::vector<double>(128))},
                   {2e7 / 3, 5e6, 9.95e-6, 0.75e6},
                   334,
                   1480};
  Matrix<double> pixels = reference::pixel_grid({-0.0125, 0.0125, 251}, {0.01, 0.035, 251});
  Rows<std::int16_t***> rf;
  Rows<Complex<float>***> iq;
  Rows<Complex<float>**> image;
  fs::path folder;

  Disk(const std::string& cases, int frames)
      : rf("rf", 334, 128, frames),
        iq("iq", 334, 128, frames),
        image("image", pixels.rows, frames),
        folder(fs::path(cases) / "beamforming/public") {
    const io::NpyArray all = io::read_mat_array(folder / "PWI_disk.mat", "RF");
    const auto host = Kokkos::create_mirror_view(rf);
    for (std::size_t i = 0; i < host.size(); ++i) {
      host.data()[i] = static_cast<std::int16_t>(all.values[i / frames * 32 + i % frames]);
    }
    Kokkos::deep_copy(rf, host);
    scan.frame_rate = 1e4;
    demodulate(Device{}, rf, scan.sampling, iq);
  }

  BeamformingPlan plan(const BeamformingSettings& settings = {1, Interpolation::linear}) const {
    return {Device{}, scan, reference::span_of(pixels), settings};
  }

  /// Of the first frame, from a stored image.
  double error_from(const char* name) const {
    const io::NpyArray stored = io::read_npy(folder / name);
    return error_over_peak(download(image).column_range(0, 1),
                           reference::Records::from(pixels.rows, 1, [&](int p, int) {
                             return std::complex(stored.values[p], stored.imaginary[p]);
                           }));
  }

  /// Of some of its pixels, from a plain loop over the IQ or, for the Fourier sum, over the RF.
  double error_from_loop(const BeamformingSettings& settings) const {
    constexpr int step = 211;
    const auto all = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, iq);
    const auto raw = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, rf);
    const auto records = reference::Records::from(334, 128, [&](int n, int e) {
      return std::complex<double>(all(n, e, 0).real(), all(n, e, 0).imag());
    });
    // Bins 167 to 333 are the true frequencies: the half of the spectrum that holds the carrier.
    const auto spectra = reference::Records::from(167, 128, [&](int k, int e) {
      std::complex<double> sum = 0;
      for (int n = 0; n < 334; ++n)
        sum += 2.0 * raw(n, e, 0) * reference::turned(-n * (167 + k) / 334.0);
      return sum / 334.0;
    });
    const auto from_spectrum = [&](int e, double u) {
      std::complex<double> sum = 0;
      for (int k = 1; k < 167; ++k) sum += spectra(k, e) * reference::turned(u * (167 + k) / 334);
      return sum;
    };
    const reference::Arrival arrival = [&](const Point3& x) { return x[2] / scan.sound_speed; };
    const Matrix<double> some = pixels.every(step);
    return error_over_peak(
        download(image).column_range(0, 1).every(step),
        settings.interpolation == Interpolation::fourier
            ? reference::beamform(scan, arrival, some, settings, false, from_spectrum)
            : reference::beamform(scan, arrival, some, settings, true,
                                  reference::Interpolated{records, settings.interpolation}));
  }
};

void add_disk(const std::string& name, int frames,
              const std::function<void(benchmark::State&, const Disk&)>& body) {
  add_benchmark(name, with_cases([=](benchmark::State& state, const std::string& cases) {
                  body(state, Disk(cases, frames));
                }));
}

void disk_versus(benchmark::State& state, const Disk& disk, const std::function<void()>& run,
                 const std::vector<Rival>& rivals) {
  run();
  report_error(state, disk.error_from("disk_iq_f1.npy"), 2e-4);
  const Handover handover;
  hand_over(handover, "iq", disk.iq);
  hand_over(handover, "image", disk.image);
  hold_contest(state, run, rivals);
  report_transfers(state, bytes_of(disk.iq), bytes_of(disk.image));
}

void disk_alone(benchmark::State& state, const Disk& disk, const BeamformingSettings& settings,
                const ChannelData<float>& data, bool to_b_mode = false) {
  BeamformingPlan plan = disk.plan(settings);
  const Rows<float**> levels("levels", to_b_mode ? disk.pixels.rows : 0, disk.image.extent(1));
  Workspace workspace;
  CompressionOptions options;
  options.workspace = &workspace;
  const auto run = [&] {
    plan.beamform(data, disk.image, options);
    if (!to_b_mode) return;
    envelope(Device{}, disk.image, levels);
    log_compress(Device{}, levels, levels, options);
  };
  hold_contest(state, run, {});
  state.counters["workspace_MB"] = static_cast<double>(workspace.bytes()) / 1e6;
  report_transfers(state, to_b_mode ? bytes_of(disk.rf) : bytes_of(disk.iq),
                   to_b_mode ? bytes_of(levels) : bytes_of(disk.image));
  report_error(state, disk.error_from_loop(settings), 1e-3);
}

/// From the RF to power Doppler, with the plan or without.
void disk_flow(benchmark::State& state, const Disk& disk, bool plans, const char* rival) {
  const Kokkos::View<float*> velocity("velocity", disk.pixels.rows);
  const Kokkos::View<float*> power("power", disk.pixels.rows);
  Workspace workspace;
  DopplerOptions options;
  options.workspace = &workspace;
  BeamformingPlan plan = disk.plan();
  const auto run = [&] {
    if (plans) plan = disk.plan();
    plan.beamform(disk.rf, disk.image, options);
    doppler(Device{}, disk.image, disk.scan, {}, power, options);
  };
  run();
  report_error(state, disk.error_from("disk_iq_f1.npy"), 2e-4);
  options.smoothing = 5;
  options.grid = {1, 251, 251};
  doppler(Device{}, disk.image, disk.scan, velocity, {}, options);
  const Handover handover;
  hand_over(handover, "rf", disk.rf);
  hand_over(handover, "image", power);
  hand_over(handover, "velocity", velocity);
  hold_contest(state, run, {peer(rival)});
  report_transfers(state, bytes_of(disk.rf), bytes_of(power));
}

/// The frames stand in for the waves of one, whose image is then the sum of theirs.
void disk_compounded(benchmark::State& state, const Disk& disk) {
  Acquisition scan = disk.scan;
  scan.waves.resize(disk.iq.extent(2), scan.waves[0]);
  BeamformingPlan plan(Device{}, scan, reference::span_of(disk.pixels), {1, Interpolation::linear});
  const Rows<Complex<float>**> image("image", disk.pixels.rows, 1);
  hold_contest(state, [&] { plan.beamform(disk.iq, image); }, {});
  disk.plan().beamform(disk.iq, disk.image);
  const auto frames = download(disk.image);
  reference::Records sum(frames.rows);
  for (std::size_t at = 0; at < frames.values.size(); ++at)
    sum.values[at % frames.rows] += frames.values[at];
  report_error(state, error_over_peak(download(image), sum), 2e-4);
  report_transfers(state, bytes_of(disk.iq), bytes_of(image));
}

/// Spectra of noise, at the delays of 25 x 29 pixels.
void fourier_sum(benchmark::State& state) {
  constexpr int bins = 2816;
  constexpr int channels = 128;
  constexpr double step = 5400;  // whose multiples are exact in float
  const Probe probe = Probe::linear(channels, 3e-4);
  const auto pixels = reference::pixel_grid({-1.2e-3, 1.2e-3, 25}, {29.66e-3, 30.36e-3, 29});
  const auto spectra =
      reference::upload(reference::random_complex_matrix<float>(bins, channels, 1));
  const auto frequencies =
      reference::upload_column(Matrix<float>::from(bins, 1, [](int k, int) { return k * step; }));
  const auto delays =
      reference::upload(Matrix<float>::from(pixels.rows, channels, [&](int p, int e) {
        return (pixels(p, 2) + std::hypot(pixels(p, 0) - probe.positions[e][0], pixels(p, 2))) /
               1540;
      }));
  const Rows<Complex<float>**> image("image", pixels.rows, 1);
  const auto column = Kokkos::subview(image, Kokkos::ALL, 0);

  Workspace workspace;
  DelayAndSumOptions options;
  options.workspace = &workspace;
  DelayAndSumPlan plan(Device{}, {0, step, bins}, {1e-4});
  const auto run = [&] { plan.sum(spectra, delays, {}, column, options); };
  run();
  state.counters["workspace_MB"] = static_cast<double>(workspace.bytes()) / 1e6;
  constexpr int every = 29;
  const auto exact = reference::delay_and_sum(
      reference::Records(download(spectra)), Matrix<double>(download(frequencies)),
      Matrix<double>(download(delays).every(every)),
      Matrix<double>::from(pixels.rows / every, channels, [](int, int) { return 1; }), 0);
  report_error(state, error_over_peak(download(image).every(every), exact), 1e-4);

  const Handover handover;
  hand_over(handover, "spectra", spectra);
  hand_over(handover, "delays", delays);
  hand_over(handover, "step", io::NpyArray{{}, {step}, {}});
  hand_over(handover, "image", image);
  const auto directly = [&] {
    delay_and_sum(Device{}, spectra, frequencies, delays, {}, column, options);
  };
  const Rival direct{"direct", [&] { return best_seconds(directly); }};
  hold_contest(state, run, {peer("finufft"), direct});
  report_transfers(state, bytes_of(spectra, delays), bytes_of(image));
}

}  // namespace

void add_benchmarks() {
  for (const int frames : {32, 1}) {
    const auto add = [&](const std::string& name, const BeamformingSettings& settings, bool rf) {
      add_disk("alone/" + name + '/' + std::to_string(frames), frames,
               [=](benchmark::State& state, const Disk& disk) {
                 disk_alone(state, disk, settings, rf ? ChannelData<float>(disk.rf) : disk.iq, rf);
               });
    };
    add("linear", {1, Interpolation::linear}, false);
    add("cubic_hann", {1, Interpolation::cubic, Window::hann}, false);
    add("full_aperture", {0, Interpolation::linear}, false);
    add("rf_to_b_mode", {1, Interpolation::linear}, true);
    add("fourier_to_b_mode", {1, Interpolation::fourier, Window::boxcar, 0, {}, 1e-4}, true);
  }

  add_disk("versus/32_frames", 32, [](benchmark::State& state, const Disk& disk) {
    BeamformingPlan plan = disk.plan();
    disk_versus(state, disk, [&] { plan.beamform(disk.iq, disk.image); },
                {peer("csr"), peer("csr_threads"), peer("ultraspy")});
  });
  add_disk("versus/plan_and_frame", 1, [](benchmark::State& state, const Disk& disk) {
    disk_versus(state, disk, [&] { disk.plan().beamform(disk.iq, disk.image); }, {peer("pymust")});
  });
  add_disk("versus/plan_and_power", 32, [](benchmark::State& state, const Disk& disk) {
    disk_flow(state, disk, true, "pymust_power");
  });
  add_disk("versus/power", 32, [](benchmark::State& state, const Disk& disk) {
    disk_flow(state, disk, false, "csr_power");
  });
  add_disk("alone/compound/11", 11, disk_compounded);
  add_benchmark("versus/fourier_sum", fourier_sum);
}

}  // namespace pairfold::perf
