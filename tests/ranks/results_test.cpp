// Several ranks must give each of them the bits of one rank alone.
#include <pairfold/mpi.hpp>
#include <pairfold/picard.hpp>
#include <pairfold/reduce.hpp>

#include <numeric>

#include "algorithms/every_call.hpp"
#include "support/common.hpp"

namespace pairfold::test {
namespace {

TEST(RankResults, EveryCallGivesTheBitsOfOneRank) {
  MpiCommunicator ranks(MPI_COMM_WORLD);
  for (const auto& make : every_call()) {
    const Job alone = make();
    const Job shared = make();  // whose outputs start as noise
    SCOPED_TRACE(alone.name);
    double done = 0;
    SolverOptions options;
    options.communicator = &ranks;
    if (ranks.rank() > 0) options.progress = [&](double share) { return (done = share) <= 1; };
    alone.run({});
    shared.run(options);
    EXPECT_TRUE(shared.output_bytes() == alone.output_bytes());
    EXPECT_EQ(done, ranks.rank() > 0 ? 1 : 0);
  }
}

/// Its value shows which rank evaluated it.
struct FromRank {
  int rank;

  KOKKOS_FUNCTION Vec<Index, 3> operator()(double /*x*/, double /*y*/) const {
    return {rank == 0, rank == 1, rank == 2};
  }
};

TEST(RankResults, EachRankTakesAnEqualShareOfThePairs) {
  MpiCommunicator ranks(MPI_COMM_WORLD);
  for (const auto& [targets, sources] : {std::pair(30000, 10), std::pair(1, 100000)}) {
    const Kokkos::View<double*> x("x", targets);
    const Kokkos::View<double*> y("y", sources);
    const Kokkos::View<Index* [3]> pairs("pairs", targets);
    reduce(Device{}, FromRank{ranks.rank()}, x, y, pairs, Sum{}, {nullptr, {}, &ranks});
    const Matrix<double> counts(download(pairs));
    for (int rank = 0; rank < ranks.size(); ++rank) {
      const double share = std::accumulate(&counts(0, rank), &counts(0, rank) + targets, 0.0);
      EXPECT_NEAR(share / targets / sources, 1.0 / ranks.size(), 0.03) << sized(targets, sources);
    }
  }
}

struct NearbyGap {
  KOKKOS_FUNCTION double operator()(Vec<double, 1> x, Vec<double, 1> y) const {
    return norm2(x - y) < 0.01 ? norm2(x - y) : backends::infinity<double>;
  }
  KOKKOS_FUNCTION Ball<double, 1> target_ball(Vec<double, 1> x) const { return {x, 0.1}; }
  KOKKOS_FUNCTION Ball<double, 1> source_ball(Vec<double, 1> y) const { return {y, 0}; }
};

TEST(RankResults, ACutOffAtEdgeSizesMatchesAPlainLoop) {
  MpiCommunicator ranks(MPI_COMM_WORLD);
  for (const auto& [targets, sources] : edge_sizes) {
    const auto x = random_matrix<double>(targets, 1, 1);
    const auto y = random_matrix<double>(sources, 1, 2);
    const auto least = poisoned<Kokkos::View<double*>>(targets);
    reduce(Device{}, NearbyGap{}, rows<1>(upload(x)), rows<1>(upload(y)), least, Min{},
           {nullptr, {}, &ranks});
    Matrix<double> expected(targets);
    for (int i = 0; i < targets; ++i) {
      expected(i) = inf;
      for (const double value : y.values) {
        expected(i) = std::min(expected(i), NearbyGap{}({x(i)}, {value}));
      }
    }
    EXPECT_EQ(download(least).values, expected.values) << sized(targets, sources);
  }
}

/// Member n swings at the frequency n + 1.
struct Swing {
  KOKKOS_FUNCTION Vec<double, 1> operator()(double /*t*/, Vec<double, 1> x, Member member) const {
    return -(member.index + 1.0) * (member.index + 1.0) * x;
  }
  KOKKOS_FUNCTION double events(double /*t*/, Vec<double, 1> x, Vec<double, 1> /*v*/) const {
    return x[0];
  }
};

template <class Layout>
void expect_swings(Communicator& ranks, int members) {
  const auto states =
      upload<Layout>(Matrix<double>::from(members, 2, [](int, int c) { return 1 - c; }));
  const Kokkos::View<Outcome*> outcomes("outcomes", members);
  const Kokkos::View<double***, Layout> samples("samples", members, 1, 2);
  const Kokkos::View<double****, Layout> coefficients("coefficients", members, 40, 2, 24);
  const Kokkos::View<double**, Layout> boundaries("boundaries", members, 41);
  const Kokkos::View<Crossing**, Layout> crossings("crossings", members, 2);
  const Kokkos::View<double***, Layout> at_crossings("at_crossings", members, 2, 2);
  Trajectories<double> out{states,       outcomes,   {-0.5},    samples,
                           coefficients, boundaries, crossings, at_crossings};
  PicardOptions options;
  options.communicator = &ranks;
  integrate_second_order<1>(Device{}, Swing{}, {0, 2}, states, out, options);
  const Matrix<double> before = download(samples);
  out.sample_times = {1.5};
  sample_segments(Device{}, out);

  for (int n = 0; n < members; ++n) {
    const double frequency = n + 1;
    EXPECT_NEAR(download(states)(n, 0), std::cos(2 * frequency), 1e-10);
    EXPECT_NEAR(before(n, 0), std::cos(0.5 * frequency), 1e-10);
    EXPECT_NEAR(download(samples)(n, 0), std::cos(1.5 * frequency), 1e-10);
    EXPECT_NEAR(download(crossings)(n, 0).time, pi / 2 / frequency, 1e-10);
    EXPECT_NEAR(download(at_crossings)(n, 1), -frequency, 1e-9);
    EXPECT_EQ(download(outcomes)(n).time, 2);
  }
}

TEST(RankResults, MembersKeepTheirIndicesAndAllTheirOutputs) {
  MpiCommunicator ranks(MPI_COMM_WORLD);
  for (const int members : {0, 1, 7}) {
    expect_swings<Kokkos::LayoutLeft>(ranks, members);
    expect_swings<Kokkos::LayoutRight>(ranks, members);
  }
}

TEST(RankResults, ALongBlockIsGatheredInPieces) {
  const int rank = backends::mpi::rank_in(MPI_COMM_WORLD);
  const std::string whole = std::string("first blocksecond partthird piece")
                                .substr(0, 11 * backends::mpi::size_of(MPI_COMM_WORLD));
  std::string blocks(whole.size(), '?');
  blocks.replace(11 * rank, 11, whole, 11 * rank, 11);
  backends::mpi::all_gather(MPI_COMM_WORLD, blocks.data(), 11, 4);
  EXPECT_EQ(blocks, whole);
}

}  // namespace
}  // namespace pairfold::test
