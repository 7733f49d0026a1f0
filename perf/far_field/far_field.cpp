// The far field, set-up included, beside pairfold's own direct sum and beside fmm3dpy.
#include <malloc.h>

#include <cstdlib>
#include <fstream>

#include "../contest.hpp"
#include "jobs.hpp"

namespace pairfold::perf {
namespace {

/// A line of /proc/self/status.
double status_megabytes(const std::string& name) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != name) continue;
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

/// The most host memory that some work adds to what the process holds.
double added_megabytes(const std::function<void()>& work) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // resets the peak
  const double before = status_megabytes("VmRSS:");
  work();
  return status_megabytes("VmHWM:") - before;
}

struct Cost {
  double seconds;
  double megabytes;
};

/// A run of many seconds is made twice, and a short one more often.
Cost cost_of(benchmark::State& state, const FarJob& job, double tolerance) {
  const auto run = [&] { state.counters["estimate"] = job.run(tolerance).error; };
  double first = 0;
  const double megabytes = added_megabytes([&] { first = once_seconds(run); });
  return {std::min(first, first > 1 ? once_seconds(run) : best_seconds(run)), megabytes};
}

double direct_seconds(const FarJob& job) {
  double share = 1;
  const auto run = [&] { share = job.run_direct(); };
  const double first = once_seconds(run);
  return (first > 2 ? first : best_seconds(run)) / share;
}

/// `tenth`, if given, is the same job with a tenth of the points.
void add_gain(const std::string& name, double tolerance, const std::function<FarJob()>& make,
              const std::function<FarJob()>& tenth = {}, const std::vector<Rival>& peers = {}) {
  add_benchmark("gain/" + name, [=](benchmark::State& state) {
    while (state.KeepRunning()) {
      const Cost small = tenth ? cost_of(state, tenth(), tolerance) : Cost{};
      const FarJob job = make();
      const Cost cost = cost_of(state, job, tolerance);
      state.SetIterationTime(cost.seconds);
      state.counters["MB"] = cost.megabytes;
      state.counters["x_direct"] = direct_seconds(job) / cost.seconds;
      if (tenth) state.counters["time_over_tenth"] = cost.seconds / small.seconds;
      if (tenth) state.counters["MB_over_tenth"] = cost.megabytes / small.megabytes;
      for (const Rival& peer : peers) {
        if (const auto seconds = peer.seconds())
          state.counters["x_" + peer.name] = *seconds / cost.seconds;
      }
      report_error(state, job.error(), tolerance);
    }
  });
}

/// What asking for a tolerance costs where it cannot gain.
void add_small(const std::string& name, double tolerance, const std::function<FarJob()>& make) {
  add_benchmark("small/" + name, [=](benchmark::State& state) {
    const FarJob job = make();
    const Rival direct{"direct", [&] { return best_seconds([&] { job.run_direct(); }); }};
    hold_contest(state, [&] { job.run(tolerance); }, {direct});
    report_error(state, job.error(), tolerance);
  });
}

}  // namespace

void add_benchmarks() {
  constexpr int million = 1'000'000;
  add_gain(
      "kramers_kronig", 1e-8, [] { return kramers_kronig_job(million); },
      [] { return kramers_kronig_job(million / 10); });
  add_gain(
      "coulomb", 1e-4, [] { return coulomb_job(million); },
      [] { return coulomb_job(million / 10); },
      {python_peer("fmm3dpy", "1000000 1e-4", PAIRFOLD_FMM_PEER)});
  if (const char* cases = std::getenv("PAIRFOLD_CASES")) {
    add_gain(
        "tractions", 1e-6, [=] { return traction_job(cases, 512); },
        [=] { return traction_job(cases, 162); });
    add_small("tractions", 1e-6, [=] { return traction_job(cases, 22); });
  }
  add_gain("estep/first", 1e-4, [] { return estep_job(50'000, 1); });
  add_gain("estep/narrower", 1e-4, [] { return estep_job(50'000, 0.4); });
  add_small("kramers_kronig", 1e-8, [] { return kramers_kronig_job(1000); });
  add_small("coulomb", 1e-4, [] { return coulomb_job(1000); });
}

}  // namespace pairfold::perf
