// The same calls from C++, Python and Octave. C++ keeps its outputs, and scans no input for NaN.
#include <pairfold/beamforming.hpp>
#include <pairfold/dislocation.hpp>
#include <pairfold/kernel_sums.hpp>
#include <pairfold/kramers_kronig.hpp>
#include <pairfold/orbits.hpp>
#include <pairfold/reference/orbits.hpp>
#include <pairfold/reference/transfer.hpp>
#include <pairfold/registration.hpp>

#include "support/peer.hpp"

namespace pairfold::perf {
namespace {

using Table = reference::Matrix<double>;
using reference::upload;

/// Numbers from 0 to 1 that each language can make alike.
Table scattered(int rows, int columns) {
  return Table::from(rows, columns, [&](int i, int c) {
    const std::int64_t k = i + std::int64_t{rows} * c + 1;
    return static_cast<double>(k * k % 100003) / 100003;
  });
}

/// The three languages must agree on the sum of the result's magnitudes.
template <class View>
void compare(benchmark::State& state, const std::string& job, const std::function<void()>& run,
             const View& result) {
  run();
  double total = 0;
  for (const auto& value : reference::download(result).values) total += std::abs(value);
  std::optional<double> error;
  const auto in = [&](const std::string& language) {
    return Rival{language, [&, language]() -> std::optional<double> {
                   const auto output = run_script("interfaces/scripts.py", language + ' ' + job);
                   if (!output) return {};
                   error = error.value_or(0) + std::abs(value_in(*output, "total") / total - 1);
                   return value_in(*output, "seconds");
                 }};
  };
  hold_contest(state, run, {in("python"), in("octave")});
  if (!error) return skip(state, "neither the Python package nor Octave's is installed");
  report_error(state, *error, 1e-6);
}

void gaussian(benchmark::State& state) {
  const auto points = upload(scattered(4000, 3));
  const Kokkos::View<double*> sums("sums", 4000);
  compare(
      state, "gaussian",
      [&] { radial_sum(Device{}, RadialKernel::gaussian(0.3), points, points, {}, sums); }, sums);
}

void spectrum(benchmark::State& state) {
  const Table x = Table::from(4000, 1, [](int i, int) { return (i + 1.0) * (i + 1); });
  const auto k = reference::upload_column(scattered(4000, 1));
  const Kokkos::View<double*> n("n", 4000);
  const Span<const double, 1> axis(x.values.data(), {4000});
  compare(
      state, "spectrum", [&] { KramersKronigPlan(Device{}, axis).real_part(k, n); }, n);
}

void registration(benchmark::State& state) {
  const auto fixed = upload(scattered(700, 3));
  const auto moving = upload(scattered(600, 3));
  const Kokkos::View<double**> moved("moved", 600, 3);
  RegistrationOptions options;
  options.classic = true;
  options.max_iterations = 15;
  options.stop = 0;
  compare(
      state, "registration", [&] { register_points(Device{}, fixed, {}, moving, moved, options); },
      moved);
}

void orbits(benchmark::State& state) {
  const Table offsets = scattered(1024, 6);
  const auto start = upload(Table::from(1024, 6, [&](int n, int c) {
    return std::array<double, 6>{7000.0, 0.0, 0.0, 0.0, 6.0, 4.5}[c] + offsets(n, c) / 100;
  }));
  const Kokkos::View<double**> end("end", 1024, 6);
  const Kokkos::View<Outcome*> outcomes("outcomes", 1024);
  const Gravity earth =
      Gravity::zonal(reference::earth_mu, reference::earth_radius, {reference::earth_j2});
  compare(
      state, "orbits",
      [&] {
        propagate(Device{}, earth, {0, 58000}, start, Trajectories<double>{end, outcomes});
      },
      end);
}

void stress(benchmark::State& state) {
  const auto points = upload(scattered(2000, 3));
  const auto segments = upload(scattered(1500, 9));
  const Kokkos::View<double**> sigma("stress", 2000, 6);
  compare(
      state, "stress",
      [&] {
        segment_stress(Device{}, points, segments, {1, 0.3, 0.01}, sigma);
      },
      sigma);
}

/// Sixteen frames of IQ in float, onto 250 x 250 pixels.
void images(benchmark::State& state) {
  const Table values = scattered(400 * 128 * 16, 1);
  const auto flat = reference::upload_column(reference::Matrix<std::complex<float>>::from(
      values.rows, 1, [&](int i, int) { return std::complex<float>(values(i), 1 - values(i)); }));
  const Span<Complex<float>, 3> data(flat.data(), {400, 128, 16}, {1, 400, 400 * 128},
                                     Span(flat).reach());
  const Table pixels = Table::from(250 * 250, 2, [](int p, int axis) {
    const int column = p / 250;
    return axis == 0 ? 1e-4 * column - 0.0125 : 1e-4 * (p % 250) + 0.01;
  });
  const Acquisition acquisition{Probe::linear(128, 3e-4), {Wave::plane()}, {6e6, 5e6}, 400};
  BeamformingPlan plan(Device{}, acquisition,
                       {pixels.values.data(), {pixels.rows, 2}, {1, pixels.rows}},
                       {1.01, Interpolation::linear});
  const Kokkos::View<Complex<float>**> image("image", pixels.rows, 16);
  compare(
      state, "images", [&] { plan.beamform(data, image); }, image);
}

}  // namespace

void add_benchmarks() {
  add_benchmark("gaussian", gaussian, Length::full_mode_only);
  add_benchmark("spectrum", spectrum, Length::full_mode_only);
  add_benchmark("registration", registration, Length::full_mode_only);
  add_benchmark("orbits", orbits, Length::full_mode_only);
  add_benchmark("stress", stress, Length::full_mode_only);
  add_benchmark("images", images, Length::full_mode_only);
}

}  // namespace pairfold::perf
