// Times pairfold and its rivals in turn, so that a change in the machine's speed hits them alike.
#pragma once

#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "program.hpp"

namespace pairfold::perf {

using Device = Kokkos::DefaultExecutionSpace;

struct Rival {
  std::string name;
  /// The time that it needs for the same job; nothing if it is not installed, or fails.
  std::function<std::optional<double>()> seconds;
};

/// How long one contestant may take for its turn.
double turn_seconds();

/// The best of a turn of fenced runs, after one to warm up.
double best_seconds(const std::function<void()>& work);
double once_seconds(const std::function<void()>& work);

/// Runs a few rounds. The benchmark's time is pairfold's best, which is returned; each rival gives
/// a counter "x_NAME" of its best time over that. On a device, one more run is counted.
double hold_contest(benchmark::State& state, const std::function<void()>& pairfold,
                    const std::vector<Rival>& rivals);

/// Fails the benchmark, and the program, if the answer is wrong.
void report_error(benchmark::State& state, double error, double limit);
bool any_wrong_answer();

/// On a GPU, also times copying a run's inputs there from ordinary host memory, and its outputs
/// back.
void report_transfers(benchmark::State& state, double input_bytes, double output_bytes);

template <class... Views>
double bytes_of(const Views&... views) {
  return static_cast<double>(((views.size() * sizeof(typename Views::value_type)) + ...));
}

/// The most that the process has held so far, with the inputs and the program itself.
double peak_megabytes();

void skip(benchmark::State& state, const std::string& reason);

using Body = std::function<void(benchmark::State&)>;
enum class Length { brief, full_mode_only };

void add_benchmark(const std::string& name, const Body& body, Length length = Length::brief);

/// For a case that reads other people's data, from the folder that PAIRFOLD_CASES names.
Body with_cases(const std::function<void(benchmark::State&, const std::string& folder)>& body);

}  // namespace pairfold::perf
