#include "progress.hpp"

#include <unistd.h>

#include <cmath>
#include <iostream>
#include <utility>

namespace pairfold::cli {
namespace {

constexpr const char* erase_line = "\r\033[K";

std::string rough_duration(double seconds) {
  if (seconds < 120) return std::to_string(std::lround(std::ceil(seconds))) + " s";
  if (seconds < 7200) return std::to_string(std::lround(seconds / 60)) + " min";
  return std::to_string(std::lround(seconds / 3600)) + " h";
}

}  // namespace

ProgressLine::ProgressLine(std::string label) : label_(std::move(label)) {}

ProgressLine::~ProgressLine() {
  if (visible_) std::cerr << erase_line;
}

std::function<bool(double)> ProgressLine::callback() {
  if (::isatty(STDERR_FILENO) == 0) return {};
  return [this](double fraction) {
    show(fraction);
    return true;
  };
}

void ProgressLine::show(double fraction) {
  const Clock::time_point now = Clock::now();
  if (now < next_update_ || fraction <= 0) return;
  next_update_ = now + std::chrono::milliseconds(200);
  visible_ = true;
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  std::cerr << erase_line + label_ + ": " + std::to_string(static_cast<int>(100 * fraction)) +
                   "%, " + rough_duration(elapsed * (1 - fraction) / fraction) + " left";
}

}  // namespace pairfold::cli
