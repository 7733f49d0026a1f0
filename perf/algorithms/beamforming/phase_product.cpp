// The phase product at 2816 x 128 x 725 in float (2.1 GB), beside the fastest plain ways to write
// or to update the same array. Each "x_" counter is therefore a share of the memory bandwidth.
#include <string>

#include <pairfold/beamforming.hpp>
#include <pairfold/reference/transfer.hpp>
#include <pairfold/reference/workloads.hpp>

#include "support/bandwidth.hpp"
#include "support/contest.hpp"

namespace pairfold::perf {
namespace {

using reference::channel_count;
using reference::frequency_count;
constexpr int pixel_count = 725;

template <class Layout>
void run(benchmark::State& state, PhaseProductOptions options) {
  const bool exponential = options.factor == PhaseFactor::exponential;
  // Factors of size 1 or so, which repeated multiplication cannot take to a subnormal or infinity.
  const auto angles = reference::random_matrix<double>(frequency_count, channel_count, 1);
  const auto frame = reference::Matrix<std::complex<float>>::from(
      frequency_count, channel_count,
      [&](int k, int e) { return reference::phase_product(1, angles(k, e), 1, true); });
  const auto frequencies = reference::random_matrix<float>(frequency_count, 1, 2, 0.8, 1.2);
  const auto delays = reference::random_matrix<float>(pixel_count, channel_count, 3, 0.14, 0.18);
  const Kokkos::View<Complex<float>***, Layout> product("product", frequency_count, channel_count,
                                                        pixel_count);
  const Floats flat(reinterpret_cast<float*>(product.data()),
                    2 * product.size());  // NOLINT(*-cast)
  Workspace workspace;
  options.workspace = &workspace;
  const auto call = [&, s = reference::upload(frame), f = reference::upload_column(frequencies),
                     tau = reference::upload(delays)] {
    phase_product(Device{}, s, f, tau, product, options);
  };

  const Complex<float> before(0.6F, -0.8F);
  Kokkos::deep_copy(product, before);
  call();
  const auto first = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, product);
  double error = 0;
  for (int k = 0; k < frequency_count; ++k) {
    for (int e = 0; e < channel_count; ++e) {
      for (int p = (k + e) % 29; p < pixel_count; p += 29) {
        std::complex<double> expected =
            reference::phase_product(frame(k, e), frequencies(k), delays(p, e), exponential);
        if (options.multiply_into) expected *= std::complex<double>(before.real(), before.imag());
        const std::complex<double> actual(first(k, e, p).real(), first(k, e, p).imag());
        const double squared = std::norm(actual - expected);
        if (squared > error || std::isnan(squared)) error = squared;
      }
    }
  }

  const bool in_place = options.multiply_into;
  const auto plain = [&] { in_place ? negate_all(flat) : fill_all(flat); };
  hold_contest(state, call,
               {{in_place ? "update" : "stream", [&] { return best_seconds(plain); }}});
  state.counters[in_place ? "needs/memory/update" : "needs/memory/write"] =
      (in_place ? 2 : 1) * bytes_of(flat);
  const auto elements = static_cast<double>(product.size());
  state.counters["needs/multiply_add/float"] =
      ((exponential ? 15 : 4) + (in_place ? 4 : 0)) * elements;
  const auto operands = static_cast<double>(2 * frame.values.size() + frequencies.values.size() +
                                            delays.values.size());
  report_transfers(state, operands * sizeof(float) + (in_place ? bytes_of(flat) : 0),
                   bytes_of(flat));
  report_error(state, std::sqrt(error), 2e-6);
}

}  // namespace

void add_benchmarks() {
  for (const PhaseFactor factor : {PhaseFactor::linear, PhaseFactor::exponential}) {
    for (const bool multiply_into : {false, true}) {
      PhaseProductOptions options;
      options.factor = factor;
      options.multiply_into = multiply_into;
      const std::string name =
          std::string(factor == PhaseFactor::linear ? "linear" : "exponential") +
          (multiply_into ? "/multiply" : "/write");
      add_benchmark(name + "/column_major",
                    [=](benchmark::State& state) { run<Kokkos::LayoutLeft>(state, options); });
      add_benchmark(
          name + "/row_major",
          [=](benchmark::State& state) { run<Kokkos::LayoutRight>(state, options); },
          Length::full_mode_only);
    }
  }
}

}  // namespace pairfold::perf
