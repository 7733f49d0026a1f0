// Times pairfold and its rivals in turn, so that a change in the machine's speed hits them alike.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace pairfold::perf {

struct Rival {
  std::string name;
  /// The time that it needs for the same job; nothing if it is not installed.
  std::function<std::optional<double>()> seconds;
};

/// The best of about a second of fenced runs (at least three, after one to warm up), or the time of
/// a single run.
double best_seconds(const std::function<void()>& work);
double once_seconds(const std::function<void()>& work);

/// Runs a shell command on all cores, and returns its output unless it fails. A child would
/// otherwise inherit the one core to which OMP_PROC_BIND ties this thread.
std::optional<std::string> output_of(const std::string& command);

/// Runs a script, by default peers.py, with the interpreter named by PAIRFOLD_PYTHON, if that is
/// set. The script's output ends with "seconds=VALUE". A shell reads `arguments`.
Rival python_peer(const std::string& name, const std::string& arguments,
                  const std::string& script = {});

/// The most that the process has held so far, with the inputs and the program itself.
double peak_megabytes();

/// Runs a few rounds. The benchmark's time is pairfold's best, which is returned; each rival gives
/// a counter "x_NAME" of its best time over that.
double hold_contest(benchmark::State& state, const std::function<void()>& pairfold,
                    const std::vector<Rival>& rivals);

/// Fails the benchmark, and the program, if the answer is wrong.
void report_error(benchmark::State& state, double error, double limit);
bool any_wrong_answer();

void add_benchmark(const std::string& name, const std::function<void(benchmark::State&)>& body);

/// Each program defines this to call add_benchmark.
void add_benchmarks();

}  // namespace pairfold::perf
