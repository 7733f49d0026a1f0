// The Gaussian sum and the four solvers' sums. "versus/" runs each beside its baselines; "alone/"
// leaves those out, for comparing thread counts or builds.
#include <functional>
#include <string>
#include <vector>

#include <pairfold/reference/workloads.hpp>

#include "contest.hpp"

namespace pairfold::perf {
namespace {

using reference::Loop;
using reference::Precision;
using reference::Workload;
using Rivals = std::vector<Rival>;

Rival plain(const std::string& name, const Workload& work, Loop loop) {
  const auto whole_job = [run = work.run_plain, loop] { run(loop, 1); };
  return {name, [whole_job] {
            const double first = once_seconds(whole_job);
            return first < 1 ? best_seconds(whole_job) : first;
          }};
}

void add(const std::string& name, const std::function<Workload()>& make,
         const std::function<Rivals(const Workload&)>& rivals) {
  for (const bool versus : {true, false}) {
    add_benchmark((versus ? "versus/" : "alone/") + name, [=](benchmark::State& state) {
      const Workload work = make();
      const double seconds = hold_contest(state, work.run, versus ? rivals(work) : Rivals{});
      state.counters["pairs_per_s"] = work.pairs / seconds;
      if (!versus) state.counters["peak_MB"] = peak_megabytes();
      report_error(state, work.error(), work.error_limit);
    });
  }
}

void add_in(Precision precision, const std::string& type) {
  const auto serial = [](const Workload& work) {
    return Rivals{plain("serial", work, Loop::serial)};
  };
  add(
      "gaussian/" + type, [=] { return gaussian_workload(precision, 20000); },
      [=](const Workload& work) {
        return Rivals{plain("fast_math", work, Loop::fast_math),
                      python_peer("keops", "keops " + type + " 20000")};
      });
  add(
      "stress/" + type, [=] { return dislocation_workload(precision, 8000); },
      [](const Workload& work) {
        return Rivals{plain("openmp", work, Loop::openmp),
                      plain("fast_math", work, Loop::fast_math)};
      });
  add(
      "estep/" + type, [=] { return registration_workload(precision, 3000); },
      [=](const Workload& work) {
        Rivals rivals = serial(work);
        if (precision == Precision::float32) {
          rivals.push_back(plain("serial_double", registration_workload(Precision::float64, 3000),
                                 Loop::serial));
        }
        return rivals;
      });
  add(
      "kramers_kronig/" + type, [=] { return kramers_kronig_workload(precision, 90001); }, serial);
  for (const int columns : {25, 26}) {
    const std::string job = "numpy " + type + " " + std::to_string(columns * 29);
    add(
        "delay_and_sum/" + type + "/" + std::to_string(columns) + "x29",
        [=] { return beamforming_workload(precision, columns); },
        [=](const Workload&) { return Rivals{python_peer("numpy", job)}; });
  }
}

}  // namespace

void add_benchmarks() {
  add_in(Precision::float32, "float");
  add_in(Precision::float64, "double");
}

}  // namespace pairfold::perf
