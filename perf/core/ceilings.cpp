// What the machine can do at best: operations on registers with nothing to wait for, and passes
// through memory. Each case gives its `rate` a second.
#include <cmath>
#include <string>

#include <pairfold/backends/pack.hpp>
#include <pairfold/detail/launch.hpp>

#include "support/bandwidth.hpp"
#include "support/contest.hpp"

namespace pairfold::perf {
namespace {

constexpr bool on_cpu = backends::runs_on_host<Device>;
constexpr int steps = 20000;

// Each of these stays bounded, and depends on its start for far more than `steps`.
struct MultiplyAdd {
  static constexpr const char* name = "multiply_add";
  template <class Real, class Value>
  PAIRFOLD_INLINE static Value next(Value x) {
    return x * static_cast<Real>(0.99999) + static_cast<Real>(1e-5);
  }
};

struct Division {
  static constexpr const char* name = "division";
  template <class Real, class Value>
  PAIRFOLD_INLINE static Value next(Value x) {
    return static_cast<Real>(3.1) / x;
  }
};

/// The addition keeps the argument from 1, whose root some processors find early.
struct SquareRoot {
  static constexpr const char* name = "square_root";
  template <class Real>
  PAIRFOLD_INLINE static Real next(Real x) {
    return std::sqrt(x) + static_cast<Real>(0.7);
  }
};

/// Twelve independent chains of the widest vectors: enough to fill three pipes of latency 4.
template <class Operation, class Real>
struct Chains {
  static constexpr int width = on_cpu ? backends::cpu_vector_bytes / sizeof(Real) : 1;
  static constexpr int packs = 12;
  static constexpr int lanes = width * packs;

  Kokkos::View<Real*> starts;
  Kokkos::View<Real*> ends;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    if constexpr (std::is_same_v<Operation, SquareRoot>) {  // packs have no root
      Real x[lanes];
      backends::for_each_lane<lanes>([&](int i) { x[i] = starts(item * lanes + i); });
      for (int step = 0; step < steps; ++step) {
        backends::for_each_lane<lanes>([&](int i) { x[i] = Operation::next(x[i]); });
      }
      backends::for_each_lane<lanes>([&](int i) { ends(item * lanes + i) = x[i]; });
    } else {
      using Packs = backends::Packs<Real, width>;
      typename Packs::Pack x[packs];
      detail::unroll<packs>([&](int p) { x[p] = Packs::load(&starts(item * lanes + p * width)); });
      for (int step = 0; step < steps; ++step) {
        detail::unroll<packs>([&](int p) { x[p] = Operation::template next<Real>(x[p]); });
      }
      detail::unroll<packs>([&](int p) { Packs::store(&ends(item * lanes + p * width), x[p]); });
    }
  }
};

template <class Operation, class Real>
void arithmetic(benchmark::State& state) {
  using Kernel = Chains<Operation, Real>;
  const std::int64_t items = std::int64_t{backends::concurrency(Device{})} * (on_cpu ? 16 : 2);
  const Kernel kernel{Kokkos::View<Real*>("starts", items * Kernel::lanes),
                      Kokkos::View<Real*>("ends", items * Kernel::lanes)};
  auto expected = static_cast<Real>(1.3);
  Kokkos::deep_copy(kernel.starts, expected);
  const double seconds =
      hold_contest(state, [&] { detail::for_each("chains", Device{}, items, kernel); }, {});
  state.counters["rate"] = static_cast<double>(kernel.ends.size()) * steps / seconds;

  for (int step = 0; step < steps; ++step) expected = Operation::template next<Real>(expected);
  const auto ends = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, kernel.ends);
  double error = 0;
  for (std::size_t i = 0; i < ends.size(); ++i) error += std::abs(ends(i) - expected);
  report_error(state, error / static_cast<double>(ends.size()),
               steps * std::numeric_limits<Real>::epsilon());
}

struct CountUnlike {
  Floats values;
  float expected;

  KOKKOS_FUNCTION void operator()(std::int64_t i, double& count) const {
    count += values(i) == expected ? 0 : 1;
  }
};

/// Bytes that are read count as well as those written.
void memory(benchmark::State& state, bool in_place) {
  const Kokkos::View<float*> values("values", std::size_t{1} << 28);  // past the largest caches
  Kokkos::deep_copy(values, 1);
  float expected = in_place ? 1 : filling;
  const auto pass = [&] {
    in_place ? negate_all(values) : fill_all(values);
    if (in_place) expected = -expected;
  };
  state.counters["rate"] = (in_place ? 2 : 1) * bytes_of(values) / hold_contest(state, pass, {});
  double unlike = 0;
  Kokkos::parallel_reduce(backends::range(Device{}, static_cast<std::int64_t>(values.size())),
                          CountUnlike{values, expected}, unlike);
  report_error(state, unlike, 0);
}

template <class Operation>
void add_arithmetic() {
  const std::string name = std::string("ceiling/") + Operation::name;
  add_benchmark(name + "/float", arithmetic<Operation, float>);
  add_benchmark(name + "/double", arithmetic<Operation, double>);
}

}  // namespace

void add_benchmarks() {
  add_arithmetic<MultiplyAdd>();
  add_arithmetic<Division>();
  add_arithmetic<SquareRoot>();
  add_benchmark("ceiling/memory/write", [](auto& state) { memory(state, false); });
  add_benchmark("ceiling/memory/update", [](auto& state) { memory(state, true); });
}

}  // namespace pairfold::perf
