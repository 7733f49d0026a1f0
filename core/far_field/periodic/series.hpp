// The sum of the shells of a kernel's integral. Far enough out, a kernel is a power of the
// distance, and each shell is a fixed multiple of the last.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace pairfold::detail::far_field {

class ShellSeries {
 public:
  enum class State { open, converged, diverged };

  State state() const { return state_; }
  bool open() const { return state_ == State::open; }
  /// Of the last term to the one before.
  double ratio() const { return ratio_; }
  const std::vector<double>& sum() const { return sum_; }

  /// `noise` is what rounding may have put into the term, `allowed` the error that the sum may
  /// have, and `share` that of the term within which it counts as foretold.
  void add(const std::vector<double>& term, double noise, double allowed, double share) {
    if (!open()) return;
    sum_.resize(term.size());
    last_.resize(term.size());
    double size = 0;
    double surprise = 0;
    std::size_t largest = 0;
    for (std::size_t i = 0; i < term.size(); ++i) {
      if (!std::isfinite(term[i])) state_ = State::diverged;
      if (std::abs(term[i]) > size) largest = i;
      size = std::abs(term[largest]);
      surprise = std::max(surprise, std::abs(term[i] - ratio_ * last_[i]));
    }
    if (open() && size <= noise) state_ = State::converged;
    if (!open()) return;

    ratio_ = last_[largest] == 0 ? 0 : term[largest] / last_[largest];
    const bool fades = std::abs(ratio_) < 0.999;
    // A kernel that is level for many cells may still fade in the end.
    const bool foretold = ++terms_ > (fades ? 2 : 12) &&
                          surprise <= noise + (fades ? allowed * (1 - ratio_) : share * size);
    if (foretold) state_ = fades ? State::converged : State::diverged;
    const double with_the_rest = foretold && fades ? 1 / (1 - ratio_) : 1;
    for (std::size_t i = 0; i < term.size(); ++i) sum_[i] += with_the_rest * term[i];
    last_ = term;
  }

 private:
  State state_ = State::open;
  std::vector<double> sum_;
  std::vector<double> last_;
  double ratio_ = 0;
  int terms_ = 0;
};

}  // namespace pairfold::detail::far_field
