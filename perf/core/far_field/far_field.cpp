// The far field, set-up included, beside pairfold's own direct sum and beside fmm3dpy.
#include <malloc.h>

#include <fstream>

#include "jobs.hpp"
#include "support/peer.hpp"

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

using Make = std::function<FarJob()>;

/// `tenth`, if given, is the same job with a tenth of the points.
void gain(benchmark::State& state, double tolerance, const Make& make, const Make& tenth = {},
          const std::vector<Rival>& peers = {}) {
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
    report_transfers(state, job.input_bytes, job.output_bytes);
    report_error(state, job.error(), tolerance);
  }
}

/// What asking for a tolerance costs where it cannot gain.
void small(benchmark::State& state, double tolerance, const FarJob& job) {
  job.run_direct();
  const Rival direct{"direct", [&] { return best_seconds([&] { job.run_direct(); }); }};
  hold_contest(state, [&] { job.run(tolerance); }, {direct});
  report_transfers(state, job.input_bytes, job.output_bytes);
  report_error(state, job.error(), tolerance);
}

void million_frequencies(benchmark::State& state) {
  gain(
      state, 1e-8, [] { return kramers_kronig_job(1'000'000); },
      [] { return kramers_kronig_job(100'000); });
}

void million_charges(benchmark::State& state) {
  gain(
      state, 1e-4, [] { return coulomb_job(1'000'000); }, [] { return coulomb_job(100'000); },
      {python_peer("fmm3dpy", "core/far_field/fmm_peer.py", "1000000 1e-4")});
}

void large_faces(benchmark::State& state, const std::string& cases) {
  gain(
      state, 1e-6, [&] { return traction_job(cases, 512); },
      [&] { return traction_job(cases, 162); });
}

void small_faces(benchmark::State& state, const std::string& cases) {
  small(state, 1e-6, traction_job(cases, 22));
}

}  // namespace

void add_benchmarks() {
  using benchmark::State;
  add_benchmark("gain/kramers_kronig", million_frequencies, Length::full_mode_only);
  add_benchmark("gain/coulomb", million_charges, Length::full_mode_only);
  add_benchmark("gain/coulomb_100k",
                [](State& state) { gain(state, 1e-4, [] { return coulomb_job(100'000); }); });
  add_benchmark("gain/tractions", with_cases(large_faces), Length::full_mode_only);
  for (const auto& [name, narrowing] :
       {std::pair("gain/estep/first", 1.0), {"gain/estep/narrower", 0.4}}) {
    const Make make = [by = narrowing] { return estep_job(50'000, by); };
    add_benchmark(
        name, [make](State& state) { gain(state, 1e-4, make); }, Length::full_mode_only);
  }
  add_benchmark("small/kramers_kronig",
                [](State& state) { small(state, 1e-8, kramers_kronig_job(1000)); });
  add_benchmark("small/coulomb", [](State& state) { small(state, 1e-4, coulomb_job(1000)); });
  add_benchmark("small/tractions", with_cases(small_faces));
}

}  // namespace pairfold::perf
