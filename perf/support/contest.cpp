#include "contest.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <map>
#include <set>
#include <sstream>

#include <pairfold/arena.hpp>
#include <pairfold/backends/shape.hpp>
#include <pairfold/reference/counts.hpp>
#include <pairfold/timer.hpp>

namespace pairfold::perf {
namespace {

/// A rival whose turn takes longer than this has no second one.
constexpr double patience_seconds = 5;

bool& wrong_answer() {
  static bool seen = false;
  return seen;
}

void report_counts(benchmark::State& state, const std::function<void()>& work) {
  if (backends::runs_on_host<Device>) return;
  const reference::Counts counts = reference::counts_of(work);
  state.counters["launches"] = static_cast<double>(counts.launches.size());
  state.counters["waits"] = counts.waits;
  state.counters["bytes_to_device"] = static_cast<double>(counts.bytes_to_device);
  state.counters["bytes_to_host"] = static_cast<double>(counts.bytes_to_host);
  state.counters["allocations"] = counts.allocations;
  if (const reference::Launch narrowest = counts.narrowest(); narrowest.threads > 0) {
    state.counters["narrowest/" + narrowest.kernel] = static_cast<double>(narrowest.threads);
  }
}

}  // namespace

double turn_seconds() { return mode().quick ? 0.15 : 0.5; }

double once_seconds(const std::function<void()>& work) {
  return measure(Device{}, work, {0, 1}).best;
}

double best_seconds(const std::function<void()>& work) {
  const double warm_up = once_seconds(work);
  const auto runs = static_cast<int>(std::clamp(turn_seconds() / warm_up, 1.0, 1000.0));
  return std::min(warm_up, measure(Device{}, work, {0, runs}).best);
}

double hold_contest(benchmark::State& state, const std::function<void()>& pairfold,
                    const std::vector<Rival>& rivals) {
  double best = std::numeric_limits<double>::infinity();
  std::map<std::string, double> rival_best;
  std::set<std::string> retired;
  std::string absent;
  while (state.KeepRunning()) {
    for (int round = 0; round < (mode().quick ? 1 : 3); ++round) {
      best = std::min(best, best_seconds(pairfold));
      for (const Rival& rival : rivals) {
        if (!mode().rivals || retired.count(rival.name) > 0) continue;
        const Kokkos::Timer turn;
        const std::optional<double> seconds = rival.seconds();
        if (!seconds || turn.seconds() > patience_seconds) retired.insert(rival.name);
        if (seconds) {
          double& record = rival_best.try_emplace(rival.name, *seconds).first->second;
          record = std::min(record, *seconds);
        } else {
          absent += (absent.empty() ? "no result from " : ", ") + rival.name;
        }
      }
    }
    state.SetIterationTime(best);
  }
  for (const auto& [name, seconds] : rival_best) state.counters["x_" + name] = seconds / best;
  state.SetLabel(absent);
  report_counts(state, pairfold);
  return best;
}

void report_error(benchmark::State& state, double error, double limit) {
  state.counters["error"] = error;
  state.counters["error_limit"] = limit;
  if (error <= limit) return;
  wrong_answer() = true;
  std::ostringstream message;
  message << "wrong answer: the error is " << error << ", and the limit " << limit;
  state.SkipWithError(message.str().c_str());
}

bool any_wrong_answer() { return wrong_answer(); }

void report_transfers(benchmark::State& state, double input_bytes, double output_bytes) {
  if (backends::runs_on_host<Device>) return;
  const auto in = static_cast<std::size_t>(input_bytes);
  const auto out = static_cast<std::size_t>(output_bytes);
  std::vector<char> on_host(std::max(in, out));
  Arena arena{Device{}};
  const auto on_device = arena.take<char>(on_host.size());
  state.counters["transfer_seconds"] = best_seconds([&] {
    arena.upload(on_host.data(), on_device.slice(0, 0, in));
    arena.download(on_device.slice(0, 0, out), on_host.data());
  });
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;  // NOLINT(*union-access)
}

void skip(benchmark::State& state, const std::string& reason) {
  state.SkipWithError(("skipped: " + reason).c_str());
}

void add_benchmark(const std::string& name, const Body& body, Length length) {
  if (mode().quick && length == Length::full_mode_only) return;
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

Body with_cases(const std::function<void(benchmark::State&, const std::string& folder)>& body) {
  return [body](benchmark::State& state) {
    const char* const folder = std::getenv("PAIRFOLD_CASES");
    if (folder == nullptr) return skip(state, "PAIRFOLD_CASES is not set");
    body(state, folder);
  };
}

}  // namespace pairfold::perf
