// The phase product at 2816 x 128 x 725 in float (2.1 GB), beside the fastest plain ways to write
// or to update the same array. Each "x_" counter is therefore a share of the memory bandwidth.
#include <algorithm>
#include <cstring>
#include <string>

#include <pairfold/beamforming.hpp>
#include <pairfold/random.hpp>
#include <pairfold/reference/transfer.hpp>
#include <pairfold/reference/workloads.hpp>

#include "contest.hpp"

namespace pairfold::perf {
namespace {

using Device = Kokkos::DefaultExecutionSpace;
using Flat = Kokkos::View<float*, Kokkos::MemoryUnmanaged>;
using Range = Kokkos::RangePolicy<Device, Kokkos::IndexType<std::int64_t>>;
using reference::channel_count;
using reference::frequency_count;
constexpr int pixel_count = 725;

struct Fill {
  Flat values;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { values(i) = 1; }
};

struct Negate {
  Flat values;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { values(i) = -values(i); }
};

/// On a CPU, the C library's memset on each thread's share: it bypasses the caches.
void fill_fastest(const Flat& values) {
  if constexpr (backends::runs_on_host<Device>) {
    const std::size_t parts = backends::concurrency(Device{});
    Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, parts),
                         [&](std::size_t part) {
                           const std::size_t begin = values.size() * part / parts;
                           const std::size_t end = values.size() * (part + 1) / parts;
                           std::memset(values.data() + begin, 1, (end - begin) * sizeof(float));
                         });
  } else {
    Kokkos::deep_copy(Device{}, values, 0);
  }
}

std::vector<Rival> bandwidth_tests(const Flat& values, bool in_place) {
  const auto rival = [](const char* name, const std::function<void()>& work) {
    return Rival{name, [work] { return best_seconds(work); }};
  };
  const Range all(0, static_cast<std::int64_t>(values.size()));
  if (in_place) return {rival("update", [=] { Kokkos::parallel_for(all, Negate{values}); })};
  return {rival("fill", [=] { Kokkos::parallel_for(all, Fill{values}); }),
          rival("memset", [=] { fill_fastest(values); })};
}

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
  const Flat flat(reinterpret_cast<float*>(product.data()), 2 * product.size());  // NOLINT(*-cast)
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
      for (int p = 0; p < pixel_count; ++p) {
        std::complex<double> expected =
            reference::phase_product(frame(k, e), frequencies(k), delays(p, e), exponential);
        if (options.multiply_into) expected *= std::complex<double>(before.real(), before.imag());
        const std::complex<double> actual(first(k, e, p).real(), first(k, e, p).imag());
        const double squared = std::norm(actual - expected);
        if (squared > error || std::isnan(squared)) error = squared;
      }
    }
  }

  const double seconds = hold_contest(state, call, bandwidth_tests(flat, options.multiply_into));
  const auto bytes = static_cast<double>(flat.size() * sizeof(float));
  state.counters["bytes_per_s"] = (options.multiply_into ? 2 : 1) * bytes / seconds;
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
      add_benchmark(name + "/row_major",
                    [=](benchmark::State& state) { run<Kokkos::LayoutRight>(state, options); });
    }
  }
}

}  // namespace pairfold::perf
