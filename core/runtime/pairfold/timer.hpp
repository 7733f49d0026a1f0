#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

#include <pairfold/detail/call.hpp>

namespace pairfold {

/// How often `measure` runs its work.
struct TimerOptions {
  /// Runs that are not timed: they pay for allocation, page faults and loading GPU code.
  int warm_ups = 1;
  int runs = 5;
};

/// Seconds per run.
struct Timing {
  double best = 0;
  double median = 0;
  double worst = 0;
};

/// Times `work()`, fencing `space` before and after each run: without the fences a GPU's time is
/// only that of the launch.
template <class ExecutionSpace, class Work>
Timing measure(const ExecutionSpace& space, Work&& work, const TimerOptions& options = {}) {
  const detail::Call call("pairfold::measure");
  call.require("warm_ups", options.warm_ups, options.warm_ups >= 0, "at least 0");
  call.require("runs", options.runs, options.runs >= 1, "at least 1");
  for (int run = 0; run < options.warm_ups; ++run) work();
  std::vector<double> seconds(options.runs);
  for (double& taken : seconds) {
    space.fence();
    const auto start = std::chrono::steady_clock::now();
    work();
    space.fence();
    taken = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(seconds.begin(), seconds.end());
  const double median = (seconds[(seconds.size() - 1) / 2] + seconds[seconds.size() / 2]) / 2;
  return {seconds.front(), median, seconds.back()};
}

}  // namespace pairfold
