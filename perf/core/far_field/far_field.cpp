// The far field, set-up included, beside pairfold's own direct sum and beside multipole codes.
#include <malloc.h>

#include <fstream>

#include <pairfold/backends/shape.hpp>
#include <pairfold/io/number.hpp>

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

/// The peers use different numbers of threads, so their processor time is set against that of all
/// of pairfold's threads, or against the time of a device.
void compare_with(benchmark::State& state, const FarJob& job, double seconds,
                  const std::vector<std::string>& peers) {
  const Handover handover;
  const std::string error = io::format_number(job.hand_over(handover.file("")));
  const int cores = backends::runs_on_host<Device> ? backends::concurrency(Device{}) : 1;
  for (const std::string& name : peers) {
    std::string arguments = name;
    arguments += ' ' + error + Handover::argument;
    const auto theirs = python_peer(name, "core/far_field/fmm_peer.py", arguments).seconds();
    if (theirs) state.counters["x_" + name] = *theirs / (cores * seconds);
  }
}

using Make = std::function<FarJob()>;

/// `tenth`, if given, is the same job with a tenth of the points.
void gain(benchmark::State& state, double tolerance, const Make& make, const Make& tenth = {},
          const std::vector<std::string>& peers = {}) {
  while (state.KeepRunning()) {
    const Cost small = tenth ? cost_of(state, tenth(), tolerance) : Cost{};
    const FarJob job = make();
    const Cost cost = cost_of(state, job, tolerance);
    state.SetIterationTime(cost.seconds);
    state.counters["MB"] = cost.megabytes;
    state.counters["x_direct"] = direct_seconds(job) / cost.seconds;
    if (tenth) state.counters["time_over_tenth"] = cost.seconds / small.seconds;
    if (tenth) state.counters["MB_over_tenth"] = cost.megabytes / small.megabytes;
    if (!peers.empty()) compare_with(state, job, cost.seconds, peers);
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

void million_charges(benchmark::State& state, Charges where, double tolerance,
                     const std::vector<std::string>& peers) {
  gain(
      state, tolerance, [=] { return coulomb_job(1'000'000, where); },
      [=] { return coulomb_job(100'000, where); }, peers);
}

/// The tests hold a periodic sum to its estimate.
void periodic_charges(benchmark::State& state) {
  const auto periodic = neutral_cube(1'000'000, true);
  const auto alone = neutral_cube(1'000'000, false);
  double estimate = 0;
  hold_contest(state, [&] { estimate = periodic(1e-4).error; },
               {{"free", [&] { return once_seconds([&] { alone(1e-4); }); }}});
  report_error(state, estimate, 1e-4);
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
  const auto add_charges = [](const char* name, Charges where, double tolerance,
                              const std::vector<std::string>& peers) {
    add_benchmark(
        name, [=](State& state) { million_charges(state, where, tolerance, peers); },
        Length::full_mode_only);
  };
  add_charges("gain/coulomb", Charges::in_a_cube, 1e-4, {"ferreus", "fmm3dpy", "jaxfmm"});
  add_charges("gain/coulomb_sphere", Charges::on_a_sphere, 1e-4, {"ferreus", "fmm3dpy", "jaxfmm"});
  add_charges("gain/coulomb_fine", Charges::in_a_cube, 1e-7, {});
  add_benchmark("periodic/coulomb", periodic_charges, Length::full_mode_only);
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
