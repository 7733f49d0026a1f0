// One orbit in fixed segments: the fused kernel, and the same scheme as a library call for each
// step with the convergence test on the host.
#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_nrminf.hpp>
#include <KokkosBlas2_gemv.hpp>

#include <pairfold/detail/launch.hpp>
#include <pairfold/orbits.hpp>
#include <pairfold/reference/counts.hpp>
#include <pairfold/reference/orbits.hpp>
#include <pairfold/reference/transfer.hpp>

#include "benchmarks.hpp"
#include "support/contest.hpp"

namespace pairfold::perf {
namespace {

using Table = Kokkos::View<double**, Kokkos::LayoutLeft>;
using Column = Kokkos::View<double*, Kokkos::LayoutLeft>;

constexpr double segment_seconds = 2000;
constexpr double change_limit = 1e-12;

/// Arrays of node values hold their three components one after another.
struct SeparateCalls {
  int count;
  Table fit;
  Table integrate;
  Column nodes;
  Column state = Column("state", 6);
  Column x = Column("x", 3 * count);
  Column v = Column("v", 3 * count);
  Column old_v = Column("old_v", 3 * count);
  Column force = Column("force", 3 * count);

  void add_products(double scale, const Table& matrix, const Column& from, double keep,
                    const Column& to) const {
    for (int d = 0; d < 3; ++d) {
      const std::pair<int, int> part(d * count, (d + 1) * count);
      KokkosBlas::gemv("N", scale, matrix, Kokkos::subview(from, part), keep,
                       Kokkos::subview(to, part));
    }
  }

  void solve(const Column& start, const Table& saved) const {
    const SeparateCalls s = *this;
    const OblateBody<double> earth{reference::earth_mu, reference::earth_radius,
                                   reference::earth_j2};
    const auto guess = KOKKOS_LAMBDA(int i) {
      s.v(i) = s.state(3 + i / s.count);
      s.x(i) = s.state(i / s.count) + segment_seconds / 2 * (1 + s.nodes(i % s.count)) * s.v(i);
    };
    // It also readies x and v for the products that are added to them, which saves three copies.
    const auto evaluate = KOKKOS_LAMBDA(int j) {
      const Vec<double, 3> f = earth(0, {s.x(j), s.x(s.count + j), s.x(2 * s.count + j)});
      for (int d = 0, i = j; d < 3; ++d, i += s.count) {
        s.force(i) = f[d];
        s.old_v(i) = s.v(i);
        s.x(i) = s.state(d);
        s.v(i) = s.state(3 + d);
      }
    };
    const auto hand_over = KOKKOS_LAMBDA(int d) {
      s.state(d) = s.x(d * s.count);
      s.state(3 + d) = s.v(d * s.count);
    };

    Kokkos::deep_copy(state, start);
    for (int segment = 0; 2 * segment < saved.extent_int(1); ++segment) {
      detail::for_each("guess", Device{}, 3 * count, guess);
      for (int small_changes = 0; small_changes < 2;) {
        detail::for_each("evaluate", Device{}, count, evaluate);
        add_products(segment_seconds / 2, integrate, force, 1, v);
        add_products(segment_seconds / 2, integrate, v, 1, x);
        KokkosBlas::axpy(-1.0, v, old_v);
        small_changes = KokkosBlas::nrminf(old_v) >= change_limit ? 0 : small_changes + 1;
      }
      add_products(1, fit, x, 0, Kokkos::subview(saved, Kokkos::ALL, 2 * segment));
      add_products(1, fit, v, 0, Kokkos::subview(saved, Kokkos::ALL, 2 * segment + 1));
      detail::for_each("hand_over", Device{}, 3, hand_over);
    }
  }
};

void compare_with_separate_calls(benchmark::State& state, int degree, int segments) {
  const reference::Matrix<double> orbit = reference::low_orbits(1);
  const auto start = reference::upload<Kokkos::LayoutLeft>(orbit);
  const Kokkos::View<double**> end("end", 1, 6);
  const Kokkos::View<Outcome*> outcomes("outcomes", 1);
  const Kokkos::View<double****, Kokkos::LayoutRight> coefficients("coefficients", 1, segments, 6,
                                                                   degree + 1);
  const Kokkos::View<double**> boundaries("boundaries", 1, segments + 1);
  Workspace workspace;
  OrbitOptions options;
  options.workspace = &workspace;
  options.degree = degree;
  options.fixed = FixedSegments{segments, change_limit};
  const Gravity earth =
      Gravity::zonal(reference::earth_mu, reference::earth_radius, {reference::earth_j2});
  const auto fused = [&] {
    propagate(Device{}, earth, {0, segments * segment_seconds}, start,
              Trajectories<double>{end, outcomes, {}, {}, coefficients, boundaries}, options);
  };

  const reference::PicardMatrices matrices = reference::picard_matrices(degree);
  const auto nodes =
      reference::Matrix<double>::from(degree + 1, 1, [&](int j, int) { return matrices.nodes[j]; });
  const SeparateCalls calls{degree + 1, reference::upload<Kokkos::LayoutLeft>(matrices.fit),
                            reference::upload<Kokkos::LayoutLeft>(matrices.integrate),
                            reference::upload_column(nodes)};
  const Table saved("saved", 3 * (degree + 1), 2 * segments);
  const auto separate = [&] { calls.solve(Column(start.data(), 6), saved); };

  hold_contest(state, fused, {{"separate", [&] { return best_seconds(separate); }}});
  for (const auto& [name, counted] : {std::pair("fused_", reference::counts_of(fused)),
                                      std::pair("separate_", reference::counts_of(separate))}) {
    state.counters[std::string(name) + "launches"] = static_cast<double>(counted.launches.size());
    state.counters[std::string(name) + "waits"] = counted.waits;
  }
  report_transfers(state, bytes_of(start), bytes_of(end, coefficients, boundaries));
  state.counters["sweeps"] = static_cast<double>(reference::download(outcomes)(0).iterations);
  const auto separate_end = reference::download(Table(calls.state.data(), 1, 6));
  report_error(state, reference::state_error(reference::download(end), separate_end), 1e-8);
}

}  // namespace

void add_separate_call_benchmarks() {
  for (const auto& job :
       {std::pair(32, 1000), {32, 10}, {64, 10}, {128, 10}, {256, 10}, {512, 10}}) {
    add_benchmark(
        "fixed/degree" + std::to_string(job.first) + "/segments" + std::to_string(job.second),
        [=](benchmark::State& state) {
          compare_with_separate_calls(state, job.first, job.second);
        });
  }
}

}  // namespace pairfold::perf
