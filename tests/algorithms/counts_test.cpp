// What each call asks of a device when it is repeated with a workspace.
#include <pairfold/beamforming.hpp>
#include <pairfold/detail/checks.hpp>
#include <pairfold/reduce.hpp>
#include <pairfold/reference/counts.hpp>

#include "core/formulas.hpp"
#include "every_call.hpp"

namespace pairfold::test {
namespace {

using reference::counts_of;

class Counts : public testing::Test {
  void SetUp() override {
    if (backends::runs_on_host<Device>) GTEST_SKIP() << "this build has no device";
  }
};

struct Most {
  std::string job;
  std::size_t launches;
  int waits;
  std::int64_t bytes_to_device;
  std::int64_t bytes_to_host;
};

/// In the order of every_call(). A change that lowers a count lowers it here too.
const std::vector<Most> limits{
    {"reduce", 4, 0, 0, 0},
    {"radial_sum", 69, 25, 104684, 390368},
    // With a period, the number of shells depends on rounding, so this has a tenth to spare.
    {"radial_sum", 306, 382, 256000, 1026000},
    {"reduce_formula", 9, 1, 35664, 0},
    {"reduce_formula", 44, 1, 2304, 0},
    {"nearest_neighbours", 6, 1, 1016, 0},
    {"kramers_kronig", 6, 1, 0, 48},
    {"kramers_kronig", 7, 1, 0, 48},
    {"kramers_kronig", 7, 1, 0, 48},
    {"kramers_kronig", 72, 3, 0, 1200},
    {"kramers_kronig", 92, 3, 0, 1200},
    {"segment_stress", 6, 0, 0, 0},
    {"film_tractions", 8, 0, 0, 0},
    {"segment_forces", 11, 0, 0, 0},
    {"segment_forces", 172, 20, 1568, 2184},
    {"node_forces", 32, 2, 0, 0},
    {"cut_to_film", 3, 1, 0, 8},
    {"FreeFilm::solve", 33, 10, 648, 712},
    {"FreeFilm::stress", 64, 11, 648, 712},
    {"FreeFilm::stress_on_plane", 42, 10, 648, 712},
    {"FreeFilm::forces", 73, 12, 648, 720},
    {"cpd_estep", 11, 2, 0, 24},
    {"cpd_estep", 13, 4, 7008, 16},
    {"delay_and_sum", 4, 0, 0, 0},
    {"delay_and_sum", 6, 0, 0, 0},
    {"beamform", 7, 0, 0, 0},
    {"beamform", 10, 0, 0, 0},
    {"demodulate", 4, 0, 0, 0},
    {"doppler", 4, 1, 288, 0},
    {"doppler", 7, 2, 288, 1296},
    {"phase_product", 5, 0, 0, 0},
    {"propagate", 2, 4, 10968, 0},
    {"register_points", 126, 29, 0, 37712},
    {"register_points", 436, 117, 20148, 72368},
    // A search's steps depend on rounding, so these two have a fifth to spare.
    {"register_points", 275, 82, 21500, 617000},
    {"register_points", 1700, 490, 200000, 1165000},
};

TEST_F(Counts, OfEveryCallKeepToTheirLimits) {
  const auto jobs = every_call();
  ASSERT_EQ(jobs.size(), limits.size());
  for (std::size_t number = 0; number < jobs.size(); ++number) {
    const Most& most = limits[number];
    SCOPED_TRACE(std::to_string(number) + ": " + most.job);
    const Job job = jobs[number]();
    ASSERT_EQ(job.name, most.job);
    Workspace workspace;
    SolverOptions options;
    options.workspace = &workspace;
    job.run(options);
    const auto counts = counts_of([&] { job.run(options); });
    EXPECT_LE(counts.launches.size(), most.launches);
    EXPECT_LE(counts.waits, most.waits);
    EXPECT_LE(counts.bytes_to_device, most.bytes_to_device);
    EXPECT_LE(counts.bytes_to_host, most.bytes_to_host);
    EXPECT_EQ(counts.allocations, 0);
  }
}

TEST_F(Counts, OfAnEngineSumAreTwoLaunchesAndNothingElse) {
  for (const auto& [targets, sources] : {std::pair(1, 200'000), {3000, 3000}, {100'000, 50}}) {
    SCOPED_TRACE(sized(targets, sources));
    const Kokkos::View<float*> x("x", targets);
    const Kokkos::View<float*> y("y", sources);
    const Kokkos::View<float*> out("out", targets);
    Workspace workspace;
    const auto sum = [&] { reduce(Device{}, Product{}, x, y, out, Sum{}, {&workspace}); };
    sum();
    const auto counts = counts_of(sum);
    EXPECT_LE(counts.launches.size(), 2);
    EXPECT_GE(counts.launches.at(0).threads, 132 * 128);
    EXPECT_EQ(counts.waits, 0);
    EXPECT_EQ(counts.bytes_to_device + counts.bytes_to_host, 0);
    EXPECT_EQ(counts.allocations, 0);
  }
}

TEST_F(Counts, OfAFrameAreSixWideLaunchesAtMostForAnyNumberOfWaves) {
  constexpr int side = 136;
  std::vector<double> pixels;
  for (int p = 0; p < side * side; ++p)
    pixels.insert(pixels.end(), {p % side * 1e-4, 1 + p * 1e-6});
  for (const int waves : {2, 9}) {
    const Acquisition scan{
        Probe::linear(128, 3e-4), std::vector(waves, Wave::plane()), {20e6, 5e6}, 80};
    const Kokkos::View<std::int16_t***> rf("rf", 80, 128, waves);
    const Kokkos::View<Complex<float>*> image("image", side * side);
    for (const auto& [rule, most] :
         {std::pair(Interpolation::automatic, 6), {Interpolation::linear, 3}}) {
      SCOPED_TRACE(sized(waves, most));
      BeamformingPlan plan(Device{}, scan, {pixels.data(), {image.extent_int(0), 2}}, {100, rule});
      plan.beamform(rf, image);
      const auto counts = counts_of([&] { plan.beamform(rf, image); });
      EXPECT_EQ(counts.launches.size(), most);
      for (const auto& launch : counts.launches) {
        if (launch.kernel == "pairfold::fft") continue;  // which is cuFFT's on CUDA
        EXPECT_GE(launch.threads, 132 * 128) << launch.kernel;
      }
      EXPECT_EQ(counts.waits + counts.allocations, 0);
    }
  }
}

TEST_F(Counts, SeeEachKindOfCost) {
  const Options none;
  const auto counts = counts_of([&] {
    Arena arena(Device{}, none);
    const auto values = arena.upload(std::vector<double>(100));
    detail::all_obey(Device{}, values.data(), 70, detail::IsFinite{});
    arena.download(values.slice(0, 0, 1));
  });
  EXPECT_EQ(counts.launches.size(), 1);
  EXPECT_EQ(counts.narrowest().kernel, "pairfold::check_values");
  EXPECT_EQ(counts.narrowest().threads, 70);
  EXPECT_EQ(counts.waits, 3);
  EXPECT_EQ(counts.bytes_to_device, 800);
  EXPECT_EQ(counts.bytes_to_host, 8);
  EXPECT_GE(counts.allocations, 1);
}

TEST(NarrowestLaunch, PassesOverKernelsThatDoLittle) {
  const reference::Counts counts{
      {{"wide", 9000, 90}, {"tiny", 1, 1}, {"repeated", 64, 3}, {"repeated", 64, 3}}};
  EXPECT_EQ(counts.narrowest().kernel, "repeated");
}

}  // namespace
}  // namespace pairfold::test
