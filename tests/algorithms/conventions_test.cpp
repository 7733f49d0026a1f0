// What every public call promises, observed through the Kokkos Tools callbacks.
#include <pairfold/reduce.hpp>

#include <mutex>
#include <string_view>

#include "core/formulas.hpp"
#include "every_call.hpp"

namespace pairfold::test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

struct Events {
  std::vector<std::string> allocations;
  std::vector<std::string> kernels;
  std::vector<std::string> regions;
};

Events& recorded() {
  static Events events;
  return events;
}

Events events_during(const std::function<void()>& work) {
  recorded() = {};
  const auto kernel = [](const char* name, std::uint32_t, std::uint64_t*) {
    recorded().kernels.emplace_back(name);
  };
  tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char* name, const void*, std::uint64_t) {
        static std::mutex turn;  // each OpenMP thread allocates its own team scratch
        const std::lock_guard lock(turn);
        // Kokkos 4 sends SYCL's functors through a ring of buffers, which grow in their own time.
        if (std::string_view(name) == "Kokkos::SYCL::USMObjectMem") return;
        recorded().allocations.emplace_back(name);
      });
  tools::set_begin_parallel_for_callback(kernel);
  tools::set_begin_parallel_reduce_callback(kernel);
  tools::set_push_region_callback([](const char* name) { recorded().regions.emplace_back(name); });
  work();
  tools::set_callbacks({});
  return recorded();
}

TEST(Conventions, ARepeatedCallAllocatesNothingAndRepeatsItsBits) {
  for (const auto& make : every_call()) {
    const Job job = make();
    SCOPED_TRACE(job.name);
    Workspace workspace;
    SolverOptions options;
    options.workspace = &workspace;
    options.check_finite = true;
    EXPECT_THAT(events_during([&] { job.run(options); }).allocations,
                testing::Contains("pairfold::workspace"));
    const std::string first = job.output_bytes();
    EXPECT_THAT(events_during([&] { job.run(options); }).allocations, testing::IsEmpty());
    EXPECT_TRUE(job.output_bytes() == first);
  }
}

TEST(Conventions, OneWorkspaceServesAllCallsInTurn) {
  Workspace workspace;
  SolverOptions options;
  options.workspace = &workspace;
  for (const auto& make : every_call()) {
    const Job job = make();
    job.run({});
    const std::string alone = job.output_bytes();
    job.run(options);
    EXPECT_TRUE(job.output_bytes() == alone) << job.name;
  }
  for (const auto& make : every_call()) {
    const Job job = make();
    job.run({});  // a plan makes its tables in its first call
    EXPECT_THAT(events_during([&] { job.run(options); }).allocations, testing::IsEmpty())
        << job.name;
  }
  EXPECT_LT(workspace.bytes(), 25'000'000);
}

TEST(Conventions, KernelsAndRegionsCarryTheLibrarysName) {
  const auto own_copy = testing::ContainsRegex("^Kokkos::.*deep_?copy");  // Kokkos names these
  for (const auto& make : every_call()) {
    const Job job = make();
    const Events events = events_during([&] { job.run({}); });
    EXPECT_THAT(events.regions, testing::Contains("pairfold::" + job.name));
    EXPECT_THAT(events.kernels,
                testing::Each(testing::AnyOf(testing::StartsWith("pairfold::"), own_copy)))
        << job.name;
  }
}

TEST(Conventions, ABatchTakesOneLaunch) {
  const Kokkos::View<float**> x("x", 1000, 20);
  const Kokkos::View<float**> out("out", 1000, 20);
  const Events events =
      events_during([&] { reduce(Device{}, Product{}, batched(x), batched(x), batched(out)); });
  EXPECT_THAT(events.kernels, testing::ElementsAre("pairfold::reduce"));
}

TEST(Conventions, ProgressEndsAtOneAndCancellingLeavesTheWorkspaceFit) {
  for (const auto& make : every_call()) {
    const Job job = make();
    SCOPED_TRACE(job.name);
    Workspace workspace;
    SolverOptions options;
    options.workspace = &workspace;
    std::vector<double> fractions;
    options.progress = [&](double done) {
      fractions.push_back(done);
      return true;
    };
    job.run(options);
    EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
    EXPECT_EQ(fractions.at(fractions.size() - 1), 1);

    const std::size_t held = workspace.bytes();
    options.progress = [](double) { return false; };
    EXPECT_THROW(job.run(options), Cancelled);
    options.progress = {};
    job.run(options);
    EXPECT_EQ(workspace.bytes(), held);
  }
}

}  // namespace
}  // namespace pairfold::test
