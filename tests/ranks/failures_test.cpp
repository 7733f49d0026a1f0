// A failure on one rank must reach the others, and leave all of them fit for the next call.
#include <pairfold/kernel_sums.hpp>
#include <pairfold/mpi.hpp>

#include "algorithms/every_call.hpp"
#include "core/formulas.hpp"

namespace pairfold::test {
namespace {

class RankFailures : public testing::Test {
 protected:
  MpiCommunicator ranks{MPI_COMM_WORLD};
  const bool last = ranks.rank() == ranks.size() - 1;
  const std::string origin = last ? "" : " (on rank " + std::to_string(ranks.size() - 1) + ')';

  void sum_of(int points, double width, int seed = 1) {
    const auto x = upload(random_matrix<double>(points, 3, seed));
    const Kokkos::View<double*> sums("sums", points);
    RadialSumOptions options;
    options.communicator = &ranks;
    radial_sum(Device{}, RadialKernel::gaussian(width), x, x, {}, sums, options);
  }

  void TearDown() override { EXPECT_NO_THROW(sum_of(100, 1)); }
};

TEST_F(RankFailures, BadInputOnOneRankIsThrownOnAll) {
  const std::string message = refusal([&] { sum_of(100, last ? -1 : 1); });
  EXPECT_THAT(message, testing::StartsWith("pairfold::radial_sum: the kernel's width is -1"));
  EXPECT_THAT(message, testing::EndsWith("in double" + origin));
}

TEST_F(RankFailures, CancellingOnOneRankCancelsEveryCall) {
  for (const auto& make : every_call()) {
    const Job job = make();
    for (const double limit : {0.0, 0.6, 1.0}) {
      SolverOptions options;
      options.communicator = &ranks;
      if (last) options.progress = [limit](double done) { return done < limit; };
      EXPECT_THROW(job.run(options), Cancelled) << job.name << " at " << limit;
    }
  }
}

TEST_F(RankFailures, AFailureBetweenCallsReachesRanksInsideOne) {
  const auto work = [&] {
    if (last) throw std::out_of_range("no such file");
    sum_of(100, 1);
    ADD_FAILURE() << "the sum cannot finish without the last rank";
  };
  try {
    ranks.together(work);
    ADD_FAILURE() << "nothing was thrown";
  } catch (const std::exception& error) {
    EXPECT_EQ(error.what(), "no such file" + origin);
    EXPECT_EQ(dynamic_cast<const std::out_of_range*>(&error) != nullptr, last);
  }
}

TEST_F(RankFailures, WorkMayGoOnAfterAFailureThatItCatches) {
  const auto work = [&] {
    EXPECT_THROW(sum_of(100, last ? -1 : 1), Error);
    sum_of(100, 1);
    if (last) throw Error("later");
  };
  EXPECT_EQ(refusal([&] { ranks.together(work); }), "later" + origin);
}

TEST_F(RankFailures, ASolverRefusesInputsThatDiffer) {
  const std::string refused = "pairfold::radial_sum: targets differs between the ranks";
  EXPECT_THAT(refusal([&] { sum_of(5000, 1, ranks.rank()); }), testing::StartsWith(refused));
  for (const int others : {0, 101}) {
    EXPECT_THAT(refusal([&] { sum_of(last ? 100 : others, 1); }), testing::StartsWith(refused));
  }
}

TEST_F(RankFailures, TheEngineRefusesSizesThatDiffer) {
  for (const int others : {0, 101, 1000}) {
    const Kokkos::View<float*> x("x", last ? 100 : others);
    const Kokkos::View<float*> out("out", x.size());
    const auto call = [&] { reduce(Device{}, Product{}, x, x, out, Sum{}, {nullptr, {}, &ranks}); };
    EXPECT_THAT(refusal(call), testing::HasSubstr("out of step"));
  }
}

}  // namespace
}  // namespace pairfold::test
