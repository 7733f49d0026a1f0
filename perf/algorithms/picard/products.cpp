// A sweep's two half-size products with three rows, inside a team kernel: pairfold's beside the
// batched ones of Kokkos Kernels.
#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_Gemm_Serial_Impl.hpp>
#include <KokkosBatched_Gemm_Team_Impl.hpp>

#include <pairfold/detail/picard/integrate.hpp>
#include <pairfold/reference/transfer.hpp>

#include "benchmarks.hpp"
#include "support/contest.hpp"

namespace pairfold::perf {
namespace {

namespace picard = detail::picard;
using Shape = backends::ShapeFor<Kokkos::DefaultExecutionSpace>;
using RowMajor = Kokkos::View<double**, Kokkos::LayoutRight>;
using Blocked = KokkosBatched::Algo::Gemm::Blocked;
using Unblocked = KokkosBatched::Algo::Gemm::Unblocked;
struct Own {};

constexpr int product_teams = 256;

template <class Method>
struct Products {
  RowMajor matrix;  // half x 2 half
  RowMajor folded;  // three rows for each team
  RowMajor product;
  int repeats;

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int half = matrix.extent_int(0);
    const int first = 3 * team.league_rank();
    for (int repeat = 0; repeat < repeats; ++repeat) {
      if constexpr (std::is_same_v<Method, Own>) {
        picard::multiply<3>(picard::Threads<Shape, Team, double, false>(team), matrix.data(), half,
                            3, picard::Rows<double>{&folded(first, 0), 2 * half},
                            picard::Rows<double>{&product(first, 0), 2 * half});
      } else {
        using Plain = KokkosBatched::Trans::NoTranspose;
        const Kokkos::pair<int, int> rows(first, first + 3);
        for (int side = 0; side < 2 * half; side += half) {
          const Kokkos::pair<int, int> columns(side, side + half);
          const auto a = Kokkos::subview(Unowned(folded), rows, columns);
          const auto b = Kokkos::subview(Unowned(matrix), Kokkos::ALL, columns);
          const auto c = Kokkos::subview(Unowned(product), rows, columns);
          if constexpr (std::is_same_v<Shape, backends::CpuShape>) {
            KokkosBatched::SerialGemm<Plain, Plain, Method>::invoke(1.0, a, b, 0.0, c);
          } else {
            KokkosBatched::TeamGemm<Team, Plain, Plain, Method>::invoke(team, 1.0, a, b, 0.0, c);
            team.team_barrier();
          }
        }
      }
    }
  }

  using Unowned = Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::MemoryUnmanaged>;

  void run() const {
    const Kokkos::DefaultExecutionSpace space;
    const int threads = picard::team_size<Shape>(matrix.extent_int(1));
    Kokkos::parallel_for(
        "products", Shape::Policy<Kokkos::DefaultExecutionSpace>(space, product_teams, threads),
        *this);
  }
};

void compare_products(benchmark::State& state, int half) {
  const RowMajor matrix = reference::upload(reference::random_matrix<double>(half, 2 * half, 1));
  const RowMajor folded =
      reference::upload(reference::random_matrix<double>(3 * product_teams, 2 * half, 2));
  const RowMajor ours("ours", 3 * product_teams, 2 * half);
  const RowMajor theirs("theirs", 3 * product_teams, 2 * half);
  const int repeats = 1 + 40'000 / (half * half);
  const auto rival = [](const char* name, auto products) {
    return Rival{name, [=] { return best_seconds([&] { products.run(); }); }};
  };
  hold_contest(state,
               [&] {
                 Products<Own>{matrix, folded, ours, repeats}.run();
               },
               {rival("blocked", Products<Blocked>{matrix, folded, theirs, repeats}),
                rival("unblocked", Products<Unblocked>{matrix, folded, theirs, repeats})});
  report_error(state,
               reference::error_over_peak(reference::download(ours), reference::download(theirs)),
               1e-14);
}

}  // namespace

void add_product_benchmarks() {
  for (const int half : {12, 64, 256}) {
    add_benchmark("products/degree" + std::to_string(2 * half - 1),
                  [=](benchmark::State& state) { compare_products(state, half); });
  }
}

}  // namespace pairfold::perf
