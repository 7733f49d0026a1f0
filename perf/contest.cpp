#include "contest.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <map>
#include <thread>

#include <pairfold/timer.hpp>

namespace pairfold::perf {
namespace {

constexpr int rounds = 3;

bool& wrong_answer() {
  static bool seen = false;
  return seen;
}

}  // namespace

double once_seconds(const std::function<void()>& work) {
  return measure(Kokkos::DefaultExecutionSpace{}, work, {0, 1}).best;
}

double best_seconds(const std::function<void()>& work) {
  const double warm_up = once_seconds(work);
  const auto runs = static_cast<int>(std::clamp(1 / warm_up, 3.0, 1000.0));
  return measure(Kokkos::DefaultExecutionSpace{}, work, {0, runs}).best;
}

std::optional<std::string> output_of(const std::string& command) {
  FILE* output = nullptr;
  std::thread([&] {
    cpu_set_t all;
    std::memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    output =
        popen(("unset OMP_PROC_BIND OMP_PLACES; " + command).c_str(), "r");  // NOLINT(cert-env33-c)
  }).join();
  if (output == nullptr) return {};
  std::string text;
  for (int c = std::fgetc(output); c != EOF; c = std::fgetc(output)) text += static_cast<char>(c);
  if (pclose(output) != 0) return {};
  return text;
}

Rival python_peer(const std::string& name, const std::string& arguments,
                  const std::string& script) {
  const auto seconds = [arguments, script]() -> std::optional<double> {
    if (std::getenv("PAIRFOLD_PYTHON") == nullptr) return {};
    // Paths reach the shell as variables, so that it reads none of their characters.
    setenv("PAIRFOLD_PEERS", script.empty() ? PAIRFOLD_PEERS_SCRIPT : script.c_str(), 1);
    const std::string command = R"("$PAIRFOLD_PYTHON" "$PAIRFOLD_PEERS" )" + arguments;
    const std::optional<std::string> text = output_of(command);
    if (!text) return {};
    return std::stod(text->substr(text->rfind('=') + 1));
  };
  return {name, seconds};
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;  // NOLINT(*union-access)
}

double hold_contest(benchmark::State& state, const std::function<void()>& pairfold,
                    const std::vector<Rival>& rivals) {
  double best = std::numeric_limits<double>::infinity();
  std::map<std::string, double> rival_best;
  std::string absent;
  while (state.KeepRunning()) {
    for (int round = 0; round < rounds; ++round) {
      best = std::min(best, best_seconds(pairfold));
      for (const Rival& rival : rivals) {
        if (const std::optional<double> seconds = rival.seconds()) {
          double& record = rival_best.try_emplace(rival.name, *seconds).first->second;
          record = std::min(record, *seconds);
        } else if (round == 0) {
          absent += "(no " + rival.name + ") ";
        }
      }
    }
    state.SetIterationTime(best);
  }
  for (const auto& [name, seconds] : rival_best) state.counters["x_" + name] = seconds / best;
  state.SetLabel(absent);
  return best;
}

void report_error(benchmark::State& state, double error, double limit) {
  state.counters["error"] = error;
  if (error <= limit) return;
  wrong_answer() = true;
  state.SkipWithError(("wrong answer: the error is " + std::to_string(error)).c_str());
}

bool any_wrong_answer() { return wrong_answer(); }

void add_benchmark(const std::string& name, const std::function<void(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace pairfold::perf
