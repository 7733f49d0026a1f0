#pragma once

#include <cstdint>

#include <pairfold/arena.hpp>
#include <pairfold/detail/launch.hpp>

namespace pairfold::registration {

/// An arena with its call and its space. It hides the space's type, so that the steps of a
/// registration are plain functions. The options are a base so that they are made before the arena.
class Executor : Options, public Arena {
 public:
  Executor(const detail::Call& call, const Space& space, const Options& options)
      : Options(options), Arena(space, *this), call_(call), space_(space) {}

  const detail::Call& call() const { return call_; }
  const Space& space() const { return space_; }

  /// For the part of the work between two fractions, and its temporary arrays.
  Executor inner(double from, double to) { return {call_, space_, stage(from, to)}; }

  /// For temporary arrays, in work that is too short to report.
  Executor inner() { return {call_, space_, silent_stage()}; }

  void report(double done) const {
    if (progress) call_.report(progress, done);
  }

  template <class Function>
  void for_each(const char* label, std::int64_t count, const Function& function) const {
    space_.visit([&](const auto& instance) { detail::for_each(label, instance, count, function); });
  }

 private:
  const detail::Call& call_;
  Space space_;
};

}  // namespace pairfold::registration
