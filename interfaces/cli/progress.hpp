#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace pairfold::cli {

/// A line on standard error that follows a long computation, and is erased when it ends.
class ProgressLine {
 public:
  explicit ProgressLine(std::string label);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ProgressLine(ProgressLine&&) = delete;
  ProgressLine& operator=(ProgressLine&&) = delete;

  /// For a solver's options. It is empty unless standard error is a terminal.
  std::function<bool(double)> callback();

 private:
  using Clock = std::chrono::steady_clock;

  void show(double fraction);

  std::string label_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_update_ = start_ + std::chrono::seconds(1);
  bool visible_ = false;
};

}  // namespace pairfold::cli
