// The engine on a device in other shapes than its own: threads in a team, targets in a thread, and
// sources in a staged tile. Each is timed in turn with the library's shape.
#include <string>

#include <pairfold/reduce.hpp>
#include <pairfold/reference/plain_loops.hpp>
#include <pairfold/reference/transfer.hpp>

#include "support/contest.hpp"

namespace pairfold::perf {
namespace {

constexpr float sharpness = 7;

struct Gaussian {
  KOKKOS_FUNCTION float operator()(Vec<float, 3> x, Weighted<float, 3> y) const {
    return y.weight * pairfold::exp(-sharpness * norm2(x - y.point));
  }
};

template <class Shape>
void run(benchmark::State& state, int count) {
  using reference::Matrix;
  const auto points = reference::random_matrix<float>(count, 3, 1);
  const auto weights = reference::random_matrix<float>(count, 1, 2);
  const auto x = reference::upload(points);
  const auto w = reference::upload_column(weights);
  const Kokkos::View<float*> sums("sums", count);
  Workspace workspace;
  const auto sum_in = [&](auto shape) {
    detail::reduce_items<decltype(shape)>(
        detail::Call("pairfold::reduce"), Device{}, Gaussian{}, detail::as_items(rows<3>(x)),
        detail::as_items(weighted(rows<3>(x), w)), detail::as_items(sums), Sum{}, {&workspace});
  };
  const auto own = [&] { return best_seconds([&] { sum_in(backends::GpuShape{}); }); };
  hold_contest(state, [&] { sum_in(Shape{}); }, {{"own_shape", own}});
  state.counters["pairs"] = 1.0 * count * count;

  Kokkos::deep_copy(sums, 0);
  sum_in(Shape{});
  const int step = count / 50;
  const Matrix<double> exact(points);
  const auto expected = gaussian_sum(exact.every(step), exact, Matrix<double>(weights),
                                     double{sharpness}, reference::Loop::serial);
  report_error(state, error_over_peak(reference::download(sums).every(step), expected), 2e-6);
}

template <int Threads, int Lanes, int Tile>
void add() {
  const std::string shape = std::to_string(Threads) + "_threads/" + std::to_string(Lanes) +
                            "_lanes/tile_" + std::to_string(Tile);
  for (const int count : {3000, 100'000}) {
    add_benchmark(
        std::to_string(count) + '/' + shape,
        [count](auto& state) { run<backends::GpuShapeOf<Threads, Lanes, Tile>>(state, count); },
        count > 3000 ? Length::full_mode_only : Length::brief);
  }
}

}  // namespace

void add_benchmarks() {
  add<64, 4, 256>();
  add<256, 4, 256>();
  add<128, 1, 256>();
  add<128, 2, 256>();
  add<128, 8, 256>();
  add<256, 2, 256>();
  add<64, 8, 256>();
  add<128, 4, 128>();
  add<128, 4, 512>();
  add<128, 4, 1024>();
}

}  // namespace pairfold::perf
